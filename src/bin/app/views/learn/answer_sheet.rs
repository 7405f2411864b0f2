//! A student's answers, as a file to hand in and as a sheet to print.

use leptos::prelude::*;
use otulab::{
    lesson::{
        sheet::{Note, Sheet, Slot},
        student_key,
    },
    plot::Markup,
};

use crate::{
    lessons::{
        catalogue::{self, CatalogueItem},
        guest, notebook, practical,
    },
    state::{Data, alerts},
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "answers",
    question: "Where are my answers, and how do I hand them in?",
    slider: false,
    keys: &[],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let data = expect_context::<Data>();
    let erase = || {
        if window().confirm_with_message("Erase every answer in this browser?") == Ok(true) {
            notebook::erase("");
        }
    };
    let keeping = || {
        only_if(
            notebook::has_unsaved(),
            "This browser cannot store your answers. **Save them before you close or reload this tab.**",
        )
    };
    group(
        "answer-sheet stack",
        vec![
            notice(keeping),
            columns(vec![writing("Name", notebook::NAME, 1), writing("Student id", notebook::STUDENT, 1)]),
            writing(Sheet::CLOSING_QUESTION, notebook::CONCLUSION, 4),
            notice(unanswered),
            controls(vec![
                view! { <button type="button" class="button primary" on:click=|_| save()>"Save my answers"</button> }.into_any(),
                file_button("button", "Open saved answers", move |files| super::take(data, files)),
                button("Print", || _ = window().print()),
                button("Erase all", erase),
            ]),
            aside("Hand in the saved file. You can also open it on another computer, and continue there. On a shared computer, erase your answers once they are saved."),
            raw("answered", answered.into()),
        ],
    )
}

fn save() {
    let sheet = untrack(|| notebook::sheet(download::now()));
    if sheet.name.trim().is_empty() || sheet.id.trim().is_empty() {
        return alerts::warn(
            "**Type your name and your student id first.** Your teacher needs both.",
        );
    }
    alerts::clear();
    let id = student_key(&sheet.id).replace(|letter: char| !letter.is_alphanumeric(), "-");
    download::save(
        &format!("otulab-answers-{id}.txt"),
        "text/plain",
        sheet.to_string().as_bytes(),
    );
}

/// A notice that says how many of the practical's checks have no answer under the current student id.
fn unanswered() -> String {
    let lessons = Vec::from_iter(practical::assigned().into_iter().flatten());
    let places = lessons.iter().flat_map(CatalogueItem::places);
    let open =
        Vec::from_iter(places.filter(|place| place.step().is_check && place.note().is_none()));
    open.first().map_or(String::new(), |first| {
        format!(
            "You have not answered {} under this student id. [Go to the first](?{}).",
            words::counted(open.len(), "check"),
            first.select()
        )
    })
}

/// A text box whose content is stored. The paragraph is for printing, because a textarea cuts off long text.
fn writing(label: &'static str, name: &'static str, rows: u32) -> AnyView {
    let text = move || notebook::text(name);
    view! {
        <label class="field writing" class:long={rows > 1}>
            <span>{label}</span>
            <textarea rows=rows prop:value=text on:input=move |event| notebook::write(name, &event_target_value(&event)) />
            <p>{text}</p>
        </label>
    }
    .into_any()
}

/// Lists every stored answer, under its step if that step is known. It makes no request to another site.
fn answered() -> String {
    let Some(catalogue) = catalogue::get() else {
        return String::new();
    };
    let (mut markup, mut notes) = (Markup::default(), notebook::notes());
    notes.retain(|(slot, note)| !note.question.is_empty() && slot.lesson != guest::PREVIEW);
    for item in &catalogue.lessons {
        if notes.iter().all(|note| note.0.lesson != item.name) {
            continue;
        }
        markup.element("h2", &[], &item.title()).open("ol", &[]);
        for place in item.places().filter(|place| !place.step().ask.is_empty()) {
            let is_own = |note: &mut (Slot, Note)| {
                note.0.lesson == item.name && note.0.step == place.step().id
            };
            let own = Vec::from_iter(notes.extract_if(.., is_own));
            markup.open("li", &[("value", &(place.at + 1))]);
            markup.link(&place.select(), &[], &place.step().title);
            markup.text(if own.is_empty() {
                ". Not answered."
            } else {
                ". "
            });
            own.iter().for_each(|(_, note)| answer(&mut markup, note));
            markup.close("li");
        }
        markup.close("ol");
    }
    // The remaining answers are from another site's lessons, or from steps that have been removed or renamed.
    for own in notes.chunk_by(|a, b| a.0.lesson == b.0.lesson) {
        let lesson = &own[0].0.lesson;
        let heading = format!(
            "From {}",
            guest::origin(lesson).unwrap_or(format!("an earlier version of the lesson “{lesson}”"))
        );
        markup
            .element("h2", &[("class", &"guest")], &heading)
            .open("ul", &[]);
        for (slot, note) in own {
            markup.open("li", &[]).text(&format!("{}. ", slot.step));
            answer(&mut markup, note);
            markup.close("li");
        }
        markup.close("ul");
    }
    match markup.finish() {
        none if none.is_empty() => html(
            "You have no answers yet. Your answers in [the lessons](?view=lessons) will appear here.",
        ),
        some => some,
    }
}

fn answer(markup: &mut Markup, note: &Note) {
    let given = note.given.trim_end_matches('.');
    markup.prose(&note.question).open("p", &[]);
    markup.prose(&format!("You said: {given}. {}", note.verdict()));
    markup.close("p");
}
