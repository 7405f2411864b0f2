//! What the page knows, apart from how it is drawn.
//!
//! [`address`] holds what the user has chosen, and [`data`] turns that into an analysis by way of
//! the worker in [`mod@backend`]. Any of them may raise [`alerts`].

pub mod address;
pub mod alerts;
pub mod backend;
pub mod data;

pub use address::{Address, Current, Key, Keys, keys, keys::*, route};
pub use backend::{Failure, Latest, Origin};
pub use data::*;
