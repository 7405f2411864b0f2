//! Finds the fields of a file's headers, and the role of each.

use super::{CHOICES, Column, apply, evident, evident_role, name_in};
use crate::{
    Rank,
    input::{
        Choices, Part, Taxonomy,
        entries::id_of,
        header_fields as fields,
        labels::{is_feature_id, swarm_digest},
        names::{Name, are_credible, is_digits},
        plan::{Place, edit},
    },
    intake::is_most,
    settings::{
        HeaderPattern,
        Role::{Id, Ignore, Lineage, Size, Species},
    },
};

/// A part for each field of the headers of a file, and one that says whether its names are predicted.
pub(in crate::intake) fn plan(
    file: &str,
    headers: &[&str],
    is_16s: bool,
    choices: &Choices,
) -> Vec<Part> {
    let (mut columns, open) = evident(headers);
    let asked = choices.settings.header;
    let is_edited = asked != HeaderPattern::Auto || !choices.settings.edits.is_empty();
    // Headers that all state their names show only the fields that they have in common.
    let shown = if is_edited { headers } else { &open };
    for pattern in fields::patterns(shown.iter().copied()) {
        let mut column = Column::of(pattern, headers);
        if pattern == HeaderPattern::Id {
            column.give(Id, "the first word");
        }
        columns.push(column);
    }
    for column in &mut columns {
        let names = [&column.name, &format!("header {}", column.name)];
        if let Some(role) = choices.role(file, &names.map(String::as_str), &column.choices()) {
            (column.role, column.is_chosen) = (role, true);
        }
    }
    let is_free = |text: &str| !text.is_empty() && !id_of(text).contains('=');
    columns.retain(|column| match column.pattern {
        Some(pattern @ HeaderPattern::Field(_)) if !column.is_chosen => {
            open.iter().any(|header| is_free(pattern.part(header)))
        }
        Some(_) if !column.is_chosen => column.values.iter().any(|value| is_free(value)),
        _ => true,
    });
    guess_counts(&mut columns, headers);

    let is_picked = |column: &Column| {
        column.pattern.is_some() && column.is_chosen && matches!(column.role, Species | Lineage)
    };
    let mut rivals = Vec::new();
    if asked != HeaderPattern::Auto || columns.iter().any(is_picked) {
        for column in (columns.iter_mut()).filter(|column| column.has_names() && !column.is_chosen)
        {
            column.give(Ignore, "you chose other names");
        }
    } else {
        rivals = guess_species(&mut columns, &open, is_16s);
    }

    let answer = |name: &String| (format!("Use {name}"), edit(file, name, Species));
    let part = |column: &Column| {
        let allowed = match column.pattern {
            Some(_) => CHOICES.to_vec(),
            None => vec![evident_role(&column.name), Ignore],
        };
        let cells = column
            .values
            .iter()
            .copied()
            .filter(|value| !value.is_empty());
        let part = Part::new(file, &column.name, (column.role, column.evidence), &allowed);
        let part = part.at(Place::Field(column.pattern)).showing(cells);
        if column.is_chosen {
            part.chosen(column.role)
        } else if rivals.contains(&column.name) {
            let text = format!(
                "The headers name different species in {}.",
                rivals.join(" and ")
            );
            part.asking(&text, rivals.iter().map(answer))
        } else {
            part
        }
    };
    let mut parts = Vec::from_iter(columns.iter().map(part));
    let ids = columns
        .iter()
        .find(|column| column.role == Id)
        .map_or(headers, |column| &column.values);
    let mut named = Vec::from_iter(apply::names(&columns, headers.len()).into_iter().zip(ids));
    named.retain(|(taxonomy, _)| taxonomy.lowest().is_some());
    let marked = named
        .iter()
        .filter(|(taxonomy, _)| taxonomy.predicted)
        .count();
    // A classifier writes `_unclassified` only where it fails, so a quarter is enough.
    let sign = if marked == named.len() || (marked > 1 && 4 * marked > named.len()) {
        Some("the form of the lineages")
    } else {
        is_most(&named, |(_, id)| is_feature_id(id_of(id))).then_some("the ids of ASVs or OTUs")
    };
    parts.extend((!named.is_empty()).then(|| choices.names(file, sign)));
    parts
}

