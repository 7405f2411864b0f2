//! The place where alerts appear.

use leptos::{html::Div, prelude::*};

use crate::{
    state::alerts::{self, Alert},
    ui::{button, html, offered},
};

/// Every alert. A new one is scrolled into sight.
pub fn banner() -> AnyView {
    let place = NodeRef::<Div>::new();
    Effect::new(move || {
        if let Some(place) = place.get().filter(|_| !alerts::all().is_empty()) {
            window().scroll_by_with_x_and_y(0.0, place.get_bounding_client_rect().top().min(0.0));
        }
    });
    let alert = |Alert { text, offers }| {
        let message = view! { <div><p inner_html=html(&text) />{offered(offers)}</div> };
        view! { <div class="alert">{message}{button("Dismiss", move || alerts::dismiss(&text))}</div> }
    };
    view! { <div node_ref=place role="alert">{move || alerts::all().into_iter().map(alert).collect_view()}</div> }
        .into_any()
}
