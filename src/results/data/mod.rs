//! What went in.

mod raw;
mod summary;

pub use raw::*;
pub use summary::*;
