//! The selected sequence or taxon, which all views share, and the search box that sets it.

use leptos::{ev, prelude::*};
use otulab::{
    plot::{Markup, Select, words},
    reference::current_name,
    results::{Find, Found, Resolve, Run, Selected},
};

use crate::{
    state::*,
    ui::{ask_named, ask_of, field, italic},
};

/// The id of the selected record, or else the name of the selected taxon. Reactive.
pub fn current() -> Option<String> {
    of(&Current)
}

/// Like [`current`], but for any address.
pub fn of(address: &impl Keys) -> Option<String> {
    address.text(RECORD).or_else(|| address.text(SPECIES))
}

/// A taxon's name in italics, followed by its current name if it has been renamed.
pub fn name(name: &str) -> String {
    let now = current_name(name).map(|new_name| format!(" (now {})", italic(new_name)));
    format!("{}{}", italic(name), now.unwrap_or_default())
}

/// What the selection matches in this data, and a notice that appears if it matches nothing.
pub fn selected(analysis: &Analysis) -> (Memo<Option<Selected>>, AnyView) {
    let asked = ask_named(analysis, |_| Some(Resolve { text: current()? }));
    let selected = Memo::new(move |last: Option<&Option<Selected>>| match asked.get() {
        Some(answered) => Some(answered.answer.clone()),
        None => last.filter(|_| asked.is_pending()).cloned().flatten(),
    });
    (selected, asked.failure())
}

/// The search by species or id, which shows and sets the selection.
pub fn search(analysis: &Analysis) -> AnyView {
    search_in(named(analysis))
}

/// The run to search. It includes predicted names once the reference has loaded.
pub fn named(analysis: &Analysis) -> Signal<Option<Run>> {
    let run = analysis.named_run().0;
    Signal::derive(move || Some(run.get()))
}

/// Like [`search`], but in any run.
pub fn search_in(run: Signal<Option<Run>>) -> AnyView {
    let choose = |found: Option<&Found>| match found {
        Some(Found::Record { id, .. }) => Select::record(id),
        Some(Found::Taxon { name, .. }) => Select::species(name),
        None => Select::record(""),
    };
    search_with(run, "Species, genus or id", Signal::derive(current), choose)
}

/// A search box that shows `value`. `choose` turns a hit into a selection, and gets `None` when the box is emptied.
pub fn search_with(
    run: Signal<Option<Run>>,
    label: &'static str,
    value: Signal<Option<String>>,
    choose: fn(Option<&Found>) -> Select,
) -> AnyView {
    // The typed text, which is `Some` while the list is open, and the hit that Enter would choose.
    let (typed, active) = (RwSignal::new(None::<String>), RwSignal::new(0_usize));
    // The user may press Enter before the worker has answered the search.
    let entered = RwSignal::new(false);
    let asked = ask_of(move || {
        let (run, text) = (run.get()?, typed.get()?);
        let threshold = THRESHOLD.get().unwrap_or(otulab::Threshold::CONVENTIONAL);
        let (most, otus) = (8, (method(), threshold));
        Some((run, Find { text, most, otus }))
    });
    let finds = Memo::new(move |last: Option<&Vec<Found>>| match asked.get() {
        Some(answered) => answered.answer.clone(),
        None => last.cloned().unwrap_or_default(),
    });
    Effect::new(move || {
        if let Some(answered) = asked.get().filter(|_| entered.get()) {
            entered.set(false);
            if let Some(found) = answered.answer.get(active.get_untracked()) {
                typed.set(None);
                address::go(&choose(Some(found)));
            }
        }
    });
    let is_separator = |character: char| !character.is_alphabetic();
    let id = StoredValue::new(label.to_lowercase().replace(is_separator, "-"));
    let option = move |at: usize| format!("{}-{at}", id.get_value());
    let list = move || {
        let mut markup = Markup::default();
        for (at, found) in finds.read().iter().enumerate() {
            let (title, detail) = match found {
                Found::Taxon {
                    name,
                    records,
                    is_predicted,
                } => {
                    let now = current_name(name).map(|new_name| format!("now {new_name}, "));
                    let predicted = if *is_predicted { "predicted for " } else { "" };
                    (
                        name,
                        now.unwrap_or_default() + predicted + &words::counted(*records, "sequence"),
                    )
                }
                Found::Record { id, name } => {
                    let now = name
                        .as_deref()
                        .and_then(current_name)
                        .map(|new_name| format!(", now {new_name}"));
                    (id, name.iter().cloned().chain(now).collect())
                }
            };
            let (select, is_active) = (choose(Some(found)), at == active.get());
            markup.open(
                "li",
                &[
                    ("id", &option(at)),
                    ("role", &"option"),
                    ("aria-selected", &is_active),
                    ("data-select", &select),
                ],
            );
            markup.element("span", &[], title).text(" ");
            markup.element("small", &[], &detail).close("li");
        }
        if finds.read().is_empty() && asked.get().is_some() {
            markup.element(
                "li",
                &[("role", &"option"), ("aria-disabled", &true)],
                "No matches",
            );
        }
        markup.finish()
    };
    let open = move |text: String| {
        typed.set(Some(text));
        active.set(0);
        entered.set(false);
    };
    let press = move |event: ev::KeyboardEvent| {
        let last = finds.read_untracked().len().saturating_sub(1);
        let is_emptied =
            event_target_value(&event).trim().is_empty() && active.get_untracked() == 0;
        match event.key().as_str() {
            "ArrowDown" if typed.read_untracked().is_none() => open(event_target_value(&event)),
            "ArrowDown" => active.update(|at| *at = (*at + 1).min(last)),
            "ArrowUp" => active.update(|at| *at = at.saturating_sub(1)),
            "Escape" => typed.set(None),
            "Enter" if is_emptied && value.read_untracked().is_some() => typed.set(None),
            "Enter" => entered.set(typed.read_untracked().is_some()),
            _ => return,
        }
        event.prevent_default();
    };
    let input = move |event| {
        let text = event_target_value(&event);
        if text.is_empty() && value.read_untracked().is_some() {
            address::go(&choose(None));
        }
        open(text);
    };
    let is_open = move || typed.read().is_some();
    let line = view! {
        <input
            type="search"
            role="combobox"
            spellcheck="false"
            autocomplete="off"
            placeholder="Search"
            aria-controls=id.get_value()
            aria-expanded=move || is_open().to_string()
            aria-activedescendant=move || is_open().then(|| option(active.get()))
            prop:value=move || typed.get().or(value.get()).unwrap_or_default()
            on:input=input
            on:click=move |event| open(event_target_value(&event))
            on:keydown=press
            on:blur=move |_| typed.set(None)
        />
    };
    view! {
        <div class="search">
            {field(label, line.into_any())}
            <ul
                id=id.get_value()
                role="listbox"
                aria-label="Search results"
                hidden=move || !is_open()
                inner_html=list
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| typed.set(None)
            />
        </div>
    }
    .into_any()
}
