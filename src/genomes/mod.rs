//! Genome assemblies → their 16S genes.

mod genome;
mod located;
mod search;

pub use genome::{Gene, Genome, assemblies, notes};
pub use located::{Located, located, table};
pub use search::Finder;

/// The example whose genes the [`Finder`] knows.
pub const KNOWN_GENES: &str = "genomes";
