//! Every result, by subject. Its query, its computation, its table and its figure lie together.

mod analysis;
#[cfg(feature = "cli")]
pub mod command;
mod data;
mod isolates;
mod names;
mod otus;
mod pairs;
pub mod paper;
mod pipeline;
pub(crate) mod prelude;
mod samples;
mod selection;
mod species;
mod threshold;

use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    analysis::*, data::*, isolates::*, names::*, otus::*, pairs::*, pipeline::*, samples::*,
    selection::*, species::*, threshold::*,
};
use crate::Result;

/// The parameters of a result, and how it follows from a run. The engine's registry lists them all.
pub trait Query: Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    /// In the page, a long query waits for the quick ones, and is stopped once nobody wants it.
    const LONG: bool = false;

    /// Whether the worker keeps the answer for the next time that it is asked.
    const CACHED: bool = Self::LONG;

    /// The page never calls this, so it links none of the analysis. Check the dataset before asking
    /// for the analysis, so that a refusal comes before any pair is aligned.
    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer>;
}
