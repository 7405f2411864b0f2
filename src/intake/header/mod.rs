//! What the headers of a FASTA file say about its records.

mod apply;
mod guess;

use crate::input::{Planner, Record, Taxonomy, labels::is_feature_id, names::Name, plan::CHOSEN};
use crate::settings::{
    HeaderPattern,
    Role::{
        self, Assembly, Class, Domain, Family, Genus, Id, Ignore, Lineage, Order, Phylum,
        SampleName, Size, Species,
    },
};

/// The roles of a field that has no key.
const CHOICES: [Role; 13] = [
    Species, Lineage, Domain, Phylum, Class, Order, Family, Genus, Assembly, SampleName, Size, Id,
    Ignore,
];

/// The part that holds a `GCA_` or `GCF_` accession.
const ACCESSION: &str = "accession";

/// One field of all the headers of a file.
struct Column<'a> {
    name: String,
    /// Where it stands, unless it is told by its key or its form.
    pattern: Option<HeaderPattern>,
    /// Its text in each header, which may be empty.
    values: Vec<&'a str>,
    /// The names in each header, where they had to be read to find the field or its role.
    found: Vec<Taxonomy>,
    role: Role,
    evidence: &'static str,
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
        }
    }

    fn choices(&self) -> Vec<Role> {
        self.pattern
            .map_or(vec![self.role, Ignore], |_| CHOICES.to_vec())
    }

    fn has_names(&self) -> bool {
        self.role == Lineage || self.role.rank().is_some()
    }

    fn is_chosen(&self) -> bool {
        self.evidence == CHOSEN
    }

    fn give(&mut self, role: Role, evidence: &'static str) {
        (self.role, self.evidence) = (role, evidence);
    }
}

fn are_most(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|it| if it { 1 } else { -1 }).sum::<i64>() > 0
}

/// Gives the records of one file what their headers say. Returns the sample of each record, or
/// nothing if the headers name none.
pub(super) fn label(
    file: &str,
    records: &mut [Record],
    is_16s: bool,
    planner: &mut Planner,
) -> Vec<String> {
    let texts = Vec::from_iter(records.iter_mut().map(|it| std::mem::take(&mut it.header)));
    let headers = Vec::from_iter(texts.iter().map(String::as_str));
    let columns = guess::plan(file, &headers, is_16s, planner);
    apply::names(&columns, records, is_16s);
    let samples = apply::others(&columns, records);
    (records.iter_mut().zip(texts)).for_each(|(record, header)| record.header = header);

    if records.iter().any(|it| it.taxonomy.lowest().is_some()) {
        let predicted = planner.are_predicted(file, sign_of_classifier(records));
        (records.iter_mut()).for_each(|it| it.taxonomy.predicted = predicted);
    }
    samples
}

/// The name in a part of a header, and the text that starts with it. It may follow a comma, a
/// bracket, a quote or an accession.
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
        let rest = split.filter(|it| it.0.contains(|letter: char| letter.is_ascii_digit()));
        [text].into_iter().chain(rest.map(|it| it.1))
    });
    match Name::first([part].into_iter(), |it| *it != Name::Other) {
        (Name::Other, _) => Name::first(later.skip(1), Name::has_genus),
        found => found,
    }
}

/// Why the names of a file are a classifier's, if its records show that.
fn sign_of_classifier(records: &[Record]) -> Option<&'static str> {
    let named = || records.iter().filter(|it| it.taxonomy.lowest().is_some());
    let (all, marked) = (
        named().count(),
        named().filter(|it| it.taxonomy.predicted).count(),
    );
    // A classifier writes `_unclassified` only where it fails, so a quarter is enough.
    if marked == all || (marked > 1 && 4 * marked > all) {
        Some("the form of the lineages")
    } else {
        are_most(named().map(|it| is_feature_id(&it.id))).then_some("the ids of ASVs or OTUs")
    }
}
