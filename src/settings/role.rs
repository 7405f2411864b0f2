//! The roles that a reading plan gives out, and the user's edits of a plan.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Rank, string_enum};

/// How a file, a sheet, a column, a row or a header field is interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Ignore,
    // Files and sheets.
    Sequences,
    Reads,
    /// Sanger reads, which are trimmed and joined.
    Traces,
    Genome,
    /// The true sequences of a mock community.
    Truth,
    Distances,
    /// A table with a row for each sequence.
    Table,
    /// A table with a row for each sample.
    Transposed,
    /// A table that describes samples.
    Metadata,
    // Rows.
    Headings,
    Record,
    // Columns and fields.
    Id,
    Sequence,
    Lineage,
    Domain,
    Phylum,
    Class,
    Order,
    Family,
    Genus,
    Species,
    Assembly,
    /// The reads of one sample.
    Sample,
    /// The name of the sample that a row or a record belongs to.
    SampleName,
    /// The reads of a row or a record.
    Size,
    /// The ids of the reads that a sequence stands for.
    Members,
    Sum,
    RowNumber,
    Measure,
    // Whether a file's taxon names are known or predicted.
    Known,
    Predicted,
    /// A column of metadata, by which samples can be grouped.
    Group,
    /// A column of metadata that holds a measurement. Samples are grouped by it only on request.
    Numeric,
    /// The column that gives the isolate of each Sanger read.
    Isolate,
}

string_enum!(
    Role,
    "a role",
    Ignore = "ignore" | "none" | "unused",
    Sequences = "sequences",
    Reads = "reads",
    Traces = "traces" | "sanger",
    Genome = "genome" | "genomes",
    Truth = "truth",
    Distances = "distances",
    Table = "table" | "counts",
    Transposed = "transposed",
    Metadata = "metadata",
    Headings = "headings",
    Record = "record",
    Id = "id",
    Sequence = "sequence",
    Lineage = "lineage" | "taxonomy",
    Domain = "domain" | "kingdom",
    Phylum = "phylum",
    Class = "class",
    Order = "order",
    Family = "family",
    Genus = "genus",
    Species = "species",
    Assembly = "assembly",
    Sample = "sample",
    SampleName = "sample-name",
    Size = "size",
    Members = "members",
    Sum = "sum",
    RowNumber = "row-number",
    Measure = "measure",
    Known = "known",
    Predicted = "predicted",
    Group = "group",
    Numeric = "numeric",
    Isolate = "isolate"
);

impl Role {
    /// The role of names at a rank.
    pub fn of_rank(rank: Rank) -> Self {
        Self::ALL[Self::Domain as usize + rank as usize]
    }

    /// The rank of the names that have this role.
    pub fn rank(self) -> Option<Rank> {
        Rank::ALL
            .into_iter()
            .find(|&rank| Self::of_rank(rank) == self)
    }

    /// Whether the column holds numbers that are not read counts.
    pub fn is_unused_numbers(self) -> bool {
        matches!(self, Self::Sum | Self::RowNumber | Self::Measure)
    }
}

/// A role that the user gives: `PART=ROLE`. The part is a file, a part of any file, or `FILE:PART`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub part: String,
    pub role: Role,
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.part, self.role)
    }
}

impl FromStr for Edit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (part, role) = (text.rsplit_once('='))
            .ok_or_else(|| format!("“{text}” is not PART=ROLE, such as Total=sample"))?;
        let (part, role) = (part.trim().to_owned(), role.parse()?);
        Ok(Self { part, role })
    }
}
