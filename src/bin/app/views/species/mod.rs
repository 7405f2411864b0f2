//! The views about species: which species the sequences are, and what a threshold does to species and genera.
//! Start with `fates.rs`.

pub mod fates;
pub mod gap;
pub mod genera;
pub mod names;
pub mod reference;
pub mod regions;
mod relatives;
pub mod variation;
