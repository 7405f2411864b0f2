//! Finds the record or the sample that a name in a table refers to.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::{
    NO_SAMPLE, Record, entries::id_of, labels::swarm_digest, names::is_digits,
    sequences::is_sequence,
};
use crate::{Arrange, sequence::Sequence};

/// The samples, numbered in the order in which they are first seen.
#[derive(Debug, Default)]
pub(super) struct Samples(FxHashMap<String, u32>);

impl Samples {
    /// Returns the number of a sample, and adds the sample if it is new.
    pub fn index(&mut self, name: &str) -> u32 {
        let (known, next) = (self.0.get(name).copied(), self.0.len() as u32);
        known.unwrap_or_else(|| *self.0.entry(name.into()).or_insert(next))
    }

    /// Puts each record that has no counts yet into the sample that `names` gives for it, if any.
    pub fn assign(&mut self, records: &mut [Record], names: &[String]) {
        for (record, name) in records.iter_mut().zip(names) {
            if record.counts.is_empty() && !name.is_empty() {
                record.counts.push((self.index(name), record.size));
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.keys().cloned()
    }

    /// Sorts the sample names, with `S2` before `S10`, and renumbers the records' counts to match.
    pub fn sort(mut self, records: &mut [Record]) -> Vec<String> {
        for record in records.iter_mut() {
            record.counts.retain(|&(_, count)| count > 0);
            if record.counts.is_empty() && record.size > 0 && !self.0.is_empty() {
                record.counts.push((self.index(NO_SAMPLE), record.size));
            }
        }
        let mut names: Vec<(String, u32)> = self.0.into_iter().collect();
        names.sort_by_cached_key(|(name, _)| (padded(name), name.clone()));
        let mut places = vec![0; names.len()];
        for (place, (_, index)) in (0..).zip(&names) {
            places[*index as usize] = place;
        }
        for Record { counts, .. } in records {
            for (sample, _) in counts.iter_mut() {
                *sample = places[*sample as usize];
            }
            counts.arrange();
        }
        names.into_iter().map(|(name, _)| name).collect()
    }
}

/// Pads every number in a name with zeros, so that the numbers sort by value.
fn padded(name: &str) -> Vec<u8> {
    const WIDTH: usize = 20;
    let mut padded = Vec::new();
    for run in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + WIDTH.saturating_sub(run.len()), b'0');
        }
        padded.extend(run);
    }
    padded
}

/// How closely an id in a table matches a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The id is the record's genome or accession, or another spelling of the record's id.
    Loose,
    Exact,
}

/// Finds the records that a table's cell names.
#[derive(Debug, Default)]
pub(super) struct IdIndex {
    exact: FxHashMap<String, Vec<u32>>,
    loose: FxHashMap<String, Vec<u32>>,
    sequences: FxHashMap<Sequence, Vec<u32>>,
}

impl IdIndex {
    pub fn new(records: &[Record]) -> Self {
        let mut id_index = Self::default();
        for (index, record) in (0..).zip(records) {
            id_index.add(index, record);
        }
        id_index
    }

