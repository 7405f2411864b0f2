//! The views about input and output: files, Sanger traces, raw reads, genomes and downloads. Start with `summary.rs`.

pub mod downloads;
pub mod genomes;
pub mod mock;
mod outliers;
mod plan;
pub mod reads;
mod roles;
pub mod summary;
pub mod traces;
