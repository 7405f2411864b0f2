//! What the worker remembers between requests.
//!
//! It is only a cache: each step is made from the one before when it is asked for and not there,
//! back to the files, which the page sends again on demand.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Cache, Reply, queries};
use crate::{
    Error, Result,
    align::{Identities, Identity},
    analysis::{Analysis, Settings},
    input::{Collection, Source},
    intake::{Intake, Job},
    limits::Limits,
    prepare::{Dataset, prepare},
    progress::{Progress, Stage},
};

/// The bytes that the cache may hold: half of what a tab should use, the rest being for work.
const BUDGET: u64 = 512 << 20;

/// About what a record takes besides its letters: its names, mostly.
const RECORD_BYTES: u64 = 400;

/// The page's number for a set of files that are read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FilesId(pub u32);

impl FilesId {
    /// The example [`KNOWN_GENES`](crate::genomes::KNOWN_GENES), which the worker asks for when it
    /// meets a genome.
    pub const KNOWN_GENES: Self = Self(u32::MAX);
}

/// Names a dataset in full.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub files: FilesId,
    pub settings: Settings,
}

#[derive(Default)]
struct Files {
    /// The digest of the names and bytes of every set that was ever added.
    digests: BTreeMap<FilesId, [u8; 32]>,
    /// The sets that were added for the present request.
    sources: BTreeMap<FilesId, Arc<[Source]>>,
    /// The set that the present request has found missing.
    missing: Option<FilesId>,
}

impl Files {
    fn miss(&mut self, id: FilesId) -> Error {
        self.missing = Some(id);
        Error::Unsuitable("These files are not loaded.".to_owned())
    }
}

/// Answers queries, and keeps the last few datasets so that it does no work twice.
pub struct Session {
    files: Mutex<Files>,
    cache: Cache,
}

impl Default for Session {
    fn default() -> Self {
        Self::new(BUDGET)
    }
}

impl Session {
    /// A session that keeps about `budget` bytes.
    pub fn new(budget: u64) -> Self {
        Self {
            files: Mutex::default(),
            cache: Cache::new(budget),
        }
    }

    /// Takes files for the next request.
    pub fn add_files(&self, id: FilesId, sources: Vec<Source>) {
        let mut digest = Sha256::new();
        for Source { name, bytes } in &sources {
            for part in [name.as_bytes(), bytes] {
                digest.update((part.len() as u64).to_le_bytes());
                digest.update(part);
            }
        }
        let mut files = self.files();
        files.digests.insert(id, digest.finalize().into());
        files.sources.insert(id, sources.into());
    }

    /// Answers the bytes of [`Listed::request`](super::Listed::request).
    pub fn respond(&self, request: &[u8], progress: &dyn Progress) -> Reply {
        let answer = queries::answer(request, self, progress);
        let mut files = self.files();
        if let Some(id) = files.missing.take() {
            return Reply::Missing(id);
        }
        files.sources.clear();
        answer.map_or_else(Reply::Failed, Reply::Answer)
    }

    /// Where a query may keep what it has worked out. Put [`key`](Self::key) in its keys.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// What all runs with the same content and settings share.
    pub fn key<'a>(&self, run: &'a Run) -> Result<([u8; 32], &'a Settings)> {
        let mut files = self.files();
        let digest = files.digests.get(&run.files).copied();
        Ok((digest.ok_or_else(|| files.miss(run.files))?, &run.settings))
    }

    /// The bytes of some files. If they are not here, the page is asked for them.
    pub fn sources(&self, id: FilesId) -> Result<Arc<[Source]>> {
        let mut files = self.files();
        let sources = files.sources.get(&id).cloned();
        sources.ok_or_else(|| files.miss(id))
    }

    /// Lets `read` use what reads files in the page.
    pub fn with_job<T>(
        &self,
        settings: &Settings,
        progress: &dyn Progress,
        read: impl FnOnce(Job) -> T,
    ) -> T {
        read(Job {
            known_genes: &|| self.sources(FilesId::KNOWN_GENES),
            ..settings.job(&Limits::PAGE, progress)
        })
    }

    /// The records of a run's files, with what became of raw reads and genomes.
    pub fn intake(&self, run: &Run, progress: &dyn Progress) -> Result<Arc<Intake>> {
        let (digest, settings) = self.key(run)?;
        self.cache
            .get_or_make(&(digest, &settings.read, &settings.raw), || {
                let sources = self.sources(run.files)?;
                let intake = self.with_job(settings, progress, |job| job.run(&sources))?;
                let collection = &intake.collection;
                let records = collection.records.iter().map(|record| {
                    RECORD_BYTES + record.sequence.len() as u64 + bytes_of(&record.counts)
                });
                let bytes = records.sum::<u64>() + collection.pairs.as_deref().map_or(0, bytes_of);
                Ok((intake, bytes))
            })
    }

    /// The records of a run's files.
    pub fn collection(&self, run: &Run, progress: &dyn Progress) -> Result<Arc<Collection>> {
        Ok(self.intake(run, progress)?.collection.clone())
    }

    /// A run's prepared records.
    pub fn dataset(&self, run: &Run, progress: &dyn Progress) -> Result<Arc<Dataset>> {
        let (digest, settings) = self.key(run)?;
        let key = (digest, &settings.read, &settings.raw, &settings.preparation);
        self.cache.get_or_make(&key, || {
            let collection = self.collection(run, progress)?;
            let dataset = prepare(&collection, &settings.preparation, progress)?;
            let members = (dataset.members.iter()).map(|it| RECORD_BYTES + bytes_of(&it.counts));
            let letters = dataset.sequences.iter().map(|it| it.len() as u64);
            let pairs = dataset.pairs.as_deref().map_or(0, bytes_of);
            let bytes = members.chain(letters).sum::<u64>() + pairs;
            Ok((dataset, bytes))
        })
    }

    /// A run's records with their identities. Runs that have the same distinct sequences, floor
    /// and definition share those, whatever their files, labels and rank.
    pub fn analysis(&self, run: &Run, progress: &dyn Progress) -> Result<Arc<Analysis>> {
        let (digest, settings) = self.key(run)?;
        // A further method needs no second network, nor second trees.
        let plain = Settings {
            extra: None,
            ..settings.clone()
        };
        self.cache.get_or_make(&(digest, plain), || {
            let dataset = self.dataset(run, progress)?;
            let key = (dataset.key(), settings.floor, settings.definition);
            let identities = self.cache.get_or_make(&key, || {
                // The aligner's own set-up counts as finding identities.
                progress.begin(Stage::Screening, 0);
                let identities = settings.identities(&dataset, &Limits::PAGE, progress)?;
                let bytes = stored_bytes(&identities);
                Ok((identities, bytes))
            })?;
            // Only now, so that work that fails or is cancelled pushes nothing out.
            self.cache.next_round();
            progress.begin(Stage::Clustering, 0);
            // Its network of close pairs is at most as large as the identities.
            let bytes = stored_bytes(&identities);
            Ok((Analysis::new(dataset, identities, settings.seed()), bytes))
        })
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bytes_of<T>(items: &[T]) -> u64 {
    size_of_val(items) as u64
}

fn stored_bytes(identities: &Identities) -> u64 {
    let sizes = (identities.components().iter()).map(|component| component.members().len() as u64);
    sizes.map(crate::metrics::pairs_among).sum::<u64>() * size_of::<Identity>() as u64
}
