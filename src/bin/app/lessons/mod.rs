//! Shows a lesson: a panel of text beside a real view, which the lesson reveals one part at a time.
//!
//! The address names the lesson and the step, and all other keys work as usual. A step shows its explanation only
//! while those keys have the values that the step expects. Start with [`Course`], and then read `opening.rs`.

pub mod catalogue;
mod closing;
pub mod guest;
pub mod notebook;
mod opening;
pub mod practical;
mod prediction;
mod review;
mod step_state;

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    lesson::{
        Step,
        sheet::{Note, Slot},
    },
    plot::Marks,
};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

pub use closing::closing;
pub use opening::opening;

use crate::{state::*, ui::paragraph};
use catalogue::{CatalogueItem, Fault};
use step_state::StepState;

/// A step of a lesson.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub item: CatalogueItem,
    /// The step's index, from 0.
    pub at: usize,
    step: Arc<Step>,
    slot: Slot,
}

impl Place {
    /// Reactive, because a check depends on the student's id.
    fn new(item: CatalogueItem, at: usize) -> Self {
        let written = &item.lesson.steps[at];
        let student = if written.is_check {
            notebook::text(notebook::STUDENT)
        } else {
            String::new()
        };
        let step = written.drawn(&student).into();
        let slot = Slot::new(&item.name, written, &student);
        Self {
            item,
            at,
            step,
            slot,
        }
    }

    /// The step with this student's case chosen, but with its `{values}` not yet filled in.
    pub fn step(&self) -> &Step {
        &self.step
    }

    /// Whether it is a check that cannot be asked until the student has typed an id.
    fn needs_id(&self) -> bool {
        self.step.is_check && self.slot == Slot::new(&self.item.name, &self.step, "")
    }

    /// Whether it is a check whose answer the teacher has hidden. Reactive.
    fn hides_answer(&self) -> bool {
        self.step.is_check && practical::hides_answers(&self.item.name)
    }

    /// The query string that leads to the start of the step.
    pub fn select(&self) -> String {
        self.select_with(&self.step().set)
    }

    /// The query string that leads to the step in exactly this `state`.
    fn select_with(&self, state: &str) -> String {
        let select = LESSON.select(&self.item.name).with(STEP.name, self.at + 1);
        format!("{state}&{select}")
    }

    /// What the student has done here. Reactive.
    pub fn note(&self) -> Option<Note> {
        notebook::note(&self.slot)
    }

    fn keep(&self, note: Note) {
        notebook::write(
            &self.slot.name(),
            &Note {
                number: self.at + 1,
                ..note
            }
            .stored(),
        );
    }
}

/// How far the student has got in a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Predicting,
    Acting,
    Done,
}

/// The state of the lesson that the address names.
#[derive(Clone, Copy)]
pub struct Course {
    found: Memo<Option<Result<Place, Fault>>>,
    place: Memo<Option<Place>>,
    /// The step with its values filled in, or why they could not be computed.
    worked: RwSignal<Option<(Place, Result<Step, String>)>>,
    stage: Memo<Stage>,
    /// The student's last [attempt](step_state::attempt) that gave the right values for the step's `Same:` field.
    accepted: RwSignal<Option<String>>,
    again: Trigger,
}

impl Course {
    /// Follows the address from now on. `fill` computes the `{values}` of a step.
    pub fn start(fill: impl AsyncFn(&Step) -> Result<Step, String> + Copy + 'static) -> Self {
        let found = Memo::new(|_| LESSON.text().and_then(|name| find(&name)));
        let place = Memo::new(move |_| found.get()?.ok());
        let stage = Memo::new(
            move |_| match place.get().map(|place| (place.note(), place)) {
                Some((None, place)) if !place.step().ask.is_empty() => Stage::Predicting,
                Some((Some(Note { seen: true, .. }), _)) => Stage::Done,
                _ => Stage::Acting,
            },
        );
        let course = Self {
            found,
            place,
            worked: RwSignal::new(None),
            stage,
            accepted: RwSignal::new(None),
            again: Trigger::new(),
        };
        Effect::new(move || {
            if let Some(place) = place.get() {
                address::complete(&place.step().set, !VIEW.is_set());
            }
        });
        let latest = Latest::new();
        Effect::new(move || {
            course.again.track();
            let place = place.get();
            latest.spawn(async move {
                if let Some(place) = place {
                    let step = fill(place.step()).await;
                    if let Ok(step) = &step {
                        untrack(|| course.resume(step));
                    }
                    course.worked.set(Some((place, step)));
                }
            });
        });
        let judging = Latest::new();
        Effect::new(move || {
            if let Some((attempt, [own, wanted])) = course.probes() {
                judging.spawn(async move {
                    if let (Ok(own), Ok(wanted)) = (fill(&own).await, fill(&wanted).await)
                        && own.say == wanted.say
                    {
                        course.accepted.set(Some(attempt));
                    }
                });
            }
        });
        Effect::new(move || course.notice_arrival());
        course
    }

    /// The heading of the current step. Reactive.
    pub fn title(self) -> Option<String> {
        Some(self.place.get()?.step().title.clone())
    }

    /// The current step, once its values have been computed. Reactive.
    fn step(self) -> Option<Result<Step, String>> {
        let (place, step) = self.worked.get()?;
        (Some(place) == self.place.get()).then_some(step)
    }

    /// Retries whatever the step failed to get: its file, its data or its values.
    fn retry(self, data: Data) {
        alerts::clear();
        catalogue::retry();
        guest::retry();
        data.retry();
        self.again.notify();
    }

