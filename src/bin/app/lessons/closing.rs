//! The text of a step that comes after its figure.

use leptos::prelude::*;
use otulab::plot::{Markup, Select};
use web_sys::ScrollLogicalPosition;

use super::{
    Bearing, Course, Place, Stage,
    catalogue::{self, CatalogueItem},
    is_side_by_side, paragraphs, practical, scroll_to,
};
use crate::{state::keys::LESSON, ui::*};

/// The step's explanation, and the links to what follows.
pub fn closing(course: Course) -> AnyView {
    let is_done = move || course.stage.get() == Stage::Done;
    let bearing = Memo::new(move |_| course.bearing().filter(|_| is_done()));
    // Only in two columns can the explanation be scrolled to while the figure stays in view.
    Effect::new(move |awaited: Option<bool>| {
        if awaited == Some(true) && bearing.read().is_some() && is_side_by_side() {
            request_animation_frame(|| scroll_to(".onward", ScrollLogicalPosition::Nearest));
        }
        course.step().is_some() && bearing.read().is_none()
    });
    let reason = move || match bearing.get()? {
        _ if course.place.get()?.is_secret() => None,
        Bearing::Arrived => Some(stack(paragraphs(&course.step()?.ok()?.why))),
        Bearing::Underway => Some(aside(format!(
            "You have moved on from the figure that this step explains. [Put it back](?{}) to read why.",
            course.way_to(true)?
        ))),
        Bearing::Astray => None,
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
        if !place.is_secret() {
            markup.link(&LESSON.select(""), &[], "Explore this view");
        }
    } else {
        markup.link(&next, &[], "Skip this step");
    }
    markup.finish()
}

/// The link to what follows a step, and its label. A lesson of a practical leads to the next of those, a core
/// lesson to the next core lesson, and the last to the answer sheet.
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
