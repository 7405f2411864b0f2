//! Turns raw amplicon reads into ZOTUs or 97% OTUs, and their count table.
//!
//! Start with `pool.rs`, which merges each read pair, removes its primers, filters it, and pools the reads of
//! all samples. `pick.rs` then picks the OTUs with UNOISE3 or UPARSE, and `feature_table.rs` assigns every read
//! to its most similar OTU. `layout.rs` decides beforehand which files are pairs, and which samples they hold.

mod chimera;
mod feature_table;
mod greedy;
mod layout;
mod losses;
mod merge;
mod mock;
mod named_sequence;
pub(crate) mod names;
mod pick;
mod pool;
mod recipe;
mod rounds;
mod simulate;
#[cfg(test)]
mod tests;
mod trial;

pub use feature_table::{Feature, FeatureTable};
pub use layout::{Text, plan_libraries, samples};
pub use mock::{Class, Found, Mock, Verdict};
pub use named_sequence::NamedSequence;
pub use pick::{Picking, chimeras};
pub use pool::{FilterStats, Pool};
pub use recipe::{Rate, Recipe};
pub use simulate::Community;
pub use trial::{Share, Trial};
