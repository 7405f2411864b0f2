//! Parts that several views share. Start with `selection.rs`, which nearly every view uses.

pub mod counts;
pub mod peaks;
pub mod selection;
pub mod species_pairs;
pub mod unlabelled;
