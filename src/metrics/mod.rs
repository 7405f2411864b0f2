//! OTUs and species → scores.

mod metric;
mod scores;
mod truth;

pub use metric::Metric;
pub use scores::Scores;
pub use truth::{Agreement, Truth};
