//! The views about pairs of sequences: their identity, and whether they are the same species. Start with
//! `conspecific.rs`.

pub mod compare;
pub mod conspecific;
mod nearest;
