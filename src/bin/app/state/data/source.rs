//! What the address asks to have analysed: files and settings.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use otulab::{
    input::{
        FilesId,
        examples::{self, Example},
    },
    plot::Select,
    settings::Settings,
};

use super::backend;
use crate::state::{
    address::{Current, Key, Keys, keys::*},
    backend::{Failure, Files, Origin, remote},
};

/// Where the data comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Example(&'static Example),
    /// Files on the web, by their addresses.
    Link(&'static str),
    /// The user's files, by the number that the address has for them.
    Own(u32),
}

/// Files that the user opened in this tab. Adding or removing one makes another version of them.
struct Own {
    number: u32,
    /// The number of their first version.
    first: u32,
    files: Files,
    loaded: Option<FilesId>,
    /// When they last gave a result, by [`CLOCK`].
    analysed: Option<u32>,
}

thread_local! {
    static OPENED: RefCell<Vec<Own>> = const { RefCell::new(Vec::new()) };
    /// Every link that this tab has followed.
    static LINKS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    /// The settings that the user's files and links last gave a result with.
    static CHOICES: RefCell<Vec<(Source, Settings)>> = const { RefCell::new(Vec::new()) };
    /// Counts the results of own files.
    static CLOCK: Cell<u32> = const { Cell::new(0) };
    /// The highest number that own files have had. History may still name those that are gone.
    static HIGHEST: Cell<u32> = const { Cell::new(0) };
    static CHANGED: ArcTrigger = ArcTrigger::new();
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
    let mut settings = Settings::default();
    for setting in Settings::ALL {
        // An address holds only values that were checked.
        _ = (address.text(Key::new(setting.name))).map(|it| (setting.set)(&mut settings, &it));
    }
    settings
}

/// The user's files in their latest versions, their links, and any files that the address names. Reactive.
pub fn own_sources() -> Vec<Source> {
    CHANGED.with(Track::track);
    let mut sources: Vec<_> = OPENED.with_borrow(|opened| {
        let is_latest = |own: &&Own| {
            let mut versions = opened.iter().filter(|it| it.first == own.first);
            own.analysed.is_some() && versions.all(|it| it.analysed <= own.analysed)
        };
        opened
            .iter()
            .filter(is_latest)
            .map(|own| Source::Own(own.number))
            .collect()
    });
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
            (Some(number), _) => Self::Own(number),
            (_, Some(link)) => Self::Link(remembered(link)),
            _ => Self::Example(example().unwrap_or(&examples::ALL[0])),
        }
    }

    /// Takes in the user's files, as new data or as another version of `earlier`. If a link is
    /// waiting for files, these are taken to be them.
    pub(super) fn keep(files: Files, earlier: Option<Self>) -> Self {
        let number = match untrack(source) {
            Self::Own(number) if Self::Own(number).own(|_| ()).is_none() => number,
            _ => HIGHEST.get().wrapping_add(1).max(1),
        };
        HIGHEST.set(HIGHEST.get().max(number));
        let first = earlier
            .and_then(|it| it.own(|own| own.first))
            .unwrap_or(number);
        OPENED.with_borrow_mut(|opened| {
            opened.push(Own {
                number,
                first,
                files,
                loaded: None,
                analysed: None,
            })
        });
        CHANGED.with(Notify::notify);
        Self::Own(number)
    }

    /// What stays the same when files are added or removed.
    pub fn first_version(self) -> Self {
        self.own(|own| Self::Own(own.first)).unwrap_or(self)
    }

    /// The user's files. An example or a link has none.
    pub fn files(self) -> Files {
        self.own(|own| own.files.clone()).unwrap_or_default()
    }

    /// The key that names it.
    pub fn key(self) -> Select {
        match self {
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
        CHOICES.with_borrow(|choices| match choices.iter().find(|it| it.0 == self) {
            Some((_, settings)) => self.select(settings),
            None => self.key(),
        })
    }

    /// Puts it on the menu of data, with these settings.
    pub(super) fn remember(self, settings: &Settings) {
        if !matches!(self, Self::Example(_)) {
            CHOICES.with_borrow_mut(|choices| {
                choices.retain(|it| it.0 != self);
                choices.push((self, settings.clone()));
            });
            CLOCK.set(CLOCK.get() + 1);
            self.own(|own| own.analysed = Some(CLOCK.get()));
            CHANGED.with(Notify::notify);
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
        CHANGED.with(Track::track);
        !matches!(self, Self::Own(_)) || self.own(|_| ()).is_some()
    }

    /// Hands its bytes to the backend, once.
    pub async fn load(self) -> Result<FilesId, Failure> {
        let origin = match (
            self,
            self.own(|own| own.loaded.ok_or_else(|| Origin::Files(own.files.clone()))),
        ) {
            (Self::Example(example), _) => Origin::Example(example),
            (Self::Link(link), _) => Origin::Link(link),
            (_, Some(Ok(files))) => return Ok(files),
            (_, Some(Err(origin))) => origin,
            (_, None) => return Err(Failure::Unreadable(self.title())),
        };
        let files = backend().load(origin).await?;
        self.own(|own| (own.loaded, own.files) = (Some(files), backend().files(files)));
        Ok(files)
    }

    /// Frees own files, unless they have ever given a result.
    pub(super) fn forget(self) {
        if self.own(|own| own.analysed.is_none()) != Some(true) {
            return;
        }
        if let Some(files) = self.own(|own| own.loaded).flatten() {
            backend().release(files);
        }
        OPENED.with_borrow_mut(|opened| opened.retain(|own| Self::Own(own.number) != self));
        CHANGED.with(Notify::notify);
    }

    fn own<T>(self, visit: impl FnOnce(&mut Own) -> T) -> Option<T> {
        OPENED.with_borrow_mut(|opened| {
            opened
                .iter_mut()
                .find(|own| Self::Own(own.number) == self)
                .map(visit)
        })
    }
}
