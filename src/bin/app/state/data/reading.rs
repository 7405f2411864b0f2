//! The files that are being read, and the user's changes to them: adding files, removing files and changing roles.

use leptos::prelude::*;
use otulab::{
    Remedy,
    input::FilesId,
    open_files::{Answer, Status, Trial},
    plot::{Select, prose::literal, words},
    results::Run,
    settings::{Edit, Settings},
};
use web_sys::File;

use super::{Data, Source, open_files, settings, source, stash};
use crate::state::{
    address::{self, Current, keys::*, route},
    alerts,
};

/// Some files, with the settings that they are read with.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub source: Source,
    pub settings: Settings,
}

/// A reading that gave no result. It is kept so that the user can fix it.
#[derive(Clone, PartialEq)]
pub struct Refused {
    pub reading: Reading,
    /// Its files, if they can have a plan.
    pub files: Option<FilesId>,
    /// The file that the error names.
    pub blamed: Option<String>,
    /// Whether it has Sanger reads to look at, as when all of them have failed.
    pub has_traces: bool,
}

impl Refused {
    /// The run from which to get the reading plan.
    pub fn run(&self) -> Option<Run> {
        Some(Run::new(self.files?, self.reading.settings.clone()))
    }
}

impl Reading {
    /// What the address names. Reactive.
    pub(super) fn of_address() -> Self {
        Self {
            source: source(),
            settings: settings(&Current),
        }
    }

    /// What is being tried, if anything is. Reactive.
    pub(super) fn on_trial() -> Option<(Self, Status)> {
        let Trial {
            version, status, ..
        } = open_files(|open| open.trial.clone())?;
        Some((
            Self {
                source: Source::Own(version.id),
                settings: version.settings,
            },
            status,
        ))
    }
}

impl Data {
    /// The files that a change applies to: those on trial, those that were refused, or else the address's.
    fn reading(self) -> Reading {
        untrack(|| {
            let trial = Reading::on_trial()
                .filter(|(_, status)| matches!(status, Status::Running | Status::Refused));
            let refused = || self.refused.get().map(|refused| refused.reading);
            trial
                .map(|(reading, _)| reading)
                .or_else(refused)
                .unwrap_or_else(Reading::of_address)
        })
    }

    /// Opens the user's files as new data. If they are only tables, they join the user's data on screen, or wait for
    /// their sequences.
    pub fn open(self, files: Vec<File>) {
        // A link to someone's own files carries their settings, so apply those to the files that are opened for it.
        let is_awaited = untrack(|| !source().is_available());
        let settings = if is_awaited {
            untrack(|| settings(&Current))
        } else {
            Settings::default()
        };
        stash::update(|open| open.drop(stash::take(files), settings));
    }

    /// Adds files to the user's own.
    pub fn add(self, files: Vec<File>) {
        stash::update(|open| open.add(stash::take(files)));
    }

    /// Removes one of the user's files. `reads` are the Sanger reads that it contains.
    pub fn remove(self, name: &str, reads: &[String]) {
        let is_refused = self.refused.read_untracked().is_some();
        match stash::update(|open| open.remove(name, reads)) {
            true => {}
            false if is_refused => self.discard(),
            false => OWN.set(""),
        }
    }

    /// Says what to do with a new table that has the same role as an open one.
    pub fn answer(self, answer: Answer) {
        stash::update(|open| open.answer(answer));
    }

    /// Forgets the tables that are waiting for their sequences.
    pub fn stop_waiting(self) {
        stash::update(|open| open.waiting.clear());
    }

    /// Takes back the last change to the user's files or to how they are read.
    pub fn undo(self) {
        stash::update(|open| open.undo());
        self.discard();
        address::correct(&untrack(|| address::own_edits(&Current)));
    }

    /// Discards the files or the change that were refused.
    pub fn discard(self) {
        stash::update(|open| open.trial = None);
        self.refused.set(None);
        self.news.set(String::new());
        alerts::clear();
        if untrack(|| self.is_current()) {
            self.phase.set(super::Phase::Done);
        }
    }

    /// Gives roles to parts, in place of any that the user gave them before.
    pub fn assign(self, edits: Vec<Edit>) {
        self.change(|settings| {
            settings
                .edits
                .retain(|old| edits.iter().all(|new| new.part != old.part));
            settings.edits.extend(edits);
        });
    }

    /// Applies the change that a message offers. If the user must supply the value, this opens the view `data`
    /// instead.
    pub fn apply(self, remedy: &Remedy) {
        let Some(value) = &remedy.value else {
            return address::go(&Select::view("data"));
        };
        self.change(|settings| {
            let list = Settings::find(&remedy.setting)
                .filter(|setting| setting.is_list() && !value.is_empty());
            let value = list
                .and_then(|setting| (setting.get)(settings))
                .map_or(value.clone(), |items| format!("{items}\n{value}"));
            *settings = settings.with(&remedy.setting, &value);
        });
    }

    /// Changes the settings of the files that are being read.
    pub fn change(self, change: impl FnOnce(&mut Settings)) {
        let Reading {
            source,
            mut settings,
        } = self.reading();
        change(&mut settings);
        let reading = Reading { source, settings };
        if reading == untrack(Reading::of_address) {
            self.discard();
        } else if let Source::Own(_) = source {
            stash::update(|open| open.edit(reading.settings));
        } else {
            address::go(&source.select(&reading.settings));
        }
    }

    /// Makes the files on trial the data of the address, and says what they have replaced.
    pub(super) fn accept(self, reading: &Reading) {
        let earlier = Some(untrack(source)).filter(|source| !source.files().is_empty());
        let Some(trial) = untrack(|| open_files(|open| open.trial.clone())) else {
            return;
        };
        stash::update(|open| open.accept());
        let select = reading.source.select(&reading.settings);
        let names = |names: &mut dyn Iterator<Item = &String>| {
            literal(&words::listed(names.map(String::as_str)))
        };
        self.news.set(match (trial.set, earlier) {
            (None, Some(earlier)) => format!(
                "The page now shows your new files. Your earlier files ({}) are still in the **Data** menu.",
                literal(&earlier.title())
            ),
            _ if !trial.replaced.is_empty() => format!(
                "The new {} has replaced the earlier {}.",
                names(&mut trial.added.iter().map(|file| &file.0)),
                names(&mut trial.replaced.iter())
            ),
            _ => String::new(),
        });
        // Lessons and the other Learn views do not show the user's data, so opening new files leaves those views.
        match untrack(|| !LESSON.is_set() && (route::of(&Current).takes_data)()) {
            true if trial.set.is_some() => address::correct(&select),
            true => address::go(&select),
            false => address::go(&select.with(LESSON.name, "").with(VIEW.name, "")),
        }
    }
}
