//! A dataset with its identities, from which every result follows without aligning again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Conspecific, Optima, Otus, Span, Sweep, Triplets};
use crate::{
    Result, Threshold,
    align::{Aligner, Definition, Identities, Identity},
    cluster::{Clusterer, Clustering, Method},
    metrics::Truth,
    prepare::{Dataset, Member},
    progress::{Progress, Stage},
};

/// All that does not depend on the chosen threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub sweep: Sweep,
    pub triplets: Triplets,
    /// None if there is an `obstacle`.
    pub optima: Option<Optima>,
    /// None if there is an `obstacle`. Borrow from a [`Reference`](super::Reference) then.
    pub conspecific: Option<Conspecific>,
    /// Why the data cannot tell which threshold matches species, if it cannot.
    pub obstacle: Option<String>,
    /// The pairs of all records, labelled or not, by identity.
    pub pairs: Vec<(Span, u64)>,
}

/// Answers questions about one dataset. Keep it: it remembers its trees.
#[derive(Debug)]
pub struct Analysis {
    dataset: Arc<Dataset>,
    clusterer: Clusterer,
    truth: Truth,
    seed: u64,
}

impl Analysis {
    /// `identities` must be those of `dataset`.
    pub fn new(dataset: Arc<Dataset>, identities: Arc<Identities>, seed: u64) -> Self {
        let labelled =
            (dataset.members.iter()).filter_map(|member| Some((member.sequence, member.label?)));
        Self {
            truth: Truth::new(dataset.sequences.len(), labelled),
            clusterer: Clusterer::new(identities, dataset.abundances.clone()),
            dataset,
            seed,
        }
    }

    /// The analysis of the records that `keep` holds for. Nothing is aligned again.
    pub fn subset(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let members = self.dataset.members.iter();
        self.part(&members.filter(|member| keep(member)).collect::<Vec<_>>())
    }

    /// The same of these members, which are in the dataset's order.
    pub(super) fn part(&self, members: &[&Member]) -> Self {
        let (dataset, kept) = self.dataset.part(members);
        let identities = self.identities().part(&kept);
        Self::new(Arc::new(dataset), Arc::new(identities), self.seed)
    }

    /// The records and their distinct sequences.
    pub fn dataset(&self) -> &Arc<Dataset> {
        &self.dataset
    }

    /// The identities of the distinct sequences.
    pub fn identities(&self) -> &Arc<Identities> {
        self.clusterer.identities()
    }

    /// The network of close pairs, and the trees.
    pub fn clusterer(&self) -> &Clusterer {
        &self.clusterer
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The known species.
    pub fn truth(&self) -> &Truth {
        &self.truth
    }

    /// Why the data cannot tell which threshold matches species, if it cannot.
    pub fn obstacle(&self) -> Option<String> {
        self.dataset.obstacle()
    }

    /// The whole analysis, with the paper's five methods and any `extra` one.
    pub fn results(&self, extra: Option<Method>, progress: &dyn Progress) -> Result<Results> {
        let methods: Vec<Method> = Method::ALL.into_iter().chain(extra).collect();
        self.begin(Stage::Clustering, methods.len() + 1, progress);
        let (clusterer, truth) = (&self.clusterer, &self.truth);
        let (sweep, (triplets, (conspecific, pairs))) = rayon::join(
            || Sweep::new(clusterer, truth, &methods, self.seed, progress),
            || {
                rayon::join(
                    || Triplets::new(clusterer, truth, progress),
                    || rayon::join(|| self.conspecific(), || self.pairs()),
                )
            },
        );
        let sweep = sweep?;
        Ok(Results {
            optima: self.optima(&sweep),
            sweep,
            triplets: triplets?,
            conspecific,
            obstacle: self.obstacle(),
            pairs,
        })
    }

    /// The scores of `methods` at every threshold.
    pub fn sweep(&self, methods: &[Method], progress: &dyn Progress) -> Result<Sweep> {
        self.begin(Stage::Clustering, methods.len(), progress);
        Sweep::new(&self.clusterer, &self.truth, methods, self.seed, progress)
    }

    /// The best thresholds of this data's sweep, unless there is an obstacle.
    pub fn optima(&self, sweep: &Sweep) -> Option<Optima> {
        self.obstacle().is_none().then(|| Optima::new(sweep))
    }

    /// The conspecific probabilities, unless there is an obstacle.
    pub fn conspecific(&self) -> Option<Conspecific> {
        (self.obstacle().is_none()).then(|| Conspecific::new(self.clusterer.graph(), &self.truth))
    }

    /// The pairs of all records, labelled or not, by identity.
    pub fn pairs(&self) -> Vec<(Span, u64)> {
        let records = (self.dataset.members.iter()).map(|member| (member.sequence, 0));
        let as_one = Truth::new(self.dataset.sequences.len(), records);
        let bins = Conspecific::new(self.clusterer.graph(), &as_one).bins;
        bins.into_iter().map(|bin| (bin.span, bin.pairs)).collect()
    }

    /// The number of adverse triplets at every threshold.
    pub fn triplets(&self, progress: &dyn Progress) -> Result<Triplets> {
        self.begin(Stage::Counting, 1, progress);
        Triplets::new(&self.clusterer, &self.truth, progress)
    }

    /// The OTU of each distinct sequence.
    pub fn cluster(
        &self,
        method: Method,
        threshold: Threshold,
        progress: &dyn Progress,
    ) -> Result<Clustering> {
        (self.clusterer).cluster(method, threshold, self.seed, progress)
    }

    /// The OTUs with their members.
    pub fn otus(
        &self,
        method: Method,
        threshold: Threshold,
        progress: &dyn Progress,
    ) -> Result<Otus> {
        let clustering = self.cluster(method, threshold, progress)?;
        Ok(Otus::new(self, method, threshold, &clustering))
    }

    /// The identity of a record with each of `others`. A pair that is not stored is aligned, and
    /// counted by `definition`; it is unknown only if a sparse distance matrix leaves it out.
    pub(super) fn identities_with(
        &self,
        member: &Member,
        others: &[&Member],
        definition: Definition,
        aligner: &mut Aligner,
    ) -> Vec<Option<Identity>> {
        let letters = |member: &Member| &self.dataset.sequences[member.sequence as usize];
        let stored = |other: &Member| self.stored_identity(member, other);
        let missing: Vec<_> = (others.iter().copied())
            .filter(|&other| self.dataset.pairs.is_none() && stored(other).is_none())
            .map(letters)
            .collect();
        let mut aligned = aligner.tallies(letters(member), &missing).into_iter();
        (others.iter())
            .map(|other| stored(other).or_else(|| Some(aligned.next()?.identity(definition))))
            .collect()
    }

    /// The identity of two records, if they have one sequence or their pair is stored.
    pub(super) fn stored_identity(&self, a: &Member, b: &Member) -> Option<Identity> {
        if a.sequence != b.sequence {
            return self.identities().get(a.sequence, b.sequence);
        }
        let length = self.dataset.sequences[a.sequence as usize].len().max(1) as u32;
        Some(Identity::new(length, length))
    }

    fn begin(&self, stage: Stage, passes: usize, progress: &dyn Progress) {
        let thresholds = self.identities().floor().and_above().len();
        progress.begin(stage, (passes * thresholds) as u64);
    }
}
