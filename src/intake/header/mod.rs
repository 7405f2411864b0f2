//! Reads species, sizes, samples and assemblies from FASTA headers. Start with `guess.rs`, which gives each
//! field of the headers a role. `apply.rs` then copies the fields into the records.

mod apply;
mod guess;

pub(super) use apply::apply;
pub(super) use guess::plan;

use crate::{
    Rank,
    input::{
        Taxonomy,
        header_fields::{self as fields, KEYS},
        names::Name,
    },
    settings::{
        HeaderPattern,
        Role::{
            self, Assembly, Class, Domain, Family, Genus, Id, Ignore, Lineage, Order, Phylum,
            SampleName, Size, Species,
        },
    },
};

/// The roles that the user may give to a field without a `key=`.
const CHOICES: [Role; 13] = [
    Species, Lineage, Domain, Phylum, Class, Order, Family, Genus, Assembly, SampleName, Size, Id,
    Ignore,
];

/// The part that holds a `GCA_` or `GCF_` accession.
const ACCESSION: &str = "accession";

/// One field of all the headers of a file.
struct Column<'a> {
    name: String,
    /// Its position in the header. `None` if the field is recognised by its key or its form.
    pattern: Option<HeaderPattern>,
    /// Its text in each header, which may be empty.
    values: Vec<&'a str>,
    /// The names in each header. Filled only if they had to be parsed to find the field or its role.
    found: Vec<Taxonomy>,
    role: Role,
    evidence: &'static str,
    is_chosen: bool,
}

impl<'a> Column<'a> {
    fn new(name: &str, values: Vec<&'a str>, role: Role, evidence: &'static str) -> Self {
        Self {
            name: name.to_owned(),
            pattern: None,
            values,
            found: Vec::new(),
            role,
            evidence,
            is_chosen: false,
        }
    }

    /// The field that a pattern picks from each header.
    fn of(pattern: HeaderPattern, headers: &[&'a str]) -> Self {
        let values = headers.iter().map(|header| pattern.part(header)).collect();
        let column = Self::new(
            &pattern.to_string(),
            values,
            Ignore,
            "it holds no species names",
        );
        Self {
            pattern: Some(pattern),
            ..column
        }
    }

    fn choices(&self) -> Vec<Role> {
        self.pattern
            .map_or(vec![self.role, Ignore], |_| CHOICES.to_vec())
    }

    fn has_names(&self) -> bool {
        self.role == Lineage || self.role.rank().is_some()
    }

    fn give(&mut self, role: Role, evidence: &'static str) {
        (self.role, self.evidence) = (role, evidence);
    }
}

/// The role of each of [`KEYS`].
const MARKED: [Role; KEYS.len()] = [Lineage, Genus, Species, Size, SampleName, Assembly];

/// The role of a field that is recognised by its key or its form.
fn marked_role(name: &str) -> Role {
    let key = KEYS.iter().position(|spellings| spellings[0] == name);
    key.map_or(if name == ACCESSION { Assembly } else { Lineage }, |key| {
        MARKED[key]
    })
}

/// Finds the fields that are recognised by their key (`size=`) or their form (a lineage, an accession). Also
/// returns the part of each header that may still hold a species name.
fn marked_fields<'a>(headers: &[&'a str]) -> (Vec<Column<'a>>, Vec<&'a str>) {
    let mut columns: Vec<Column> = Vec::new();
    let add = |columns: &mut Vec<Column<'a>>, name, values: Vec<&'a str>, evidence| {
        let is_there = values.iter().any(|value| !value.is_empty());
        columns.extend(is_there.then(|| Column::new(name, values, marked_role(name), evidence)));
        is_there
    };
    let marks = Vec::from_iter(headers.iter().map(|header| fields::marks(header)));
    for (key, names) in KEYS.iter().enumerate() {
        let values = marks
            .iter()
            .map(|marks| marks[key].unwrap_or_default())
            .collect();
        add(
            &mut columns,
            names[0],
            values,
            "the header gives this name, followed by “=” and the value",
        );
    }
    let has = |role: Role, at: usize| {
        (MARKED.iter().zip(marks[at])).any(|(marked, value)| *marked == role && value.is_some())
    };
    let (mut unnamed, mut lineages, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &header) in headers.iter().enumerate() {
        let is_marked = has(Species, at) || has(Lineage, at);
        let lineage = (!is_marked).then(|| fields::lineage(header)).flatten();
        let rest = if is_marked { "" } else { header };
        let (before, text, taxonomy) = lineage.unwrap_or((rest, "", Taxonomy::default()));
        let is_unnamed = taxonomy.name(Rank::Species).is_none() && taxonomy.gap.is_none();
        unnamed.push(if is_unnamed { before.trim() } else { "" });
        lineages.push(text);
        found.push(taxonomy);
    }
    if add(
        &mut columns,
        "lineage",
        lineages,
        "it is formatted as a lineage",
    ) && let Some(column) = columns.last_mut()
    {
        column.found = found;
    }
    let accession = |(at, header): (usize, &&'a str)| {
        let accession = (!has(Assembly, at)).then(|| fields::accession(header));
        accession.flatten().unwrap_or_default()
    };
    let accessions = headers.iter().enumerate().map(accession).collect();
    let evidence = "it is the accession of an assembly";
    add(&mut columns, ACCESSION, accessions, evidence);
    (columns, unnamed)
}

/// Finds an organism's name in one field of a header, and returns it with the text from that name onwards. The
/// name may follow a comma, a bracket, a quote or an accession.
fn name_in(pattern: HeaderPattern, header: &str) -> (Name, &str) {
    let part = pattern.part(header);
    if pattern == HeaderPattern::Id {
        // `>Bacillus subtilis 168` has no id, and `>NR_1_Bacillus_subtilis` has one in front.
        let whole = header.split(';').next().filter(|_| !part.contains('_'));
        let later = part.match_indices('_').map(|(at, _)| &part[at + 1..]);
        let texts = whole.into_iter().chain([part]).chain(later);
        return Name::first(texts, Name::has_genus);
    }
    let starts = part
        .match_indices([',', '[', '(', '"', '\''])
        .map(|(at, _)| &part[at + 1..]);
    let later = [part].into_iter().chain(starts).flat_map(|text| {
        let split = text.trim_start().split_once(' ');
        let rest = split.filter(|(word, _)| word.contains(|letter: char| letter.is_ascii_digit()));
        [text].into_iter().chain(rest.map(|(_, rest)| rest))
    });
    match Name::first([part].into_iter(), |name| *name != Name::Other) {
        (Name::Other, _) => Name::first(later.skip(1), Name::has_genus),
        found => found,
    }
}
