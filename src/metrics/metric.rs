//! The quality metrics, by name.

use serde::{Deserialize, Serialize};

use crate::{Rank, string_enum};

/// A measure of OTU quality whose best value is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Metric {
    Rr,
    Nmi,
    MccSp,
    Bij,
    MccSw,
}

string_enum!(
    Metric,
    "a metric",
    Rr = "rr",
    Nmi = "nmi",
    MccSp = "mcc_sp",
    Bij = "bij",
    MccSw = "mcc_sw"
);

impl Metric {
    /// The metrics that compare OTUs with species, and so have a best threshold. They are in the order of the
    /// paper's Table 1.
    pub const SPECIES: [Self; 4] = [Self::Rr, Self::MccSp, Self::Bij, Self::Nmi];

    /// The paper's abbreviation.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Rr => "RR",
            Self::Nmi => "NMI",
            Self::MccSp => "MCC_sp",
            Self::Bij => "Bij",
            Self::MccSw => "MCC_SW",
        }
    }

    /// Its name, spelled out.
    pub fn label(self) -> &'static str {
        match self {
            Self::Rr => "Richness ratio",
            Self::Nmi => "Normalised mutual information",
            Self::MccSp => "Matthews correlation with species",
            Self::Bij => "Bijection",
            Self::MccSw => "Matthews correlation with close pairs",
        }
    }

    /// The question that the metric answers.
    pub fn description(self, rank: Rank) -> String {
        let ranks = rank.plural();
        match self {
            Self::Rr => format!("Are there as many OTUs as {ranks}?"),
            Self::Nmi => format!("How much does a sequence’s OTU tell you about its {rank}?"),
            Self::MccSp => {
                format!("Are sequences of the same {rank} put together, and all others kept apart?")
            }
            Self::Bij => format!("What fraction of {ranks} have exactly one OTU to themselves?"),
            Self::MccSw => {
                "Are pairs above the threshold put together, and all others kept apart?".to_owned()
            }
        }
    }
}
