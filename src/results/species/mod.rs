//! What thresholds and regions do to each species.

mod fates;
mod gap;
mod genera;
mod lumping;
mod outliers;
mod pair_list;
mod regions;
mod variation;

pub use fates::*;
pub use gap::*;
pub use genera::*;
pub use lumping::*;
pub use outliers::*;
pub use pair_list::*;
pub use regions::*;
pub use variation::*;
