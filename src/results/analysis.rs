//! A dataset with its identities, from which every result follows without aligning again.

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

/// Answers questions about one dataset. Keep it: it remembers its trees.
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
        let labelled =
            (dataset.members.iter()).filter_map(|member| Some((member.sequence, member.label?)));
        Self {
            truth: Truth::new(dataset.sequences.len(), labelled),
            clusterer: Clusterer::new(identities, dataset.abundances.clone()),
            dataset,
            seed,
            optima: OnceLock::new(),
        }
    }

    /// The analysis of the records that `keep` holds for. Nothing is aligned again.
    pub fn filtered(&self, keep: &dyn Fn(&Member) -> bool) -> Self {
        let members = self.dataset.members.iter();
        self.part(&members.filter(|member| keep(member)).collect::<Vec<_>>())
    }

    /// The same of these members, which are in the dataset's order.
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

    /// The same analysis, which also has these OTUs for [`Method::Conspecific`].
    pub(crate) fn with_species(&self, otus: Clustering) -> Self {
        let mut other = self.clone();
        other.clusterer.species = Some(otus);
        other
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
    pub fn why_no_optimum(&self) -> Option<String> {
        self.dataset.why_no_optimum()
    }

    /// The scores of `methods` at every threshold.
    pub fn sweep(&self, methods: &[Method], progress: &dyn Progress) -> Result<Sweep> {
        self.begin(Stage::Clustering, methods.len(), progress);
        Sweep::new(&self.clusterer, &self.truth, methods, self.seed, progress)
    }

    /// The best thresholds of the paper's methods. Fails if the data has an obstacle.
    pub fn optima(&self, progress: &dyn Progress) -> Result<&Optima> {
        self.dataset.check_optimum()?;
        if let Some(optima) = self.optima.get() {
            return Ok(optima);
        }
        let sweep = self.sweep(&Method::ALL, progress)?;
        Ok(self.optima.get_or_init(|| Optima::new(&sweep)))
    }

    /// The conspecific probabilities, unless there is an obstacle.
    pub fn conspecific(&self) -> Option<Conspecific> {
        let mut conspecific = (self.why_no_optimum().is_none())
            .then(|| Conspecific::new(self.clusterer.graph(), &self.truth))?;
        conspecific.bins.last_mut()?.is_withheld = self.dataset.is_dereplicated;
        Some(conspecific)
    }

    /// The pairs of all records, labelled or not, by identity.
    pub fn pairs(&self) -> Vec<(Span, u64)> {
        let records = (self.dataset.members.iter()).map(|member| (member.sequence, 0));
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
        (self.clusterer).cluster(method, threshold, self.seed, progress)
    }

    /// The identity of a record with each of `others`. A pair that is not stored is aligned, and
    /// counted by `definition`; it is unknown only if a sparse distance matrix leaves it out.
    pub(crate) fn identities_with(
        &self,
        member: &Member,
        others: &[&Member],
        definition: Definition,
    ) -> Vec<Option<Identity>> {
        let letters = |member: &Member| &self.dataset.sequences[member.sequence as usize];
        let stored = |other: &Member| self.stored_identity(member, other);
        let missing: Vec<_> = (others.iter().copied())
            .filter(|&other| self.dataset.pairs.is_none() && stored(other).is_none())
            .map(letters)
            .collect();
        let mut aligned = Aligner::lend(|it| it.tallies(letters(member), &missing)).into_iter();
        (others.iter())
            .map(|other| stored(other).or_else(|| Some(aligned.next()?.identity(definition))))
            .collect()
    }

    /// The identity of two records, if they have one sequence or their pair is stored.
    pub(crate) fn stored_identity(&self, a: &Member, b: &Member) -> Option<Identity> {
        if a.sequence != b.sequence {
            return self.identities().stored(a.sequence, b.sequence);
        }
        let length = self.dataset.sequences[a.sequence as usize].len().max(1) as u32;
        Some(Identity::new(length, length))
    }

    /// Begins a stage that visits every threshold so many times.
    pub(crate) fn begin(&self, stage: Stage, passes: usize, progress: &dyn Progress) {
        let thresholds = self.identities().floor().and_above().len();
        progress.begin(stage, (passes * thresholds) as u64);
    }

    /// What `judge` makes of the clusterings of `methods` at each threshold from the floor up. A
    /// method has none where a sparse distance matrix leaves it in doubt.
    pub(crate) fn at_each_threshold<T: Send>(
        &self,
        methods: &[Method],
        stage: Stage,
        progress: &dyn Progress,
        judge: &(dyn Fn(&[Option<Clustering>]) -> T + Sync),
    ) -> Result<Vec<(Threshold, T)>> {
        let thresholds: Vec<_> = self.identities().floor().and_above().collect();
        progress.begin(stage, thresholds.len() as u64);
        // Built first, so that no two threads build one tree.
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
