//! Results that describe the input itself, before any clustering.
//!
//! Start with `summary`, which says what was read from the files. `raw` covers raw reads, genomes and the
//! simulator, and `submissions.rs` reads a class's answers.

mod raw;
mod submissions;
mod summary;

pub use raw::{
    CheckMock, ListGenes, ListSpecies, ReadFeatures, Simulate, SimulateFiles, assemblies,
    community, filter_stats, gene_map, mock_check, read_shares, simulation,
};
pub use submissions::ReadSubmissions;
#[cfg(feature = "cli")]
pub use summary::InspectCommand;
pub use summary::{Describe, ReadPlan, contents, depths, inspect, lengths};
