//! Messages about what went wrong. They stay until dismissed, or until other data is asked for.

use leptos::prelude::*;

use otulab::{
    Remedy,
    plot::{Select, prose::literal},
};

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

/// A message of the library as prose, with a link for each remedy. A link also makes the changes
/// of `base`, and leads to the data view where the user must give the value.
pub fn worded(text: &str, remedies: &[Remedy], base: &Select) -> String {
    let link = |Remedy {
                    action,
                    setting,
                    value,
                }: &Remedy| match value {
        Some(value) => base.clone().with(setting, value).link(&literal(action)),
        None => base.clone().with("view", "data").link(&literal(action)),
    };
    (remedies.iter()).fold(literal(text), |all, it| format!("{all} {}.", link(it)))
}
