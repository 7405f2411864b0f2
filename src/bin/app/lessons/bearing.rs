//! Whether the page shows the figure that a step's text speaks of.

use otulab::{
    Threshold,
    lesson::{Step, same},
    plot::Select,
};

use crate::state::*;

/// The keys that change no figure.
const INCIDENTAL: [Key; 5] = [LESSON, STEP, THREADS, ROWS, WITHHELD];

/// How the page's state stands to a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bearing {
    /// It is that of the step's `Set:`, but for what the student is asked to change.
    Underway,
    /// It is the one that the explanation describes.
    Arrived,
    /// Something else has been changed.
    Astray,
}

impl Bearing {
    /// Before the prediction, when nothing is to be changed yet. Reactive.
    pub fn at_start(step: &Step) -> Self {
        match departures(step, &step.set).is_empty() {
            true => Self::Underway,
            false => Self::Astray,
        }
    }

    /// After it, by the keys alone, for a filled step. Reactive.
    pub fn towards_end(step: &Step) -> Self {
        match &departures(step, &step.end())[..] {
            [] => Self::Arrived,
            keys if keys.iter().all(|key| step.changes(key.name)) => Self::Underway,
            _ => Self::Astray,
        }
    }
}

/// The query string of what the student has made of a filled step. Reactive.
pub fn attempt(step: &Step) -> String {
    let with = |select: Select, key: Key| select.with(key.name, key.text().unwrap_or_default());
    let changes = departures(step, &step.end()).into_iter();
    format!("{}&{}", step.end(), changes.fold(Select::default(), with))
}

/// The keys that matter to a step, and whose values are not those of `query`. Reactive.
fn departures(step: &Step, query: &str) -> Vec<Key> {
    let wanted = Address::lenient(query);
    let differs = |&key: &Key| {
        let [is, was] = [key.text(), wanted.text(key)].map(|value| match value {
            None if key.name == THRESHOLD.name => Threshold::CONVENTIONAL.to_string(),
            value => value.unwrap_or_default(),
        });
        !same(&is, &was)
    };
    let is_of_figure = |key: &Key| INCIDENTAL.iter().all(|it| it.name != key.name);
    (address::all_keys().filter(is_of_figure))
        .filter(|key| !step.leaves_free(key.name))
        .filter(differs)
        .collect()
}
