//! The types that every step uses. They depend on nothing else here, and are exported from the root.

mod arrange;
pub mod cache;
mod error;
pub mod fasta;
pub(crate) mod identity;
pub mod limits;
pub(crate) mod parallel;
pub mod primer;
pub mod progress;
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
