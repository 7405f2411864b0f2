//! Shows what a threshold or a region of the gene does to each known species.
//!
//! Start with `fates`, which says whether each species is matched, lumped or split. `lumping` counts those
//! outcomes at every threshold. The other modules each make one independent result.

mod fates;
mod gap;
mod genera;
mod lumping;
mod outliers;
mod pair_list;
mod regions;
mod variation;

pub(crate) use fates::LabelledRecords;
#[cfg(feature = "cli")]
pub use fates::SpeciesCommand;
pub use fates::{Fate, Fates, FatesAt, species_map, species_to_otus};
pub use gap::{Extreme, Gaps, MeasureGaps, SpeciesGap, gaps};
pub use genera::{Genera, Genus, JudgeGenera, genera};
pub use lumping::{CountFates, FateCount, Lumping, fate_counts, paralogs};
pub use outliers::{FindOutliers, Outliers, Relative};
pub use pair_list::{NamedPair, PairList, PairsAt, PairsOf};
#[cfg(feature = "cli")]
pub use regions::RegionsCommand;
pub use regions::{
    CompareRegions, CountNamed, Mismatch, PrimerFit, Resolution, Verdict, resolution,
};
pub use variation::{LocateDifferences, Variation, variation};
