//! The views for teaching: the list of lessons, the answer sheet, the class's marks, and the demonstrations that
//! lessons use. `values` computes the numbers that lessons quote. Start with `lesson_list.rs`.

pub mod alignment;
pub mod answer_sheet;
pub mod class;
mod dropped;
pub mod glossary;
pub mod lesson_list;
pub mod nast;
pub mod simulator;
pub mod traits;
pub mod values;

pub use dropped::take;
