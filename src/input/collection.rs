//! The records, samples and notes that were read from a set of files.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Plan, Taxonomy, labels::is_feature_id};
use crate::{Rank, Threshold, identity::Pair, sequence::Sequence, words::counted};

/// One input sequence, with all that the files say of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The header up to its first space or `;`. A repeated id gets `_2`, `_3`… to tell it apart.
    pub id: String,
    /// The id in the user's files, if it had to be changed because it was repeated or was the sequence itself.
    pub given_id: Option<String>,
    /// The header as written, without its `>` or `@`.
    pub header: String,
    /// Empty if a distance matrix stands in for the sequences.
    pub sequence: Sequence,
    /// How many reads or copies it stands for.
    pub size: u64,
    pub taxonomy: Taxonomy,
    /// The genome that the record comes from. A record with no assembly counts as a genome of its own.
    pub assembly: Option<String>,
    /// Its counts above zero, each with its sample's index in [`Collection::samples`], in the order of the
    /// samples.
    pub counts: Vec<(u32, u64)>,
    /// For an isolate, the names of the Sanger reads that were joined to make it.
    pub reads: Vec<String>,
    /// Its file's index in [`Collection::files`].
    pub file: u32,
    /// The line of that file on which it starts, from 1.
    pub line: u64,
}

impl Record {
    /// A record of size one that only has an id.
    pub(crate) fn named(id: &str, file: u32, line: u64) -> Self {
        Self {
            id: id.to_owned(),
            header: id.to_owned(),
            size: 1,
            file,
            line,
            ..Self::default()
        }
    }
}

/// All that was read from a set of files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// In the order of the input.
    pub records: Vec<Record>,
    /// The names of the samples, sorted.
    pub samples: Vec<String>,
    /// The columns of the sample metadata.
    pub factors: Vec<Factor>,
    /// The files, with archives replaced by their members.
    pub files: Vec<FileReport>,
    /// The pairs of a distance matrix, by index in `records`.
    pub pairs: Option<Vec<Pair>>,
    /// For a sparse matrix, the identity down to which every pair is listed.
    pub cutoff: Option<Cutoff>,
    /// Notes for the user on how the files were read, in whole sentences.
    pub notes: Vec<String>,
    pub plan: Plan,
}

impl Collection {
    /// Sums up what was read in one line, which also names any file or column of numbers that was not used.
    pub fn line(&self) -> String {
        let records = || self.records.iter();
        let has_features =
            2 * records().filter(|record| is_feature_id(&record.id)).count() > self.records.len();
        let noun = match self.records.first().map(|record| record.id.to_lowercase()) {
            Some(id) if has_features && (id.starts_with("otu") || id.starts_with("denovo")) => {
                "OTU"
            }
            Some(id) if has_features && id.starts_with("zotu") => "ZOTU",
            _ if has_features => "ASV",
            _ if records().all(|record| !record.reads.is_empty()) => "isolate",
            _ => "sequence",
        };
        let species = BTreeSet::from_iter(
            records().filter_map(|record| record.taxonomy.truth(Rank::Species).ok()),
        );
        let reads: u64 = records().map(|record| record.size).sum();
        let has_reads = reads != self.records.len() as u64 || !self.samples.is_empty();
        let counts = [
            (self.records.len() as u64, noun),
            (species.len() as u64, "species"),
            (self.samples.len() as u64, "sample"),
            (if has_reads { reads } else { 0 }, "read"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let line = Vec::from_iter(counts.map(|(count, noun)| counted(count, noun))).join(", ");
        match self.plan.unused() {
            unused if unused.is_empty() => line,
            unused => format!("{line}; not used: {}", unused.join(", ")),
        }
    }
}

/// What one file gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    pub name: String,
    /// Such as “FASTA” or “count table”.
    pub format: String,
    /// Such as “447 sequences, 440 with a species”.
    pub gave: String,
}

/// The identity down to which a sparse distance matrix lists every pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cutoff {
    /// The cutoff that the user gave, or else the one that the listed pairs prove.
    pub certain: Threshold,
    /// The same as `certain`, except that it is 97% for a matrix that ends just above 97%.
    pub likely: Threshold,
}

/// One column that describes the samples.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    /// For each sample of the data.
    pub values: Vec<Option<String>>,
    /// Whether it is a measurement. Samples are grouped by a measurement only if the user asks.
    pub is_numeric: bool,
}
