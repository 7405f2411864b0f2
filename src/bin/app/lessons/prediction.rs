//! The forms in which a student gives a prediction, the answer to a check, or an id.

use leptos::{ev, html::Input, prelude::*};
use otulab::{
    lesson::{Choice, Step, number, sheet::Note},
    plot::prose::literal,
};
use web_sys::ScrollLogicalPosition;

use super::{Place, is_side_by_side, notebook, scroll_to};
use crate::{state::address, ui::*};

/// Shows the student's prediction, or else a form to make one. The step's values must be filled in.
pub fn reply(place: &Place, step: &Step) -> AnyView {
    if let Some(note) = place.note() {
        return styled("predicted", format!("You said: **{}**", note.given).into());
    }
    let predict = {
        let (place, step) = (place.clone(), step.clone());
        Callback::new(move |given| record(&place, &step, given))
    };
    if step.choices.is_empty() {
        let label = match (
            step.is_check || step.answer.is_empty(),
            step.answer.ends_with('%'),
        ) {
            (true, true) => "Your answer, in percent",
            (true, false) => "Your answer",
            (false, true) => "Your prediction, in percent",
            (false, false) => "Your prediction",
        };
        return blank(label, "Answer", !step.answer.is_empty(), predict);
    }
    let choice = |choice: &Choice| {
        let (label, text) = (html(&choice.text), choice.text.clone());
        view! { <button type="button" class="button" inner_html=label on:click=move |event| if !links::is_second_click(&event) { predict.run(text.clone()) } /> }
            .into_any()
    };
    group("choices", step.choices.iter().map(choice).collect())
}

fn record(place: &Place, step: &Step, given: String) {
    let shows_answer = !untrack(|| place.hides_answer());
    place.keep(Note {
        right: shows_answer && step.judge(&given) == Some(true),
        solution: step
            .solution()
            .filter(|_| shows_answer)
            .unwrap_or_default()
            .to_owned(),
        given: match step.choices.is_empty() {
            true => literal(&given),
            false => given,
        },
        question: step.ask.clone(),
        seen: step.is_check,
        ..Note::default()
    });
    request_animation_frame(|| {
        focus(".predicted");
        // In one column, scroll past the question so that the figure under it is in view.
        if !is_side_by_side() {
            scroll_to(".predicted", ScrollLogicalPosition::Start);
        }
    });
}

/// Asks for the id that decides which case of each check the student gets.
pub fn ask_for_id(place: &Place) -> AnyView {
    let place = place.clone();
    let keep = Callback::new(move |id: String| {
        notebook::write(notebook::STUDENT, &id);
        address::correct(&untrack(|| {
            Place::new(place.item.clone(), place.at).select()
        }));
    });
    stack(vec![
        paragraph(
            "The last steps of a lesson check what you have learnt. Your student id decides which questions you get. If \
             you have no id, type any word.",
        ),
        blank("Your student id", "Start the checks", false, keep),
    ])
}

/// A field for a number or for words.
fn blank(
    label: &'static str,
    action: &'static str,
    is_number: bool,
    predict: Callback<String>,
) -> AnyView {
    let (line, fault) = (NodeRef::<Input>::new(), RwSignal::new(""));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let typed = line.get().map(|line| line.value()).unwrap_or_default();
        match typed.trim() {
            given if is_number && number(given).is_none() => {
                fault.set("Type a number. A guess is fine.")
            }
            "" => fault.set("Type something first."),
            given => predict.run(given.to_owned()),
        }
    };
    let input = view! {
        <input node_ref=line type="text" autocomplete="off" inputmode=if is_number { "decimal" } else { "text" } />
    };
    view! {
        <form class="controls" on:submit=submit>
            {field(label, input.into_any())}
            <button class="button primary">{action}</button>
            <p class="fault" role="alert">{fault}</p>
        </form>
    }
    .into_any()
}
