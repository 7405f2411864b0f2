//! The page's one state, which its address restores.
//!
//! The whole state lies in the browser's history entry. The address shows all of it, but for what
//! names something in a user's own files.

mod key;
pub mod keys;

use std::cell::{Cell, RefCell};

use gloo::{events::EventListener, timers::callback::Timeout, utils::history};
use leptos::prelude::*;
use otulab::figure::{Select, prose::literal};
use web_sys::UrlSearchParams;

pub use key::Key;
use keys::{EXAMPLE, LESSON, LINK, OWN, STEP, THREADS};

use crate::{alerts, backend::remote, views};

/// Safari refuses more than a hundred changes of address in ten seconds.
const SETTLE_MS: u32 = 150;

thread_local! {
    static SETTLING: Cell<Option<Timeout>> = const { Cell::new(None) };
    static IMAGINED: RefCell<Option<State>> = const { RefCell::new(None) };
}

/// The value of every key that has one.
#[derive(Clone, Default)]
struct State(Vec<(Key, String)>);

/// Reads the address, and follows the back and forward buttons from now on.
pub fn start() {
    restore();
    EventListener::new(&window(), "popstate", |_| restore()).forget();
}

/// Changes the state, as a step that the back button undoes.
pub fn go(select: &Select) {
    follow(&select.to_string());
}

/// Changes the state without adding a step to the history.
pub fn correct(select: &Select) {
    State::current()
        .with(&select.to_string(), &mut Vec::new())
        .put();
    State::current().record(false);
}

/// Does as [`go`] for a query string, such as the `data-select` of a link or a mark.
pub fn follow(query: &str) {
    let (before, mut faults) = (State::current(), Vec::new());
    let after = before.clone().with(query, &mut faults);
    report(&faults);
    if all_keys().any(|key| !key.continuous && before.value(key) != after.value(key)) {
        before.record(false);
        after.record(true);
    } else {
        SETTLING.set(Some(Timeout::new(SETTLE_MS, || {
            State::current().record(false)
        })));
    }
    after.put();
}

/// Gives the keys that have no value those of `query`: all of them, or the unlisted ones alone,
/// which a copied address has lost. This is no step of the history.
pub fn complete(query: &str, all: bool) {
    let mut state = State::current();
    for (key, value) in State::default().with(query, &mut Vec::new()).0 {
        if (all || key.unlisted) && state.value(key).is_none() {
            state.set(key, value);
        }
    }
    state.put();
    state.record(false);
}

/// What `read` would give if `query` were the whole address.
pub fn imagine<T>(query: &str, read: impl FnOnce() -> T) -> T {
    let before = IMAGINED.replace(Some(State::default().with(query, &mut Vec::new())));
    let result = untrack(read);
    IMAGINED.set(before);
    result
}

/// The value of `key` inside [`imagine`].
fn imagined(key: Key) -> Option<Option<String>> {
    IMAGINED.with_borrow(|state| Some(state.as_ref()?.value(key).map(str::to_owned)))
}

/// Fails if part of `query` cannot be used.
pub fn check(query: &str) -> Result<(), String> {
    let mut faults = Vec::new();
    State::default().with(query, &mut faults);
    faults.into_iter().next().map_or(Ok(()), Err)
}

/// Whether every key of `query` has a value that is the `same` as the one there. Reactive.
pub fn holds(query: &str, same: fn(&str, &str) -> bool) -> bool {
    pairs(query).iter().all(|(name, value)| {
        named(name).is_some_and(|key| same(&key.text().unwrap_or_default(), value))
    })
}

/// The address to which [`follow`] would lead.
pub fn href(query: &str) -> String {
    State::current().with(query, &mut Vec::new()).address()
}

/// Makes the calling view follow every key.
pub fn track() {
    all_keys().for_each(|key| _ = key.is_set());
}

/// What would bring back the present values of `keys` and of every selection.
pub fn snapshot(keys: &[Key]) -> Select {
    let kept = keys
        .iter()
        .copied()
        .chain(all_keys().filter(|key| key.names_data));
    kept.fold(Select::default(), |select, key| {
        select.with(key.name, key.peek().unwrap_or_default())
    })
}

fn all_keys() -> impl Iterator<Item = Key> {
    let of_views = views::all().flat_map(|view| view.keys);
    keys::DATA
        .iter()
        .chain(keys::SHARED)
        .chain(of_views)
        .copied()
}

