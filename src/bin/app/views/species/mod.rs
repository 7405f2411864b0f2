//! What a threshold does to species and genera.

mod fates;
mod genera;
mod regions;
mod variation;

use super::Group;

pub const GROUP: Group = Group {
    label: "Species",
    views: &[fates::VIEW, genera::VIEW, regions::VIEW, variation::VIEW],
};
