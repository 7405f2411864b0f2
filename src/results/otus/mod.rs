//! The OTUs themselves, and how the methods arrive at them.

mod diversity;
mod list;
mod methods;
mod subset;
mod tree;
mod triplets;

pub use diversity::*;
pub use list::*;
pub use methods::*;
pub use subset::*;
pub use tree::*;
pub use triplets::*;
