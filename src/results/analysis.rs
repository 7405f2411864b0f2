//! A dataset with its pairwise identities. Every result is computed from these, without aligning again.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::{
    align::{Aligner, Identities},
    cluster::Clusterer,
    metrics::Truth,
    parallel::Parallel,
    results::{
        bins::{Conspecific, Span},
        prelude::*,
        threshold::{Optima, Sweep},
    },
    settings::Definition,
};

/// One dataset, ready to be clustered and scored. Reuse an analysis, because it caches its dendrograms.
#[derive(Clone, Debug)]
pub struct Analysis {
    dataset: Arc<Dataset>,
    clusterer: Clusterer,
    truth: Truth,
    seed: u64,
    pub(super) optima: OnceLock<Optima>,
}

impl Analysis {
    /// `identities` must be those of `dataset`.
    pub fn new(dataset: Arc<Dataset>, identities: Arc<Identities>, seed: u64) -> Self {
        let members = dataset.members.iter();
        let labelled = members.filter_map(|member| Some((member.sequence, member.label?)));
        Self {
            truth: Truth::new(dataset.sequences.len(), labelled),
            clusterer: Clusterer::new(identities, dataset.abundances.clone()),
            dataset,
            seed,
            optima: OnceLock::new(),
        }
    }

    /// The analysis of the records for which `keep` is true. Nothing is aligned again.
    pub fn filtered(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let members = self.dataset.members.iter();
        self.part(&members.filter(|member| keep(member)).collect::<Vec<_>>())
    }

    /// The analysis of `members` alone, which must be in the dataset's order.
    pub(crate) fn part(&self, members: &[&Member]) -> Self {
        let (dataset, kept) = self.dataset.part(members);
        let identities = self.identities().part(&kept);
        let part = Self::new(Arc::new(dataset), Arc::new(identities), self.seed);
        let Some(species) = &self.clusterer.species else {
            return part;
        };
        let mut firsts = FxHashMap::default();
        let labels = (0..)
            .zip(&kept)
            .map(|(at, &sequence)| *firsts.entry(species.otu(sequence)).or_insert(at));
        part.with_species(Clustering::from_labels(labels.collect()))
    }

    /// A copy of this analysis that uses `otus` as the result of [`Method::Conspecific`].
    pub(crate) fn with_species(&self, otus: Clustering) -> Self {
        let mut other = self.clone();
        other.clusterer.species = Some(otus);
        other
    }

    pub fn dataset(&self) -> &Arc<Dataset> {
        &self.dataset
    }

    pub fn identities(&self) -> &Arc<Identities> {
        self.clusterer.identities()
    }

