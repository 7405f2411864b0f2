//! Shows whether a study's conclusions would change with the threshold.
//!
//! `study.rs` chooses and rarefies the samples. Start with `sweep.rs`, which compares them at every threshold.
//! `finding.rs` writes the headline.

mod bray_curtis;
mod causes;
#[cfg(feature = "cli")]
mod command;
mod figure;
mod finding;
mod ordination;
mod statistics;
mod study;
mod sweep;

pub use causes::{Causes, FindCauses, Subject};
#[cfg(feature = "cli")]
pub use command::SamplesCommand;
pub use figure::{pcoa, rank_correlations, reply, sample_richness, sample_shannon, separation};
pub use study::{Depth, Design, Sample, SampleSet};
pub use sweep::{CompareSamples, Outcome, Samples};
