//! Which species the sequences are, and what a threshold does to species and genera.

mod fates;
mod gap;
mod genera;
pub mod names;
pub mod reference;
pub mod regions;
mod relatives;
mod variation;

use super::Group;

pub const GROUP: Group = Group {
    label: "Species",
    views: &[
        names::VIEW,
        fates::VIEW,
        gap::VIEW,
        genera::VIEW,
        regions::VIEW,
        variation::VIEW,
    ],
};
