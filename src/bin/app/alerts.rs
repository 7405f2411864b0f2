//! Messages about what went wrong. They stay until dismissed, or until other data is asked for.

use leptos::{html::Div, prelude::*};

use crate::ui::{button, html};

thread_local! {
    static MESSAGES: ArcRwSignal<Vec<String>> = ArcRwSignal::default();
}

/// Shows a message, written as prose.
pub fn warn(message: &str) {
    messages().update(|messages| {
        messages.retain(|other| other != message);
        messages.push(message.to_owned());
    });
}

/// Takes every message away.
pub fn clear() {
    messages().set(Vec::new());
}

/// Whether any message is shown.
pub fn any() -> bool {
    !messages().read().is_empty()
}

fn messages() -> ArcRwSignal<Vec<String>> {
    MESSAGES.with(Clone::clone)
}

/// The place where messages appear. A new one is scrolled into sight.
pub fn alerts() -> AnyView {
    let place = NodeRef::<Div>::new();
    Effect::new(move || {
        if let Some(place) = place.get().filter(|_| any()) {
            window().scroll_by_with_x_and_y(0.0, place.get_bounding_client_rect().top().min(0.0));
        }
    });
    let alert = |message: String| {
        let text = html(&message);
        let dismiss =
            move || messages().update(|messages| messages.retain(|other| *other != message));
        view! { <div class="alert"><p inner_html=text />{button("Dismiss", dismiss)}</div> }
    };
    view! { <div node_ref=place role="alert">{move || messages().get().into_iter().map(alert).collect_view()}</div> }
        .into_any()
}
