//! The files that are being read, and the user's changes to them: more files, fewer, other roles.

use leptos::prelude::*;
use otulab::{
    input::{FilesId, Plan},
    plot::Select,
    results::Run,
    settings::{Edit, Role, Settings},
};
use web_sys::File;

use super::{Data, Source, settings, source};
use crate::state::{
    address::{self, Current, keys::*, route},
    alerts,
    backend::{Files, joined, named},
};

/// Files, with the choices that belong to them.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub source: Source,
    pub settings: Settings,
}

/// A reading that gave no result. It is kept so that the user can mend it.
#[derive(Clone, PartialEq)]
pub struct Refused {
    pub reading: Reading,
    /// Its files, if they can have a plan.
    pub files: Option<FilesId>,
    /// The file that the error names.
    pub blamed: Option<String>,
    /// Whether the files are tables alone, which wait for their sequences.
    pub lacks_sequences: bool,
}

impl Refused {
    /// What to ask for its plan.
    pub fn run(&self) -> Option<Run> {
        let (files, settings) = (self.files?, self.reading.settings.clone());
        Some(Run::new(files, settings))
    }
}

/// Whether a name in a plan is that of `file`, or of a sheet or a member of it.
pub fn is_within(name: &str, file: &str) -> bool {
    (name.strip_prefix(file)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether each file is a table, and none of them has sequences.
pub(super) fn lacks_sequences(files: &Files, plan: &Plan) -> bool {
    use Role::*;
    let is_table = |file: &str| {
        let mut parts = plan.parts.iter().filter(|it| is_within(&it.file, file));
        parts.any(|it| matches!(it.role, Table | Transposed | Metadata))
    };
    let gives_records = |role| {
        matches!(
            role,
            Sequences | Reads | Traces | Genome | Distances | Sequence
        )
    };
    !files.is_empty()
        && files.iter().all(|file| is_table(&file.0))
        && !plan.parts.iter().any(|it| gives_records(it.role))
}

impl Reading {
    /// What leads to it.
    pub fn select(&self) -> Select {
        self.source.select(&self.settings)
    }

    /// With more files.
    pub(super) fn with(self, more: Files) -> Self {
        let files = joined(self.source.files(), more);
        let source = Source::keep(files, Some(self.source));
        Self { source, ..self }
    }
}

impl Data {
    /// The files that a change applies to: those that were refused, or else the address's.
    fn reading(self) -> Reading {
        untrack(|| match self.refused.get() {
            Some(refused) => refused.reading,
            None => Reading {
                source: source(),
                settings: settings(&Current),
            },
        })
    }

    /// Analyses the user's files as new data, unless tables are waiting for them. If they turn out
    /// to be tables alone, they join the user's data on screen.
    pub fn open(self, files: Vec<File>) {
        let select = match self.refused.get_untracked().filter(|it| it.lacks_sequences) {
            Some(tables) => tables.reading.with(named(files)).select(),
            None => Source::keep(named(files), None).key(),
        };
        // Lessons and the views around them do not show the user's data, so leave them.
        let select = select.with(LESSON.name, "");
        match untrack(|| !LESSON.is_set() && route::of(&Current).takes_data) {
            true => address::go(&select),
            false => address::go(&select.with(VIEW.name, "")),
        }
    }

    /// Adds files to the user's own.
    pub fn add(self, files: Vec<File>) {
        match self.reading() {
            reading if reading.source.files().is_empty() => self.open(files),
            reading => address::go(&reading.with(named(files)).select()),
        }
    }

    /// Takes away one of the user's files, and the roles that were given in it.
    pub fn remove(self, name: &str) {
        let Reading {
            source,
            mut settings,
        } = self.reading();
        let mut files = source.files();
        files.retain(|file| file.0 != name);
        let start = format!("{name}:");
        (settings.edits).retain(|it| !is_within(&it.part, name) && !it.part.starts_with(&start));
        if !files.is_empty() {
            address::go(&Source::keep(files, Some(source)).select(&settings));
        } else if self.refused.read_untracked().is_some() {
            self.discard();
        } else {
            OWN.set("");
        }
    }

    /// Gives up the reading that was refused.
    pub fn discard(self) {
        if self.last.read_untracked().is_none() {
            address::go(&OWN.select("").with(LINK.name, ""));
        }
        alerts::clear();
        self.drop_refused();
        self.retry();
    }

    /// Gives roles to parts, in place of any that the user gave them before.
    pub fn assign(self, edits: Vec<Edit>) {
        self.change(|settings| {
            (settings.edits).retain(|old| edits.iter().all(|new| new.part != old.part));
            settings.edits.extend(edits);
        });
    }

    /// Changes the settings of the files that are being read.
    pub fn change(self, change: impl FnOnce(&mut Settings)) {
        let mut reading = self.reading();
        change(&mut reading.settings);
        address::go(&reading.select());
        if untrack(|| self.is_current()) {
            self.discard();
        }
    }

    /// Ends the refusal, and frees its files unless the address names them.
    pub(super) fn drop_refused(self) {
        let refused = self.refused.write().take().map(|it| it.reading.source);
        if let Some(refused) = refused.filter(|&it| it != untrack(source)) {
            refused.forget();
        }
    }
}
