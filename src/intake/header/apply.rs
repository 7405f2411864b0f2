//! Copies the fields of FASTA headers into the records, according to each field's role in the plan.

use rustc_hash::FxHashMap;

use super::{ACCESSION, Column, marked_fields, name_in};
use crate::{
    Rank,
    input::{Part, Record, Taxonomy, cell::count, lineage::Fields, plan::Place},
    settings::{
        HeaderPattern,
        Role::{Assembly, Id, Ignore, Predicted, SampleName, Size, Species},
    },
};

/// Fills in the records of one file from their headers, following the `parts` of its plan. Returns each record's
/// sample, or an empty list if the headers name no samples.
pub(in crate::intake) fn apply(parts: &[&Part], records: &mut [Record]) -> Vec<String> {
    let take_header = |record: &mut Record| std::mem::take(&mut record.header);
    let texts = Vec::from_iter(records.iter_mut().map(take_header));
    let headers = Vec::from_iter(texts.iter().map(String::as_str));
    let (mut keyed, open) = marked_fields(&headers);
    let mut columns = Vec::new();
    for part in parts {
        let column = match part.place {
            Place::Field(Some(pattern)) => Some(Column::of(pattern, &headers)),
            Place::Field(None) => keyed
                .extract_if(.., |column| column.name == part.name)
                .next(),
            _ => None,
        };
        let Some(mut column) = column else { continue };
        (column.role, column.is_chosen) = (part.role, part.is_chosen);
        let is_guessed_species = part.role == Species && !part.is_chosen;
        if let Some(pattern) = column.pattern.filter(|_| is_guessed_species) {
            let names = open.iter().map(|header| name_in(pattern, header));
            column.found = names
                .map(|(name, text)| Taxonomy::of_name(name, text))
                .collect();
        }
        columns.push(column);
    }
    let kind = parts.iter().find(|part| part.place == Place::Names);
    for (record, taxonomy) in records.iter_mut().zip(names(&columns, headers.len())) {
        record.taxonomy = taxonomy;
        record.taxonomy.predicted = kind.is_some_and(|part| part.role == Predicted);
    }
    let samples = apply_other_fields(&columns, records);
    for (record, header) in records.iter_mut().zip(texts) {
        record.header = header;
    }
    samples
}

/// Builds the taxonomy of each header from the columns that hold names. `headers` is the number of headers.
pub(super) fn names(columns: &[Column], headers: usize) -> Vec<Taxonomy> {
    let columns = Vec::from_iter(columns.iter().filter(|column| column.has_names()));
    // Many records have the same lineage, so each lineage is parsed only once.
    let mut known: FxHashMap<(&str, Fields), Taxonomy> = FxHashMap::default();
    let names_at = |at: usize| {
        let (mut lineage, mut ranks, mut found) = ("", Fields::default(), Taxonomy::default());
        for column in &columns {
            let text = column.values[at];
            let is_declared = column.is_chosen && column.pattern.is_some();
            let guessed = column.found.get(at).filter(|_| !is_declared);
            match (guessed, column.role.rank()) {
                (Some(names), _) if found.conflict(names).is_none() => {
                    found.complete(names.clone())
                }
                (Some(_), _) => {}
                _ if text.is_empty() => {}
                (_, Some(Rank::Species)) if Taxonomy::starts_lineage(text) => lineage = text,
                (_, Some(Rank::Species)) if is_declared => {
                    let pattern = column
                        .pattern
                        .filter(|pattern| *pattern == HeaderPattern::Id);
                    let (name, named) = name_in(pattern.unwrap_or(FIRST), text);
                    ranks[Rank::Species as usize] =
                        Some(if name.has_genus() { named } else { text });
                }
                (_, Some(rank)) => ranks[rank as usize] = Some(text),
                (_, None) => lineage = text,
            }
        }
        let cached = known.entry((lineage, ranks));
        let mut taxonomy = cached.or_insert_with(|| stated(lineage, ranks)).clone();
        taxonomy.complete(found);
        taxonomy
    };
    (0..headers).map(names_at).collect()
}

/// The first numbered field.
const FIRST: HeaderPattern = HeaderPattern::Field(std::num::NonZeroU8::MIN);

/// Parses a lineage. A name that has a field of its own, in `ranks`, overrides the lineage at that rank.
fn stated(lineage: &str, mut ranks: Fields) -> Taxonomy {
    let organism = ranks[Rank::Species as usize].take();
    let mut taxonomy = Taxonomy::of_label(lineage);
    for (rank, name) in Taxonomy::of_fields(ranks).lineage() {
        taxonomy.set(rank, name);
    }
    taxonomy.set_organism(organism.unwrap_or_default(), false);
    taxonomy
}

/// Gives each record its id, size and assembly. Returns the samples, if a field names them.
fn apply_other_fields(columns: &[Column], records: &mut [Record]) -> Vec<String> {
    let mut samples = Vec::new();
    for column in columns {
        let mixed = mixed_accessions(column, records);
        let total = records.len();
        let cells = records.iter_mut().zip(&column.values).enumerate();
        for (at, (record, &text)) in cells.filter(|(_, (_, text))| !text.is_empty()) {
            let word = text.split_whitespace().next().unwrap_or(text);
            match column.role {
                Id if column.pattern != Some(HeaderPattern::Id) => word.clone_into(&mut record.id),
                Size if column.pattern.is_some() => {
                    let number = word
                        .rsplit(['_', '='])
                        .next()
                        .and_then(|size| count(size, '.'));
                    record.size = number.unwrap_or(record.size);
                }
                Ignore if column.name == "size" => record.size = 1,
                Assembly if column.pattern.is_some() => record.assembly = Some(text.to_owned()),
                Assembly if record.assembly.is_none() && mixed.get(text) != Some(&None) => {
                    record.assembly = Some(word.to_owned());
                }
                SampleName => {
                    samples.resize(total, String::new());
                    text.clone_into(&mut samples[at]);
                }
                _ => {}
            }
        }
    }
    samples
}

/// Maps each accession to its species. An accession with several species cannot be a genome, and gets `None`.
fn mixed_accessions<'a>(
    column: &Column<'a>,
    records: &[Record],
) -> FxHashMap<&'a str, Option<String>> {
    let mut species = FxHashMap::default();
    if column.name == ACCESSION && !column.is_chosen {
        for (record, &accession) in records.iter().zip(&column.values) {
            if let Some(name) = record.taxonomy.name(Rank::Species) {
                let first = species
                    .entry(accession)
                    .or_insert_with(|| Some(name.to_owned()));
                first.take_if(|first| first != name);
            }
        }
    }
    species
}
