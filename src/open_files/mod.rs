//! Keeps track of the files that a user has opened in the page, as a state machine. Start with [`OpenFiles`].
//!
//! Files that were read together are a *set*, and each change to a set adds a version that Undo takes back.
//! A change is first a *trial*, and becomes a version only if the files can be analysed, so a refused file
//! changes nothing. Tables that come before their sequences *wait* for them.
//!
//! ```text
//! drop, remove, edit ──▶ Running ──accept──▶ a new set, or a new version
//!                         │    ▲
//!                    refuse    └───────────── answer ── Asking
//!                         │    └── checked ─┐             ▲
//!                         ├─ tables alone ─▶ Checking ────┘ ◀── add
//!                         ▼                   └─▶ the tables wait
//!                      Refused ──dismiss──▶ nothing has changed
//! ```

mod fit;
#[cfg(test)]
mod tests;

pub use fit::{Fit, is_within};

use crate::settings::{Edit, Role, Settings};

/// A file's name, and the key under which the page keeps its bytes.
pub type OpenFile = (String, u32);

/// Some files, and how they are read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    /// Versions with the same files have the same id.
    pub id: u32,
    pub files: Vec<OpenFile>,
    pub settings: Settings,
}

/// The state of a trial.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The page is finding out how the added files fit the others.
    Checking,
    /// The user must say whether the added tables replace these ones.
    Asking(Vec<String>),
    Running,
    Refused,
}

/// The user's answer when a new table has the same job as an open one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Replace,
    Add,
    /// The table belongs to sequences that are still to come.
    Wait,
}

/// A change that is not accepted yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub version: Version,
    pub status: Status,
    /// The set that it changes, or `None` for new data.
    pub set: Option<u32>,
    /// The files that it adds, under their original names.
    pub added: Vec<OpenFile>,
    /// The sheets that the added files replace.
    pub replaced: Vec<String>,
    was_dropped: bool,
}

/// Every set of this tab, and the change that is under way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenFiles {
    /// The versions of each set, from the first. A set has the id of its first version.
    sets: Vec<Vec<Version>>,
    /// The set that is named in the page's address.
    shown: Option<u32>,
    pub trial: Option<Trial>,
    pub waiting: Vec<OpenFile>,
    last_id: u32,
}

/// What is saved across a reload. Settings are saved by name, so that a newer build of the site can read them.
type Saved = (
    Vec<Vec<(u32, Vec<OpenFile>, Vec<(String, String)>)>>,
    Vec<OpenFile>,
    u32,
);

/// Appends files to a list. If a name is taken, a number is put in front of it, so that the file's extension and
/// its `_R1` or `_R2` stay intact.
fn joined(files: &[OpenFile], more: &[OpenFile]) -> Vec<OpenFile> {
    let mut taken = std::collections::BTreeSet::from_iter(files.iter().map(|file| file.0.clone()));
    let renamed = more.iter().map(|(given, key)| {
        let numbered = (2..).map(|number| format!("({number}) {given}"));
        let mut names = [given.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.clone()));
        (name.expect("the numbers never run out"), *key)
    });
    files.iter().cloned().chain(renamed).collect()
}

impl Version {
    /// Removes a file, the roles that the user gave within it, and the edits of its Sanger `reads`.
    fn remove(&mut self, name: &str, reads: &[String]) {
        self.files.retain(|file| file.0 != name);
        let settings = &mut self.settings;
        settings.edits.retain(|edit| {
            !is_within(&edit.part, name) && !edit.part.starts_with(&format!("{name}:"))
        });
        settings.trims.retain(|edit| !reads.contains(&edit.read));
        settings.isolates.retain(|edit| !reads.contains(&edit.read));
    }
}

impl OpenFiles {
    /// The present version of each set, with the set's id.
    pub fn sets(&self) -> impl Iterator<Item = (u32, &Version)> {
        self.sets
            .iter()
            .map(|versions| (versions[0].id, &versions[versions.len() - 1]))
    }

    /// The present version of a set.
    pub fn current(&self, set: u32) -> Option<&Version> {
        Some(self.sets().find(|&(id, _)| id == set)?.1)
    }

    /// Every version, including the trial's, each with the id of its set if it has one.
    pub fn versions(&self) -> impl Iterator<Item = (Option<u32>, &Version)> {
        let accepted = self.sets.iter().flat_map(|versions| {
            let set = Some(versions[0].id);
            versions.iter().map(move |version| (set, version))
        });
        accepted.chain(self.trial.iter().map(|trial| (trial.set, &trial.version)))
    }

