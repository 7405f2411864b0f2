//! What goes in and what comes out: files, raw reads, genomes and downloads.

mod downloads;
mod genomes;
pub mod mock;
mod outliers;
mod plan;
pub mod reads;
mod roles;
pub mod summary;
mod traces;

use super::Group;

pub const GROUP: Group = Group {
    label: "Data",
    views: &[
        summary::VIEW,
        downloads::VIEW,
        traces::VIEW,
        reads::VIEW,
        mock::VIEW,
        genomes::VIEW,
    ],
};
