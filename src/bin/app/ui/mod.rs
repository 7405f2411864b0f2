//! The parts that views are made of.
//!
//! They are plain functions that return an `AnyView`, which keeps the build quick and the download
//! small. A view seldom needs the `view!` macro.

mod controls;
mod detail;
pub mod download;
mod drawing;
mod figure;
pub mod glossary;
mod table;
mod text;
mod vacant;

pub use controls::*;
pub use detail::detail;
pub use figure::figure;
pub use table::{Rows, data_table};
pub use text::*;
