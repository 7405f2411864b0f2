//! Pairs of sequences: their identity, and whether they are conspecific.

pub mod compare;
pub mod conspecific;
mod nearest;
