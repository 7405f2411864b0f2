//! The values of the settings that say how files are read.

use std::{fmt, num::NonZeroU8, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::string_enum;

/// Whether labels are the truth or a classifier's guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Labels {
    /// Predicted if the file looks like a classifier's output, else known.
    #[default]
    Auto,
    Known,
    Predicted,
}

string_enum!(
    Labels,
    "a kind of labels",
    Auto = "auto",
    Known = "known",
    Predicted = "predicted"
);

/// The part of a header that holds the labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HeaderPattern {
    /// Detect the pattern from the headers.
    #[default]
    Auto,
    /// The words after the id: `>NR_1.1 Bacillus subtilis strain 168`.
    Description,
    /// The id itself: `>Bacillus_subtilis_168`.
    Id,
    /// One of the fields between `|` or `;` signs, from 1.
    Field(NonZeroU8),
    /// The headers hold no labels.
    None,
}

impl fmt::Display for HeaderPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => formatter.write_str("auto"),
            Self::Description => formatter.write_str("description"),
            Self::Id => formatter.write_str("id"),
            Self::Field(number) => write!(formatter, "field{number}"),
            Self::None => formatter.write_str("none"),
        }
    }
}

impl FromStr for HeaderPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase();
        [Self::Auto, Self::Description, Self::Id, Self::None]
            .into_iter()
            .find(|pattern| pattern.to_string() == name)
            .or_else(|| name.strip_prefix("field")?.trim().parse().ok().map(Self::Field))
            .ok_or_else(|| format!("“{text}” is not a part of a header: use auto, description, id, field1, field2… or none"))
    }
}

/// How to treat files of sequences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Treatment {
    /// Detect the kind of each file from its content.
    #[default]
    Auto,
    Reads,
    /// Sanger reads.
    Traces,
    Genomes,
    /// Sequences that are ready to analyse.
    Sequences,
}

string_enum!(
    Treatment,
    "a kind of data",
    Auto = "auto",
    Reads = "reads",
    Traces = "traces",
    Genomes = "genomes",
    Sequences = "sequences"
);
