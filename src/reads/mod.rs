//! Raw amplicon reads → ZOTUs or 97% OTUs, with their table.
//!
//! Files are sorted into samples and mates. Each pair is merged, stripped of its primers and
//! filtered; the survivors of all samples are pooled. UNOISE3 or UPARSE picks the OTUs from the
//! pool, and every read in it then goes to its most identical OTU.

mod chimera;
mod greedy;
mod layout;
mod losses;
mod merge;
mod mock;
mod named;
pub(crate) mod names;
mod options;
mod pick;
mod pool;
mod primers;
mod recipe;
mod simulate;
mod survey;
#[cfg(test)]
mod tests;
mod trial;
#[cfg(test)]
mod twins;

pub use layout::Text;
pub use mock::{Class, Found, Mock, Verdict};
pub use named::Named;
pub use options::{ExpectedErrors, Options, Picker, PrimerPair};
pub use pick::Picking;
pub use pool::{Pool, Survival};
pub use recipe::{Rate, Recipe};
pub use simulate::Community;
pub use survey::{Feature, Survey};
pub use trial::{Share, Trial};
