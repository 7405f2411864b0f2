//! The links to tabs, to places and to the sections of a place.

use leptos::prelude::*;
use otulab::plot::Select;

use crate::{
    state::{
        Data,
        keys::{EMBED, LESSON},
    },
    ui::{links::focus_view, live},
    views::{self, Place, TABS, Tab, View, open_place},
};

/// The name of the app, and a link for each tab.
pub fn masthead() -> AnyView {
    let data = expect_context::<Data>();
    let tab = |tab: &'static Tab| {
        let current = Signal::derive(move || (open_place().0 == tab).then_some("true"));
        link(
            tab.label.to_owned(),
            Signal::derive(move || tab.opening(data)),
            current,
        )
    };
    view! {
        <header class="masthead">
            <button type="button" class="skip button" on:click=|_| focus_view()>"Skip to the result"</button>
            <a class="brand" href="./" data-select="view=&lesson=">"OTU Lab"</a>
            <nav class="tabs" aria-label="Topics">{TABS.iter().map(tab).collect_view()}</nav>
        </header>
    }
    .into_any()
}

/// A link for each place of the open tab, if there are several.
pub fn places() -> AnyView {
    let data = expect_context::<Data>();
    let offered = Memo::new(move |_| open_place().0.offered(data));
    live(move || {
        let place = |place: &'static Place| {
            let first = move || {
                place
                    .offered(data)
                    .first()
                    .copied()
                    .unwrap_or(views::current())
            };
            let current = Signal::derive(move || (open_place().1 == place).then_some("page"));
            link(place.label.to_owned(), Signal::derive(first), current)
        };
        let places = Vec::from_iter(offered.get().into_iter().map(place));
        (places.len() > 1 && !LESSON.is_set()).then(|| {
            view! { <nav class="pages" aria-label="Pages of this topic">{places}</nav> }.into_any()
        })
    })
}

/// Links to the closed sections that come before the open one, or to those that come after it.
pub fn sections(are_before: bool) -> AnyView {
    let data = expect_context::<Data>();
    let closed = Memo::new(move |_| {
        let all = open_place().1.offered(data);
        let open = all.iter().position(|view| *view == views::current())?;
        let closed = if are_before {
            &all[..open]
        } else {
            &all[open + 1..]
        };
        (!closed.is_empty() && !LESSON.is_set() && !EMBED.is_set()).then(|| closed.to_vec())
    });
    let label = if are_before {
        "Earlier sections"
    } else {
        "Further sections"
    };
    live(move || {
        let heading = |view: &'static View| {
            link(
                view.heading(data),
                Signal::stored(view),
                Signal::stored(None),
            )
        };
        let links = Vec::from_iter(closed.get()?.into_iter().map(heading));
        Some(view! { <nav class="sections" aria-label=label>{links}</nav> }.into_any())
    })
}

fn link(
    label: String,
    view: Signal<&'static View>,
    current: Signal<Option<&'static str>>,
) -> AnyView {
    let select = move || {
        Select::view(view.get().name)
            .with(LESSON.name, "")
            .to_string()
    };
    view! { <a href=move || format!("?{}", select()) data-select=select aria-current=current>{label}</a> }.into_any()
}
