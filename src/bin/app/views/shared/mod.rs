//! Parts that views of several groups show.

pub mod counts;
pub mod peaks;
pub mod selection;
pub mod species_pairs;
pub mod unlabelled;
