//! How sequences were sampled, which decides the probability that two are of one species.

use serde::{Deserialize, Serialize};

use crate::string_enum;

/// What a sequence stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sampling {
    /// One of the several gene copies of an organism, as an ASV or a clone is.
    Community,
    /// The one sequence of a strain.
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

    /// The same as its [label](Self::label), without the explanation.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Community => "a community",
            Self::Isolates => "isolates",
        }
    }

    /// What it takes the sequences for, to follow “taken as”.
    pub fn label(self) -> &'static str {
        match self {
            Self::Community => "a community, in which one organism may give several sequences",
            Self::Isolates => "isolates, each a strain of its own",
        }
    }
}
