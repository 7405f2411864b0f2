//! Where a student gives a prediction.

use leptos::{ev, html::Input, prelude::*};
use otulab::{
    lesson::{Choice, Step, number},
    plot::prose::literal,
};
use web_sys::ScrollLogicalPosition;

use super::{Place, is_side_by_side, notebook::Note, scroll_to};
use crate::ui::*;

/// What the student has predicted in a filled `step`, or else the means to do so.
pub fn reply(place: &Place, step: &Step) -> AnyView {
    if let Some(note) = place.note() {
        return styled("predicted", format!("You said: **{}**", note.given).into());
    }
    let predict = {
        let (place, step) = (place.clone(), step.clone());
        Callback::new(move |given| record(&place, &step, given))
    };
    if step.choices.is_empty() {
        return blank(step, predict);
    }
    let choice = |choice: &Choice| {
        let (label, text) = (html(&choice.text), choice.text.clone());
        view! { <button type="button" class="button" inner_html=label on:click=move |_| predict.run(text.clone()) /> }
            .into_any()
    };
    group("choices", step.choices.iter().map(choice).collect())
}

fn record(place: &Place, step: &Step, given: String) {
    place.keep(&Note {
        right: step.judge(&given) == Some(true),
        solution: step.solution().unwrap_or_default().to_owned(),
        given: match step.choices.is_empty() {
            true => literal(&given),
            false => given,
        },
        question: step.ask.clone(),
        seen: false,
    });
    request_animation_frame(|| {
        focus(".predicted");
        // In one column, scroll past the question so that the figure under it is in view.
        if !is_side_by_side() {
            scroll_to(".predicted", ScrollLogicalPosition::Start);
        }
    });
}

/// A field for a number or, for an open question, for words.
fn blank(step: &Step, predict: Callback<String>) -> AnyView {
    let (line, fault) = (NodeRef::<Input>::new(), RwSignal::new(""));
    let is_number = !step.answer.is_empty();
    let label = match step.answer.ends_with('%') {
        true => "Your prediction, in percent",
        false if is_number => "Your prediction",
        false => "Your answer",
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let typed = line.get().map(|line| line.value()).unwrap_or_default();
        match typed.trim() {
            given if is_number && number(given).is_none() => {
                fault.set("Type a number. A guess is fine.")
            }
            "" => fault.set("Type a few words."),
            given => predict.run(given.to_owned()),
        }
    };
    let input = view! {
        <input node_ref=line type="text" autocomplete="off" inputmode=if is_number { "decimal" } else { "text" } />
    };
    view! {
        <form class="controls" on:submit=submit>
            {field(label, input.into_any())}
            <button class="button primary">"Answer"</button>
            <p class="fault" role="alert">{fault}</p>
        </form>
    }
    .into_any()
}
