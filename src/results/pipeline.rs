//! The steps from files to identities. Each step runs when its result is first needed, and is then cached.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::{
    Message, Remedy, Result, Threshold,
    align::{self, Closeness, Identities, Identity},
    cache::Cache,
    cluster::{Clustering, Method, by_search},
    imported::Intake,
    input::{Collection, FilesId, Plan, Source, Store},
    limits::Limits,
    prepare::{Dataset, Member, prepare},
    progress::{Progress, Stage},
    reads::NamedSequence,
    sets::pairs_among,
    settings::{Picker, Settings, Step},
};

/// The approximate memory of a record without its bases. Most of that is its names.
const RECORD_BYTES: u64 = 400;

/// Everything that identifies a dataset: its files, its settings and its reference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub files: FilesId,
    pub settings: Settings,
    /// The user's own reference, in place of the built-in one.
    pub reference: Option<FilesId>,
    /// Whether data without known species gets predicted names and probabilities. The reference must be
    /// loaded.
    pub is_named: bool,
    /// Whether the analysis has the OTUs of [`Method::Conspecific`], which need the reference too.
    pub by_probability: bool,
}

impl Run {
    /// A run that has the built-in reference, and predicts no names.
    pub fn new(files: FilesId, settings: Settings) -> Self {
        Self {
            files,
            settings,
            ..Self::default()
        }
    }
}

/// Reads the files of a run. Only the engine implements this, so the page cannot make a [`Pipeline`].
pub trait Import: Sync {
    /// The plan for reading the files. There is a plan even if reading them would fail.
    fn plan(&self, run: &Pipeline) -> Result<Plan>;

    /// Reads the files, which may hold no records. If `otus` is given, raw reads are counted against those
    /// OTUs.
    fn read(&self, run: &Pipeline, otus: Option<&[NamedSequence]>) -> Result<Intake>;
}

/// A [`Run`], with the file store, cache and progress reporter that are needed to compute it.
#[derive(Clone)]
pub struct Pipeline<'a> {
    pub files: FilesId,
    pub settings: Settings,
    pub reference: Option<FilesId>,
    pub is_named: bool,
    pub by_probability: bool,
    pub store: &'a dyn Store,
    pub importer: &'a dyn Import,
    pub cache: &'a Cache,
    pub limits: &'a Limits,
    pub progress: &'a dyn Progress,
}

