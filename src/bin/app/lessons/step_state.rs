//! Checks whether the page shows the figure that a step's text describes.

use otulab::{
    Threshold,
    lesson::{Step, same},
    plot::Select,
};

use crate::state::*;

/// The keys that do not affect any figure.
const INCIDENTAL: [Key; 5] = [LESSON, STEP, THREADS, ROWS, WITHHELD];

/// How the page's state compares with what a step expects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepState {
    /// The state is the step's `Set:`, apart from the keys that the student is asked to change.
    InProgress,
    /// The state is the one that the step's explanation describes.
    AtEnd,
    /// The student has changed something that the step did not ask for.
    OffTrack,
}

impl StepState {
    /// The state before the student has predicted, when nothing should have changed yet. Reactive.
    pub fn at_start(step: &Step) -> Self {
        match changed_keys(step, &step.set).is_empty() {
            true => Self::InProgress,
            false => Self::OffTrack,
        }
    }

    /// The state after the prediction, judged by the keys alone. The step's values must be filled in. Reactive.
    pub fn towards_end(step: &Step) -> Self {
        match &changed_keys(step, &step.end())[..] {
            [] => Self::AtEnd,
            keys if keys.iter().all(|key| step.changes(key.name)) => Self::InProgress,
            _ => Self::OffTrack,
        }
    }
}

/// The step's end state with the student's changes applied, as a query string. Reactive.
pub fn attempt(step: &Step) -> String {
    let with = |select: Select, key: Key| select.with(key.name, key.text().unwrap_or_default());
    let changes = changed_keys(step, &step.end()).into_iter();
    format!("{}&{}", step.end(), changes.fold(Select::default(), with))
}

/// The keys that matter to a step and whose current values differ from those in `query`. Reactive.
fn changed_keys(step: &Step, query: &str) -> Vec<Key> {
    let wanted = Address::lenient(query);
    let differs = |&key: &Key| {
        let [is, was] = [key.text(), wanted.text(key)].map(|value| match value {
            None if key.name == THRESHOLD.name => Threshold::CONVENTIONAL.to_string(),
            value => value.unwrap_or_default(),
        });
        !same(&is, &was)
    };
    let affects_figure = |key: &Key| INCIDENTAL.iter().all(|other| other.name != key.name);
    address::all_keys()
        .filter(affects_figure)
        .filter(|key| !step.leaves_free(key.name))
        .filter(differs)
        .collect()
}
