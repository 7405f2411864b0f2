//! Gives records what the fields of their headers hold, by their roles.

use rustc_hash::FxHashMap;

use super::{ACCESSION, Column, name_in};
use crate::{
    Rank,
    input::{Record, Taxonomy, cell::count, lineage::Fields},
    settings::{
        HeaderPattern,
        Role::{Assembly, Id, Ignore, SampleName, Size},
    },
};

/// Gives each record the names in the fields that hold names.
pub(super) fn names(columns: &[Column], records: &mut [Record], is_16s: bool) {
    let columns = Vec::from_iter(columns.iter().filter(|it| it.has_names()));
    // Many records share their names.
    let mut known: FxHashMap<(&str, Fields), Taxonomy> = FxHashMap::default();
    for (at, record) in records.iter_mut().enumerate() {
        let (mut lineage, mut ranks, mut found) = ("", Fields::default(), Taxonomy::default());
        for column in &columns {
            let text = column.values[at];
            let is_declared = column.is_chosen() && column.pattern.is_some();
            match (
                column.found.get(at).filter(|_| !is_declared),
                column.role.rank(),
            ) {
                (Some(names), _) if found.conflict(names).is_none() => {
                    found.complete(names.clone())
                }
                (Some(_), _) => {}
                _ if text.is_empty() => {}
                (_, Some(Rank::Species)) if Taxonomy::starts_lineage(text) => lineage = text,
                (_, Some(Rank::Species)) if is_declared => {
                    let pattern = column.pattern.filter(|it| *it == HeaderPattern::Id);
                    let (name, named) = name_in(pattern.unwrap_or(FIRST), text);
                    ranks[Rank::Species as usize] =
                        Some(if name.has_genus() { named } else { text });
                }
                (_, Some(rank)) => ranks[rank as usize] = Some(text),
                (_, None) => lineage = text,
            }
        }
        let stated = (known.entry((lineage, ranks))).or_insert_with(|| stated(lineage, ranks));
        record.taxonomy = stated.clone();
        record.taxonomy.complete(found);
        if is_16s {
            record.taxonomy.drop_host();
        }
    }
}

/// The first numbered field.
const FIRST: HeaderPattern = HeaderPattern::Field(std::num::NonZeroU8::MIN);

/// The names of a lineage, overruled by those that are given rank by rank.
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
pub(super) fn others(columns: &[Column], records: &mut [Record]) -> Vec<String> {
    let mut samples = Vec::new();
    for column in columns {
        let mixed = mixed_accessions(column, records);
        let total = records.len();
        let cells =
            (records.iter_mut().zip(&column.values).enumerate()).filter(|it| !it.1.1.is_empty());
        for (at, (record, &text)) in cells {
            let word = text.split_whitespace().next().unwrap_or(text);
            match column.role {
                Id if column.pattern != Some(HeaderPattern::Id) => word.clone_into(&mut record.id),
                Size if column.pattern.is_some() => {
                    let number = word.rsplit(['_', '=']).next().and_then(|it| count(it, '.'));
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

/// The species of each accession, or `None` if it has several and so is not the records' genome.
fn mixed_accessions<'a>(
    column: &Column<'a>,
    records: &[Record],
) -> FxHashMap<&'a str, Option<String>> {
    let mut species = FxHashMap::default();
    if column.name == ACCESSION && !column.is_chosen() {
        for (record, &accession) in records.iter().zip(&column.values) {
            if let Some(name) = record.taxonomy.name(Rank::Species) {
                let first = species
                    .entry(accession)
                    .or_insert_with(|| Some(name.to_owned()));
                first.take_if(|it| it != name);
            }
        }
    }
    species
}
