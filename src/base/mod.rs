//! The small types that every step uses. They depend on no other folder, and the crate's root exports them.
//! Start with `sequence.rs`, `identity.rs` and `threshold.rs`.

mod arrange;
pub mod cache;
mod error;
pub mod fasta;
pub(crate) mod identity;
pub mod limits;
pub(crate) mod parallel;
pub mod primer;
pub mod progress;
pub(crate) mod prose;
mod rank;
pub(crate) mod renamed;
pub mod sequence;
pub mod sets;
pub mod span;
mod string_enum;
pub mod table;
mod threshold;
pub mod tsv;
pub(crate) mod words;

pub(crate) use arrange::Arrange;
pub use error::{Error, InputError, Message, Remedy, Result};
pub use rank::Rank;
pub(crate) use string_enum::string_enum;
pub use threshold::Threshold;
