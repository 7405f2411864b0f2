//! The clustering algorithms, by name.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Linkage;

/// A clustering algorithm.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Method {
    Nearest,
    #[default]
    Average,
    Furthest,
    OptiClust,
    Greedy,
    DistanceGreedy,
    /// Clusters on the probabilities that pairs are of one species, and takes no threshold.
    Conspecific,
}

impl Method {
    /// The paper's five algorithms.
    pub const ALL: [Self; 5] = [
        Self::Nearest,
        Self::Average,
        Self::Furthest,
        Self::OptiClust,
        Self::Greedy,
    ];

    /// The paper's five, and two that are run only when they are asked for.
    pub const OFFERED: [Self; 7] = {
        let [a, b, c, d, e] = Self::ALL;
        [a, b, c, d, e, Self::DistanceGreedy, Self::Conspecific]
    };

    /// Returns the method if it is not one of the paper's five.
    pub fn extra(self) -> Option<Self> {
        (!Self::ALL.contains(&self)).then_some(self)
    }

    /// The short name used in tables, on the command line and in an address.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nearest => "nn",
            Self::Average => "an",
            Self::Furthest => "fn",
            Self::OptiClust => "oc",
            Self::Greedy => "agc",
            Self::DistanceGreedy => "dgc",
            Self::Conspecific => "conspecific",
        }
    }

    /// Its name, spelled out.
    pub fn label(self) -> &'static str {
        match self {
            Self::Nearest => "Nearest neighbour",
            Self::Average => "Average neighbour",
            Self::Furthest => "Furthest neighbour",
            Self::OptiClust => "OptiClust",
            Self::Greedy => "Abundance greedy",
            Self::DistanceGreedy => "Distance greedy",
            Self::Conspecific => "Clustering by probability",
        }
    }

    /// The algorithm's rule, in one sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::Nearest => {
                "Two groups merge if any pair between them reaches the threshold (single linkage)."
            }
            Self::Average => {
                "Two groups merge if the average identity between them reaches the threshold (UPGMA)."
            }
            Self::Furthest => {
                "Two groups merge only if every pair between them reaches the threshold (complete linkage)."
            }
            Self::OptiClust => {
                "Sequences move between OTUs to keep pairs above the threshold together, and pairs below it apart."
            }
            Self::Greedy => {
                "Sequences are taken from the most abundant down. Each joins the first centroid within \
                 the threshold, or else becomes a centroid."
            }
            Self::DistanceGreedy => {
                "Sequences are taken from the most abundant down. Each joins the most similar centroid \
                 within the threshold, or else becomes a centroid (UCLUST’s rule)."
            }
            Self::Conspecific => {
                "Two groups merge if their sequences probably belong to one species. No threshold is used."
            }
        }
    }

    /// The linkage whose tree it cuts, if it has one.
    pub fn linkage(self) -> Option<Linkage> {
        match self {
            Self::Nearest => Some(Linkage::Single),
            Self::Average => Some(Linkage::Average),
            Self::Furthest => Some(Linkage::Complete),
            _ => None,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::OFFERED
            .into_iter()
            .find(|method| method.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                format!("“{text}” is not a method. Use nn, an, fn, oc, agc, dgc or conspecific")
            })
    }
}
