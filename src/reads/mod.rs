//! Raw amplicon reads → ZOTUs or 97% OTUs, with their table.
//!
//! Files are sorted into samples and mates. Each pair is merged, stripped of its primers and
//! filtered; the survivors of all samples are pooled. UNOISE3 or UPARSE picks the OTUs from the
//! pool, and every read in it then goes to its most identical OTU.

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
