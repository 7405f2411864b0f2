//! All that decides a result besides the files, and the steps that lead from them to identities.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Result, Threshold,
    align::{self, Definition, Identities},
    cluster::Method,
    input::{Collection, ReadOptions, Source},
    intake::{Job, RawOptions, built_in_genes},
    limits::Limits,
    prepare::{Dataset, Preparation, prepare},
    progress::Progress,
};

/// The settings that the page and the command line share.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub read: ReadOptions,
    pub raw: RawOptions,
    /// Its seed is OptiClust's too.
    pub preparation: Preparation,
    /// The lowest threshold.
    pub floor: Threshold,
    pub definition: Definition,
    /// A method that is swept besides the paper's five. It has no part in the optima.
    pub extra: Option<Method>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            read: ReadOptions::default(),
            raw: RawOptions::default(),
            preparation: Preparation::default(),
            floor: Threshold::DEFAULT_FLOOR,
            definition: Definition::default(),
            extra: None,
        }
    }
}

impl Settings {
    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.preparation.seed
    }

    /// What reads files with these settings.
    pub fn job<'a>(&'a self, limits: &'a Limits, progress: &'a dyn Progress) -> Job<'a> {
        Job {
            read: &self.read,
            raw: &self.raw,
            otus: None,
            known_genes: &built_in_genes,
            limits,
            progress,
        }
    }

    /// Reads the files and prepares their records.
    pub fn load(
        &self,
        sources: &[Source],
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<(Collection, Dataset)> {
        let collection = Arc::unwrap_or_clone(self.job(limits, progress).run(sources)?.collection);
        let dataset = prepare(&collection, &self.preparation, progress)?;
        Ok((collection, dataset))
    }

    /// Aligns the sequences, or takes the pairs of a distance matrix. The result depends only on
    /// [`Dataset::key`], the floor and the definition. A sparse matrix may raise the floor.
    pub fn identities(
        &self,
        dataset: &Dataset,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Identities> {
        let (sequences, floor) = (&dataset.sequences, self.floor_for(dataset));
        match &dataset.pairs {
            Some(pairs) => {
                let pairs = pairs.iter().copied();
                let identities = Identities::from_pairs(sequences.len(), floor, pairs, limits)?;
                Ok(identities.certain_from(dataset.cutoff.map_or(floor, |it| it.certain)))
            }
            None => align::identities(sequences, floor, self.definition, limits, progress),
        }
    }

    /// The floor, or the cutoff of a sparse distance matrix if that is higher.
    fn floor_for(&self, dataset: &Dataset) -> Threshold {
        (dataset.cutoff).map_or(self.floor, |cutoff| cutoff.likely.max(self.floor))
    }

    /// Why the floor of this dataset is not the one asked for, if it is not.
    pub fn floor_note(&self, dataset: &Dataset) -> Option<String> {
        let floor = self.floor_for(dataset);
        (floor != self.floor).then(|| {
            format!(
                "The distance matrix leaves pairs out, and may lack some below {floor}% identity, so \
                 the floor is raised to that. To go lower, state the identity down to which it has \
                 every pair, in the data view or with --cutoff, or write it with a larger cutoff."
            )
        })
    }
}
