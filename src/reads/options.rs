//! What the user can say about raw reads.

use std::{fmt, num::NonZeroU32, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{input::named, prepare::Primer, words::scaled};

/// How raw reads become OTUs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    pub picker: Picker,
    /// Reads that expect more errors are filtered out.
    pub max_errors: ExpectedErrors,
    /// How often a sequence must occur to become an OTU, where not the picker's own figure.
    pub min_size: Option<NonZeroU32>,
    /// Cut reads to this length, after their primers, and filter out shorter ones.
    pub truncate: Option<NonZeroU32>,
    /// Primers to strip in place of the usual ones.
    pub primers: Option<PrimerPair>,
}

impl Options {
    /// How often a sequence must occur to become an OTU.
    pub fn min_size(&self) -> u64 {
        (self.min_size).map_or(self.picker.min_size(), |size| size.get().into())
    }
}

/// An algorithm that picks OTUs from reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Picker {
    /// Every correct sequence.
    #[default]
    Unoise,
    /// Correct sequences that are under 97% identical.
    Uparse,
}

named!(
    Picker,
    "a way to pick OTUs",
    Unoise = "unoise" | "unoise3" | "zotus" | "denoise",
    Uparse = "uparse"
);

impl Picker {
    /// The name that its author gave it.
    pub fn label(self) -> &'static str {
        ["UNOISE3", "UPARSE"][self as usize]
    }

    /// What it picks.
    pub fn noun(self) -> &'static str {
        ["ZOTU", "OTU"][self as usize]
    }

    /// How often a sequence must occur, by default.
    pub fn min_size(self) -> u64 {
        [8, 2][self as usize]
    }
}

/// Writes hundredths without needless decimals.
pub(super) fn write_hundredths(number: u32, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let text = format!("{}.{:02}", number / 100, number % 100);
    formatter.write_str(text.trim_end_matches('0').trim_end_matches('.'))
}

/// The sum of a read's error probabilities, to a hundredth.
///
/// ```
/// let most: otulab::reads::ExpectedErrors = "0,50".parse().unwrap();
/// assert_eq!(most.to_string(), "0.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExpectedErrors(u32);

impl ExpectedErrors {
    /// More than any read expects.
    pub(super) const ANY: Self = Self(u32::MAX);

    /// In millionths, the unit in which probabilities are summed.
    pub(super) fn millionths(self) -> u64 {
        u64::from(self.0) * 10_000
    }
}

impl Default for ExpectedErrors {
    fn default() -> Self {
        Self(100)
    }
}

impl fmt::Display for ExpectedErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hundredths(self.0, formatter)
    }
}

impl FromStr for ExpectedErrors {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = scaled(text.trim(), 2).filter(|&number| number > 0);
        number.map(Self).ok_or_else(|| {
            format!("“{text}” is not a number of expected errors above 0, such as 1 or 0.25")
        })
    }
}

/// A forward and a reverse primer, both written 5′ to 3′.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PrimerPair(pub Primer, pub Primer);

impl fmt::Display for PrimerPair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.0, self.1)
    }
}

impl FromStr for PrimerPair {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (forward, reverse) = (text.split_once([',', ':', ';', '/']))
            .ok_or_else(|| format!("“{text}” is not two primers: write FORWARD,REVERSE"))?;
        Ok(Self(forward.parse()?, reverse.parse()?))
    }
}
