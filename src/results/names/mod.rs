//! What the reference says of a dataset: names, the probability of each pair, species-level OTUs and advice.

mod advice;
mod calibration;
mod check;
mod estimate;
mod estimator;
mod figure;
mod identify;
mod merges;
mod species_otus;
mod whole_genes;

use std::sync::Arc;

#[cfg(feature = "cli")]
pub use advice::AdviseCommand;
pub use calibration::{Calibrate, Calibration};
pub use check::CheckReference;
pub use estimate::{Estimate, EstimateSpecies, EstimatedBin};
pub use estimator::Estimator;
pub use figure::{advice, calibration};
pub use identify::{Identified, Identify};
pub use merges::{Branch, merging};
pub use species_otus::SpeciesOtus;
pub use whole_genes::WholeGenes;

use crate::{
    reference::{Naming, Reference},
    results::prelude::*,
    sequence::Sequence,
};

impl Pipeline<'_> {
    /// The same run, with or without names and probabilities for data that has no species.
    pub fn named(&self, is_named: bool) -> Self {
        Self {
            is_named,
            ..self.clone()
        }
    }

    /// The named species that sequences are compared with.
    pub fn reference(&self) -> Result<Arc<Reference>> {
        let Some(own) = self.reference else {
            return Reference::built_in(self.store, self.cache, self.limits, self.progress);
        };
        self.cache.get_or_make(&own, || {
            let reference = (self.of(own).with(|it| it.keep_all = true).dataset())
                .and_then(|dataset| Reference::of(&dataset))
                .map_err(|error| match error {
                    Error::Cancelled => error,
                    _ => Error::unsuitable(format!("The reference cannot be used. {error}")),
                })?;
            let bytes = reference.bytes();
            Ok((reference, bytes))
        })
    }

    /// What the reference calls each sequence.
    pub fn name(&self, sequences: &[Sequence]) -> Result<Vec<Arc<Naming>>> {
        self.reference()?.name(sequences, self.progress)
    }

    /// Whether the data has no names at all, and the reference may have some for it.
    pub(super) fn takes_names(&self) -> Result<bool> {
        let dataset = self.named(false).dataset()?;
        let is_fit =
            dataset.coverage.is_16s() || (self.reference.is_some() && dataset.pairs.is_none());
        Ok(is_fit
            && dataset
                .members
                .iter()
                .all(|it| it.taxonomy.lowest().is_none()))
    }

    /// The dataset, with the predicted names of its sequences.
    pub(super) fn with_names(&self) -> Result<Dataset> {
        let mut dataset = Arc::unwrap_or_clone(self.named(false).dataset()?);
        let namings = self.name(&dataset.sequences)?;
        for member in &mut dataset.members {
            member.taxonomy = namings[member.sequence as usize].taxonomy.clone();
        }
        Ok(dataset)
    }
}
