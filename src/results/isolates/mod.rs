//! Isolates: what each is, and the Sanger reads behind it.

mod chromatogram;
mod figure;
mod list;
mod traces;

pub use chromatogram::*;
pub use figure::*;
pub use list::*;
pub use traces::*;
