//! The list of lessons, what goes with them, and the values that they quote.

pub mod alignment;
mod answer_sheet;
mod glossary;
mod lesson_list;
mod nast;
mod simulator;
mod traits;
pub mod values;

use super::Group;

pub const GROUP: Group = Group {
    label: "Learn",
    views: &[
        lesson_list::VIEW,
        answer_sheet::VIEW,
        glossary::VIEW,
        traits::VIEW,
        alignment::VIEW,
        nast::VIEW,
        simulator::VIEW,
    ],
};
