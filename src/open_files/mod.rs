//! The files that a user has opened in the page, as a state machine.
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

/// How a trial stands.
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
    /// The files that it brings, under their own names.
    pub added: Vec<OpenFile>,
    /// The sheets that the added files take the place of.
    pub replaced: Vec<String>,
    was_dropped: bool,
}

/// Every set of this tab, and the change that is under way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenFiles {
    /// The versions of each set, from the first. A set has the id of its first version.
    sets: Vec<Vec<Version>>,
    /// The set that the address names.
    shown: Option<u32>,
    pub trial: Option<Trial>,
    pub waiting: Vec<OpenFile>,
    last_id: u32,
}

/// What outlasts a reload. Settings are kept by name, so that a newer build of the site can read them.
type Saved = (
    Vec<Vec<(u32, Vec<OpenFile>, Vec<(String, String)>)>>,
    Vec<OpenFile>,
    u32,
);

/// Adds files to others. A file whose name is taken gets a number in front, which leaves its ending
/// and its mark of a mate as they are.
fn joined(files: &[OpenFile], more: &[OpenFile]) -> Vec<OpenFile> {
    let mut taken = std::collections::BTreeSet::from_iter(files.iter().map(|file| file.0.clone()));
    let renamed = more.iter().map(|(given, key)| {
        let numbered = (2..).map(|number| format!("({number}) {given}"));
        let mut names = [given.clone()].into_iter().chain(numbered);
        (
            names
                .find(|name| taken.insert(name.clone()))
                .expect("there is no last number"),
            *key,
        )
    });
    files.iter().cloned().chain(renamed).collect()
}

impl Version {
    /// Takes a file out, with the roles that were given in it and the edits of its `reads`.
    fn remove(&mut self, name: &str, reads: &[String]) {
        self.files.retain(|file| file.0 != name);
        let Settings {
            edits,
            trims,
            isolates,
            ..
        } = &mut self.settings;
        edits.retain(|edit| {
            !is_within(&edit.part, name) && !edit.part.starts_with(&format!("{name}:"))
        });
        trims.retain(|edit| !reads.contains(&edit.read));
        isolates.retain(|edit| !reads.contains(&edit.read));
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
        Some(self.sets().find(|it| it.0 == set)?.1)
    }

    /// Every version, also that of the trial, each with its set if it has one.
    pub fn versions(&self) -> impl Iterator<Item = (Option<u32>, &Version)> {
        let accepted = self
            .sets
            .iter()
            .flat_map(|versions| versions.iter().map(|it| (Some(versions[0].id), it)));
        accepted.chain(self.trial.iter().map(|trial| (trial.set, &trial.version)))
    }

    /// The files that must outlast a reload.
    pub fn kept(&self) -> impl Iterator<Item = &OpenFile> {
        self.sets
            .iter()
            .flatten()
            .flat_map(|version| &version.files)
            .chain(&self.waiting)
    }

    /// Follows the address to a set, or with `None` to an example. Other data ends the trial.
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

    /// Takes a file away, with the edits of the Sanger `reads` in it. Returns false if no file would be left.
    pub fn remove(&mut self, name: &str, reads: &[String]) -> bool {
        let id = self.next_id();
        let is_left = self.change().is_some_and(|trial| {
            trial.version.id = id;
            trial.version.remove(name, reads);
            !trial.version.files.is_empty()
        });
        self.trial.take_if(|_| !is_left);
        // Taking a refused file away again leaves the very files of the set, which keep their id.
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

    /// The trial that a further change applies to, which runs again.
    fn change(&mut self) -> Option<&mut Trial> {
        let trial = self
            .trial
            .take()
            .filter(|trial| matches!(trial.status, Status::Running | Status::Refused));
        let (set, version) = match trial {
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

    /// Goes on with a trial that was being checked.
    pub fn checked(&mut self, fit: Fit) {
        let Some(trial) = &mut self.trial else { return };
        let new = &trial.version.files[trial.version.files.len() - trial.added.len()..];
        if trial.was_dropped && new.iter().any(|file| fit.unrelated.contains(&file.0)) {
            self.answer(Answer::Wait);
        } else {
            trial.status = if fit.rivals.is_empty() {
                Status::Running
            } else {
                Status::Asking(fit.rivals)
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
            version
                .files
                .truncate(version.files.len() - trial.added.len());
            for rival in &rivals {
                let is_inside_a_file = version.files.iter().all(|file| file.0 != *rival);
                version.remove(rival, &[]);
                version
                    .settings
                    .edits
                    .extend(is_inside_a_file.then(|| Edit {
                        part: rival.clone(),
                        role: Role::Ignore,
                    }));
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

    /// Goes on with a trial whose files could not be analysed. Dropped tables get another try.
    pub fn refuse(&mut self, fit: &Fit) {
        let Some(trial) = self.trial.as_mut() else {
            return;
        };
        trial.status = Status::Refused;
        if !trial.was_dropped || trial.set.is_some() {
            return;
        }
        let added = trial.added.clone();
        if fit.lacks_sequences && self.shown.and_then(|set| self.current(set)).is_some() {
            self.trial = None;
            self.add(added);
            self.trial
                .iter_mut()
                .for_each(|trial| trial.was_dropped = true);
        } else if fit.lacks_sequences {
            self.answer(Answer::Wait);
        } else if self
            .waiting
            .iter()
            .any(|table| fit.unrelated.contains(&table.0))
        {
            // The tables go on waiting for their own sequences.
            let id = self.next_id();
            for trial in self.trial.iter_mut() {
                (trial.version.id, trial.version.files, trial.status) =
                    (id, joined(&[], &added), Status::Running);
                trial.was_dropped = false;
            }
        }
    }

    /// Notes the settings with which the shown set has been analysed. New edits make a new version.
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
        self.sets
            .iter()
            .any(|versions| Some(versions[0].id) == self.shown && versions.len() > 1)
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
        let version = |it: &Version| {
            let changes = it
                .settings
                .changes()
                .map(|(setting, value)| (setting.name.to_owned(), value));
            (it.id, it.files.clone(), changes.collect())
        };
        let sets = self
            .sets
            .iter()
            .map(|versions| versions.iter().map(version).collect());
        let saved: Saved = (sets.collect(), self.waiting.clone(), self.last_id);
        crate::cache::encode(&saved)
    }

    /// What was [saved](Self::save), without any set whose files are no longer all at hand.
    pub fn load(bytes: &[u8], is_at_hand: impl Fn(u32) -> bool) -> Self {
        let (sets, mut waiting, last_id): Saved = postcard::from_bytes(bytes).unwrap_or_default();
        let version = |(id, files, changes): (u32, Vec<OpenFile>, Vec<(String, String)>)| {
            let settings = Settings::of(
                changes
                    .iter()
                    .map(|(name, value)| (name.as_str(), value.clone())),
            );
            Version {
                id,
                files,
                settings,
            }
        };
        let mut sets = Vec::from_iter(
            sets.into_iter()
                .map(|versions| Vec::from_iter(versions.into_iter().map(version))),
        );
        sets.retain(|versions| {
            !versions.is_empty()
                && versions
                    .iter()
                    .flat_map(|it| &it.files)
                    .all(|file| is_at_hand(file.1))
        });
        waiting.retain(|file| is_at_hand(file.1));
        Self {
            sets,
            waiting,
            last_id,
            ..Self::default()
        }
    }
}
