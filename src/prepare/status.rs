//! What became of each record.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{input::Unlabelled, span::Span};

/// Why a record is not in the dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Exclusion {
    Empty,
    NoReads,
    OtherTaxon,
    LowQuality,
    IdenticalCopy,
    NotDrawn,
    LacksRegion,
    Fragment,
    Ambiguous,
    OtherPart,
}

impl Exclusion {
    /// Whether [`keep_all`](crate::settings::Settings::keep_all) keeps such a record.
    pub fn is_optional(self) -> bool {
        self >= Self::Fragment
    }
}

/// Gives the reason in the `status` column, which scripts rely on. `{:#}` gives plainer words.
impl fmt::Display for Exclusion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = formatter.alternate();
        formatter.write_str(match self {
            Self::Empty => "no sequence",
            Self::NoReads => "a count of zero",
            Self::OtherTaxon => "outside the chosen taxon",
            Self::LowQuality => "an ambiguity code in its assembly",
            Self::IdenticalCopy => "an identical copy in the same assembly",
            Self::NotDrawn => "not drawn for its species",
            Self::LacksRegion => "lacks the region or its primer sites",
            Self::Fragment => "a fragment, under 75% of the typical length",
            Self::Ambiguous => "over 2% ambiguity codes",
            Self::OtherPart if is_plain => {
                "covers a different part of the gene from most sequences"
            }
            Self::OtherPart => "covers another part of the gene than most",
        })
    }
}

/// What became of one record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Why it is not in the dataset; `None` if it is.
    pub excluded: Option<Exclusion>,
    /// Whether it was reverse-complemented.
    pub is_reversed: bool,
    /// Why it has no label, if it is in the dataset and unlabelled.
    pub unlabelled: Option<Unlabelled>,
    /// Its length, after any cut to the region.
    pub length: u32,
    /// Where it lay on the 16S gene before any cut.
    pub span: Option<Span>,
}

/// Gives the value of the `status` column, which scripts rely on. `{:#}` gives plainer words, for the page.
impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (excluded, reversed) = match formatter.alternate() {
            true => ("excluded", "kept, reverse-complemented"),
            false => ("set aside", "kept, turned"),
        };
        if let Some(reason) = self.excluded {
            write!(formatter, "{excluded}: ")?;
            return fmt::Display::fmt(&reason, formatter);
        }
        formatter.write_str(if self.is_reversed { reversed } else { "kept" })?;
        match &self.unlabelled {
            Some(reason) => write!(formatter, ", unlabelled: {reason}"),
            None => Ok(()),
        }
    }
}
