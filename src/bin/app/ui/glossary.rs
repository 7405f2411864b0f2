//! The glossary, and the card that explains a `[[term]]` when it is clicked.

use leptos::{ev, prelude::*};
use otulab::plot::Select;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{aside, focus, html};

const TEXT: &str = include_str!("../../../../assets/glossary.md");

/// A word and its meaning.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    /// The heading, followed by any other names, with ` | ` between them.
    names: &'static str,
    /// One paragraph of prose.
    pub meaning: &'static str,
}

impl Entry {
    pub fn name(self) -> &'static str {
        self.names.split(" | ").next().unwrap_or_default()
    }

    /// The last of the names, which is short enough for an address.
    fn key(self) -> &'static str {
        self.names.rsplit(" | ").next().unwrap_or_default()
    }
}

/// Every entry, in the order of the file.
pub fn entries() -> impl Iterator<Item = Entry> {
    let parts = TEXT
        .split("\n## ")
        .skip(1)
        .filter_map(|part| part.split_once('\n'));
    parts.map(|(names, meaning)| Entry {
        names: names.trim(),
        meaning: meaning.trim(),
    })
}

/// The entry with this name, in any letter case, or in the plural.
pub fn find(term: &str) -> Option<Entry> {
    let terms = [term, term.strip_suffix('s').unwrap_or(term)];
    entries().find(|entry| {
        entry
            .names
            .split(" | ")
            .any(|name| terms.iter().any(|term| name.eq_ignore_ascii_case(term)))
    })
}

/// The page has one card, which opens next to whichever term is clicked.
pub fn card() -> AnyView {
    let opener = StoredValue::new_local(None::<Element>);
    let shown = RwSignal::new(None::<(Entry, String)>);
    let open = move |term: Option<Element>| {
        if let Some(last) = opener.get_value() {
            _ = last.set_attribute("aria-expanded", "false");
        }
        let term = term.filter(|term| opener.get_value().as_ref() != Some(term));
        shown.set(term.as_ref().and_then(|term| {
            term.set_attribute("aria-expanded", "true").ok()?;
            Some((find(&term.get_attribute("data-term")?)?, place_by(term)))
        }));
        opener.set_value(term);
    };
    window_event_listener(ev::click, move |event| {
        let nearest = |selector| {
            event_target::<Element>(&event)
                .closest(selector)
                .ok()
                .flatten()
        };
        if nearest(".term-card").is_none() || nearest("a").is_some() {
            open(nearest("[data-term]"));
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let Some(term) = opener.get_value() else {
            return;
        };
        let is_on_term = document().active_element().as_ref() == Some(&term);
        match event.key().as_str() {
            "Tab" if is_on_term && !event.shift_key() => {
                event.prevent_default();
                focus(".term-card > .aside a");
            }
            // The card is last in the document, so focus returns to its term before it moves on.
            "Tab" | "Escape" => {
                _ = term.unchecked_ref::<HtmlElement>().focus();
                open(None);
            }
            _ => {}
        }
    });
    window_event_listener(ev::resize, move |_| open(None));
    let card = move || {
        shown.get().map(|(entry, place)| {
            view! {
                <div class="term-card" style=place>
                    <strong>{entry.name()}</strong>
                    <p inner_html=html(entry.meaning) />
                    {aside(Select::view("glossary").with("term", entry.key()).link("See the whole glossary"))}
                </div>
            }
        })
    };
    view! { <div role="status">{card}</div> }.into_any()
}

/// Places the card below `term`, or above it in the lower half of the window. The CSS keeps it on screen.
fn place_by(term: &Element) -> String {
    let place = term.get_bounding_client_rect();
    let page = gloo::utils::document_element();
    let scrolled = f64::from(page.scroll_top());
    let (top, shift) = match place.top() < f64::from(page.client_height()) / 2.0 {
        true => (scrolled + place.bottom() + 6.0, ""),
        false => (scrolled + place.top() - 6.0, ";translate:0 -100%"),
    };
    format!("--x:{:.0}px;top:{top:.0}px{shift}", place.left())
}
