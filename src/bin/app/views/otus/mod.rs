//! The OTUs, and how the algorithms make them.

pub mod algorithms;
mod diversity;
mod list;
pub mod samples;
mod tree;
mod triplets;

use super::Group;

pub const GROUP: Group = Group {
    label: "OTUs",
    views: &[
        list::VIEW,
        tree::VIEW,
        algorithms::VIEW,
        triplets::VIEW,
        diversity::VIEW,
    ],
};
