//! What a plan says about Sanger reads and about files of raw reads.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

/// A Sanger read with fewer good bases than this has failed.
pub const SHORTEST: usize = 200;

/// Which base calls of a Sanger read are used, and which isolate the read belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadPlan {
    /// The calls that trimming keeps, counted from 0.
    pub kept: Range<usize>,
    /// The kept calls, minus any end that has good quality but comes from another PCR product.
    pub used: Range<usize>,
    /// Poor calls that are removed, because the nearest type strain has no base at their position.
    pub dropped: Vec<usize>,
    pub is_trimmed_by_user: bool,
    pub is_reversed: bool,
    pub failure: Option<Failure>,
    /// The index of the nearest gene in the reference database, if the read is 16S.
    pub gene: Option<u32>,
    /// Where the used calls start on the 16S gene. An isolate's reads are joined in this order.
    pub start: Option<u16>,
    /// The name of its isolate. A failed read has no isolate.
    pub isolate: Option<String>,
    /// If its name pairs it with reads whose sequences disagree with it, the name that they share.
    pub disputed: Option<String>,
}

/// One file of raw reads, or the two files of paired reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LibraryPlan {
    pub sample: String,
    /// The files' names. Interleaved mates have the same file twice.
    pub files: Vec<String>,
    /// For each file, whether its qualities are Phred+64.
    pub are_phred64: Vec<bool>,
    /// The samples that the reads' ids name, if they name any.
    pub labels: Vec<String>,
}

/// Why a read is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Failure {
    Short,
    Mixed,
    /// The read is too long to be a Sanger read, and too long to align.
    Long,
    Damaged,
    NoCalls,
    Fragments,
    NoTrace,
    Ignored,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Short => return write!(formatter, "too short: under {SHORTEST} good bases"),
            Self::Mixed => "mixed culture: second peaks stay high",
            Self::Long => "too long for a Sanger read",
            Self::Damaged => "the file is truncated or damaged",
            Self::NoCalls => "the file has no base calls",
            Self::Fragments => "a fragment-analysis file, with no base calls",
            Self::NoTrace => "not an ABIF file",
            Self::Ignored => "left out by your choice",
        })
    }
}
