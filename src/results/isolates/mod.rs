//! Isolates: what each is, and the Sanger reads behind it.

mod chromatogram;
mod figure;
mod list;
mod traces;

pub use chromatogram::{peaks, qualities};
pub use figure::nearness;
pub use list::{Isolates, ListIsolates};
#[cfg(feature = "cli")]
pub use traces::TracesCommand;
pub use traces::{Excerpt, FindPeaks, ListReads, ShowTrace, WriteReads};
