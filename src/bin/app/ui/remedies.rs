//! Buttons for the fixes that a message offers.

use leptos::prelude::*;
use otulab::Remedy;

use super::{controls, html, literal};
use crate::state::Data;

/// A button that answers a message.
pub fn reply(label: &str, act: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class="button remedy" on:click=move |_| act()>{label.to_owned()}</button> }.into_any()
}

/// A button for each remedy.
pub fn offered(remedies: &[Remedy]) -> Vec<AnyView> {
    let data = expect_context::<Data>();
    let button = |remedy: Remedy| reply(&remedy.action.clone(), move || data.apply(&remedy));
    remedies.iter().cloned().map(button).collect()
}

/// Shows a message from the library as a notice, with a button for each remedy.
pub fn remedied(text: &str, remedies: &[Remedy]) -> AnyView {
    let buttons = (!remedies.is_empty()).then(|| controls(offered(remedies)));
    view! { <div class="notice"><p inner_html=html(&literal(text)) />{buttons}</div> }.into_any()
}

/// A button that undoes the last change to the user's files. It is hidden when there is nothing to undo.
pub fn undo_button() -> AnyView {
    let data = expect_context::<Data>();
    let can_undo = Memo::new(|_| crate::state::open_files(|open| open.can_undo()));
    super::live(move || {
        can_undo
            .get()
            .then(|| super::button("Undo the last change", move || data.undo()))
    })
}
