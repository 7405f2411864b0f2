//! Checks that the user's files can serve as the reference.

use crate::results::prelude::*;

/// Counts the genes in the run's reference. Fails if the reference cannot be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReference;

impl Query for CheckReference {
    type Answer = usize;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<usize> {
        Ok(pipeline.reference()?.genes())
    }
}
