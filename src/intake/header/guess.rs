//! Finds the fields of a file's headers, and the role of each.

use super::{CHOICES, Column, apply, marked_fields, marked_role, name_in};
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

/// Plans a file's headers. There is one part for each field, and one that says whether the names are predicted.
pub(in crate::intake) fn plan(
    file: &str,
    headers: &[&str],
    is_16s: bool,
    choices: &Choices,
) -> Vec<Part> {
    let (mut columns, unnamed) = marked_fields(headers);
    let asked = choices.settings.header;
    let is_edited = asked != HeaderPattern::Auto || !choices.settings.edits.is_empty();
    // Numbered fields are offered only for headers that still lack a species, unless the user has edited the
    // plan.
    let shown = if is_edited { headers } else { &unnamed };
    for pattern in fields::patterns(shown.iter().copied()) {
        let mut column = Column::of(pattern, headers);
        if pattern == HeaderPattern::Id {
            column.give(Id, "it is the first word of the header");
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
            unnamed.iter().any(|header| is_free(pattern.part(header)))
        }
        Some(_) if !column.is_chosen => column.values.iter().any(|value| is_free(value)),
        _ => true,
    });
    guess_counts(&mut columns, headers);

    let is_picked = |column: &Column| {
        column.pattern.is_some() && column.is_chosen && matches!(column.role, Species | Lineage)
    };
    let mut conflicting = Vec::new();
    if asked != HeaderPattern::Auto || columns.iter().any(is_picked) {
        for column in columns
            .iter_mut()
            .filter(|column| column.has_names() && !column.is_chosen)
        {
            column.give(Ignore, "you chose other names");
        }
    } else {
        conflicting = guess_species(&mut columns, &unnamed, is_16s);
    }

    let answer = |name: &String| (format!("Use {name}"), edit(file, name, Species));
    let part = |column: &Column| {
        let allowed = match column.pattern {
            Some(_) => CHOICES.to_vec(),
            None => vec![marked_role(&column.name), Ignore],
        };
        let cells = column.values.iter().copied();
        let part = Part::new(file, &column.name, (column.role, column.evidence), &allowed);
        let part = part.at(Place::Field(column.pattern));
        let part = part.showing(cells.filter(|value| !value.is_empty()));
        if column.is_chosen {
            part.chosen(column.role)
        } else if conflicting.contains(&column.name) {
            let text = format!(
                "The header fields {} name different species. Choose which field to use.",
                conflicting.join(" and ")
            );
            part.asking(&text, conflicting.iter().map(answer))
        } else {
            part
        }
    };
    let mut parts = Vec::from_iter(columns.iter().map(part));
    let id_column = columns.iter().find(|column| column.role == Id);
    let ids = id_column.map_or(headers, |column| &column.values);
    let mut named = Vec::from_iter(apply::names(&columns, headers.len()).into_iter().zip(ids));
    named.retain(|(taxonomy, _)| taxonomy.lowest().is_some());
    let marked = named.iter().filter(|(names, _)| names.predicted).count();
    // A classifier writes `_unclassified` only where it fails, so a quarter of the lineages is enough to show
    // one.
    let sign = if marked == named.len() || (marked > 1 && 4 * marked > named.len()) {
        Some("the lineages are formatted as a classifier writes them")
    } else {
        is_most(&named, |(_, id)| is_feature_id(id_of(id)))
            .then_some("the ids are those of ASVs or OTUs, whose species are normally predicted")
    };
    parts.extend((!named.is_empty()).then(|| choices.names(file, sign)));
    parts
}

