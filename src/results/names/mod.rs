//! Compares a dataset with the reference database of named species. This gives predicted names, the
//! probability that each pair is conspecific, the species-level OTUs and a recommended threshold.
//!
//! Start with `estimator.rs`, which scores pairs. `species_otus.rs` clusters on those scores, and
//! `estimate.rs` summarises the outcome.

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
    /// The same run, with predicted names and probabilities switched on or off.
    pub fn named(&self, is_named: bool) -> Self {
        Self {
            is_named,
            ..self.clone()
        }
    }

    /// The reference database: the user's own, or else the built-in one.
    pub fn reference(&self) -> Result<Arc<Reference>> {
        let Some(own) = self.reference else {
            return Reference::built_in(self.store, self.cache, self.limits, self.progress);
        };
        self.cache.get_or_make(&own, || {
            let genes = self.of(own).with(|settings| settings.keep_all = true);
            let reference = genes
                .dataset()
                .and_then(|dataset| Reference::of(&dataset))
                .map_err(|error| match error {
                    Error::Cancelled => error,
                    _ => Error::unsuitable(format!("The reference cannot be used. {error}")),
                })?;
            let bytes = reference.bytes();
            Ok((reference, bytes))
        })
    }

    /// Searches the reference for each sequence's nearest named species.
    pub fn name(&self, sequences: &[Sequence]) -> Result<Vec<Arc<Naming>>> {
        self.reference()?.name(sequences, self.progress)
    }

    /// Whether the data should get predicted names: it has no names of its own, and the reference covers its
    /// gene.
    pub(super) fn takes_names(&self) -> Result<bool> {
        let dataset = self.named(false).dataset()?;
        let is_covered =
            dataset.coverage.is_16s() || (self.reference.is_some() && dataset.pairs.is_none());
        let is_unnamed = |member: &Member| member.taxonomy.lowest().is_none();
        Ok(is_covered && dataset.members.iter().all(is_unnamed))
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
