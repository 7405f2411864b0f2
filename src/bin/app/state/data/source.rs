//! What the address asks to have analysed: files and settings.

use std::cell::RefCell;

use leptos::prelude::*;
use otulab::{
    input::{
        FilesId,
        examples::{self, Example},
    },
    settings::Settings,
};
use web_sys::File;

use super::backend;
use crate::state::{
    address::{self, Current, Key, Keys, keys::*, route},
    backend::{Failure, Origin, remote},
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

/// Files that the user opened in this tab.
struct Own {
    number: u32,
    origin: Origin,
    loaded: Option<FilesId>,
}

thread_local! {
    static OPENED: RefCell<Vec<Own>> = const { RefCell::new(Vec::new()) };
    /// Every link that this tab has followed.
    static LINKS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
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

/// Analyses the user's files or text. If a link is waiting for files, these are taken to be them.
pub fn open(origin: Origin) {
    let number = match untrack(source) {
        Source::Own(number) if !Source::Own(number).is_at_hand() => number,
        _ => OPENED
            .with_borrow(|opened| (1..).find(|&free| opened.iter().all(|own| own.number != free)))
            .unwrap_or(1),
    };
    OPENED.with_borrow_mut(|opened| {
        opened.push(Own {
            number,
            origin,
            loaded: None,
        })
    });
    // Lessons and the views around them do not show the user's data, so leave them.
    let select = OWN.select(number).with(LESSON.name, "");
    match untrack(|| !LESSON.is_set() && route::of(&Current).takes_data) {
        true => address::go(&select),
        false => address::go(&select.with(VIEW.name, "")),
    }
    CHANGED.with(Notify::notify);
}

/// Analyses the user's present files or text together with more files. One of the same name
/// takes the place of the old.
pub fn add(more: Vec<File>) {
    let mut files = match untrack(source).own(|own| own.origin.clone()) {
        Some(Origin::Files(files)) => files,
        Some(Origin::Text(text)) => {
            let parts = js_sys::Array::of1(&text.into());
            Vec::from_iter(File::new_with_str_sequence(&parts, "pasted text"))
        }
        _ => Vec::new(),
    };
    files.retain(|file| more.iter().all(|new| new.name() != file.name()));
    open(Origin::Files([files, more].concat()));
}

/// The user's files and links that can be chosen, and any files that a link is waiting for. Reactive.
pub fn own_sources() -> Vec<Source> {
    CHANGED.with(Track::track);
    let mut sources: Vec<_> =
        OPENED.with_borrow(|opened| opened.iter().map(|own| Source::Own(own.number)).collect());
    sources.extend(Some(source()).filter(|source| !source.is_at_hand()));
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
        match self.own(|own| own.origin.clone()) {
            Some(Origin::Files(files)) if files.len() == 1 => files[0].name(),
            Some(Origin::Files(files)) => {
                format!("{} and {} more", files[0].name(), files.len() - 1)
            }
            Some(_) => "Pasted text".to_owned(),
            None => "Your files".to_owned(),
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
            self.own(|own| own.loaded.ok_or_else(|| own.origin.clone())),
        ) {
            (Self::Example(example), _) => Origin::Example(example),
            (Self::Link(link), _) => Origin::Link(link),
            (_, Some(Ok(files))) => return Ok(files),
            (_, Some(Err(origin))) => origin,
            (_, None) => return Err(Failure::Unreadable(self.title())),
        };
        let files = backend().load(origin).await?;
        self.own(|own| own.loaded = Some(files));
        Ok(files)
    }

    /// Takes own files off the menu, and frees them.
    pub(super) fn forget(self) {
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
