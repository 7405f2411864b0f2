//! The settings of the read simulator.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::words::{scaled_percent, write_hundredths};

/// A percentage from 0 to 100, to a hundredth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate(u32);

impl Rate {
    pub(super) fn fraction(self) -> f64 {
        f64::from(self.0) / 10_000.0
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hundredths(self.0, formatter)
    }
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = scaled_percent(text, 2);
        number
            .filter(|&number| number <= 10_000)
            .map(Self)
            .ok_or_else(|| format!("“{text}” is not a percentage from 0 to 100, such as 0.5"))
    }
}

/// All that decides the simulated reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// If this is empty, [`Recipe::SPECIES`] is used.
    pub species: Vec<String>,
    /// The number of read pairs in each sample.
    pub depth: u32,
    /// The percentage of bases that are wrong.
    pub errors: Rate,
    /// The percentage of molecules that are chimeras.
    pub chimeras: Rate,
    /// The length of each read.
    pub length: u16,
    pub seed: u64,
}

impl Recipe {
    /// The example that has the genomes.
    pub const EXAMPLE: &str = "paralogs";

    /// Familiar species with 1 to 10 distinct copies of the gene. Two pairs are close relatives.
    pub const SPECIES: [&str; 12] = [
        "Bacillus cereus",
        "Bacteroides fragilis",
        "Clostridium perfringens",
        "Deinococcus radiodurans",
        "Enterococcus faecalis",
        "Escherichia coli",
        "Helicobacter pylori",
        "Pseudomonas aeruginosa",
        "Salmonella enterica",
        "Staphylococcus aureus",
        "Staphylococcus epidermidis",
        "Streptococcus mutans",
    ];
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            species: Vec::new(),
            depth: 5_000,
            errors: Rate(50),
            chimeras: Rate(500),
            length: 150,
            seed: 0,
        }
    }
}