    /// The files that must survive a reload.
    pub fn kept(&self) -> impl Iterator<Item = &OpenFile> {
        let versions = self.sets.iter().flatten();
        let files = versions.flat_map(|version| &version.files);
        files.chain(&self.waiting)
    }

    /// Shows the set that the address names, or an example if `set` is `None`. This cancels any trial.
    pub fn show(&mut self, set: Option<u32>) {
        // A link may name a set of another tab, and no set of this tab may get that id.
        self.last_id = self.last_id.max(set.unwrap_or(0).min(u32::MAX / 2));
        (self.shown, self.trial) = (set, None);
    }

    /// Tries dropped files as new data, together with any tables that wait.
    pub fn drop(&mut self, files: Vec<OpenFile>, settings: Settings) {
        let mut waiting = self.waiting.clone();
        waiting.retain(|table| files.iter().all(|file| file.0 != table.0));
        let version = Version {
            id: self.next_id(),
            files: joined(&waiting, &files),
            settings,
        };
        self.trial = Some(Trial {
            version,
            status: Status::Running,
            set: None,
            added: files,
            replaced: Vec::new(),
            was_dropped: true,
        });
    }

    /// Adds files to those that were refused, or else to the shown set.
    pub fn add(&mut self, files: Vec<OpenFile>) {
        let id = self.next_id();
        match self.change() {
            Some(trial) => {
                (trial.version.id, trial.version.files) =
                    (id, joined(&trial.version.files, &files));
                (trial.added, trial.status) = (files, Status::Checking);
            }
            None => self.drop(files, Settings::default()),
        }
    }

    /// Removes a file, and the edits of the Sanger `reads` in it. Returns false if no file would be left.
    pub fn remove(&mut self, name: &str, reads: &[String]) -> bool {
        let id = self.next_id();
        let is_left = self.change().is_some_and(|trial| {
            trial.version.id = id;
            trial.version.remove(name, reads);
            !trial.version.files.is_empty()
        });
        self.trial.take_if(|_| !is_left);
        // Removing a refused file leaves exactly the files of the shown set, so they keep their id.
        let shown = self.shown.and_then(|set| self.current(set)).cloned();
        if let Some((trial, shown)) = self.trial.as_mut().zip(shown)
            && trial.version.files == shown.files
        {
            trial.version.id = shown.id;
        }
        is_left
    }

    /// Tries other settings for the files of the trial, or else for the shown set.
    pub fn edit(&mut self, settings: Settings) {
        if let Some(trial) = self.change() {
            trial.version.settings = settings;
        }
    }

    /// Returns the trial that the next change applies to, and marks it as running. A running or refused trial is
    /// continued, and otherwise a new trial starts from the shown set.
    fn change(&mut self) -> Option<&mut Trial> {
        let is_open = |trial: &Trial| matches!(trial.status, Status::Running | Status::Refused);
        let (set, version) = match self.trial.take().filter(is_open) {
            Some(trial) => (trial.set, trial.version),
            None => (self.shown, self.current(self.shown?)?.clone()),
        };
        let (added, replaced) = (Vec::new(), Vec::new());
        Some(self.trial.insert(Trial {
            version,
            status: Status::Running,
            set,
            added,
            replaced,
            was_dropped: false,
        }))
    }

    /// Continues a trial once it is known how its files fit together.
    pub fn checked(&mut self, fit: Fit) {
        let Some(trial) = &mut self.trial else { return };
        let new = &trial.version.files[trial.version.files.len() - trial.added.len()..];
        if trial.was_dropped && new.iter().any(|file| fit.unrelated.contains(&file.0)) {
            self.answer(Answer::Wait);
        } else {
            trial.status = match fit.rivals.is_empty() {
                true => Status::Running,
                false => Status::Asking(fit.rivals),
            };
        }
    }

    pub fn answer(&mut self, answer: Answer) {
        let id = self.next_id();
        let Some(mut trial) = self.trial.take() else {
            return;
        };
        if answer == Answer::Wait {
            self.waiting
                .retain(|table| trial.added.iter().all(|file| file.0 != table.0));
            return self.waiting = joined(&self.waiting, &trial.added);
        }
        if let (Status::Asking(rivals), Answer::Replace) = (trial.status, answer) {
            let version = &mut trial.version;
            let earlier = version.files.len() - trial.added.len();
            version.files.truncate(earlier);
            for rival in &rivals {
                let is_inside_a_file = version.files.iter().all(|file| file.0 != *rival);
                version.remove(rival, &[]);
                if is_inside_a_file {
                    let (part, role) = (rival.clone(), Role::Ignore);
                    version.settings.edits.extend([Edit { part, role }]);
                }
            }
            (version.id, version.files) = (id, joined(&version.files, &trial.added));
            trial.replaced = rivals;
        }
        self.trial = Some(Trial {
            status: Status::Running,
            ..trial
        });
    }

