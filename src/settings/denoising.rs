//! The values of the settings that turn raw reads into OTUs.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    primer::Primer,
    string_enum,
    words::{scaled, write_hundredths},
};

/// An algorithm that picks OTUs from reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Picker {
    /// UNOISE keeps every sequence that it judges to be free of errors.
    #[default]
    Unoise,
    /// UPARSE keeps error-free sequences that are under 97% identical to each other.
    Uparse,
}

string_enum!(
    Picker,
    "a way to pick OTUs",
    Unoise = "unoise" | "unoise3" | "zotus" | "denoise",
    Uparse = "uparse"
);

impl Picker {
    /// The algorithm's published name.
    pub fn label(self) -> &'static str {
        ["UNOISE3", "UPARSE"][self as usize]
    }

    /// What the algorithm's clusters are called.
    pub fn noun(self) -> &'static str {
        ["ZOTU", "OTU"][self as usize]
    }

    /// How often a sequence must occur, by default.
    pub fn min_size(self) -> u64 {
        [8, 2][self as usize]
    }
}

/// The sum of a read's error probabilities, to a hundredth.
///
/// ```
/// let most: otulab::settings::ExpectedErrors = "0,50".parse().unwrap();
/// assert_eq!(most.to_string(), "0.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExpectedErrors(u32);

impl ExpectedErrors {
    /// A limit that every read passes.
    pub(crate) const ANY: Self = Self(u32::MAX);

    /// In millionths, the unit in which probabilities are summed.
    pub(crate) fn millionths(self) -> u64 {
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
