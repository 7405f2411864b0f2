//! The user's counts, summed by OTU.

use std::{collections::BTreeMap, io};

use super::Export;
use crate::{input::Record, results::prelude::*, tsv::Tsv};

/// The name of the row that sums the excluded records, so that every sample keeps its total.
pub(super) const EXCLUDED: &str = "SetAside";

/// The heading of the only count column when the data has no samples.
const SIZE: &str = "size";

/// One row of the table, as counts by sample. Zeros are not stored.
#[derive(Default)]
pub(super) struct Row(pub BTreeMap<u32, u64>);

impl Row {
    /// Sums the counts of all records that have one of these distinct sequences.
    pub(super) fn of(dataset: &Dataset, sequences: &[u32]) -> Self {
        let mut row = Self::default();
        for member in sequences
            .iter()
            .flat_map(|&sequence| dataset.members_of(sequence))
        {
            row.add(dataset, member.size, &member.counts);
        }
        row
    }

    fn add(&mut self, dataset: &Dataset, size: u64, counts: &[(u32, u64)]) {
        let alone = [(0, size)];
        let counts = if dataset.samples.is_empty() {
            &alone
        } else {
            counts
        };
        for &(sample, count) in counts.iter().filter(|entry| entry.1 > 0) {
            *self.0.entry(sample).or_default() += count;
        }
    }

    pub(super) fn get(&self, sample: usize) -> u64 {
        self.0.get(&(sample as u32)).copied().unwrap_or(0)
    }
}

/// The OTU table, with a row for each OTU and a column for each sample.
pub(super) struct Counts<'a> {
    pub samples: Vec<&'a str>,
    pub rows: Vec<(String, Row)>,
}

impl<'a> Counts<'a> {
    pub(super) fn new(export: &'a Export, otus: &Clustering) -> Self {
        let dataset = export.dataset();
        let mut rows: Vec<_> = ((0..).zip(otus.groups()))
            .map(|(otu, sequences)| (Clustering::name(otu), Row::of(dataset, &sequences)))
            .collect();
        let mut rest = Row::default();
        for record in excluded(export) {
            rest.add(dataset, record.size, &record.counts);
        }
        if !rest.0.is_empty() {
            rows.push((EXCLUDED.to_owned(), rest));
        }
        let samples = match &dataset.samples[..] {
            [] => vec![SIZE],
            samples => samples.iter().map(String::as_str).collect(),
        };
        Self { samples, rows }
    }

    /// Writes the table as TSV. Most cells are zero, so only one row at a time is expanded in memory.
    pub(super) fn write(&self, tsv: &mut Tsv) -> io::Result<()> {
        tsv.header(&[&["otu"], &self.samples[..]].concat())?;
        self.rows.iter().try_for_each(|(name, row)| {
            let counts = (0..self.samples.len()).map(|sample| Cell::Count(row.get(sample)));
            tsv.row(&Vec::from_iter(
                [name.as_str().into()].into_iter().chain(counts),
            ))
        })
    }
}

/// The records that are in no OTU.
pub(super) fn excluded<'a>(export: &'a Export) -> impl Iterator<Item = &'a Record> {
    (export
        .collection
        .records
        .iter()
        .zip(&export.dataset().statuses))
    .filter(|(_, status)| status.excluded.is_some())
    .map(|(record, _)| record)
}
