//! Identifies cultured isolates, and shows the Sanger reads that they were assembled from.
//!
//! Start with `list.rs`, which makes a row for each isolate. `traces.rs` finds the reads and peaks behind a
//! base, and `chromatogram.rs` draws them.

mod chromatogram;
mod figure;
mod list;
mod traces;

pub use chromatogram::{peaks, qualities};
pub use figure::nearest_identities;
pub use list::{Isolates, ListIsolates};
#[cfg(feature = "cli")]
pub use traces::TracesCommand;
pub use traces::{Excerpt, FindPeaks, ListReads, ShowTrace, WriteReads};
