//! The text of a step that comes before its figure.

use leptos::prelude::*;
use otulab::{lesson::Step, plot::Markup};
use web_sys::ScrollLogicalPosition;

use super::{
    Course, Place, Stage, StepState, guest, paragraphs, prediction, review::review, scroll_to,
};
use crate::{state::*, ui::*};

/// Shows the step's title, its idea, its question, its task, and whether the prediction was right.
pub fn opening(course: Course) -> AnyView {
    // A change of step moves focus and scroll to the top. The first load needs neither.
    Effect::new(move |earlier: Option<()>| {
        if course.place.read().is_some() && earlier.is_some() {
            request_animation_frame(|| {
                focus("#step");
                window().scroll_to_with_x_and_y(0.0, 0.0);
            });
        }
    });
    follow_choices(course);
    let data = expect_context::<Data>();
    let failure = move |text: String| {
        let retry = button("Try again", move || course.retry(data));
        stack(vec![notice(text), controls(vec![retry])])
    };
    let worked = Memo::new(move |_| course.step());
    let body = move |place: Place| {
        move || {
            Some(match worked.get() {
                _ if place.needs_id() => prediction::ask_for_id(&place),
                None => aside("Working out the numbers…"),
                Some(Ok(step)) => untrack(|| task(course, &place, step)),
                Some(Err(fault)) => failure(format!(
                    "**This step cannot be shown.** {}",
                    literal(&fault)
                )),
            })
        }
    };
    live(move || {
        LESSON.text()?;
        let blocks = match course.found.get() {
            Some(Ok(place)) => untrack(|| {
                let mistakes = (place.item.number == 0).then(|| review(&place));
                [heading(&place)]
                    .into_iter()
                    .chain(mistakes)
                    .chain([live(body(place))])
                    .collect()
            }),
            Some(Err(fault)) => vec![
                failure(format!(
                    "**This lesson cannot be shown.** {}",
                    literal(&fault.to_string())
                )),
                paragraph("[See all lessons](?view=lessons&lesson=)."),
            ],
            None => vec![aside("Fetching the lesson…")],
        };
        Some(group("opening stack", blocks))
    })
}

/// Scrolls to the panel that opens when the student sets one of the step's free keys.
fn follow_choices(course: Course) {
    let chosen = Memo::new(move |_| {
        let place = course.place.get()?;
        let is_free = |key: &Key| place.step().free.iter().any(|free| free == key.name);
        let values: Vec<_> = address::all_keys().filter(is_free).map(Key::text).collect();
        Some((place, values))
    });
    Effect::new(move |earlier: Option<Option<Place>>| {
        let place = chosen.get().map(|(place, _)| place);
        if place.is_some() && earlier.flatten() == place {
            request_animation_frame(|| scroll_to(".view .panel", ScrollLogicalPosition::Nearest));
        }
        place
    });
}

fn heading(place: &Place) -> AnyView {
    let (item, mut markup) = (&place.item, Markup::default());
    let origin = guest::origin(&item.name);
    if item.name == guest::PREVIEW {
        markup.element(
            "p",
            &[("class", &"aside guest")],
            "This is a preview of your file. Drop the file again after you change it.",
        );
    }
    if let Some(origin) = origin {
        let whose = format!("This lesson is from {origin}. OTU Lab has not written or checked it.");
        markup.element("p", &[("class", &"aside guest")], &whose);
    }
    markup.open("nav", &[("aria-label", &"Steps of this lesson")]);
    markup.element("p", &[], &item.title()).open("ol", &[]);
    for other in item.places() {
        let number = (other.at + 1).to_string();
        let label = format!("Step {number}: {}", other.step().title);
        let current = if other == *place { "step" } else { "false" };
        markup.open("li", &[]).link(
            &other.select(),
            &[("aria-label", &label), ("aria-current", &current)],
            &number,
        );
        markup.close("li");
    }
    markup.close("ol").close("nav");
    markup.element(
        "h1",
        &[("id", &"step"), ("tabindex", &-1)],
        &place.step().title,
    );
    raw("step-heading", markup.finish().into())
}

fn task(course: Course, place: &Place, step: Step) -> AnyView {
    let mut blocks = paragraphs(&step.say);
    let is_open = Memo::new(move |_| course.stage.get() == Stage::Predicting);
    if !step.ask.is_empty() {
        let label = if step.is_check {
            "Check"
        } else {
            step.solution().map_or("Think", |_| "Predict")
        };
        let (place, step) = (place.clone(), step.clone());
        let question = paragraph(step.ask.clone());
        let reply = live(move || {
            is_open.track();
            Some(untrack(|| prediction::reply(&place, &step)))
        });
        blocks.push(cue(label, vec![question, reply]));
    }
    let action = move || (!is_open.get() && !step.action.is_empty()).then(|| action(course, &step));
    let seen = Memo::new(move |_| course.place.get()?.note().filter(|note| note.seen));
    let verdict = move || {
        let note = seen.get()?;
        if course.place.get()?.hides_answer() {
            return Some(aside(
                "Your answer is saved. Your teacher has chosen not to show the right answer.",
            ));
        }
        let class = if note.right {
            "verdict right"
        } else {
            "verdict"
        };
        Some(styled(class, note.verdict().into()))
    };
    let way_back = Memo::new(move |_| {
        let back = course.query_for(course.stage.get() == Stage::Done)?;
        (course.step_state()? == StepState::OffTrack).then(|| {
            format!("This is no longer the figure that the text describes. [Go back to this step’s figure](?{back}).")
        })
    });
    blocks.extend([
        live(action),
        view! { <div role="status">{live(verdict)}</div> }.into_any(),
        notice(move || way_back.get().unwrap_or_default()),
    ]);
    stack(blocks)
}

fn action(course: Course, step: &Step) -> AnyView {
    let mut blocks = vec![paragraph(step.action.clone())];
    if !step.then.is_empty() {
        let show = move || {
            if let Some(end) = untrack(|| course.query_for(true)) {
                address::follow(&end);
            }
        };
        blocks.push(controls(vec![button("Show me", show)]));
    }
    cue("Try it", blocks)
}

/// Blocks under a small label.
fn cue(label: &'static str, mut blocks: Vec<AnyView>) -> AnyView {
    blocks.insert(0, styled("cue-label", label.into()));
    group("cue", blocks)
}
