//! Parts that views of several groups show.

pub mod borrowing;
pub mod counts;
pub mod selection;
pub mod species_pairs;
