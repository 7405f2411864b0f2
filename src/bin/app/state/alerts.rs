//! Messages about what went wrong. A message stays until it is dismissed, or until other data is opened.

use leptos::prelude::*;
use otulab::Remedy;

thread_local! {
    static ALERTS: ArcRwSignal<Vec<Alert>> = ArcRwSignal::default();
}

/// A message, written as prose, and what can be done about it.
#[derive(Clone, PartialEq)]
pub struct Alert {
    pub text: String,
    /// If the message says why data was refused, these are the changes that would help.
    pub remedies: Option<Vec<Remedy>>,
}

/// Shows a message, written as prose.
pub fn warn(text: &str) {
    show(text.to_owned(), None);
}

/// Says why data was refused.
pub fn refuse(text: String, remedies: Vec<Remedy>) {
    show(text, Some(remedies));
}

fn show(text: String, remedies: Option<Vec<Remedy>>) {
    dismiss(&text);
    alerts().write().push(Alert { text, remedies });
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
