//! The text of a step that comes before its figure.

use leptos::prelude::*;
use otulab::{lesson::Step, plot::Markup};

use super::{Course, Place, Stage, paragraphs, prediction};
use crate::{state::*, ui::*};

/// The title, the idea, the question, the thing to do, and how the prediction turned out.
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
    let worked = Memo::new(move |_| course.step());
    let body = move |place: Place| {
        move || {
            Some(match worked.get() {
                None => aside("Working out the numbers…"),
                Some(Ok(step)) => untrack(|| task(course, &place, step)),
                Some(Err(fault)) => stack(vec![
                    notice(format!(
                        "**This step, at line {} of its file, cannot be shown.** {}",
                        place.step().line,
                        literal(&fault)
                    )),
                    controls(vec![button("Try again", move || course.again.notify())]),
                ]),
            })
        }
    };
    live(move || {
        LESSON.text()?;
        let blocks = match course.place.get() {
            Some(place) => vec![heading(&place), live(body(place))],
            None => vec![aside("Fetching the lesson…")],
        };
        Some(group("opening stack", blocks))
    })
}

fn heading(place: &Place) -> AnyView {
    let (item, mut markup) = (&place.item, Markup::default());
    let lesson = format!("Lesson {} · {}", item.number, item.lesson.title);
    markup.open("nav", &[("aria-label", &"Steps of this lesson")]);
    markup.element("p", &[], &lesson).open("ol", &[]);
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
        let label = step.solution().map_or("Think", |_| "Predict");
        let (place, step) = (place.clone(), step.clone());
        let question = paragraph(step.ask.clone());
        let reply = live(move || {
            is_open.track();
            Some(untrack(|| prediction::reply(&place, &step)))
        });
        blocks.push(cue(label, vec![question, reply]));
    }
    let action = move || (!is_open.get() && !step.action.is_empty()).then(|| action(&step));
    let seen = Memo::new(move |_| course.place.get()?.note().filter(|note| note.seen));
    let verdict = move || {
        let note = seen.get()?;
        let class = if note.right {
            "verdict right"
        } else {
            "verdict"
        };
        Some(styled(class, note.verdict().into()))
    };
    let back = place.select();
    let astray = move || match course.is_on_track() {
        true => String::new(),
        false => format!("You have followed a link. [Go back to this step’s figure](?{back})."),
    };
    blocks.extend([
        live(action),
        view! { <div role="status">{live(verdict)}</div> }.into_any(),
        notice(astray),
    ]);
    stack(blocks)
}

fn action(step: &Step) -> AnyView {
    let (mut blocks, then) = (vec![paragraph(step.action.clone())], step.then.clone());
    if !then.is_empty() {
        let show = move || address::follow(&then);
        blocks.push(controls(vec![button("Show me", show)]));
    }
    cue("Try it", blocks)
}

/// Blocks under a small label.
fn cue(label: &'static str, mut blocks: Vec<AnyView>) -> AnyView {
    blocks.insert(0, styled("cue-label", label.into()));
    group("cue", blocks)
}
