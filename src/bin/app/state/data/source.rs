//! The files and the settings that the address asks to analyse.

use std::cell::RefCell;

use leptos::prelude::*;
use otulab::{
    input::{
        FilesId,
        examples::{self, Example},
    },
    open_files::OpenFile,
    plot::Select,
    settings::Settings,
};

use super::{backend, open_files, stash};
use crate::state::{
    address::{Current, Key, Keys, keys::*},
    backend::{Failure, Origin, remote},
};

/// Where the data comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Example(&'static Example),
    /// Files on the web, by their addresses.
    Link(&'static str),
    /// The user's files, by the id of their version.
    Own(u32),
}

thread_local! {
    /// The versions of the user's files that the backend has.
    static LOADED: RefCell<Vec<(u32, FilesId)>> = const { RefCell::new(Vec::new()) };
    /// Every link that this tab has followed.
    static LINKS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    /// The settings that each link last gave a result with.
    static CHOICES: ArcRwSignal<Vec<(Source, Settings)>> = ArcRwSignal::default();
}

/// The source that the page's address names. Reactive.
pub fn source() -> Source {
    Source::of(&Current)
}

/// Interns a link, so that a [`Source`] is `Copy` and the menu of data can list it.
fn remembered(link: String) -> &'static str {
    LINKS.with_borrow_mut(|links| {
        let known = links.iter().copied().find(|known| *known == link);
        known.unwrap_or_else(|| {
            links.push(link.leak());
            links[links.len() - 1]
        })
    })
}

/// The settings that an address names.
pub fn settings(address: &impl Keys) -> Settings {
    let value = |name| Some((name, address.text(Key::new(name))?));
    let names = Settings::ALL.iter().map(|setting| setting.name);
    Settings::of(names.filter_map(value))
}

/// The entries of the Data menu after the examples: the user's files, any files that the address names, and
/// links. Reactive.
pub fn own_sources() -> Vec<Source> {
    CHOICES.with(Track::track);
    let mut sources: Vec<_> =
        open_files(|open| open.sets().map(|set| Source::Own(set.1.id)).collect());
    let named = source();
    if matches!(named, Source::Own(_)) && !sources.contains(&named) {
        sources.push(named);
    }
    LINKS.with_borrow(|links| sources.extend(links.iter().copied().map(Source::Link)));
    sources
}

impl Source {
    /// The source that an address names.
    pub fn of(address: &impl Keys) -> Self {
        let example = || examples::find(&address.text(EXAMPLE)?).ok();
        match (address.get(OWN), address.text(LINK)) {
            (Some(set), _) => Self::Own(open_files(|open| {
                open.current(set).map_or(set, |version| version.id)
            })),
            (_, Some(link)) => Self::Link(remembered(link)),
            _ => Self::Example(example().unwrap_or(&examples::ALL[0])),
        }
    }

    /// The first version of the same files, which identifies them even after files are added or removed.
    pub fn first_version(self) -> Self {
        let Self::Own(id) = self else { return self };
        let set =
            untrack(|| open_files(|open| open.versions().find(|(_, version)| version.id == id)?.0));
        Self::Own(set.unwrap_or(id))
    }

    /// The user's files. An example or a link has none.
    pub fn files(self) -> Vec<OpenFile> {
        let files = |open: &otulab::open_files::OpenFiles| {
            let (_, version) = open
                .versions()
                .find(|(_, version)| Self::Own(version.id) == self)?;
            Some(version.files.clone())
        };
        untrack(|| open_files(files)).unwrap_or_default()
    }

    /// The key that names it.
    pub fn key(self) -> Select {
        match self.first_version() {
            Self::Example(example) => EXAMPLE.select(example.name),
            Self::Link(link) => LINK.select(link),
            Self::Own(number) => OWN.select(number),
        }
    }

    /// The selection that opens this source with exactly these settings.
    pub fn select(self, settings: &Settings) -> Select {
        Settings::ALL.iter().fold(self.key(), |select, setting| {
            select.with(setting.name, setting.change(settings).unwrap_or_default())
        })
    }

    /// The selection that reopens this source with the settings that it last had.
    pub fn resume(self) -> Select {
        let own = untrack(|| {
            open_files(|open| {
                let (_, version) = open
                    .sets()
                    .find(|(_, version)| Self::Own(version.id) == self)?;
                Some(version.settings.clone())
            })
        });
        let linked = CHOICES.with(|choices| {
            let choices = choices.read_untracked();
            let (_, settings) = choices.iter().find(|(source, _)| *source == self)?;
            Some(settings.clone())
        });
        own.or(linked)
            .map_or(self.key(), |settings| self.select(&settings))
    }

    /// Records the settings with which this source has given a result.
    pub(super) fn remember(self, settings: &Settings) {
        match self {
            Self::Example(_) => {}
            Self::Own(_) => stash::update(|open| open.adopt(settings)),
            Self::Link(_) => CHOICES.with(|choices| {
                choices.write().retain(|(source, _)| *source != self);
                choices.write().push((self, settings.clone()));
            }),
        }
    }

    /// Its name in a menu. It may be a user's file name, so it needs escaping in prose.
    pub fn title(self) -> String {
        if let Self::Example(example) = self {
            return example.title.to_owned();
        }
        if let Self::Link(link) = self {
            let names = remote::locate(link)
                .into_iter()
                .flatten()
                .map(|file| file.1);
            return names.collect::<Vec<_>>().join(", ");
        }
        match &self.files()[..] {
            [] => "Your files".to_owned(),
            [(name, _)] => name.clone(),
            [(name, _), more @ ..] => format!("{name} and {} more", more.len()),
        }
    }

    /// Whether the files can be loaded. Files that were opened in another tab cannot, as when a link was
    /// shared. Reactive.
    pub fn is_available(self) -> bool {
        let Self::Own(id) = self else { return true };
        open_files(|open| open.versions().any(|(_, version)| version.id == id))
    }

    /// Passes the source's bytes to the backend, unless it already has them.
    pub async fn load(self) -> Result<FilesId, Failure> {
        let id = match self {
            Self::Example(example) => return backend().load(Origin::Example(example)).await,
            Self::Link(link) => return backend().load(Origin::Link(link)).await,
            Self::Own(id) => id,
        };
        if let Some(known) =
            LOADED.with_borrow(|all| all.iter().copied().find(|(version, _)| *version == id))
        {
            return Ok(known.1);
        }
        let files = self.files();
        let loaded = backend().load(Origin::Files(stash::blobs(&files))).await?;
        stash::replace(&files, &backend().files(loaded));
        LOADED.with_borrow_mut(|all| all.push((id, loaded)));
        Ok(loaded)
    }

    /// Frees the bytes of the versions that were refused or undone, unless they are still on screen.
    pub(super) fn release_all_but(on_screen: Option<Self>) {
        let is_unused = |&mut (version, _): &mut (u32, FilesId)| {
            let source = Self::Own(version);
            Some(source) != on_screen && !untrack(|| source.is_available())
        };
        LOADED.with_borrow_mut(|all| {
            for (_, files) in all.extract_if(.., is_unused) {
                backend().release(files);
            }
        });
    }
}
