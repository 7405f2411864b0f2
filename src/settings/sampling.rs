//! How sequences were sampled, which decides the probability that two are of one species.

use serde::{Deserialize, Serialize};

use crate::string_enum;

/// What each sequence represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sampling {
    /// An ASV or a clone, which may be one of an organism's several gene copies.
    Community,
    /// The single sequence of a strain.
    Isolates,
}

string_enum!(
    Sampling,
    "a way of sampling",
    Community = "community",
    Isolates = "isolates"
);

impl Sampling {
    /// The other way of sampling.
    pub fn other(self) -> Self {
        match self {
            Self::Community => Self::Isolates,
            Self::Isolates => Self::Community,
        }
    }

    /// The short form of the [label](Self::label).
    pub fn noun(self) -> &'static str {
        match self {
            Self::Community => "a community",
            Self::Isolates => "isolates",
        }
    }

    /// Describes the sampling, to follow the words “treated as”.
    pub fn label(self) -> &'static str {
        match self {
            Self::Community => "a community, in which one organism may give several sequences",
            Self::Isolates => "isolates, each from a different strain",
        }
    }
}
