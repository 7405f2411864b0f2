//! The page's state as keys of its address, kept in step with the browser's history. Start with `key.rs`.
//!
//! The history entry holds every key. The address bar omits typed text, and any key that names something in the
//! user's own files.

mod key;
pub mod keys;
pub mod route;

use std::cell::Cell;

use gloo::{events::EventListener, timers::callback::Timeout, utils::history};
use leptos::prelude::*;
use otulab::{
    input::examples,
    plot::{Select, prose::literal},
    settings::Settings,
};
use web_sys::UrlSearchParams;

pub use key::{Current, Key, Keys};
use keys::{EXAMPLE, LESSON, LINK, OWN, STEP, THREADS, WITHHELD};

use crate::state::{alerts, backend::remote};

/// Safari refuses more than a hundred changes of address in ten seconds.
const SETTLE_MS: u32 = 150;

thread_local! {
    static SETTLING: Cell<Option<Timeout>> = const { Cell::new(None) };
}

/// A parsed address: the value of every key that has one.
#[derive(Clone, Default)]
pub struct Address(Vec<(Key, String)>);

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
pub fn correct(select: &impl ToString) {
    Address::current()
        .with(&select.to_string(), &mut Vec::new())
        .put();
    Address::current().record(false);
}

/// Like [`go`], but for a query string, such as the `data-select` of a link or a mark.
pub fn follow(query: &str) {
    change(query, true);
}

fn change(query: &str, is_step: bool) {
    let (before, mut faults) = (Address::current(), Vec::new());
    let after = before.clone().with(query, &mut faults);
    report(&faults);
    if is_step && all_keys().any(|key| before.value(key) != after.value(key)) {
        before.record(false);
        after.record(true);
    } else {
        SETTLING.set(Some(Timeout::new(SETTLE_MS, || {
            Address::current().record(false)
        })));
    }
    after.put();
}

/// Fills in empty keys from `query`, without adding a step to the history. Unless `all` is true, only unlisted
/// keys are filled in, because those are the keys that a copied link has lost.
pub fn complete(query: &str, all: bool) {
    let mut state = Address::current();
    for (key, value) in Address::lenient(query).0 {
        if (all || key.unlisted) && state.value(key).is_none() {
            state.set(key, value);
        }
    }
    state.put();
    state.record(false);
}

/// The address to which [`follow`] would lead.
pub fn href(query: &str) -> String {
    Address::current().with(query, &mut Vec::new()).href()
}

/// Makes the calling view follow every key.
pub fn track() {
    all_keys().for_each(|key| _ = key.is_set());
}

/// A selection that would restore the current data, its settings and everything that is selected in it.
pub fn snapshot() -> Select {
    let kept = keys::of_data().chain(all_keys().filter(|key| key.names_data));
    kept.fold(Select::default(), |select, key| {
        select.with(key.name, key.peek().unwrap_or_default())
    })
}

/// Every key that an address can have.
pub fn all_keys() -> impl Iterator<Item = Key> {
    let of_views = route::all().iter().flat_map(|route| route.keys);
    keys::of_data().chain(keys::SHARED.iter().chain(of_views).copied())
}

fn named(name: &str) -> Option<Key> {
    all_keys().find(|key| key.name.eq_ignore_ascii_case(name.trim()))
}

fn restore() {
    SETTLING.set(None);
    let kept = history().state().ok().and_then(|state| state.as_string());
    let query = kept.unwrap_or_else(|| location().search().unwrap_or_default());
    // A link may repeat `data=`, once for each file.
    let links = pairs(&query)
        .into_iter()
        .filter(|(name, _)| name == LINK.name);
    let query = match links.map(|(_, link)| link).collect::<Vec<_>>()[..] {
        ref links @ [_, _, ..] => format!("{query}&{}", LINK.select(links.join(remote::SEPARATOR))),
        _ => query,
    };
    let mut faults = Vec::new();
    let address = Address::default().with(&query, &mut faults);
    let edits = own_edits(&address).to_string();
    address.with(&edits, &mut faults).put();
    report(&faults);
}

