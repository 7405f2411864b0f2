//! Makes species-level OTUs by clustering on the conspecific probabilities of pairs. This needs no threshold.

use std::sync::Arc;

use crate::{
    cluster::by_probability,
    parallel::{Parallel, both},
    reads,
    results::prelude::*,
    settings::{Sampling, Step},
};

/// Two distinct sequences at or above the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScoredPair {
    pub sequences: [u32; 2],
    /// Their identity in tenths of a percent.
    pub tenths: u16,
    /// The conspecific probability, its lower bound and its upper bound.
    pub probability: [f32; 3],
}

/// The OTUs of [`Method::Conspecific`], with the probabilities behind them.
#[derive(Debug)]
pub struct SpeciesOtus {
    pub otus: Clustering,
    /// For each chimera, its two parents. A chimera is alone in its OTU, and is not counted as a species.
    pub chimeras: Vec<Option<[usize; 2]>>,
    pub(super) pairs: Vec<ScoredPair>,
}

impl SpeciesOtus {
    /// Clusters on the probability (`which` is 0), on its lower bound (1) or on its upper bound (2).
    fn cluster(&self, which: usize, progress: &dyn Progress) -> Result<Clustering> {
        let has_chimera = |pair: &ScoredPair| pair.sequences.iter().any(|&at| self.is_chimera(at));
        let real = self.pairs.iter().filter(|pair| !has_chimera(pair));
        // Sequences that differ only in where they end stay together, just as identical records do.
        let probability = |pair: &ScoredPair| match pair.tenths {
            1000 => 1.0,
            _ => pair.probability[which],
        };
        by_probability(
            self.chimeras.len(),
            real.map(|pair| (pair.sequences, probability(pair))),
            progress,
        )
    }

    pub fn is_chimera(&self, sequence: u32) -> bool {
        self.chimeras[sequence as usize].is_some()
    }

    pub fn chimera_count(&self) -> u32 {
        self.chimeras.iter().flatten().count() as u32
    }

    /// How many species to expect.
    pub fn species(&self) -> u32 {
        self.otus.count() as u32 - self.chimera_count()
    }

    /// The number of species if every pair had its highest probability, and if every pair had its lowest.
    pub(super) fn range(&self, progress: &dyn Progress) -> Result<[u32; 2]> {
        let count = |which| {
            self.cluster(which, progress)
                .map(|otus| otus.count() as u32 - self.chimera_count())
        };
        let (fewest, most) = both(|| count(2), || count(1));
        Ok([fewest?.min(self.species()), most?.max(self.species())])
    }
}

impl Pipeline<'_> {
    /// The species-level OTUs, which never depend on the data's labels. Fails unless the data is 16S.
    pub fn species_otus(&self) -> Result<Arc<SpeciesOtus>> {
        self.cache.get_or_make(
            &(self.named(false).key(Step::Naming), self.reference),
            || {
                let estimator = self.estimator()?;
                let (analysis, dataset) = (estimator.analysis(), estimator.analysis().dataset());
                self.progress
                    .begin(Stage::Counting, dataset.sequences.len() as u64);
                let score = |(sequences, identity): ([u32; 2], Identity)| {
                    let estimate = estimator.context_at(sequences, identity).probability();
                    let probability = [estimate.value, estimate.range[0], estimate.range[1]]
                        .map(|value| value as f32);
                    ScoredPair {
                        sequences,
                        tenths: identity.tenths(),
                        probability,
                    }
                };
                let row = |sequence: u32| {
                    let pairs = analysis.pairs_of(sequence, analysis.identities().floor());
                    let row = Vec::from_iter(pairs.filter(|([a, b], _)| a != b).map(score));
                    self.progress.advance(1).map(|()| row)
                };
                let rows: Vec<_> = (0..dataset.sequences.len() as u32).try_par_map(row)?;
                // Detecting chimeras needs abundances that count reads. In genomes, an abundance counts
                // assemblies instead.
                let mut members = dataset.members.iter();
                let is_counted = estimator.sampling == Sampling::Community
                    && members.all(|member| member.assembly.is_none());
                let chimeras = match is_counted {
                    true => reads::chimeras(&dataset.sequences, &dataset.abundances),
                    false => vec![None; dataset.sequences.len()],
                };
                let mut found = SpeciesOtus {
                    otus: Clustering::default(),
                    chimeras,
                    pairs: rows.into_iter().flatten().collect(),
                };
                found.otus = found.cluster(0, self.progress)?;
                let bytes = size_of_val(&found.pairs[..]) as u64;
                Ok((found, bytes))
            },
        )
    }
}
