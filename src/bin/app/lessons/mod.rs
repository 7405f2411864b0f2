//! Lessons: a panel of text beside a real view, of which it shows one part at a time.
//!
//! The address names the lesson and the step, and all its other keys work as they always do.

pub mod catalogue;
mod closing;
pub mod notebook;
mod opening;
mod prediction;

use leptos::prelude::*;
use otulab::{
    lesson::{Step, same},
    plot::{Marks, Select, prose::literal},
};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

pub use closing::closing;
pub use opening::opening;

use crate::{state::*, ui::paragraph};
use catalogue::CatalogueItem;
use notebook::Note;

/// A step of a lesson.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub item: CatalogueItem,
    /// From 0.
    pub at: usize,
}

impl Place {
    /// The step as it is written.
    pub fn step(&self) -> &Step {
        &self.item.lesson.steps[self.at]
    }

    /// What leads to the start of the step.
    pub fn select(&self) -> String {
        let select = LESSON.select(&self.item.name).with(STEP.name, self.at + 1);
        format!("{}&{select}", self.step().set)
    }

    /// What the student has done here. Reactive.
    pub fn note(&self) -> Option<Note> {
        Note::read(&self.item.name, self.step())
    }

    /// The notes for this step, including those on earlier wordings of its question. Reactive.
    pub fn notes(&self) -> Vec<Note> {
        Note::read_all(&self.item.name, self.step())
    }

    fn keep(&self, note: &Note) {
        note.write(&self.item.name, self.step());
    }
}

/// How far the student has come in a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Predicting,
    Acting,
    Done,
}

/// The lesson that the address names.
#[derive(Clone, Copy)]
pub struct Course {
    place: Memo<Option<Place>>,
    /// The step with its values, or why it has none.
    worked: RwSignal<Option<(Place, Result<Step, String>)>>,
    stage: Memo<Stage>,
    again: Trigger,
}

impl Course {
    /// Follows the address from now on. `fill` works out the `{values}` of a step.
    pub fn start(fill: impl AsyncFn(&Step) -> Result<Step, String> + Copy + 'static) -> Self {
        let found = Memo::new(|_| LESSON.text().and_then(|name| find(&name)));
        let place = Memo::new(move |_| found.get()?.ok());
        let stage = Memo::new(move |_| match place.get().map(|it| (it.note(), it)) {
            Some((None, place)) if !place.step().ask.is_empty() => Stage::Predicting,
            Some((Some(Note { seen: true, .. }), _)) => Stage::Done,
            _ => Stage::Acting,
        });
        let course = Self {
            place,
            worked: RwSignal::new(None),
            stage,
            again: Trigger::new(),
        };
        Effect::new(move || match found.get() {
            Some(Ok(place)) => address::complete(&place.step().set, !VIEW.is_set()),
            Some(Err(fault)) => {
                alerts::warn(&format!(
                    "**This lesson cannot be shown.** {}",
                    literal(&fault)
                ));
                address::correct(&Select::view("lessons").with(LESSON.name, ""));
            }
            None => {}
        });
        let latest = Latest::new();
        Effect::new(move || {
            course.again.track();
            let place = place.get();
            latest.spawn(async move {
                if let Some(place) = place {
                    let step = fill(place.step()).await;
                    course.worked.set(Some((place, step)));
                }
            });
        });
        Effect::new(move || course.notice_arrival());
        course
    }

    /// The heading of the present step. Reactive.
    pub fn title(self) -> Option<String> {
        Some(self.place.get()?.step().title.clone())
    }

    /// The present step with its values, once they have come. Reactive.
    fn step(self) -> Option<Result<Step, String>> {
        let (place, step) = self.worked.get()?;
        (Some(place) == self.place.get()).then_some(step)
    }

    /// Marks the step as done once the address has the values of its `then` field.
    fn notice_arrival(self) {
        let (Stage::Acting, Some(place), Some(Ok(step))) =
            (self.stage.get(), self.place.get(), self.step())
        else {
            return;
        };
        if address::holds(&step.then, same) {
            let note = untrack(|| place.note()).unwrap_or_default();
            place.keep(&Note { seen: true, ..note });
        }
    }

    /// Whether the step's own view is open, rather than one that a link has led to. Reactive.
    fn is_on_track(self) -> bool {
        let home = |place: Place| route::of(&Address::lenient(&place.step().set)).name;
        VIEW.is_set() && self.place.get().map(home) == Some(route::of(&Current).name)
    }

    /// The parts of the page that are to be shown, unless all are. Reactive.
    fn parts(self) -> Option<Vec<String>> {
        LESSON.text()?;
        let Some(place) = self.place.get().filter(|_| VIEW.is_set()) else {
            return Some(Vec::new());
        };
        let Step { show, reveal, .. } = place.step();
        let parts = match self.stage.get() {
            Stage::Predicting => show.clone(),
            _ => [&show[..], reveal].concat(),
        };
        (self.is_on_track() && show.len() + reveal.len() > 0).then_some(parts)
    }

    /// Whether a part of the page is to be shown. Reactive.
    pub fn shows(self, part: &str) -> bool {
        self.parts()
            .is_none_or(|parts| parts.iter().any(|it| it == part))
    }

    /// Whether nothing is shown until the student has predicted. Reactive.
    pub fn is_waiting(self) -> bool {
        self.stage.get() == Stage::Predicting && self.parts().is_some_and(|it| it.is_empty())
    }

    /// The style that hides the rest of the view. Reactive.
    pub fn style(self) -> String {
        let Some(parts) = self.parts() else {
            return String::new();
        };
        let kept = parts.iter().map(|part| format!("#{part},.{part},"));
        let kept = format!(":is({}.notice:not(:empty))", kept.collect::<String>());
        format!(".view .result :not({kept},{kept} *,:has({kept})){{display:none}}")
    }
}

/// Whether figures show their secondary marks and captions. A step has them only if it lists `details`. Reactive.
pub fn shows_details() -> bool {
    expect_context::<Course>().shows("details")
}

/// What charts point out, less what the present step leaves out. Reactive.
pub fn marks(analysis: &Analysis) -> Marks {
    let (all, details) = (analysis.marks(), shows_details());
    Marks {
        best: (all.best).filter(|_| expect_context::<Course>().shows("best")),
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
    matches!(window().match_media("(min-width: 60rem)"), Ok(Some(it)) if it.matches())
}

fn scroll_to(selector: &str, position: ScrollLogicalPosition) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(position);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// The step that the address names, once the lessons have come. Reactive.
fn find(name: &str) -> Option<Result<Place, String>> {
    let found = catalogue::get()?.find(name);
    Some(found.and_then(|item| {
        let (at, steps) = (STEP.get().unwrap_or(1_usize) - 1, item.lesson.steps.len());
        if at >= steps {
            return Err(format!("It has no step {}: the last is {steps}.", at + 1));
        }
        Ok(Place { item, at })
    }))
}
