//! Pairs of sequences: their and the chance that they are one species.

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
