//! The OTUs, and how the algorithms make them.

pub mod algorithms;
pub mod diversity;
pub mod list;
pub mod samples;
pub mod tree;
pub mod triplets;
