//! Gives the probability that any pair of a dataset is of one species.

use std::sync::Arc;

use crate::{
    parallel::Parallel,
    reference::{Assumption, Context, Explained, Naming, Profile},
    results::prelude::*,
    settings::{Definition, Sampling},
};

/// A dataset with what the reference says of its sequences. It never looks at their labels.
pub struct Estimator {
    /// Counted as the model's pairs were, whatever the user's floor and definition.
    analysis: Arc<Analysis>,
    pub namings: Vec<Arc<Naming>>,
    profiles: Vec<Profile>,
    pub sampling: Sampling,
}

impl Pipeline<'_> {
    /// How the data was sampled: as the user says, or else as it looks.
    pub fn sampling(&self) -> Result<Assumption> {
        let assumed = || Ok(Assumption::of(&*self.named(false).dataset()?));
        self.settings
            .sampling
            .map(Assumption::firm)
            .map_or_else(assumed, Ok)
    }

    /// The analysis that the model sees: down to 97% at least, and with identity counted as in its fit.
    pub(in crate::results) fn model_analysis(&self) -> Result<Arc<Analysis>> {
        let plain = Self {
            by_probability: false,
            ..self.named(false)
        };
        let counted = plain.with(|it| {
            (it.floor, it.identity) = (it.floor.min(Threshold::CONVENTIONAL), Definition::Overlap);
        });
        counted.analysis()
    }

    /// Fails unless the data is of 16S.
    pub fn estimator(&self) -> Result<Estimator> {
        let dataset = self.named(false).dataset()?;
        dataset.coverage.check_16s()?;
        let namings = self.name(&dataset.sequences)?;
        Ok(Estimator::new(
            self.model_analysis()?,
            namings,
            self.sampling()?.sampling,
        ))
    }

    /// The same, if the run clusters by probability, or is named and has no known species to count by.
    pub fn wanted_estimator(&self) -> Result<Option<Estimator>> {
        let dataset = self.named(false).dataset()?;
        let is_wanted =
            self.is_named && dataset.coverage.is_16s() && dataset.why_no_optimum().is_some();
        (is_wanted || self.by_probability)
            .then(|| self.estimator())
            .transpose()
    }
}

impl Estimator {
    fn new(analysis: Arc<Analysis>, namings: Vec<Arc<Naming>>, sampling: Sampling) -> Self {
        let profile = |(at, naming): (usize, &Arc<Naming>)| {
            Profile::among(naming, analysis.clusterer().graph(), at as u32)
        };
        let profiles = namings.iter().enumerate().par_map(profile);
        Self {
            analysis,
            namings,
            profiles,
            sampling,
        }
    }

    /// That of some of the records, as if they were all.
    pub fn part(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let (all, analysis) = (self.analysis.dataset(), self.analysis.filtered(keep));
        let mut places = vec![0; all.statuses.len()];
        all.members
            .iter()
            .for_each(|it| places[it.record as usize] = it.sequence as usize);
        let dataset = analysis.dataset();
        let naming = |at| self.namings[places[dataset.representative(at).record as usize]].clone();
        let namings = (0..dataset.sequences.len() as u32).map(naming).collect();
        Self::new(Arc::new(analysis), namings, self.sampling)
    }

    /// The deepest predicted name that some sequences share.
    pub fn shared_name(&self, sequences: &[u32]) -> Option<String> {
        let taxonomy = |sequence: &u32| &self.namings[*sequence as usize].taxonomy;
        let is_shared = |&(rank, name): &(Rank, &str)| {
            sequences
                .iter()
                .all(|other| taxonomy(other).name(rank) == Some(name))
        };
        Some(
            taxonomy(sequences.first()?)
                .lineage()
                .rfind(is_shared)?
                .1
                .to_owned(),
        )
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

    pub(in crate::results) fn context_at(&self, pair: [u32; 2], identity: Identity) -> Context<'_> {
        Context {
            identity,
            namings: pair.map(|it| &*self.namings[it as usize]),
            sampling: self.sampling,
            profiles: pair.map(|sequence| &self.profiles[sequence as usize]),
        }
    }

    /// The same of a pair that may be far apart, and then has `identity`.
    pub fn context_or(&self, pair: [u32; 2], identity: Identity) -> Context<'_> {
        self.context(pair)
            .unwrap_or_else(|| self.context_at(pair, identity))
    }

    /// The probability of a pair whose identity is known, with its reason.
    pub fn explained(&self, pair: [u32; 2], identity: Option<Identity>) -> Option<Explained> {
        Some(self.context_or(pair, identity?).explained())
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
