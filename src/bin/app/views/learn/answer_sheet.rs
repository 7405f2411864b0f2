//! A student's answers, as a sheet to print.

use leptos::prelude::*;
use otulab::plot::Markup;

use crate::{
    lessons::{
        Place, catalogue, guest,
        notebook::{self, Note},
    },
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "answers",
    question: "What did you predict, and what did you find?",
    slider: false,
    keys: &[],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let erase = || {
        if window().confirm_with_message("Erase every answer in this browser?") == Ok(true) {
            notebook::erase();
        }
    };
    let keeping = || match notebook::is_at_risk() {
        true => {
            "This browser will not store your answers. **Print them before you close or reload this tab.**"
        }
        false => "",
    };
    group(
        "answer-sheet stack",
        vec![
            notice(keeping),
            writing("Name", "name", 1),
            writing(
                "In your own words: why is a 97% OTU not a species?",
                "conclusion",
                4,
            ),
            controls(vec![
                button("Print", || _ = window().print()),
                button("Erase all", erase),
            ]),
            aside(
                "Your answers stay in this browser. On a shared computer, erase them once they are printed.",
            ),
            raw("answered", answered.into()),
        ],
    )
}

/// A box whose text is kept. Printing uses the paragraph, since a textarea cuts off long text.
fn writing(label: &'static str, name: &'static str, rows: u32) -> AnyView {
    let text = move || notebook::read(name).unwrap_or_default();
    view! {
        <label class="field writing">
            <span>{label}</span>
            <textarea rows=rows prop:value=text on:input=move |event| notebook::write(name, &event_target_value(&event)) />
            <p>{text}</p>
        </label>
    }
    .into_any()
}

fn answered() -> String {
    let mut markup = Markup::default();
    for item in catalogue::get().unwrap_or_default().lessons {
        let asking = || item.places().filter(|place| !place.step().ask.is_empty());
        if asking().all(|place| place.notes().is_empty()) {
            continue;
        }
        let title = format!("Lesson {}. {}", item.number, item.lesson.title);
        markup.element("h2", &[], &title).open("ol", &[]);
        asking().for_each(|place| entry(&mut markup, &place));
        markup.close("ol");
    }
    // These stand as they were stored, so that the sheet asks nothing of another site.
    let mut guests = Note::of_guests();
    guests.retain(|it| !it.2.question.is_empty());
    for notes in guests.chunk_by(|a, b| a.0 == b.0) {
        let origin = guest::origin(&notes[0].0).unwrap_or_default();
        markup
            .element("h2", &[("class", &"guest")], &format!("From {origin}"))
            .open("ul", &[]);
        for (_, title, note) in notes {
            markup.open("li", &[]).text(&format!("{title}. "));
            answer(&mut markup, note);
            markup.close("li");
        }
        markup.close("ul");
    }
    match markup.finish() {
        none if none.is_empty() => {
            html("Nothing yet. Your predictions in [the lessons](?view=lessons) will gather here.")
        }
        some => some,
    }
}

/// A step's title, and each of its answers under the question that it was given to.
fn entry(markup: &mut Markup, place: &Place) {
    markup.open("li", &[("value", &(place.at + 1))]);
    markup.link(&place.select(), &[], &place.step().title);
    let notes = place.notes();
    markup.text(if notes.is_empty() {
        ". Not answered."
    } else {
        ". "
    });
    notes.iter().for_each(|note| answer(markup, note));
    markup.close("li");
}

fn answer(markup: &mut Markup, note: &Note) {
    let given = note.given.trim_end_matches('.');
    markup.prose(&note.question).open("p", &[]);
    markup.prose(&format!("You said: {given}. {}", note.verdict()));
    markup.close("p");
}
