//! The list of lessons, what goes with them, and the values that they quote.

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
