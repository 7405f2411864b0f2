//! Holds the files that a front end has opened, and the results computed from them.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{Reply, registry};
use crate::{
    Error, Result,
    cache::Cache,
    imported::Intake,
    input::{FilesId, Plan, Source, Store},
    intake::{self, File, Tools},
    limits::Limits,
    progress::{Progress, Stage},
    reads::NamedSequence,
    results::{Import, Pipeline, Run},
};

#[derive(Default)]
struct Files {
    sources: BTreeMap<FilesId, Arc<[Source]>>,
    /// The set of files that the current request needs and the session does not have.
    missing: Option<FilesId>,
}

/// Answers queries, and keeps the last few datasets so that it does no work twice.
pub struct Session {
    files: Mutex<Files>,
    cache: Cache,
    limits: Limits,
}

impl Session {
    pub fn new(limits: Limits) -> Self {
        Self {
            files: Mutex::default(),
            cache: Cache::new(limits.cache),
            limits,
        }
    }

    /// Takes a set of files.
    pub fn add_files(&self, id: FilesId, sources: Vec<Source>) {
        self.files().sources.insert(id, sources.into());
    }

    /// Makes the pipeline from which queries about `run` are answered.
    pub fn pipeline<'a>(&'a self, run: Run, progress: &'a dyn Progress) -> Pipeline<'a> {
        Pipeline {
            files: run.files,
            settings: run.settings,
            reference: run.reference,
            is_named: run.is_named,
            by_probability: run.by_probability,
            store: self,
            importer: self,
            cache: &self.cache,
            limits: &self.limits,
            progress,
        }
    }

    /// Answers an encoded [request](super::Registered::request), and then frees the files. The page sends the
    /// files again if a later request needs more than the cache holds.
    pub fn respond(&self, request: &[u8], progress: &dyn Progress) -> Reply {
        let answer = registry::dispatch(request, self, progress);
        let mut files = self.files();
        if let Some(id) = files.missing.take() {
            return Reply::Missing(id);
        }
        files.sources.clear();
        answer.map_or_else(Reply::Failed, Reply::Answer)
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Session {
    fn sources(&self, id: FilesId) -> Result<Arc<[Source]>> {
        #[cfg(feature = "cli")]
        if let Some(example) = crate::input::examples::with_id(id) {
            return Ok(example.sources().into());
        }
        let mut files = self.files();
        files.sources.get(&id).cloned().ok_or_else(|| {
            files.missing = Some(id);
            Error::unsuitable("These files are not loaded.")
        })
    }
}

impl Import for Session {
    fn plan(&self, run: &Pipeline) -> Result<Plan> {
        with_content(run, |files, tools| {
            Ok(intake::plan(files, &run.settings, tools))
        })
    }

    fn read(&self, run: &Pipeline, otus: Option<&[NamedSequence]>) -> Result<Intake> {
        with_content(run, |files, tools| {
            intake::apply(
                files,
                &intake::plan(files, &run.settings, tools),
                &run.settings,
                otus,
                tools,
            )
        })
    }
}

/// Parses the files of a run, and hands them to `work`.
fn with_content<T>(run: &Pipeline, work: impl FnOnce(&[File], Tools) -> Result<T>) -> Result<T> {
    let Pipeline {
        store,
        cache,
        limits,
        progress,
        ..
    } = *run;
    progress.begin(Stage::Reading, 0);
    let sources = run.sources()?;
    let unpacked = intake::unpack(&sources, limits)?;
    work(
        &intake::parse(&unpacked, limits),
        Tools {
            store,
            cache,
            limits,
            progress,
        },
    )
}
