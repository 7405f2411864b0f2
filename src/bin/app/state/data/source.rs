//! What the address asks to have analysed: files and settings.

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
    Settings::of(
        Settings::ALL
            .iter()
            .filter_map(|setting| value(setting.name)),
    )
}

/// The user's files in their latest versions, their links, and any files that the address names. Reactive.
pub fn own_sources() -> Vec<Source> {
    CHOICES.with(Track::track);
    let mut sources: Vec<_> =
        open_files(|open| open.sets().map(|set| Source::Own(set.1.id)).collect());
    sources
        .extend(Some(source()).filter(|it| matches!(it, Source::Own(_)) && !sources.contains(it)));
    LINKS.with_borrow(|links| sources.extend(links.iter().copied().map(Source::Link)));
    sources
}

impl Source {
    /// The source that an address names.
    pub fn of(address: &impl Keys) -> Self {
        let example = || examples::find(&address.text(EXAMPLE)?).ok();
        match (address.get(OWN), address.text(LINK)) {
            (Some(set), _) => {
                Self::Own(open_files(|open| open.current(set).map_or(set, |it| it.id)))
            }
            (_, Some(link)) => Self::Link(remembered(link)),
            _ => Self::Example(example().unwrap_or(&examples::ALL[0])),
        }
    }

    /// What stays the same when files are added or removed.
    pub fn first_version(self) -> Self {
        let Self::Own(id) = self else { return self };
        let set = untrack(|| open_files(|open| open.versions().find(|it| it.1.id == id)?.0));
        Self::Own(set.unwrap_or(id))
    }

    /// The user's files. An example or a link has none.
    pub fn files(self) -> Vec<OpenFile> {
        let files = |open: &otulab::open_files::OpenFiles| {
            Some(
                open.versions()
                    .find(|it| Self::Own(it.1.id) == self)?
                    .1
                    .files
                    .clone(),
            )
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

    /// What leads to it with just these settings.
    pub fn select(self, settings: &Settings) -> Select {
        Settings::ALL.iter().fold(self.key(), |select, setting| {
            select.with(setting.name, setting.change(settings).unwrap_or_default())
        })
    }

    /// What leads back to it, with the settings that it last had.
    pub fn resume(self) -> Select {
        let own = untrack(|| {
            open_files(|open| {
                Some(
                    open.sets()
                        .find(|set| Self::Own(set.1.id) == self)?
                        .1
                        .settings
                        .clone(),
                )
            })
        });
        let linked = CHOICES.with(|all| {
            Some(
                all.read_untracked()
                    .iter()
                    .find(|it| it.0 == self)?
                    .1
                    .clone(),
            )
        });
        own.or(linked)
            .map_or(self.key(), |settings| self.select(&settings))
    }

    /// Notes the settings with which it has given a result.
    pub(super) fn remember(self, settings: &Settings) {
        match self {
            Self::Example(_) => {}
            Self::Own(_) => stash::update(|open| open.adopt(settings)),
            Self::Link(_) => CHOICES.with(|choices| {
                choices.write().retain(|it| it.0 != self);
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

    /// False for own files that were opened in another tab, as when a link was shared. Reactive.
    pub fn is_at_hand(self) -> bool {
        let Self::Own(id) = self else { return true };
        open_files(|open| open.versions().any(|it| it.1.id == id))
    }

    /// Hands its bytes to the backend, once.
    pub async fn load(self) -> Result<FilesId, Failure> {
        let id = match self {
            Self::Example(example) => return backend().load(Origin::Example(example)).await,
            Self::Link(link) => return backend().load(Origin::Link(link)).await,
            Self::Own(id) => id,
        };
        if let Some(known) = LOADED.with_borrow(|all| all.iter().copied().find(|it| it.0 == id)) {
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
        let is_spare = |it: &mut (u32, FilesId)| {
            Some(Self::Own(it.0)) != on_screen && !untrack(|| Self::Own(it.0).is_at_hand())
        };
        LOADED.with_borrow_mut(|all| {
            all.extract_if(.., is_spare)
                .for_each(|it| backend().release(it.1))
        });
    }
}
