//! Pairs of sequences: their identity, and the chance that they are one species.

mod comparison;
mod conspecific;
mod nast;
mod reference;
mod reference_hits;

pub use comparison::*;
pub use conspecific::*;
pub use nast::*;
pub use reference::*;
pub use reference_hits::*;
