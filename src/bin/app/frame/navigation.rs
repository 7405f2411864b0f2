//! The masthead, and the links to views.

use leptos::prelude::*;
use otulab::plot::Select;

use crate::{
    state::{Data, keys::LESSON},
    ui::{links::focus_view, live},
    views::{self, GROUPS, Group, View, open_group},
};

/// The name of the app, and a link for each group of views.
pub fn masthead() -> AnyView {
    let data = expect_context::<Data>();
    let tab = |group: &'static Group| {
        let current = Signal::derive(move || (open_group() == group).then_some("true"));
        link(
            group.label,
            Signal::derive(move || group.opening(data)),
            current,
        )
    };
    view! {
        <header class="masthead">
            <button type="button" class="skip button" on:click=|_| focus_view()>"Skip to the result"</button>
            <a class="brand" href="./" data-select="view=&lesson=">"OTU Lab"</a>
            <nav class="tabs" aria-label="Topics">{GROUPS.iter().map(tab).collect_view()}</nav>
        </header>
    }
    .into_any()
}

/// A link for each view of the present group that the data can answer, if there are several.
pub fn pages() -> AnyView {
    let data = expect_context::<Data>();
    let offered = Memo::new(move |_| open_group().offered(data));
    live(move || {
        let page = |view: &'static View| {
            link(
                view.label,
                Signal::stored(view),
                Signal::derive(move || (views::current() == view).then_some("page")),
            )
        };
        let pages: Vec<_> = offered.get().into_iter().map(page).collect();
        (pages.len() > 1 && !LESSON.is_set()).then(|| {
            view! { <nav class="pages" aria-label="Views of this topic">{pages}</nav> }.into_any()
        })
    })
}

fn link(
    label: &'static str,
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