impl Pipeline<'_> {
    /// The same files with other settings.
    pub fn with(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut other = self.clone();
        change(&mut other.settings);
        other
    }

    /// Other files, with the default settings.
    pub fn of(&self, files: FilesId) -> Self {
        let settings = Settings::default();
        Self {
            files,
            settings,
            is_named: false,
            by_probability: false,
            ..*self
        }
    }

    /// A cache key that is equal for all runs with the same files and the same settings up to `step`.
    pub fn key(&self, step: Step) -> impl Serialize + use<> {
        let names = (self.is_named && step >= Step::Preparing).then_some(self.reference);
        (self.files, self.settings.up_to(step), names)
    }

    pub fn sources(&self) -> Result<Arc<[Source]>> {
        self.store.sources(self.files)
    }

    /// The records of the files, with the reports on raw reads and genomes.
    pub fn intake(&self) -> Result<Arc<Intake>> {
        self.cache.get_or_make(&self.key(Step::Reading), || {
            let intake = self.importer.read(self, None)?.with_records()?;
            let Collection { records, pairs, .. } = &*intake.collection;
            let records = records.iter().map(|record| {
                RECORD_BYTES + record.sequence.len() as u64 + bytes_of(&record.counts)
            });
            let traces = intake
                .plate
                .reads
                .iter()
                .flat_map(|read| &read.trace.signal);
            let traces = traces.map(|signal| 4 * bytes_of(&signal.channels[0]));
            let bytes = records.chain(traces).sum::<u64>() + pairs.as_deref().map_or(0, bytes_of);
            Ok((intake, bytes))
        })
    }

    pub fn collection(&self) -> Result<Arc<Collection>> {
        Ok(self.intake()?.collection.clone())
    }

    /// Whether the records are OTUs that were picked from raw reads at 97%.
    pub fn is_clustered(&self) -> Result<bool> {
        Ok(self.settings.pick == Picker::Uparse && self.intake()?.feature_table.is_some())
    }

    pub fn dataset(&self) -> Result<Arc<Dataset>> {
        if self.is_named && !self.takes_names()? {
            return self.named(false).dataset();
        }
        self.cache.get_or_make(&self.key(Step::Preparing), || {
            let dataset = match self.is_named {
                true => self.with_names()?,
                false => prepare(&*self.collection()?, &self.settings, self.progress)?,
            };
            let member_bytes = |member: &Member| RECORD_BYTES + bytes_of(&member.counts);
            let members = dataset.members.iter().map(member_bytes);
            let bases = dataset.sequences.iter().map(|bases| bases.len() as u64);
            let pairs = dataset.pairs.as_deref().map_or(0, bytes_of);
            let bytes = members.chain(bases).sum::<u64>() + pairs;
            Ok((dataset, bytes))
        })
    }

    /// The records with their identities. Runs with the same distinct sequences, floor and definition of
    /// identity share their identities, even if their files, labels or rank differ.
    pub fn analysis(&self) -> Result<Arc<Analysis>> {
        if self.is_named && !self.takes_names()? {
            return self.named(false).analysis();
        } else if self.by_probability {
            let plain = Self {
                by_probability: false,
                ..self.clone()
            };
            let key = (self.key(Step::Naming), self.reference);
            return self.cache.get_or_make(&key, || {
                let analysis = plain.analysis()?;
                let analysis = analysis.with_species(plain.species_otus()?.otus.clone());
                let bytes = stored_bytes(analysis.identities());
                Ok((analysis, bytes))
            });
        }
        self.cache.get_or_make(&self.key(Step::Aligning), || {
            let (dataset, settings) = (self.dataset()?, &self.settings);
            self.floor_note(&dataset)
                .inspect(|note| self.progress.note(note));
            let key = (dataset.key(), settings.floor, settings.identity);
            let identities = self.cache.get_or_make(&key, || {
                // The aligner's own set-up counts as finding identities.
                self.progress.begin(Stage::Screening, 0);
                let identities = self.identities(&dataset)?;
                let bytes = stored_bytes(&identities);
                Ok((identities, bytes))
            })?;
            // Evict older results only now, so that failed or cancelled work evicts nothing.
            self.cache.next_round();
            self.progress.begin(Stage::Clustering, 0);
            // The network of close pairs is at most as large as the identities.
            let bytes = stored_bytes(&identities);
            Ok((Analysis::new(dataset, identities, settings.seed), bytes))
        })
    }

    /// The OTUs at one threshold. A greedy algorithm searches its centroids directly, and skips the full
    /// analysis.
    pub fn cluster(&self, method: Method, threshold: Threshold) -> Result<Clustering> {
        let (dataset, definition) = (self.dataset()?, self.settings.identity);
        if dataset.pairs.is_none() && !self.by_probability {
            self.progress
                .begin(Stage::Aligning, dataset.sequences.len() as u64);
            let closeness = Closeness {
                floor: threshold,
                definition,
            };
            if let Some(otus) = by_search(&dataset.sequences, method, closeness, self.progress)? {
                return Ok(otus);
            }
        }
        self.analysis()?.cluster(method, threshold, self.progress)
    }

    /// Aligns the sequences, or takes the pairs of a distance matrix.
    fn identities(&self, dataset: &Dataset) -> Result<Identities> {
        let (sequences, floor) = (&dataset.sequences, self.floor_for(dataset));
        let Some(pairs) = &dataset.pairs else {
            let definition = self.settings.identity;
            return align::identities(sequences, floor, definition, self.limits, self.progress);
        };
        let pairs = pairs.iter().copied();
        let identities = Identities::from_pairs(sequences.len(), floor, pairs, self.limits)?;
        Ok(identities.certain_from(dataset.cutoff.map_or(floor, |cutoff| cutoff.certain)))
    }

    /// The floor, or the cutoff of a sparse distance matrix if that is higher.
    fn floor_for(&self, dataset: &Dataset) -> Threshold {
        let floor = self.settings.floor;
        dataset
            .cutoff
            .map_or(floor, |cutoff| cutoff.likely.max(floor))
    }

    /// A note for the user if a sparse distance matrix has raised the floor.
    pub fn floor_note(&self, dataset: &Dataset) -> Option<Message> {
        let floor = self.floor_for(dataset);
        let message = Message::from(format!(
            "The distance matrix may lack pairs below {floor}% identity, so the minimum identity is \
             raised to {floor}%. To go lower, write the matrix again with a larger cutoff."
        ));
        let action = "Or give the lowest identity at which the matrix has every pair";
        (floor != self.settings.floor)
            .then(|| message.offering(Remedy::new(action, "cutoff", None)))
    }
}

fn bytes_of<T>(items: &[T]) -> u64 {
    size_of_val(items) as u64
}

fn stored_bytes(identities: &Identities) -> u64 {
    let sizes = identities
        .components()
        .iter()
        .map(|component| component.members().len() as u64);
    sizes.map(pairs_among).sum::<u64>() * size_of::<Identity>() as u64
}
