//! The views about OTUs: what is in them, how the algorithms make them, and how they affect diversity. Start
//! with `list.rs`.

pub mod algorithms;
pub mod diversity;
pub mod list;
pub mod samples;
pub mod tree;
pub mod triplets;
