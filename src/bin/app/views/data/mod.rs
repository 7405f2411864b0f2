//! What goes in and what comes out: files, raw reads, genomes and downloads.

pub mod downloads;
pub mod genomes;
pub mod mock;
mod outliers;
mod plan;
pub mod reads;
mod roles;
pub mod summary;
pub mod traces;
