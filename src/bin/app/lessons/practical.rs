//! A practical: the lessons that a teacher's link has chosen, and whether the answers to their checks are shown.

use leptos::prelude::*;

use super::{
    catalogue::{self, CatalogueItem, Fault},
    notebook,
};
use crate::state::Key;

/// The lessons' names or web addresses, separated by commas.
pub const PRACTICAL: Key = Key::new(notebook::PRACTICAL);
pub const FEEDBACK: Key = Key::new(notebook::FEEDBACK).checked(|value| match value {
    HIDDEN | "shown" => Ok(()),
    _ => Err("Use hidden or shown".to_owned()),
});
pub const HIDDEN: &str = "hidden";

/// Stores the practical that the address names, because opening a lesson clears these keys from the address.
pub fn adopt() {
    Effect::new(|| {
        if let Some(lessons) = PRACTICAL.text() {
            notebook::write(notebook::PRACTICAL, &lessons);
            notebook::write(notebook::FEEDBACK, &FEEDBACK.text().unwrap_or_default());
        }
    });
}

/// The names in a list of lessons.
pub fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
}

/// The lessons in a list, once all have loaded or failed. Reactive.
pub fn lessons(list: &str) -> Option<Vec<Result<CatalogueItem, Fault>>> {
    // Look up every lesson before collecting, so that all downloads start at once.
    let found = Vec::from_iter(names(list).map(catalogue::find));
    found.into_iter().collect()
}

/// The lessons of the student's practical. There are none without a teacher's link. Reactive.
pub fn assigned() -> Vec<Result<CatalogueItem, Fault>> {
    lessons(&notebook::text(notebook::PRACTICAL)).unwrap_or_default()
}

/// Whether the teacher has hidden the answers to the checks of a lesson. Reactive.
pub fn hides_answers(lesson: &str) -> bool {
    notebook::text(notebook::FEEDBACK) == HIDDEN
        && names(&notebook::text(notebook::PRACTICAL)).any(|name| name.eq_ignore_ascii_case(lesson))
}
