//! Which 16S identity threshold matches species? The analysis of Edgar (2018), *Updating the 97%
//! identity threshold for 16S ribosomal RNA OTUs*, Bioinformatics 34:2371.
//!
//! Data flows one way: [`input`] → [`prepare`] → [`align`] → [`cluster`] → [`metrics`] →
//! [`results`] → [`export`]. Raw [`reads`], [`traces`] and [`genomes`] become records on the way in,
//! at [`intake`]. The [`engine`] runs those steps for the command line and for the page.

// Without the engine, nothing calls the helpers of its readers.
#![cfg_attr(not(feature = "engine"), allow(dead_code, unused_imports))]

pub mod align;
mod base;
pub mod cluster;
pub mod engine;
pub mod export;
pub mod genomes;
pub mod imported;
pub mod input;
#[cfg(feature = "engine")]
pub mod intake;
pub mod lesson;
pub mod metrics;
pub mod open_files;
pub mod plot;
pub mod prepare;
pub mod reads;
pub mod reference;
pub mod results;
pub mod settings;
#[cfg(test)]
mod testing;
pub mod traces;

pub(crate) use base::{Arrange, identity, parallel, prose, renamed, string_enum, words};
pub use base::{
    Error, InputError, Message, Rank, Remedy, Result, Threshold, cache, fasta, limits, primer,
    progress, sequence, sets, span, table, tsv,
};
