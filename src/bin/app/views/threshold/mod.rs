//! Which threshold is best, and how sure that is.

mod calibration;
mod certainty;
mod optima;
mod runs;
mod scores;

use super::Group;

pub const GROUP: Group = Group {
    label: "Threshold",
    views: &[scores::VIEW, optima::VIEW, certainty::VIEW, runs::VIEW],
};