    /// Ends a trial whose files were analysed, and gives the id of their set.
    pub fn accept(&mut self) -> Option<u32> {
        let Trial { version, set, .. } = self.trial.take()?;
        self.waiting
            .retain(|table| version.files.iter().all(|file| file.1 != table.1));
        self.shown = set.or(Some(version.id));
        match self.shown_versions() {
            Some(versions) => Self::push(versions, version),
            None => self.sets.push(vec![version]),
        }
        self.shown
    }

    /// Continues a trial whose files could not be analysed. Tables that were dropped alone are tried with the
    /// shown set, or else wait for their sequences.
    pub fn refuse(&mut self, fit: &Fit) {
        let Some(trial) = self.trial.as_mut() else {
            return;
        };
        trial.status = Status::Refused;
        if !trial.was_dropped || trial.set.is_some() {
            return;
        }
        let added = trial.added.clone();
        let is_unrelated = |(name, _): &OpenFile| fit.unrelated.contains(name);
        if fit.lacks_sequences && self.shown.and_then(|set| self.current(set)).is_some() {
            self.trial = None;
            self.add(added);
            self.trial
                .iter_mut()
                .for_each(|trial| trial.was_dropped = true);
        } else if fit.lacks_sequences {
            self.answer(Answer::Wait);
        } else if self.waiting.iter().any(is_unrelated) {
            // The tables go on waiting for their own sequences.
            let id = self.next_id();
            for trial in self.trial.iter_mut() {
                (trial.version.id, trial.version.files, trial.status) =
                    (id, joined(&[], &added), Status::Running);
                trial.was_dropped = false;
            }
        }
    }

    /// Records the settings with which the shown set was analysed. New edits make a new version.
    pub fn adopt(&mut self, settings: &Settings) {
        if let Some(versions) = self.shown_versions() {
            let version = Version {
                settings: settings.clone(),
                ..versions[versions.len() - 1].clone()
            };
            Self::push(versions, version);
        }
    }

    fn push(versions: &mut Vec<Version>, version: Version) {
        let last = versions.last_mut().expect("a set has a version");
        if last.files == version.files
            && last.settings.with_edits_of(&version.settings) == last.settings
        {
            last.settings = version.settings;
        } else {
            versions.push(version);
        }
    }

    pub fn can_undo(&self) -> bool {
        let mut changed = self.sets.iter().filter(|versions| versions.len() > 1);
        changed.any(|versions| Some(versions[0].id) == self.shown)
    }

    /// Takes back the last change to the files or the edits of the shown set.
    pub fn undo(&mut self) {
        self.trial = None;
        if let Some(versions) = self.shown_versions().filter(|versions| versions.len() > 1) {
            versions.pop();
        }
    }

    fn shown_versions(&mut self) -> Option<&mut Vec<Version>> {
        self.sets
            .iter_mut()
            .find(|versions| Some(versions[0].id) == self.shown)
    }

    fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// The sets and the waiting tables as bytes, without the files' content.
    pub fn save(&self) -> Vec<u8> {
        let version = |version: &Version| {
            let changes = version.settings.changes();
            let changes = changes.map(|(setting, value)| (setting.name.to_owned(), value));
            (version.id, version.files.clone(), changes.collect())
        };
        let sets = self
            .sets
            .iter()
            .map(|versions| versions.iter().map(version).collect());
        let saved: Saved = (sets.collect(), self.waiting.clone(), self.last_id);
        crate::cache::encode(&saved)
    }

    /// Restores what was [saved](Self::save), except for any set whose files are no longer all available.
    pub fn load(bytes: &[u8], is_available: impl Fn(u32) -> bool) -> Self {
        let (sets, mut waiting, last_id): Saved = postcard::from_bytes(bytes).unwrap_or_default();
        let version = |(id, files, changes): (u32, Vec<OpenFile>, Vec<(String, String)>)| {
            let changes = changes.iter();
            let settings =
                Settings::of(changes.map(|(name, value)| (name.as_str(), value.clone())));
            Version {
                id,
                files,
                settings,
            }
        };
        let set = |versions: Vec<_>| Vec::from_iter(versions.into_iter().map(version));
        let mut sets = Vec::from_iter(sets.into_iter().map(set));
        sets.retain(|versions| {
            let mut files = versions.iter().flat_map(|version| &version.files);
            !versions.is_empty() && files.all(|&(_, key)| is_available(key))
        });
        waiting.retain(|&(_, key)| is_available(key));
        Self {
            sets,
            waiting,
            last_id,
            ..Self::default()
        }
    }
}
