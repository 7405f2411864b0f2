//! Finds the 16S genes in genome assemblies. Start with [`Genome::new`]. The search itself is in `search.rs`.

mod genome;
mod located;
mod search;

pub use genome::{Gene, Genome, assemblies, notes};
pub use located::{Located, located, table};
pub use search::Finder;

/// The example whose genes supply the k-mers that the [`Finder`] looks for.
pub const KNOWN_GENES: &str = "genomes";
