//! The text of a step that comes after its figure.

use leptos::prelude::*;
use otulab::plot::{Markup, Select};
use web_sys::ScrollLogicalPosition;

use super::{
    Course, Place, Stage, StepState,
    catalogue::{self, CatalogueItem},
    is_side_by_side, paragraphs, practical, scroll_to,
};
use crate::{state::keys::LESSON, ui::*};

/// The step's explanation, and the links to what follows.
pub fn closing(course: Course) -> AnyView {
    let is_done = move || course.stage.get() == Stage::Done;
    let step_state = Memo::new(move |_| course.step_state().filter(|_| is_done()));
    // Scroll only in the two-column layout, where the figure stays in view while the explanation scrolls.
    Effect::new(move |awaited: Option<bool>| {
        if awaited == Some(true) && step_state.read().is_some() && is_side_by_side() {
            request_animation_frame(|| scroll_to(".onward", ScrollLogicalPosition::Nearest));
        }
        course.step().is_some() && step_state.read().is_none()
    });
    let reason = move || match step_state.get()? {
        _ if course.place.get()?.hides_answer() => None,
        StepState::AtEnd => Some(stack(paragraphs(&course.step()?.ok()?.why))),
        StepState::InProgress => Some(aside(format!(
            "You have changed the figure that this step explains. [Restore the figure](?{}) to read the explanation.",
            course.query_for(true)?
        ))),
        StepState::OffTrack => None,
    };
    let links = move || {
        Some(raw(
            "onward",
            onward(&course.place.get()?, is_done()).into(),
        ))
    };
    live(move || {
        LESSON.is_set().then(|| {
            view! { <div class="closing stack"><div role="status">{live(reason)}</div>{live(links)}</div> }.into_any()
        })
    })
}

fn onward(place: &Place, is_done: bool) -> String {
    let (mut markup, (next, label)) = (Markup::default(), after(place));
    if is_done {
        markup.link(&next, &[("class", &"button primary")], &label);
        if !place.hides_answer() {
            markup.link(&LESSON.select(""), &[], "Explore this view");
        }
    } else {
        markup.link(&next, &[], "Skip this step");
    }
    markup.finish()
}

/// The link that follows a step, and its label. In a practical, a lesson leads to the practical's next lesson. A
/// core lesson leads to the next core lesson. The last lesson leads to the answer sheet.
fn after(place: &Place) -> (String, String) {
    let item = &place.item;
    if let Some(next) = item.places().nth(place.at + 1) {
        return (next.select(), "Next step".to_owned());
    }
    let assigned = Vec::from_iter(practical::assigned().into_iter().flatten());
    let all = catalogue::get().unwrap_or_default().lessons;
    let follows = |other: &&CatalogueItem| {
        (1..other.number).contains(&item.number) && (other.is_core() || !item.is_core())
    };
    let next = match assigned.iter().position(|own| own.name == item.name) {
        Some(at) => assigned.get(at + 1),
        None => all.iter().find(follows),
    };
    let next = next.and_then(|next| next.places().next());
    match next {
        Some(next) if next.item.number == 0 => (next.select(), "On to the next lesson".to_owned()),
        Some(next) => (next.select(), format!("On to lesson {}", next.item.number)),
        None => (
            Select::view("answers").with(LESSON.name, "").to_string(),
            "On to your answer sheet".to_owned(),
        ),
    }
}
