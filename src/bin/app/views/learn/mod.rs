//! The list of lessons, what goes with them, and the values that they quote.

mod answer_sheet;
mod glossary;
mod lesson_list;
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
    ],
};
