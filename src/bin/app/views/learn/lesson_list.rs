//! The list of lessons, with the student's progress in each.

use leptos::prelude::*;
use otulab::plot::{Markup, prose::literal, words};

use crate::{
    lessons::{
        Place,
        catalogue::{self, CatalogueItem},
        practical,
    },
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "lessons",
    question: "Why is 97% not a species?",
    slider: false,
    keys: &[practical::PRACTICAL, practical::FEEDBACK],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    practical::adopt();
    let assigned = Memo::new(|_| practical::assigned());
    let all = || catalogue::get().unwrap_or_default();
    let faults = move || {
        let own = assigned.get().into_iter().filter_map(Result::err);
        let faults = all().faults.into_iter().map(|fault| fault.1).chain(own);
        Some(stack(
            faults
                .map(|fault| notice(literal(&fault.to_string())))
                .collect(),
        ))
    };
    let lessons = move || {
        let own = Vec::from_iter(assigned.get().into_iter().flatten());
        let everything = raw("lessons", (move || list(&all().lessons, true)).into());
        Some(stack(match own.len() {
            0 => vec![
                finding(
                    "These short lessons use real genomes. In each step you **make a prediction, see the result, and read \
                     why**.",
                ),
                paragraph(
                    "If you have one class period, take the three “Core” lessons. Predictions are not graded. \
                     [Your answers](?view=answers) stay in this browser.",
                ),
                everything,
            ],
            count => vec![
                finding(format!(
                    "Your teacher has set **{}**.",
                    words::counted(count, "lesson")
                )),
                paragraph(
                    "Your predictions are not graded, but the checks at the end of each lesson are. When you have \
                     finished, [save your answers](?view=answers) and hand in the file.",
                ),
                raw("lessons", (move || list(&own, false)).into()),
                folded("All lessons", vec![everything]),
            ],
        }))
    };
    stack(vec![live(faults), live(lessons)])
}

fn list(lessons: &[CatalogueItem], marks_core: bool) -> String {
    let mut markup = Markup::default();
    for item in lessons {
        let is_done = |place: &Place| place.note().is_some_and(|note| note.seen);
        let done = item.places().filter(is_done).count();
        let all = item.lesson.steps.len();
        let next = item.places().find(|place| !is_done(place));
        let select = next
            .or(item.places().next())
            .map(|place| place.select())
            .unwrap_or_default();
        let progress = match done {
            0 => words::counted(all, "step"),
            _ if done == all => "Finished ✓".to_owned(),
            _ => format!("{done} of {all} steps done"),
        };
        let core = only_if(marks_core && item.is_core(), "**Core** · ");
        let number = if item.number > 0 {
            item.number.to_string()
        } else {
            "•".to_owned()
        };
        let lesson = &item.lesson;
        markup.open("div", &[]).element("span", &[], &number);
        markup.open("h2", &[]).link(&select, &[], &lesson.title);
        markup.close("h2").open("p", &[]).prose(&lesson.summary);
        markup.close("p").open("p", &[("class", &"aside")]);
        markup.prose(core).text(&progress).close("p").close("div");
    }
    markup.finish()
}
