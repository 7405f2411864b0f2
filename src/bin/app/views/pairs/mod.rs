//! Pairs of sequences: their identity, and whether they are conspecific.

mod compare;
pub mod conspecific;
mod nearest;

use super::Group;

pub const GROUP: Group = Group {
    label: "Pairs",
    views: &[conspecific::VIEW, compare::VIEW],
};
