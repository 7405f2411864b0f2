//! Aligns sequences, and computes the identities of pairs.
//!
//! Start with [`align_plainly`], which defines the alignment of a pair. Everything else gives the same answer
//! faster. Shared k-mers and edit distances rule out distant pairs. A seed alignment then gives a lower bound
//! on the score of each remaining pair, and a SIMD kernel fills only the cells that can reach that score.

mod aligner;
mod alignment;
mod all_pairs;
mod band;
mod bound;
mod codes;
mod edits;
mod far;
mod identities;
mod nast;
mod plain;
mod pool;
mod query;
pub mod scoring;
mod screen;
mod search;
mod seed;
mod tally;
mod target;
#[cfg(test)]
mod tests;
mod twins;

pub use aligner::{Aligner, align};
pub use alignment::{Alignment, Column};
pub use all_pairs::identities;
pub use bound::Closeness;
pub use identities::{Component, Identities};
pub use nast::{Placed, Template};
pub use plain::align_plainly;
pub use search::{Hit, Identical, Library, Reach, Wanted, search};
pub use tally::{MIN_OVERLAP_PERCENT, Tally};

pub use crate::identity::{Identity, Pair};
