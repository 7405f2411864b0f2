//! Messages about what went wrong. They stay until dismissed, or until other data is asked for.

use leptos::prelude::*;
use otulab::{Remedy, plot::Select, settings::Settings};

thread_local! {
    static ALERTS: ArcRwSignal<Vec<Alert>> = ArcRwSignal::default();
}

/// A message, written as prose, and what can be done about it.
#[derive(Clone, PartialEq)]
pub struct Alert {
    pub text: String,
    pub offers: Vec<Offer>,
}

/// A button that changes the address.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub label: String,
    pub select: Select,
}

impl Offer {
    /// A remedy for the data that `base` names, which has these `settings`. It leads to the data
    /// view where the user must give the value.
    pub fn of(remedy: &Remedy, base: Select, settings: &Settings) -> Self {
        let list = Settings::find(&remedy.setting).filter(|it| it.is_list());
        let select = match (&remedy.value, list.and_then(|it| (it.get)(settings))) {
            (None, _) => base.with("view", "data"),
            (Some(value), Some(items)) if !value.is_empty() => {
                base.with(&remedy.setting, format!("{items}\n{value}"))
            }
            (Some(value), _) => base.with(&remedy.setting, value),
        };
        let label = remedy.action.clone();
        Self { label, select }
    }
}

/// Shows a message, written as prose.
pub fn warn(text: &str) {
    offer(text, Vec::new());
}

/// Shows a message with buttons.
pub fn offer(text: &str, offers: Vec<Offer>) {
    dismiss(text);
    let text = text.to_owned();
    alerts().write().push(Alert { text, offers });
}

/// Takes one message away.
pub fn dismiss(text: &str) {
    alerts().update(|alerts| alerts.retain(|other| other.text != text));
}

/// Takes every message away.
pub fn clear() {
    alerts().set(Vec::new());
}

/// The messages that are shown. Reactive.
pub fn all() -> Vec<Alert> {
    alerts().get()
}

fn alerts() -> ArcRwSignal<Vec<Alert>> {
    ALERTS.with(Clone::clone)
}
