//! What a student has written, kept in this browser until it is erased.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use gloo::events::EventListener;
use leptos::prelude::*;
use otulab::lesson::{Step, number};
use web_sys::Storage;

thread_local! {
    /// What the browser would not store. It lasts until the page is left.
    static UNSAVED: RefCell<BTreeMap<String, String>> = RefCell::default();
    static CHANGED: ArcTrigger = {
        // Other tabs write too.
        EventListener::new(&window(), "storage", |_| CHANGED.with(Notify::notify)).forget();
        ArcTrigger::new()
    };
}

/// Starts every key. It has the version of the format, and the site, since sites share a host.
fn prefix() -> String {
    let path = location().pathname().unwrap_or_default();
    format!("otulab 1 {} ", path.trim_end_matches("index.html"))
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The text that is kept under a name. Reactive.
pub fn read(name: &str) -> Option<String> {
    CHANGED.with(Track::track);
    let unsaved = UNSAVED.with_borrow(|unsaved| unsaved.get(name).cloned());
    unsaved.or_else(|| storage()?.get_item(&(prefix() + name)).ok()?)
}

/// Keeps a text under a name.
pub fn write(name: &str, text: &str) {
    let saved = storage().is_some_and(|it| it.set_item(&(prefix() + name), text).is_ok());
    UNSAVED.with_borrow_mut(|unsaved| match saved {
        true => unsaved.remove(name),
        false => unsaved.insert(name.to_owned(), text.to_owned()),
    });
    CHANGED.with(Notify::notify);
}

/// Whether something would be lost on a reload. Reactive.
pub fn is_at_risk() -> bool {
    CHANGED.with(Track::track);
    UNSAVED.with_borrow(|unsaved| !unsaved.is_empty())
}

/// Every name under which something is kept. Reactive.
fn names() -> Vec<String> {
    CHANGED.with(Track::track);
    let mut names: Vec<_> = UNSAVED.with_borrow(|unsaved| unsaved.keys().cloned().collect());
    if let Some(storage) = storage() {
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
        let own = keys.filter_map(|key| Some(key.strip_prefix(&prefix())?.to_owned()));
        names.extend(own);
    }
    names
}

/// Forgets everything.
pub fn erase() {
    UNSAVED.take();
    if let Some(storage) = storage() {
        for name in untrack(names) {
            _ = storage.remove_item(&(prefix() + &name));
        }
    }
    CHANGED.with(Notify::notify);
}

/// What was done in one step, with the texts as the student saw them.
#[derive(Clone, Default, PartialEq)]
pub struct Note {
    pub question: String,
    /// The prediction, as prose.
    pub given: String,
    /// Empty for an open question.
    pub solution: String,
    pub right: bool,
    /// Whether the student has seen the result.
    pub seen: bool,
}

impl Note {
    /// The storage key includes the question, so that a rewritten question is asked again.
    fn name(lesson: &str, step: &Step, ask: &str) -> String {
        format!("{lesson}\n{}\n{ask}", step.title)
    }

    pub(super) fn read(lesson: &str, step: &Step) -> Option<Self> {
        Self::named(&Self::name(lesson, step, &step.ask))
    }

    /// The note on each wording that the step's question has had.
    pub(super) fn read_all(lesson: &str, step: &Step) -> Vec<Self> {
        let start = Self::name(lesson, step, "");
        let names = names().into_iter().filter(|name| name.starts_with(&start));
        names.filter_map(|name| Self::named(&name)).collect()
    }

    /// Each note on a lesson from another site, after that lesson's address and its step's title. Reactive.
    pub fn of_guests() -> Vec<(String, String, Self)> {
        let note = |name: String| {
            let mut parts = name.split('\n').map(str::to_owned);
            let lesson = parts
                .next()
                .filter(|it| super::guest::origin(it).is_some())?;
            Some((lesson, parts.next()?, Self::named(&name)?))
        };
        BTreeSet::from_iter(names())
            .into_iter()
            .filter_map(note)
            .collect()
    }

    fn named(name: &str) -> Option<Self> {
        let text = read(name)?;
        let mut lines = text.split('\n').map(str::to_owned);
        Some(Self {
            question: lines.next()?,
            given: lines.next()?,
            solution: lines.next()?,
            right: lines.next()? == "true",
            seen: lines.next()? == "true",
        })
    }

    pub(super) fn write(&self, lesson: &str, step: &Step) {
        let Self {
            question,
            given,
            solution,
            right,
            seen,
        } = self;
        let text = format!("{question}\n{given}\n{solution}\n{right}\n{seen}");
        write(&Self::name(lesson, step, &step.ask), &text);
    }

    /// How the prediction turned out, in prose, once that has been seen.
    pub fn verdict(&self) -> String {
        let solution = self.solution.trim_end_matches('.');
        match self.right {
            _ if !self.seen || solution.is_empty() => String::new(),
            true if number(&self.given) == number(solution) => "**Right.**".to_owned(),
            true => format!("**Near enough.** The answer: {solution}."),
            false => format!("**Not quite.** The answer: {solution}."),
        }
    }
}