/// Finds the read counts in Swarm's headers (`digest_123`) and in mothur's `get.oturep`
/// (`read⇥Otu1|123|groups`).
fn guess_counts(columns: &mut [Column], headers: &[&str]) {
    let is_oturep = |header: &&str| {
        let mut fields = header
            .split_once('\t')
            .map_or("", |(_, rest)| rest)
            .split('|');
        fields
            .next()
            .is_some_and(|otu| is_feature_id(otu) || is_digits(otu))
            && fields.next().is_some_and(is_digits)
    };
    let is_mothurs = is_most(headers, is_oturep);
    let is_swarms = is_most(headers, |header| swarm_digest(header).is_some());
    for column in columns.iter_mut().filter(|column| !column.is_chosen) {
        match column.name.as_str() {
            "field2" if is_mothurs => {
                column.give(Id, "it is the OTU in a header from mothur's get.oturep")
            }
            "field3" if is_mothurs => column.give(
                Size,
                "it is the read count in a header from mothur's get.oturep",
            ),
            "id" if is_swarms => column.give(Size, "it is the abundance in a header from Swarm"),
            _ => {}
        }
    }
}

/// Gives the role of species to the fields whose values are names. Returns the names of those
/// fields if they contradict each other.
fn guess_species(columns: &mut [Column], unnamed: &[&str], is_16s: bool) -> Vec<String> {
    let unnamed_count = unnamed.iter().filter(|header| !header.is_empty()).count();
    let has_description = |header: &&&str| !HeaderPattern::Description.part(header).is_empty();
    let undescribed = unnamed_count - unnamed.iter().filter(has_description).count();
    let mut named: Vec<&mut Column> = Vec::new();
    for column in columns {
        let Some(pattern) = column.pattern.filter(|_| unnamed_count > 0) else {
            continue;
        };
        let names = Vec::from_iter(unnamed.iter().map(|header| name_in(pattern, header)));
        let count = names
            .iter()
            .filter(|(name, _)| *name != Name::Other)
            .count();
        let has_species = names
            .iter()
            .any(|(name, _)| matches!(name, Name::Species { .. }));
        let is_description = pattern == HeaderPattern::Description;
        if count == 0 || !(is_description || (has_species && 4 * count >= undescribed)) {
            continue;
        } else if has_species && !are_credible(&names, is_16s) {
            if is_16s && column.role == Ignore && !column.is_chosen {
                column.evidence = "most of its values do not start with a known genus";
            }
            continue;
        }
        let found = names
            .into_iter()
            .map(|(name, text)| Taxonomy::of_name(name, text));
        let found = Vec::from_iter(found);
        // Fields overlap the id and the description, so one name is often found twice.
        let is_new = |(at, own): (usize, &Taxonomy)| {
            let covers = |other: &&mut Column| match own.name(Rank::Species) {
                Some(name) => other.found[at].name(Rank::Species) == Some(name),
                None => !other.found[at].is_empty(),
            };
            !own.is_empty() && !named.iter().any(covers)
        };
        let adds = found.iter().enumerate().any(is_new);
        column.found = found;
        match (column.is_chosen, adds) {
            (false, true) => column.give(Species, "most of its values are species names"),
            (false, false) if column.role == Ignore => column.evidence = "it repeats another field",
            _ => {}
        }
        named.push(column);
    }
    named.retain(|column| column.role == Species);
    let is_conflicting =
        |column: &&&mut Column| named.iter().any(|other| other.contradicts(column));
    let conflicting = named.iter().filter(is_conflicting);
    conflicting.map(|column| column.name.clone()).collect()
}

impl Column<'_> {
    /// The species that this field names in each header.
    fn species(&self) -> impl Iterator<Item = Option<&str>> {
        self.found.iter().map(|names| names.name(Rank::Species))
    }

    /// Whether the two fields name different species in most of the headers where both name a species.
    fn contradicts(&self, other: &Self) -> bool {
        let both = self
            .species()
            .zip(other.species())
            .filter_map(|(a, b)| a.zip(b));
        let is_other = |(a, b): (&str, &str)| {
            a.get(..1) != b.get(..1) || a.rsplit(' ').next() != b.rsplit(' ').next()
        };
        is_most(both, is_other)
    }
}