    pub fn add(&mut self, index: u32, record: &Record) {
        let enter = |map: &mut FxHashMap<String, Vec<u32>>, key: String| {
            let records = map.entry(key).or_default();
            records.extend(Some(index).filter(|_| records.last() != Some(&index)));
        };
        for key in [&record.id, &record.header] {
            enter(&mut self.exact, key.clone());
        }
        let id = record.id.as_str();
        let names = [id, id_of(&record.header), &record.header].into_iter();
        let names = names
            .chain(swarm_digest(id))
            .chain(record.reads.iter().map(String::as_str));
        for name in names.chain(record.assembly.as_deref()).chain(id.split('|')) {
            for key in [name, unversioned(name)] {
                enter(&mut self.loose, folded(key));
            }
        }
        if !record.sequence.is_empty() {
            self.sequences
                .entry(record.sequence.clone())
                .or_default()
                .push(index);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    /// The records that a cell names by their id, their header or their sequence.
    pub fn find(&self, cell: &str) -> Option<(Fit, &[u32])> {
        // `a;size=3;` is `a`, but `Isolate 2` is not `Isolate`.
        let id = cell.split(';').next().filter(|id| !id.is_empty())?;
        let by_bases = || self.sequences.get(&cell.parse().ok()?);
        let exact = self
            .exact
            .get(cell)
            .or_else(|| self.exact.get(id))
            .or_else(|| is_sequence(cell).then(by_bases)?);
        let loose = || Some((Fit::Loose, self.loose.get(&folded(id))?));
        let (fit, records) = exact.map(|records| (Fit::Exact, records)).or_else(loose)?;
        Some((fit, records))
    }
}

/// An accession without its `.1`.
fn unversioned(id: &str) -> &str {
    id.rsplit_once('.')
        .filter(|(_, end)| is_digits(end))
        .map_or(id, |(stem, _)| stem)
}

/// Normalises an id by removing what people, spreadsheets and other programs tend to change in it.
fn folded(id: &str) -> String {
    let mut id = id.trim_start_matches(['>', '\'']).to_lowercase();
    for ending in [".gz", ".xz", ".fna", ".fasta", ".fa", ".ab1", ".seq"] {
        id.truncate(id.strip_suffix(ending).unwrap_or(&id).len());
    }
    // mothur pads the numbers of OTUs to a width that differs from file to file.
    let (stem, number) = id.split_at(
        id.trim_end_matches(|last: char| last.is_ascii_digit())
            .len(),
    );
    if is_digits(number) && ["", "otu"].contains(&stem) {
        return format!("{stem}{:0>1}", number.trim_start_matches('0'));
    }
    id.replace([' ', ':', '-'], "_")
}

/// Adds `_2`, `_3`… to repeated ids, in a way that does not depend on the order of the records. Returns the ids
/// that were repeated.
pub(super) fn tell_apart(records: &mut [Record]) -> Vec<String> {
    for record in records.iter_mut().filter(|record| record.id.is_empty()) {
        record.id = "unnamed".to_owned();
    }
    let mut seen = FxHashSet::default();
    if records.iter().all(|record| seen.insert(&record.id)) {
        return Vec::new();
    }
    add_typed_numbers(records);
    let mut taken: FxHashSet<String> = records.iter().map(|record| record.id.clone()).collect();
    let mut sorted: Vec<&mut Record> = records.iter_mut().collect();
    sorted.arrange_by(|a, b| {
        let [a, b] = [a, b].map(|record| {
            (
                &record.id,
                &record.header,
                &record.sequence,
                &record.assembly,
            )
        });
        a.cmp(&b)
    });
    let mut repeated = Vec::new();
    for run in sorted.chunk_by_mut(|a, b| a.id == b.id) {
        let (id, mut copy) = (run[0].id.clone(), 1);
        for record in &mut run[1..] {
            while !taken.insert(record.id.clone()) {
                copy += 1;
                record.id = format!("{id}_{copy}");
            }
            record.given_id.get_or_insert_with(|| id.clone());
        }
        repeated.extend((copy > 1).then_some(id));
    }
    repeated
}

/// In headers such as `>Isolate 7`, the id is the same and a number follows it. That number is added to the id,
/// because a number of our own could be mistaken for another isolate's.
fn add_typed_numbers(records: &mut [Record]) {
    let mut by_id = FxHashMap::<String, Vec<&mut Record>>::default();
    for record in records {
        by_id.entry(record.id.clone()).or_default().push(record);
    }
    for (id, records) in by_id.into_iter().filter(|(_, records)| records.len() > 1) {
        let number = |record: &&mut Record| {
            let word = id_of(record.header.strip_prefix(&id)?.strip_prefix(' ')?);
            is_digits(word).then(|| word.to_owned())
        };
        let numbers = Vec::from_iter(records.iter().filter_map(number));
        if FxHashSet::from_iter(&numbers).len() == records.len() {
            for (record, number) in records.into_iter().zip(numbers) {
                record.id = format!("{id}_{number}");
                record.given_id.get_or_insert_with(|| id.clone());
            }
        }
    }
}

/// DADA2 uses the sequence itself as the id. Renames such records `ASV1`, `ASV2`…, the most abundant first.
pub(super) fn number_sequences(records: &mut [Record]) {
    let is_bare =
        |record: &&mut Record| record.id.len() == record.sequence.len() && is_sequence(&record.id);
    let mut bare: Vec<&mut Record> = records.iter_mut().filter(is_bare).collect();
    bare.arrange_by(|a, b| (Reverse(a.size), &a.sequence).cmp(&(Reverse(b.size), &b.sequence)));
    for (number, record) in (1..).zip(bare) {
        record.given_id = Some(std::mem::replace(&mut record.id, format!("ASV{number}")));
    }
}
