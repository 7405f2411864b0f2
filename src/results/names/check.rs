//! Whether some files can be the reference.

use crate::results::prelude::*;

/// How many genes the run's reference has. It fails if that cannot be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReference;

impl Query for CheckReference {
    type Answer = usize;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<usize> {
        Ok(pipeline.reference()?.genes())
    }
}
