//! Finds the mistakes in a lesson's file that do not stop it from being shown.

use leptos::prelude::*;
use otulab::lesson::Step;

use super::Place;
use crate::{
    state::{Data, backend::is_changing},
    ui::{glossary, literal, live, notice, stack},
};

/// The names under `Show:` and `Reveal:` that are not the id or class of a part of the view.
const SWITCHES: [&str; 6] = [
    "slider", "data-bar", "best", "details", "sampling", "nearest",
];

/// Shows a notice for each mistake in the lesson's text, and for each part that this step names but its view lacks.
pub fn review(place: &Place) -> AnyView {
    let (data, step) = (expect_context::<Data>(), place.step.clone());
    let mut faults = place.item.lesson.warnings.clone();
    faults.extend(place.item.lesson.steps.iter().flat_map(unknown_terms));
    let absent = RwSignal::new(Vec::new());
    Effect::new(move || {
        if is_changing() || !data.is_current() {
            return absent.set(Vec::new());
        }
        let step = step.clone();
        request_animation_frame(move || {
            if !untrack(is_changing) {
                absent.try_set(absent_parts(&step));
            }
        });
    });
    live(move || {
        let notices = Vec::from_iter(
            faults
                .iter()
                .chain(&absent.get())
                .map(|fault| notice(literal(fault))),
        );
        (!notices.is_empty()).then(|| stack(notices))
    })
}

fn unknown_terms(step: &Step) -> Vec<String> {
    let terms = step.terms().into_iter();
    let unknown = terms.filter(|term| glossary::find(term).is_none());
    let mistakes = unknown.map(|term| {
        let message = format!("The glossary has no term “{term}”.");
        step.lines.blame(&[], &format!("[[{term}"), &message)
    });
    mistakes.collect()
}

fn absent_parts(step: &Step) -> Vec<String> {
    let is_there = |part: &str| {
        SWITCHES.contains(&part)
            || matches!(
                document().query_selector(&format!(".stage :is(#{part}, .{part})")),
                Ok(Some(_))
            )
    };
    let parts = step.show.iter().chain(&step.reveal);
    let mistakes = parts.filter(|part| !is_there(part)).map(|part| {
        let message = format!("This view has no figure or control “{part}”.");
        step.lines.blame(&["show", "reveal"], part, &message)
    });
    mistakes.collect()
}
