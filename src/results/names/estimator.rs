//! Estimates the probability that a pair of sequences in a dataset is conspecific.

use std::sync::Arc;

use crate::{
    parallel::Parallel,
    reference::{Assumption, Context, Explained, Naming, Profile},
    results::prelude::*,
    settings::{Definition, Sampling},
};

/// A dataset with the nearest named species of each sequence. The estimator never uses the data's own labels.
pub struct Estimator {
    /// The result of [`Pipeline::model_analysis`], which may differ from the user's analysis.
    analysis: Arc<Analysis>,
    pub namings: Vec<Arc<Naming>>,
    profiles: Vec<Profile>,
    pub sampling: Sampling,
}

impl Pipeline<'_> {
    /// Whether the data is a community or isolates. The user's setting wins, and otherwise it is guessed from
    /// the data.
    pub fn sampling(&self) -> Result<Assumption> {
        let assumed = || Ok(Assumption::of(&*self.named(false).dataset()?));
        self.settings
            .sampling
            .map(Assumption::firm)
            .map_or_else(assumed, Ok)
    }

    /// The analysis that the model needs. Its floor is at most 97%, and identity is defined as it was when the
    /// model was fitted.
    pub(in crate::results) fn model_analysis(&self) -> Result<Arc<Analysis>> {
        let plain = Self {
            by_probability: false,
            ..self.named(false)
        };
        let counted = plain.with(|settings| {
            (settings.floor, settings.identity) = (
                settings.floor.min(Threshold::CONVENTIONAL),
                Definition::Overlap,
            );
        });
        counted.analysis()
    }

    /// Fails unless the data is 16S.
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

    /// The estimator, if this run needs one. A run does if it clusters by probability, or if it predicts names
    /// and has no known species.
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

    /// The estimator for the records for which `keep` is true, as if the data had no others.
    pub fn part(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let (all, analysis) = (self.analysis.dataset(), self.analysis.filtered(keep));
        let mut places = vec![0; all.statuses.len()];
        for member in &all.members {
            places[member.record as usize] = member.sequence as usize;
        }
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
        let (_, name) = taxonomy(sequences.first()?).lineage().rfind(is_shared)?;
        Some(name.to_owned())
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The model's inputs for two distinct sequences, or for two records with the same sequence. It is `None`
    /// if the sequences are too far apart for their identity to be known.
    pub fn context(&self, pair: [u32; 2]) -> Option<Context<'_>> {
        let [a, b] = pair.map(|sequence| self.analysis.dataset().representative(sequence));
        let aligned = || self.analysis.identities().get(pair[0], pair[1]);
        Some(self.context_at(pair, self.analysis.stored_identity(a, b).or_else(aligned)?))
    }

    pub(in crate::results) fn context_at(&self, pair: [u32; 2], identity: Identity) -> Context<'_> {
        Context {
            identity,
            namings: pair.map(|sequence| &*self.namings[sequence as usize]),
            sampling: self.sampling,
            profiles: pair.map(|sequence| &self.profiles[sequence as usize]),
        }
    }

    /// Like [`context`](Self::context), but uses `identity` for a pair that is far apart.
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
    /// The pairs of `b` with each earlier sequence that is close to it at `threshold`, with their identities.
    /// If several records have the sequence `b`, the pair `[b, b]` comes last.
    pub fn pairs_of(
        &self,
        b: u32,
        threshold: Threshold,
    ) -> impl Iterator<Item = ([u32; 2], Identity)> {
        let partners = self.clusterer().graph().partners(b, threshold).iter();
        let itself = (self.dataset().members_of(b).len() > 1).then_some(b);
        let earlier = partners
            .map(|partner| partner.sequence())
            .filter(move |&a| a < b);
        earlier.chain(itself).filter_map(move |a| {
            let [x, y] = [a, b].map(|sequence| self.dataset().representative(sequence));
            Some(([a, b], self.stored_identity(x, y)?))
        })
    }
}
