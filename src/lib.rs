//! Which 16S identity threshold matches species? The analysis of Edgar (2018), *Updating the 97%
//! identity threshold for 16S ribosomal RNA OTUs*, Bioinformatics 34:2371.
//!
//! Data flows one way: [`input`] → [`prepare`] → [`align`] → [`cluster`] → [`metrics`] →
//! [`analysis`] → [`figure`] and [`export`]. Nothing here knows of browsers or terminals.
//! Raw [`reads`] and [`genomes`] become records on the way in, at [`intake`].

pub mod align;
pub mod analysis;
pub mod cluster;
mod error;
pub mod export;
pub mod fasta;
pub mod figure;
pub mod genomes;
mod identity;
pub mod input;
pub mod intake;
pub mod lesson;
pub mod limits;
pub mod metrics;
pub mod prepare;
pub mod progress;
pub mod reads;
pub mod sequence;
pub mod service;
mod sets;
mod starter;
pub mod table;
#[cfg(test)]
mod testing;
mod threshold;
mod words;

pub use error::{Error, Result};
pub use threshold::Threshold;