    /// Makes the caller run again when the student tries again after a failure.
    pub fn track_retries(self) {
        self.again.track();
    }

    /// When a finished step is reopened, jumps to its end state, because that is what its explanation describes.
    fn resume(self, step: &Step) {
        if self.stage.get() == Stage::Done && StepState::at_start(step) == StepState::InProgress {
            address::correct(&step.then);
        }
    }

    /// How the page compares with what the step expects, once the step's values are known. Reactive.
    fn step_state(self) -> Option<StepState> {
        let step = self.step()?.ok()?;
        Some(match self.stage.get() {
            Stage::Predicting => StepState::at_start(&step),
            _ if self.accepted.get() == Some(step_state::attempt(&step)) => StepState::AtEnd,
            _ => StepState::towards_end(&step),
        })
    }

    /// The student's attempt, if it could count as a solution, with two steps to fill in and compare: one for
    /// the attempt and one for the step's own end. Reactive.
    fn probes(self) -> Option<(String, [Step; 2])> {
        let (place, step) = (self.place.get()?, self.step()?.ok()?);
        let is_open =
            !step.same.is_empty() && StepState::towards_end(&step) == StepState::InProgress;
        let attempt = is_open.then(|| step_state::attempt(&step))?;
        let probes = [attempt.clone(), step.end()].map(|state| place.step().probe(state));
        Some((attempt, probes))
    }

    /// The query string that restores the step's end state, or its start state if `end` is false. Reactive.
    fn query_for(self, end: bool) -> Option<String> {
        let (place, step) = (self.place.get()?, self.step()?.ok()?);
        Some(place.select_with(&if end { step.end() } else { step.set }))
    }

    /// Marks the step as done once the page shows its end.
    fn notice_arrival(self) {
        if let (Stage::Acting, Some(place), Some(StepState::AtEnd)) =
            (self.stage.get(), self.place.get(), self.step_state())
        {
            let note = untrack(|| place.note()).unwrap_or_default();
            place.keep(Note { seen: true, ..note });
        }
    }

    /// Whether the step's own view is open, rather than one that a link has led to. Reactive.
    fn is_in_view(self) -> bool {
        let home = |place: Place| route::of(&Address::lenient(&place.step().set)).name;
        self.place.get().map(home) == Some(route::of(&Current).name)
    }

    /// The parts of the page to show, or `None` to show everything. Reactive.
    fn parts(self) -> Option<Vec<String>> {
        LESSON.text()?;
        let Some(place) = self.place.get().filter(|_| VIEW.is_set()) else {
            return Some(Vec::new());
        };
        let Step { show, reveal, .. } = place.step();
        let parts = match self.stage.get() {
            _ if place.needs_id() => Vec::new(),
            _ if place.hides_answer() => show.clone(),
            Stage::Predicting => show.clone(),
            _ => [&show[..], reveal].concat(),
        };
        (self.is_in_view() && (place.step().is_check || show.len() + reveal.len() > 0))
            .then_some(parts)
    }

    /// Whether a part of the page is to be shown. Reactive.
    pub fn shows(self, part: &str) -> bool {
        self.parts()
            .is_none_or(|parts| parts.iter().any(|shown| shown == part))
    }

    /// Whether nothing is shown until the student has predicted. Reactive.
    pub fn is_waiting(self) -> bool {
        let is_prediction = self.place.get().is_some_and(|place| !place.step().is_check);
        is_prediction
            && self.stage.get() == Stage::Predicting
            && self.parts().is_some_and(|parts| parts.is_empty())
    }

    /// The CSS that hides the rest of the view. Reactive.
    pub fn style(self) -> String {
        let Some(parts) = self.parts() else {
            return String::new();
        };
        let kept = parts.iter().map(|part| format!("#{part},.{part},"));
        let kept = format!(":is({}.notice:not(:empty))", kept.collect::<String>());
        format!(".view .result :not({kept},{kept} *,:has({kept})){{display:none}}")
    }
}

/// Whether figures show their secondary marks and captions. In a lesson, they do only if the step lists
/// `details`. Reactive.
pub fn shows_details() -> bool {
    expect_context::<Course>().shows("details")
}

/// The marks that charts draw, without those that the current step hides. Reactive.
pub fn marks(analysis: &Analysis) -> Marks {
    let (all, details) = (analysis.marks(), shows_details());
    Marks {
        best: all
            .best
            .filter(|_| expect_context::<Course>().shows("best")),
        full_length: all.full_length && details,
        alone: !details,
        ..all
    }
}

fn paragraphs(text: &str) -> Vec<AnyView> {
    text.lines()
        .map(|line| paragraph(line.to_owned()))
        .collect()
}

/// Whether the style sheet has the figure beside the text, rather than under it.
fn is_side_by_side() -> bool {
    matches!(window().match_media("(min-width: 60rem)"), Ok(Some(query)) if query.matches())
}

fn scroll_to(selector: &str, position: ScrollLogicalPosition) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(position);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// The step that the address names, once the lessons have loaded. Reactive.
fn find(name: &str) -> Option<Result<Place, Fault>> {
    Some(catalogue::find(name)?.and_then(|item| {
        let (at, steps) = (STEP.get().unwrap_or(1_usize) - 1, item.lesson.steps.len());
        if at >= steps {
            let fault = format!(
                "This lesson has no step {}. Its last step is {steps}.",
                at + 1
            );
            return Err(Fault::Content(fault));
        }
        Ok(Place::new(item, at))
    }))
}
