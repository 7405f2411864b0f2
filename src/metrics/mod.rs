//! Scores a clustering against the known species, with the paper's metrics. Start with [`Scores`]. `truth.rs`
//! does the counting.

mod metric;
mod scores;
mod truth;

pub use metric::Metric;
pub use scores::Scores;
pub use truth::{Agreement, Truth};
