//! Follows every link and mark that selects something.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::focus;
use crate::state::*;

thread_local! {
    static EXIT: ArcRwSignal<String> = ArcRwSignal::default();
}

/// The address that an embedded figure last offered for a new tab. Reactive.
pub fn exit() -> String {
    EXIT.with(Get::get)
}

/// Sets the [`exit`].
pub fn note_exit(address: String) {
    EXIT.with(|exit| exit.set(address));
}

/// Makes every element with a `data-select` change the address when it is clicked.
pub fn follow_selections() {
    let selecting = |event: &web_sys::Event| {
        let element = event
            .target()?
            .dyn_into::<Element>()
            .ok()?
            .closest("[data-select]")
            .ok()??;
        Some((element.get_attribute("data-select")?, element))
    };
    window_event_listener(ev::click, move |event| {
        let elsewhere = event.ctrl_key() || event.meta_key() || event.shift_key();
        if let Some((select, element)) = selecting(&event).filter(|_| !elsewhere) {
            event.prevent_default();
            match element.closest("nav") {
                Ok(Some(_)) => address::follow(&select),
                _ => choose(&select),
            }
        }
    });
    // A link's `href` holds only the keys that it changes. On hover or focus it gets the whole
    // address, so that it can be copied or opened in a new tab.
    for name in ["pointerover", "focusin"] {
        window_event_listener_untyped(name, move |event| {
            if let Some((select, link)) =
                selecting(&event).filter(|(_, link)| link.has_attribute("href"))
            {
                _ = link.set_attribute("href", &address::href(&select));
            }
        });
    }
}

/// Follows a link or a mark, and starts at the top of any view that it opens. An embedded figure
/// opens other views in a new tab.
pub fn choose(select: &str) {
    let place = || untrack(|| (route::of(&Current).name, LESSON.is_set()));
    let before = place();
    if untrack(|| EMBED.is_set()) && select.split('&').any(|it| it.starts_with("view=")) {
        let address = address::href(&format!("{select}&{}=", EMBED.name));
        _ = window().open_with_url_and_target(&address, "_blank");
        return note_exit(address);
    }
    address::follow(select);
    if place() != before {
        request_animation_frame(focus_view);
    }
}

/// Starts at the top of the view.
pub fn focus_view() {
    focus("h1:not([hidden])");
    window().scroll_to_with_x_and_y(0.0, 0.0);
}
