//! Finds the fields of a file's headers, and the role of each.

use super::{ACCESSION, CHOICES, Column, are_most, name_in};
use crate::{
    Rank,
    input::{
        Part, Planner, Taxonomy,
        entries::id_of,
        header_fields::{self as fields, KEYS},
        labels::{is_feature_id, swarm_digest},
        names::{Name, are_credible, is_digits},
        plan::{CHOSEN, edit},
    },
    settings::{
        HeaderPattern,
        Role::{self, Assembly, Genus, Id, Ignore, Lineage, SampleName, Size, Species},
    },
};

/// The role of each of [`KEYS`].
const MARKED: [Role; KEYS.len()] = [Lineage, Genus, Species, Size, SampleName, Assembly];

/// The fields of some headers, each with its role.
pub(super) fn plan<'a>(
    file: &str,
    headers: &[&'a str],
    is_16s: bool,
    planner: &mut Planner,
) -> Vec<Column<'a>> {
    let (mut columns, mut open) = evident(file, headers, planner);
    let asked = planner.settings.header;
    let is_edited = asked != HeaderPattern::Auto || !planner.settings.edits.is_empty();
    // Headers that all state their names show only the fields that they have in common.
    let shown = (open.iter().zip(headers)).map(|(open, all)| if is_edited { *all } else { *open });
    for pattern in fields::patterns(shown) {
        let values = headers.iter().map(|it| pattern.part(it)).collect();
        let mut column = Column::new(&pattern.to_string(), values, Ignore, "no names of species");
        column.pattern = Some(pattern);
        if pattern == HeaderPattern::Id {
            column.give(Id, "the first word");
        }
        if let Some(role) = planner.given(file, &[&column.name], &CHOICES) {
            column.give(role, CHOSEN);
        } else if pattern == asked {
            column.give(Species, CHOSEN);
        }
        let is_free = |it: &&str| !it.is_empty() && !id_of(it).contains('=');
        let is_shown = match pattern {
            HeaderPattern::Field(_) => open.iter().any(|it| is_free(&pattern.part(it))),
            _ => column.values.iter().any(is_free),
        };
        columns.extend((is_shown || column.is_chosen()).then_some(column));
    }
    guess_counts(&mut columns, headers);

    let is_picked = |it: &Column| {
        it.pattern.is_some() && it.is_chosen() && matches!(it.role, Species | Lineage)
    };
    let mut rivals = Vec::new();
    if asked != HeaderPattern::Auto || columns.iter().any(is_picked) {
        for column in (columns.iter_mut()).filter(|it| it.has_names() && !it.is_chosen()) {
            column.give(Ignore, "you chose other names");
        }
    } else {
        open.iter_mut().for_each(|it| *it = it.trim());
        rivals = guess_species(&mut columns, &open, is_16s);
    }

    let answer = |name: &String| (format!("Use {name}"), edit(file, name, Species));
    for column in &columns {
        let guess = (column.role, column.evidence);
        let choices = match column.pattern {
            Some(_) => column.choices(),
            None => vec![evident_role(&column.name), Ignore],
        };
        let cells = column.values.iter().copied().filter(|it| !it.is_empty());
        let mut part = Part::new(file, &column.name, guess, &choices).showing(cells);
        if rivals.contains(&column.name) {
            let text = format!(
                "The headers name different species in {}.",
                rivals.join(" and ")
            );
            part = part.asking(&text, rivals.iter().map(answer));
        }
        planner.settle(part);
    }
    columns
}

/// The role of a field that is told by its key or its form.
fn evident_role(name: &str) -> Role {
    let key = KEYS.iter().position(|it| it[0] == name);
    key.map_or(if name == ACCESSION { Assembly } else { Lineage }, |it| {
        MARKED[it]
    })
}

/// The fields that are told by their key or their form, and the part of each header in which a
/// species is still to be sought.
fn evident<'a>(
    file: &str,
    headers: &[&'a str],
    planner: &mut Planner,
) -> (Vec<Column<'a>>, Vec<&'a str>) {
    let mut columns: Vec<Column> = Vec::new();
    let mut add = |columns: &mut Vec<Column<'a>>, name, values: Vec<&'a str>, evidence| {
        let mut column = Column::new(name, values, evident_role(name), evidence);
        if column.values.iter().all(|it| it.is_empty()) {
            return false;
        } else if let Some(role) = planner.given(file, &[name], &column.choices()) {
            column.give(role, CHOSEN);
        }
        columns.push(column);
        true
    };
    let marks = Vec::from_iter(headers.iter().map(|it| fields::marks(it)));
    for (key, names) in KEYS.iter().enumerate() {
        let values = marks.iter().map(|it| it[key].unwrap_or_default()).collect();
        add(&mut columns, names[0], values, "its key");
    }
    let has = |role: Role, at: usize| {
        (MARKED.iter().zip(marks[at])).any(|(it, value)| *it == role && value.is_some())
    };
    let (mut open, mut lineages, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &header) in headers.iter().enumerate() {
        let is_marked = has(Species, at) || has(Lineage, at);
        let lineage = (!is_marked).then(|| fields::lineage(header)).flatten();
        let rest = if is_marked { "" } else { header };
        let (before, text, taxonomy) = lineage.unwrap_or((rest, "", Taxonomy::default()));
        let is_open = taxonomy.name(Rank::Species).is_none() && taxonomy.gap.is_none();
        open.push(if is_open { before } else { "" });
        lineages.push(text);
        found.push(taxonomy);
    }
    if add(&mut columns, "lineage", lineages, "the form of a lineage")
        && let Some(column) = columns.last_mut()
    {
        column.found = found;
    }
    let accession = |(at, header): (usize, &&'a str)| {
        let accession = (!has(Assembly, at)).then(|| fields::accession(header));
        accession.flatten().unwrap_or_default()
    };
    let accessions = headers.iter().enumerate().map(accession).collect();
    add(
        &mut columns,
        ACCESSION,
        accessions,
        "the accession of an assembly",
    );
    (columns, open)
}

/// Finds the sizes of Swarm, `digest_123`, and of mothur's `get.oturep`, `read⇥Otu1|123|groups`.
fn guess_counts(columns: &mut [Column], headers: &[&str]) {
    let is_oturep = |header: &&str| {
        let mut fields = header.split_once('\t').map_or("", |it| it.1).split('|');
        (fields.next()).is_some_and(|it| is_feature_id(it) || is_digits(it))
            && fields.next().is_some_and(is_digits)
    };
    let is_mothurs = are_most(headers.iter().map(is_oturep));
    let is_swarms = are_most(headers.iter().map(|it| swarm_digest(it).is_some()));
    for column in columns.iter_mut().filter(|it| !it.is_chosen()) {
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
            if is_16s && column.role == Ignore && !column.is_chosen() {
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
        match (column.is_chosen(), adds) {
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
        are_most(both.map(is_other))
    }
}