/// Finds the sizes of Swarm, `digest_123`, and of mothur's `get.oturep`, `read⇥Otu1|123|groups`.
fn guess_counts(columns: &mut [Column], headers: &[&str]) {
    let is_oturep = |header: &&str| {
        let mut fields = header.split_once('\t').map_or("", |it| it.1).split('|');
        (fields.next()).is_some_and(|it| is_feature_id(it) || is_digits(it))
            && fields.next().is_some_and(is_digits)
    };
    let is_mothurs = is_most(headers, is_oturep);
    let is_swarms = is_most(headers, |header| swarm_digest(header).is_some());
    for column in columns.iter_mut().filter(|it| !it.is_chosen) {
        match column.name.as_str() {
            "field2" if is_mothurs => column.give(Id, "the OTU of mothur's get.oturep"),
            "field3" if is_mothurs => column.give(Size, "the size of mothur's get.oturep"),
            "id" if is_swarms => column.give(Size, "Swarm's abundance after a digest"),
            _ => {}
        }
    }
}

/// Gives the role of species to the fields whose values are names. Returns the names of those
/// fields if they contradict each other.
fn guess_species(columns: &mut [Column], open: &[&str], is_16s: bool) -> Vec<String> {
    let described = open
        .iter()
        .filter(|it| !HeaderPattern::Description.part(it).is_empty());
    let undescribed = open.iter().filter(|it| !it.is_empty()).count() - described.count();
    let mut named: Vec<&mut Column> = Vec::new();
    for column in columns {
        let Some(pattern) = column
            .pattern
            .filter(|_| open.iter().any(|it| !it.is_empty()))
        else {
            continue;
        };
        let names = Vec::from_iter(open.iter().map(|it| name_in(pattern, it)));
        let count = names.iter().filter(|it| it.0 != Name::Other).count();
        let has_species = names.iter().any(|it| matches!(it.0, Name::Species { .. }));
        let is_description = pattern == HeaderPattern::Description;
        if count == 0 || !(is_description || (has_species && 4 * count >= undescribed)) {
            continue;
        } else if has_species && !are_credible(&names, is_16s) {
            if is_16s && column.role == Ignore && !column.is_chosen {
                column.evidence = "most have no known genus";
            }
            continue;
        }
        let found = names
            .into_iter()
            .map(|(name, text)| Taxonomy::of_name(name, text));
        let found = Vec::from_iter(found);
        // Fields overlap the id and the description, so one name is often found twice.
        let is_new = |(at, own): (usize, &Taxonomy)| {
            let covers = |it: &&mut Column| match own.name(Rank::Species) {
                Some(name) => it.found[at].name(Rank::Species) == Some(name),
                None => !it.found[at].is_empty(),
            };
            !own.is_empty() && !named.iter().any(covers)
        };
        let adds = found.iter().enumerate().any(is_new);
        column.found = found;
        match (column.is_chosen, adds) {
            (false, true) => column.give(Species, "most are names of species"),
            (false, false) if column.role == Ignore => column.evidence = "it repeats another field",
            _ => {}
        }
        named.push(column);
    }
    named.retain(|it| it.role == Species);
    let is_rival = |column: &&&mut Column| named.iter().any(|it| it.contradicts(column));
    named
        .iter()
        .filter(is_rival)
        .map(|it| it.name.clone())
        .collect()
}

impl Column<'_> {
    /// The species that it was found to name in each header.
    fn species(&self) -> impl Iterator<Item = Option<&str>> {
        self.found.iter().map(|it| it.name(Rank::Species))
    }

    /// Whether it names another species than `other` in most headers where both name one.
    fn contradicts(&self, other: &Self) -> bool {
        let both = (self.species().zip(other.species())).filter_map(|(a, b)| a.zip(b));
        let is_other = |(a, b): (&str, &str)| {
            a.get(..1) != b.get(..1) || a.rsplit(' ').next() != b.rsplit(' ').next()
        };
        is_most(both, is_other)
    }
}
