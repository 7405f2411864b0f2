//! Turns a user's files into records.
//!
//! Only the `engine` feature compiles this folder, so the page cannot read a file.

mod cutoff;
mod distances;
mod duplicates;
mod header;
mod id_index;
mod importer;
mod matrix_records;
mod reader;
mod recognise;
mod signs;
mod tables;

pub use importer::Importer;
