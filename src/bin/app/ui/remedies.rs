//! Buttons for what a message offers.

use leptos::prelude::*;
use otulab::Remedy;

use super::{Select, controls, html, literal};
use crate::state::{alerts::Offer, *};

/// A button for each offer, if there is any.
pub fn offered(offers: Vec<Offer>) -> Option<AnyView> {
    let button = |Offer { label, select }| {
        view! { <button type="button" class="button remedy" data-select=select.to_string()>{label}</button> }
            .into_any()
    };
    (!offers.is_empty()).then(|| controls(offers.into_iter().map(button).collect()))
}

/// A notice of the library about the data on screen, with its remedies. Reactive.
pub fn remedied(text: &str, remedies: &[Remedy]) -> AnyView {
    let offer = |remedy| Offer::of(remedy, Select::default(), &settings(&Current));
    let buttons = offered(remedies.iter().map(offer).collect());
    view! { <div class="notice"><p inner_html=html(&literal(text)) />{buttons}</div> }.into_any()
}
