//! What went in.

mod raw;
mod submissions;
mod summary;

pub use raw::*;
pub use submissions::ReadSubmissions;
pub use summary::*;
