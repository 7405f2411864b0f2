//! Results about pairs of sequences: their alignment, their identity, and the probability that they are the
//! same species.
//!
//! Start with `comparison`, which handles one pair. `conspecific` draws the probability by identity, and
//! `nast` compares two ways of aligning.

mod comparison;
mod conspecific;
mod genome_curves;
mod nast;

#[cfg(feature = "cli")]
pub use comparison::CompareCommand;
pub use comparison::{Compare, Comparison, JudgePair, Judged, Side, alignment, arithmetic};
#[cfg(feature = "cli")]
pub use conspecific::ConspecificCommand;
pub use conspecific::{Curve, conspecific, estimated, pair_counts};
pub use genome_curves::{CountGenomePairs, GenomeCurves};
pub use nast::{AlignBothWays, NAST_SEQUENCES, NastTrial, TryNast, nast};
