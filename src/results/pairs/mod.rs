//! Pairs of sequences: their identity, and the chance that they are one species.

mod comparison;
mod conspecific;
mod genome_curves;
mod nast;

pub use comparison::*;
pub use conspecific::*;
pub use genome_curves::*;
pub use nast::*;