/// The user's edits to the files that an address names. Edits belong to the files and not to the history, so the
/// Back button does not undo them. If the files are not open, only the edits in the link itself apply.
pub fn own_edits(address: &impl Keys) -> Select {
    let Some(set) = address.get(OWN) else {
        return Select::default();
    };
    let current = untrack(|| super::open_files(|open| Some(open.current(set)?.settings.clone())));
    let settings = current.unwrap_or_else(|| {
        super::settings(&Address::lenient(&location().search().unwrap_or_default()))
    });
    let edits = Settings::ALL.iter().filter(|setting| setting.is_edit());
    edits.fold(Select::default(), |select, setting| {
        select.with(setting.name, setting.change(&settings).unwrap_or_default())
    })
}

fn report(faults: &[String]) {
    if !faults.is_empty() {
        alerts::warn(&format!(
            "**Part of this link could not be used.** {}",
            literal(&faults.join(" "))
        ));
    }
}

impl Keys for Address {
    fn text(&self, key: Key) -> Option<String> {
        self.value(key).map(str::to_owned)
    }
}

impl Address {
    /// Parses `query`, or says why part of it cannot be used.
    pub fn parse(query: &str) -> Result<Self, String> {
        let mut faults = Vec::new();
        let address = Self::default().with(query, &mut faults);
        faults.into_iter().next().map_or(Ok(address), Err)
    }

    /// Parses `query`, and ignores any part that cannot be used.
    pub fn lenient(query: &str) -> Self {
        Self::default().with(query, &mut Vec::new())
    }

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
        if !value.is_empty() && !key.normal(&value).is_empty() {
            self.0.push((key, value));
        }
    }

    /// Applies the changes in `query`. A change that cannot be used is skipped, and explained in `faults`.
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
        let leaves_lesson = self.value(LESSON).is_some()
            && changes.iter().any(|(key, _)| key.name == keys::VIEW.name);
        match changes.iter().rfind(|(key, _)| key.name == LESSON.name) {
            Some((_, lesson)) if lesson.is_empty() && !leaves_lesson => {
                self.set(STEP, String::new())
            }
            Some(_) => self.0.retain(|(key, _)| key.name == THREADS.name),
            None => {}
        }
        let is_source = |key: Key| [EXAMPLE.name, OWN.name, LINK.name].contains(&key.name);
        let before = self.source();
        if changes
            .iter()
            .any(|(key, value)| is_source(*key) && self.value(*key).unwrap_or_default() != value)
        {
            self.0
                .retain(|(key, _)| !key.names_data && !is_source(*key));
        }
        let (sources, others): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|(key, _)| is_source(*key));
        for (key, value) in sources {
            self.set(key, value);
        }
        // Settings belong to their data, so they are cleared when the data changes.
        if self.source() != before {
            self.0.retain(|(key, _)| Settings::find(key.name).is_none());
        }
        for (key, value) in others {
            self.set(key, value);
        }
        self
    }

    /// The key that names the data, and its value.
    fn source(&self) -> (&'static str, String) {
        let named = |key: Key| Some((key.name, self.text(key)?));
        let source = [OWN, LINK, EXAMPLE].into_iter().find_map(named);
        source.unwrap_or((EXAMPLE.name, examples::ALL[0].name.to_owned()))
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

    fn href(&self) -> String {
        let mut link = self.clone();
        let is_typed = |key: &Key| key.unlisted && self.value(*key).is_some();
        // A lesson's step brings its own sequences.
        if self.value(LESSON).is_none() && route::of(self).keys.iter().any(is_typed) {
            link.set(WITHHELD, "1".to_owned());
        }
        let path = location().pathname().unwrap_or_default();
        let query =
            link.query(&|key| !key.unlisted && (!key.names_data || self.value(OWN).is_none()));
        if query.is_empty() {
            path
        } else {
            format!("{path}?{query}")
        }
    }

    fn record(&self, new_step: bool) {
        let (state, address) = (self.query(&|_| true).into(), self.href());
        // If the browser refuses the change, the address bar is out of date but the page still works.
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
