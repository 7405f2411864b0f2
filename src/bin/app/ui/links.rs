//! Handles clicks on links and on a figure's marks, by changing the page's address.

use std::{cell::RefCell, collections::BTreeMap};

use gloo::timers::future::TimeoutFuture;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::focus;
use crate::state::*;

thread_local! {
    static EXIT: ArcRwSignal<String> = ArcRwSignal::default();
    /// For each address that the user has left by a link, that link's `data-select`.
    static LEFT_BY: RefCell<BTreeMap<String, String>> = RefCell::default();
}

/// The address that an embedded figure last tried to open in a new tab. Reactive.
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
        let target = event.target()?.dyn_into::<Element>().ok()?;
        let element = target.closest("[data-select]").ok()??;
        Some((element.get_attribute("data-select")?, element))
    };
    window_event_listener(ev::click, move |event| {
        if is_second_click(&event) {
            return event.prevent_default();
        }
        let elsewhere = event.ctrl_key() || event.meta_key() || event.shift_key();
        if let Some((select, element)) = selecting(&event).filter(|_| !elsewhere) {
            event.prevent_default();
            LEFT_BY.with_borrow_mut(|links| links.insert(here(), select.clone()));
            let is_within = |selector| matches!(element.closest(selector), Ok(Some(_)));
            let table = element.closest(".data-table").ok().flatten();
            let view = untrack(|| route::of(&Current).name);
            if is_within("nav:not(.sections)") {
                address::follow(&select)
            } else {
                choose(&select)
            }
            if let Some(table) = table.filter(|_| untrack(|| route::of(&Current).name) == view) {
                request_animation_frame(move || show_figure_of(&table));
            }
        }
    });
    window_event_listener(ev::popstate, |_| {
        if let Some(select) = LEFT_BY.with_borrow(|links| links.get(&here()).cloned()) {
            spawn_local(return_to(select));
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

/// Whether this is the second click of a double click in a lesson. That click lands on whatever the first one
/// revealed, so it must be ignored.
pub fn is_second_click(event: &ev::MouseEvent) -> bool {
    event.detail() > 1
        && matches!(
            event_target::<Element>(event).closest(".opening, .closing"),
            Ok(Some(_))
        )
}

fn here() -> String {
    location().search().unwrap_or_default()
}

/// After the Back button, returns the focus to the link that the user left by, once that link is drawn again.
async fn return_to(select: String) {
    let (link, address) = (format!("a[data-select={select:?}]"), here());
    for _ in 0..20 {
        TimeoutFuture::new(50).await;
        if here() != address {
            return;
        } else if let Ok(Some(_)) = document().query_selector(&link) {
            return focus(&link);
        }
    }
}

/// Scrolls to the figure above a table, after a link in the table has changed that figure. A view with an open
/// panel of details is skipped, because the panel takes the focus itself.
fn show_figure_of(table: &Element) {
    const FOLLOWING: u16 = 4;
    let Ok(figures) =
        document().query_selector_all(".view:not(:has(.panel)) .figure:not([hidden])")
    else {
        return;
    };
    let mut figures = (0..figures.length()).filter_map(|at| figures.get(at));
    if let Some(figure) =
        figures.rfind(|figure| figure.compare_document_position(table) & FOLLOWING != 0)
    {
        focus(&format!("#{}", figure.unchecked_into::<Element>().id()));
    }
}

/// Follows a link or a mark, and starts at the top of any view that it opens. An embedded figure
/// opens other views in a new tab.
pub fn choose(select: &str) {
    let place = || untrack(|| (route::of(&Current).name, LESSON.is_set()));
    let before = place();
    if untrack(|| EMBED.is_set()) && select.split('&').any(|pair| pair.starts_with("view=")) {
        let address = address::href(&format!("{select}&{}=", EMBED.name));
        _ = window().open_with_url_and_target(&address, "_blank");
        return note_exit(address);
    }
    address::follow(select);
    if place() != before {
        request_animation_frame(focus_view);
    }
}

/// Moves the focus and the scroll position to the top of the view.
pub fn focus_view() {
    focus("h1:not([hidden])");
    window().scroll_to_with_x_and_y(0.0, 0.0);
}
