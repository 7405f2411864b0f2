//! The odds of any pair of a dataset.

use std::sync::Arc;

use crate::{
    reference::{Context, Crowd, Naming, Odds, sampling_of},
    results::prelude::*,
    settings::{Definition, Sampling},
};

/// A dataset with what the reference says of its sequences. It never looks at their labels.
pub struct Estimator {
    /// Counted as the model's pairs were, whatever the user's floor and definition.
    analysis: Arc<Analysis>,
    pub namings: Vec<Arc<Naming>>,
    pub sampling: Sampling,
}

impl Pipeline<'_> {
    /// How the data was sampled: as the user says, or else as it looks.
    pub fn sampling(&self) -> Result<Sampling> {
        let assumed = || Ok(sampling_of(&*self.named(false).dataset()?));
        self.settings.sampling.map_or_else(assumed, Ok)
    }

    /// The analysis whose pairs are the company of each.
    pub(in crate::results) fn company(&self) -> Result<Arc<Analysis>> {
        let counted = self.named(false).with(|it| {
            (it.floor, it.identity) = (it.floor.min(Threshold::CONVENTIONAL), Definition::Overlap);
        });
        counted.analysis()
    }

    /// Fails unless the data is of 16S.
    pub fn estimator(&self) -> Result<Estimator> {
        let dataset = self.named(false).dataset()?;
        dataset.coverage.check_16s()?;
        Ok(Estimator {
            namings: self.name(&dataset.sequences)?,
            analysis: self.company()?,
            sampling: self.sampling()?,
        })
    }

    /// The same, if the run is named and its data has no probabilities of its own.
    pub fn odds(&self) -> Result<Option<Estimator>> {
        let dataset = self.named(false).dataset()?;
        let is_wanted = self.is_named && dataset.coverage.is_16s() && dataset.obstacle().is_some();
        is_wanted.then(|| self.estimator()).transpose()
    }
}

impl Estimator {
    /// That of some of the records, as if they were all.
    pub fn part(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let (all, analysis) = (self.analysis.dataset(), self.analysis.filtered(keep));
        let mut places = vec![0; all.statuses.len()];
        all.members
            .iter()
            .for_each(|it| places[it.record as usize] = it.sequence as usize);
        let dataset = analysis.dataset();
        let naming = |at| self.namings[places[dataset.representative(at).record as usize]].clone();
        Self {
            namings: (0..dataset.sequences.len() as u32).map(naming).collect(),
            analysis: Arc::new(analysis),
            sampling: self.sampling,
        }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// All that bears on two distinct sequences, or on two records of one, unless they are far apart.
    pub fn context(&self, pair: [u32; 2]) -> Option<Context<'_>> {
        let [a, b] = pair.map(|it| self.analysis.dataset().representative(it));
        let aligned = || self.analysis.identities().get(pair[0], pair[1]);
        Some(self.context_at(pair, self.analysis.stored_identity(a, b).or_else(aligned)?))
    }

    fn context_at(&self, pair: [u32; 2], identity: Identity) -> Context<'_> {
        Context {
            identity,
            namings: pair.map(|it| &*self.namings[it as usize]),
            sampling: self.sampling,
            crowd: Some((Crowd(self.analysis.clusterer().graph()), pair)),
        }
    }

    /// The same of a pair that may be far apart, and then has `identity`.
    pub fn context_or(&self, pair: [u32; 2], identity: Identity) -> Context<'_> {
        self.context(pair)
            .unwrap_or_else(|| self.context_at(pair, identity))
    }

    /// The odds of a pair whose identity is known.
    pub fn odds(&self, pair: [u32; 2], identity: Option<Identity>) -> Option<Odds> {
        Some(self.context_or(pair, identity?).odds())
    }
}

impl Analysis {
    /// The earlier sequences that are close to `b` at `threshold`, and then `b` itself if several
    /// records have it; each with their identity.
    pub fn pairs_of(
        &self,
        b: u32,
        threshold: Threshold,
    ) -> impl Iterator<Item = ([u32; 2], Identity)> {
        let partners = self.clusterer().graph().partners(b, threshold).iter();
        let itself = (self.dataset().members_of(b).len() > 1).then_some(b);
        let earlier = partners.map(|it| it.sequence()).filter(move |&a| a < b);
        earlier.chain(itself).filter_map(move |a| {
            let [x, y] = [a, b].map(|it| self.dataset().representative(it));
            Some(([a, b], self.stored_identity(x, y)?))
        })
    }
}