fn named(name: &str) -> Option<Key> {
    all_keys().find(|key| key.name.eq_ignore_ascii_case(name.trim()))
}

fn restore() {
    SETTLING.set(None);
    let kept = history().state().ok().and_then(|state| state.as_string());
    let query = kept.unwrap_or_else(|| location().search().unwrap_or_default());
    // A link may name each of its files apart.
    let links = pairs(&query)
        .into_iter()
        .filter(|(name, _)| name == LINK.name);
    let query = match links.map(|(_, link)| link).collect::<Vec<_>>()[..] {
        ref links @ [_, _, ..] => format!("{query}&{}", LINK.select(links.join(remote::SEPARATOR))),
        _ => query,
    };
    let mut faults = Vec::new();
    State::default().with(&query, &mut faults).put();
    report(&faults);
}

fn report(faults: &[String]) {
    if !faults.is_empty() {
        alerts::warn(&format!(
            "**Part of this link could not be used.** {}",
            literal(&faults.join(" "))
        ));
    }
}

impl State {
    fn current() -> Self {
        let mut state = Self::default();
        all_keys().for_each(|key| state.set(key, key.peek().unwrap_or_default()));
        state
    }

    fn value(&self, key: Key) -> Option<&str> {
        self.0
            .iter()
            .find(|(other, _)| other.name == key.name)
            .map(|(_, value)| value.as_str())
    }

    fn set(&mut self, key: Key, value: String) {
        self.0.retain(|(other, _)| other.name != key.name);
        if !value.is_empty() {
            self.0.push((key, value));
        }
    }

    /// With the changes of `query`. What cannot be used is left out, and explained in `faults`.
    fn with(mut self, query: &str, faults: &mut Vec<String>) -> Self {
        let mut changes = Vec::new();
        for (name, value) in pairs(query) {
            match named(&name) {
                Some(key) => match key.refusal(&value) {
                    Some(reason) => faults.push(format!("{name}={value}: {reason}")),
                    None => changes.push((key, value)),
                },
                // Mail programs and social sites add these to any link.
                None if name.starts_with("utm_") || name.ends_with("clid") => {}
                None => faults.push(format!("There is no setting “{name}”.")),
            }
        }
        match changes.iter().rfind(|(key, _)| key.name == LESSON.name) {
            Some((_, lesson)) if lesson.is_empty() => self.set(STEP, String::new()),
            Some(_) => self.0.retain(|(key, _)| key.name == THREADS.name),
            None => {}
        }
        let is_source = |key: Key| [EXAMPLE.name, OWN.name, LINK.name].contains(&key.name);
        if changes
            .iter()
            .any(|(key, value)| is_source(*key) && self.value(*key).unwrap_or_default() != value)
        {
            self.0
                .retain(|(key, _)| !key.names_data && !is_source(*key));
        }
        changes
            .into_iter()
            .for_each(|(key, value)| self.set(key, value));
        self
    }

    fn put(&self) {
        all_keys().for_each(|key| key.put(self.value(key)));
    }

    fn query(&self, is_shown: &dyn Fn(Key) -> bool) -> String {
        let shown = self.0.iter().filter(|(key, _)| is_shown(*key));
        shown
            .fold(Select::default(), |select, (key, value)| {
                select.with(key.name, value)
            })
            .to_string()
    }

    fn address(&self) -> String {
        let (path, query) = (
            location().pathname().unwrap_or_default(),
            self.query(&|key| !key.unlisted && (!key.names_data || self.value(OWN).is_none())),
        );
        if query.is_empty() {
            path
        } else {
            format!("{path}?{query}")
        }
    }

    fn record(&self, new_step: bool) {
        let (state, address) = (self.query(&|_| true).into(), self.address());
        // A browser that refuses leaves only the address behind: the page itself goes on.
        _ = if new_step {
            history().push_state_with_url(&state, "", Some(&address))
        } else {
            history().replace_state_with_url(&state, "", Some(&address))
        };
    }
}

fn pairs(query: &str) -> Vec<(String, String)> {
    let Ok(parameters) = UrlSearchParams::new_with_str(query) else {
        return Vec::new();
    };
    let pair = |entry| {
        let entry = js_sys::Array::from(&entry);
        entry.get(0).as_string().zip(entry.get(1).as_string())
    };
    let entries = parameters.entries().into_iter();
    entries.filter_map(|entry| pair(entry.ok()?)).collect()
}