    pub fn clusterer(&self) -> &Clusterer {
        &self.clusterer
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn truth(&self) -> &Truth {
        &self.truth
    }

    /// The reason why this data has no best threshold, or `None` if it has one.
    pub fn why_no_optimum(&self) -> Option<String> {
        self.dataset.why_no_optimum()
    }

    pub fn sweep(&self, methods: &[Method], progress: &dyn Progress) -> Result<Sweep> {
        self.begin(Stage::Clustering, methods.len(), progress);
        Sweep::new(&self.clusterer, &self.truth, methods, self.seed, progress)
    }

    /// The best thresholds of the paper's five algorithms. Fails if the data [has no best
    /// threshold](Self::why_no_optimum).
    pub fn optima(&self, progress: &dyn Progress) -> Result<&Optima> {
        self.dataset.check_optimum()?;
        if let Some(optima) = self.optima.get() {
            return Ok(optima);
        }
        let sweep = self.sweep(&Method::ALL, progress)?;
        Ok(self.optima.get_or_init(|| Optima::new(&sweep)))
    }

    /// The conspecific probability of each bin of identity, or `None` if the data has too few known species.
    pub fn conspecific(&self) -> Option<Conspecific> {
        self.dataset.check_optimum().ok()?;
        let mut conspecific = Conspecific::new(self.clusterer.graph(), &self.truth);
        conspecific.bins.last_mut()?.is_withheld = self.dataset.is_dereplicated;
        Some(conspecific)
    }

    /// The number of pairs of records in each bin of identity. Unlabelled records count too.
    pub fn pairs(&self) -> Vec<(Span, u64)> {
        let records = self
            .dataset
            .members
            .iter()
            .map(|member| (member.sequence, 0));
        let as_one = Truth::new(self.dataset.sequences.len(), records);
        let bins = Conspecific::new(self.clusterer.graph(), &as_one).bins;
        bins.into_iter().map(|bin| (bin.span, bin.pairs)).collect()
    }

    /// The OTU of each distinct sequence.
    pub fn cluster(
        &self,
        method: Method,
        threshold: Threshold,
        progress: &dyn Progress,
    ) -> Result<Clustering> {
        self.clusterer
            .cluster(method, threshold, self.seed, progress)
    }

    /// The identity of `member` with each of `others`. Pairs that are not stored are aligned now. An identity
    /// is `None` only if a sparse distance matrix lacks the pair.
    pub(crate) fn identities_with(
        &self,
        member: &Member,
        others: &[&Member],
        definition: Definition,
    ) -> Vec<Option<Identity>> {
        let bases = |member: &Member| &self.dataset.sequences[member.sequence as usize];
        let stored = |other: &Member| self.stored_identity(member, other);
        let is_missing = |other: &&Member| self.dataset.pairs.is_none() && stored(other).is_none();
        let missing = Vec::from_iter(others.iter().copied().filter(is_missing).map(bases));
        let mut aligned =
            Aligner::lend(|aligner| aligner.tallies(bases(member), &missing)).into_iter();
        let mut next_aligned = || Some(aligned.next()?.identity(definition));
        others
            .iter()
            .map(|other| stored(other).or_else(&mut next_aligned))
            .collect()
    }

    /// The identity of two records, if they have the same sequence or their pair is stored.
    pub(crate) fn stored_identity(&self, a: &Member, b: &Member) -> Option<Identity> {
        if a.sequence != b.sequence {
            return self.identities().stored(a.sequence, b.sequence);
        }
        let length = self.dataset.sequences[a.sequence as usize].len().max(1) as u32;
        Some(Identity::new(length, length))
    }

    /// Starts a stage of the progress bar, for work that makes `passes` passes over the thresholds.
    pub(crate) fn begin(&self, stage: Stage, passes: usize, progress: &dyn Progress) {
        let thresholds = self.identities().floor().and_above().len();
        progress.begin(stage, (passes * thresholds) as u64);
    }

    /// Clusters with `methods` at each threshold from the floor up, and calls `judge` on the clusterings. A
    /// clustering is `None` if it needs distances that a sparse distance matrix lacks.
    pub(crate) fn at_each_threshold<T: Send>(
        &self,
        methods: &[Method],
        stage: Stage,
        progress: &dyn Progress,
        judge: &(dyn Fn(&[Option<Clustering>]) -> T + Sync),
    ) -> Result<Vec<(Threshold, T)>> {
        let thresholds: Vec<_> = self.identities().floor().and_above().collect();
        progress.begin(stage, thresholds.len() as u64);
        // Build the dendrograms first, so that two threads never build the same one.
        for linkage in methods.iter().filter_map(|method| method.linkage()) {
            self.clusterer().dendrogram(linkage, progress)?;
        }
        thresholds.iter().try_par_map(|&threshold| {
            let cluster = |&method| match self.cluster(method, threshold, progress) {
                Err(Error::Unsuitable(_)) => Ok(None),
                outcome => outcome.map(Some),
            };
            let judged = judge(&methods.iter().map(cluster).collect::<Result<Vec<_>>>()?);
            progress.advance(1).map(|()| (threshold, judged))
        })
    }
}
