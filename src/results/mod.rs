//! Computes every result that the page, the report and the command line show.
//!
//! There is a folder for each subject, which holds that subject's queries, tables, figures and subcommands.
//! Start with [`Query`] below and with `pipeline.rs`, and then read `species/genera` as a small example.
//!
//! A folder may import only the folders before it in this order, which `tests/all/layers.rs` checks: `data`,
//! `threshold`, `isolates`, `names`, `pairs`, `otus`, `species`, `samples`, `overview`, `paper`.

mod analysis;
mod bins;
#[cfg(feature = "cli")]
pub mod command;
mod data;
mod isolates;
mod names;
mod otus;
mod overview;
mod pairs;
pub mod paper;
mod pipeline;
pub(crate) mod prelude;
mod samples;
mod selection;
mod species;
mod threshold;

use serde::{Serialize, de::DeserializeOwned};

use crate::Result;
pub use analysis::Analysis;
pub use bins::{Bin, Conspecific, Span};
#[cfg(feature = "cli")]
pub use data::InspectCommand;
pub use data::{
    CheckMock, Describe, ListGenes, ListSpecies, ReadFeatures, ReadPlan, ReadSubmissions, Simulate,
    SimulateFiles, assemblies, community, contents, depths, filter_stats, gene_map, inspect,
    lengths, mock_check, read_shares, simulation,
};
#[cfg(feature = "cli")]
pub use isolates::TracesCommand;
pub use isolates::{
    Excerpt, FindPeaks, Isolates, ListIsolates, ListReads, ShowTrace, WriteReads,
    nearest_identities, peaks, qualities,
};
#[cfg(feature = "cli")]
pub use names::AdviseCommand;
pub use names::{
    Calibrate, Calibration, CheckReference, Estimate, EstimateSpecies, EstimatedBin, Estimator,
    Identified, Identify, SpeciesOtus, WholeGenes, advice, calibration, merging,
};
pub use otus::{
    Action, CompareMethods, Diversity, FindRelatives, FindSubset, Leaf, LeastSimilar, Leaves,
    Level, MeasureDiversity, MethodComparison, Otu, OtuMember, Otus, OtusAt, RankOtus, Relatives,
    SampleTriplets, Subset, SubsetChoice, Tree, TreeOf, Triplets, after_moves, agreement,
    close_pairs, confusion, exceeds_axis, grouping, letter, narration, rank_abundance, shannon,
    side_by_side, tree, triangles, ways,
};
#[cfg(feature = "cli")]
pub use otus::{
    AlgorithmsCommand, ClusterCommand, ConfusionCommand, DiversityCommand, TreeCommand,
    TripletsCommand,
};
pub use overview::{
    Analyse, Results, finding, otu_counts, ragged_ends_note, scores, triplet_counts, versus,
};
pub use pairs::{
    AlignBothWays, Compare, Comparison, CountGenomePairs, Curve, GenomeCurves, JudgePair, Judged,
    NAST_SEQUENCES, NastTrial, Side, TryNast, alignment, arithmetic, conspecific, estimated, nast,
    pair_counts,
};
#[cfg(feature = "cli")]
pub use pairs::{CompareCommand, ConspecificCommand};
pub use pipeline::{Import, Pipeline, Run};
#[cfg(feature = "cli")]
pub use samples::SamplesCommand;
pub use samples::{
    Causes, CompareSamples, Depth, Design, FindCauses, Sample, Samples, Subject, pcoa,
    rank_correlations, reply, sample_richness, sample_shannon, separation,
};
pub use selection::{Find, Found, Resolve, Selected};
pub use species::{
    CompareRegions, CountFates, CountNamed, Extreme, Fate, FateCount, Fates, FatesAt, FindOutliers,
    Gaps, Genera, Genus, JudgeGenera, LocateDifferences, Lumping, MeasureGaps, Mismatch, NamedPair,
    Outliers, PairList, PairsAt, PairsOf, PrimerFit, Relative, Resolution, SpeciesGap, Variation,
    Verdict, fate_counts, gaps, genera, paralogs, resolution, species_map, species_to_otus,
    variation,
};
#[cfg(feature = "cli")]
pub use species::{RegionsCommand, SpeciesCommand};
pub use threshold::{
    DRAWS, DrawAssemblies, Optima, Optimum, Published, RESAMPLES, ResampleSpecies, Scatter, Series,
    Sweep, conspecific_intervals, interval, optima, optima_beside, optima_spread,
};
#[cfg(feature = "cli")]
pub use threshold::{OptimumCommand, ResampleCommand, SweepCommand};

/// The parameters of a result, with the code that computes it. `engine/registry.rs` lists every query.
pub trait Query: Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    /// In the page, a long query waits for the quick ones, and is cancelled when no view needs it any more.
    const LONG: bool = false;

    /// Whether the worker caches the answer.
    const CACHED: bool = Self::LONG;

    /// Computes the result. Only the worker and the command line call this, so the page's download contains no
    /// analysis code. Check the dataset before asking for the analysis, so that unsuitable data is refused
    /// before any pair is aligned.
    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer>;
}
