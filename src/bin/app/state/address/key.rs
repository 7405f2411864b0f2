//! One named value of the page's state.

use std::{cell::RefCell, collections::BTreeMap, fmt::Display, str::FromStr};

use leptos::prelude::*;
use otulab::{plot::Select, settings::Settings};

thread_local! {
    static VALUES: RefCell<BTreeMap<&'static str, ArcRwSignal<Option<String>>>> = RefCell::default();
}

/// Gives access to the values of an address, which is either a parsed [`Address`](super::Address) or the
/// [`Current`] one.
pub trait Keys {
    /// The value of `key` as written.
    fn text(&self, key: Key) -> Option<String>;

    /// The value of `key`.
    fn get<T: FromStr>(&self, key: Key) -> Option<T> {
        self.text(key)?.parse().ok()
    }
}

/// The page's own address. A view follows the keys that it reads from this, and no others.
pub struct Current;

impl Keys for Current {
    fn text(&self, key: Key) -> Option<String> {
        key.text()
    }
}

/// A key of the address. Reading it in a view makes the view follow it.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub(super) names_data: bool,
    pub(super) continuous: bool,
    pub(super) unlisted: bool,
    check: fn(&str) -> Result<(), String>,
}

impl Key {
    /// A key that takes any text, and is always in the address.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            names_data: false,
            continuous: false,
            unlisted: false,
            check: |_| Ok(()),
        }
    }

    /// A key that names something in the data, such as an id or a species. Opening other data clears it. With the
    /// user's own files, it is kept out of the address bar.
    pub const fn selection(name: &'static str) -> Self {
        Self {
            names_data: true,
            ..Self::new(name)
        }
    }

    /// For a slider or a search: [setting](Self::set) it adds no entry to the browser's history.
    pub const fn continuous(self) -> Self {
        Self {
            continuous: true,
            ..self
        }
    }

    /// For typed text, which may be a sequence. The value is kept in the history entry, but never shown in the
    /// address bar.
    pub const fn unlisted(self) -> Self {
        Self {
            unlisted: true,
            ..self.continuous()
        }
    }

    /// Rejects the values for which `check` returns an error.
    pub const fn checked(self, check: fn(&str) -> Result<(), String>) -> Self {
        Self { check, ..self }
    }

    /// Rejects the values that do not parse as a `T`.
    pub const fn of<T: FromStr<Err: Display>>(self) -> Self {
        self.checked(|text| {
            text.parse::<T>()
                .map(drop)
                .map_err(|reason| reason.to_string())
        })
    }

    /// For a switch, whose only value is `1`.
    pub const fn switch(self) -> Self {
        self.checked(|text| {
            if text == "1" {
                Ok(())
            } else {
                Err("Use 1, or remove this setting".to_owned())
            }
        })
    }

    /// Its value as written.
    pub fn text(self) -> Option<String> {
        self.signal().get()
    }

    /// Its value.
    pub fn get<T: FromStr>(self) -> Option<T> {
        Current.get(self)
    }

    /// Whether it has a value.
    pub fn is_set(self) -> bool {
        self.text().is_some()
    }

    /// The selection that sets this key, for a link or a mark.
    pub fn select(self, value: impl Display) -> Select {
        Select::key(self.name, value)
    }

    /// Sets it. An empty value clears it.
    pub fn set(self, value: impl Display) {
        super::change(&self.select(value).to_string(), !self.continuous);
    }

    /// Why `value` is not valid for this key, as a sentence. It is `None` if the value is valid.
    pub fn refusal(self, value: &str) -> Option<String> {
        let checked = match Settings::find(self.name) {
            Some(setting) => (setting.set)(&mut Settings::default(), value),
            None => (self.check)(value),
        };
        let reason = checked.err().filter(|_| !value.is_empty())?;
        Some(format!("{}.", reason.trim_end_matches('.')))
    }

    /// `value` as an address stores it. A setting's default is stored as the empty value.
    pub(super) fn normal(self, value: &str) -> &str {
        let mut settings = Settings::default();
        let is_default = Settings::find(self.name).is_some_and(|setting| {
            (setting.set)(&mut settings, value).is_ok() && setting.change(&settings).is_none()
        });
        if is_default { "" } else { value }
    }

    pub(super) fn peek(self) -> Option<String> {
        self.signal().get_untracked()
    }

    pub(super) fn put(self, value: Option<&str>) {
        if self.peek().as_deref() != value {
            self.signal().set(value.map(str::to_owned));
        }
    }

    fn signal(self) -> ArcRwSignal<Option<String>> {
        VALUES.with_borrow_mut(|values| values.entry(self.name).or_default().clone())
    }
}
