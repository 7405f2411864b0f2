//! The list of lessons, with how far the student has come.

use leptos::prelude::*;
use otulab::plot::{Markup, prose::literal, words};

use crate::{
    lessons::{Place, catalogue},
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "lessons",
    question: "Why is 97% not a species?",
    slider: false,
    keys: &[],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let faults = || {
        let faults = catalogue::get()?.faults.into_iter();
        Some(stack(
            faults
                .map(|(_, fault)| notice(literal(&fault.to_string())))
                .collect(),
        ))
    };
    stack(vec![
        finding(
            "Short lessons on real genomes. In each step you **predict, see, and then read why**.",
        ),
        paragraph(
            "With one class period, take the three marked “Core”. A wrong prediction costs nothing, and is the one you will \
             remember. [Your answers](?view=answers) stay in this browser.",
        ),
        live(faults),
        raw("lessons", list.into()),
    ])
}

fn list() -> String {
    let mut markup = Markup::default();
    for item in catalogue::get().unwrap_or_default().lessons {
        let is_done = |place: &Place| place.note().is_some_and(|note| note.seen);
        let (done, all) = (
            item.places().filter(is_done).count(),
            item.lesson.steps.len(),
        );
        let next = item.places().find(|place| !is_done(place));
        let select = next
            .or(item.places().next())
            .map(|it| it.select())
            .unwrap_or_default();
        let progress = match done {
            0 => words::counted(all, "step"),
            _ if done == all => "Finished ✓".to_owned(),
            _ => format!("{done} of {all} steps done"),
        };
        let core = if item.is_core() { "**Core** · " } else { "" };
        let (lesson, number) = (&item.lesson, item.number.to_string());
        markup.open("div", &[]).element("span", &[], &number);
        markup.open("h2", &[]).link(&select, &[], &lesson.title);
        markup.close("h2").open("p", &[]).prose(&lesson.summary);
        markup.close("p").open("p", &[("class", &"aside")]);
        markup.prose(core).text(&progress).close("p").close("div");
    }
    markup.finish()
}
