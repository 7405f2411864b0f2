//! Messages about what went wrong. They stay until dismissed, or until other data is asked for.

use leptos::prelude::*;

thread_local! {
    static MESSAGES: ArcRwSignal<Vec<String>> = ArcRwSignal::default();
}

/// Shows a message, written as prose.
pub fn warn(message: &str) {
    dismiss(message);
    messages().write().push(message.to_owned());
}

/// Takes one message away.
pub fn dismiss(message: &str) {
    messages().update(|messages| messages.retain(|other| other != message));
}

/// Takes every message away.
pub fn clear() {
    messages().set(Vec::new());
}

/// The messages that are shown. Reactive.
pub fn all() -> Vec<String> {
    messages().get()
}

fn messages() -> ArcRwSignal<Vec<String>> {
    MESSAGES.with(Clone::clone)
}
