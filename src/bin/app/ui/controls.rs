//! Labelled controls. Each shows and sets one key of the address.

use leptos::prelude::*;
use otulab::cluster::Method;

use super::{Text, group};
use crate::state::{Key, keys::METHOD};

/// The choices of a control, as (value, label). The empty value clears the key.
pub type Choices = Vec<(String, String)>;

/// Makes [`Choices`] from string literals.
pub fn choices(pairs: &[(&str, &str)]) -> Choices {
    pairs
        .iter()
        .map(|&(value, label)| (value.to_owned(), label.to_owned()))
        .collect()
}

/// Controls in a row that wraps.
pub fn controls(controls: Vec<AnyView>) -> AnyView {
    group("controls", controls)
}

/// A button.
pub fn button(label: &'static str, action: impl Fn() + 'static) -> AnyView {
    fn erased(label: &'static str, action: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class="button" on:click=move |_| action()>{label}</button> }
            .into_any()
    }
    erased(label, Box::new(action))
}

/// A button that opens and closes something.
pub fn toggle(label: impl Into<Text>, open: RwSignal<bool>) -> AnyView {
    let label: Text = label.into();
    view! {
        <button type="button" class="button" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
            {move || label.get()}
        </button>
    }
    .into_any()
}

/// A control under its label.
pub fn field(label: &'static str, control: AnyView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

/// A menu for `key`, which shows `default` while the key has no value.
pub fn menu(label: &'static str, key: Key, default: &str, choices: Choices) -> AnyView {
    let default = default.to_owned();
    let value = Signal::derive(move || key.text().unwrap_or_else(|| default.clone()));
    menu_with(
        label,
        value,
        Signal::stored(choices),
        Callback::new(move |value| key.set(value)),
    )
}

/// A menu that is not tied to a key. If the current value is not among the choices, it is added to them.
pub fn menu_with(
    label: &'static str,
    value: Signal<String>,
    choices: Signal<Choices>,
    choose: Callback<String>,
) -> AnyView {
    let options = move || {
        let (mut choices, current) = (choices.get(), value.get());
        if !choices
            .iter()
            .any(|(value, _)| value.eq_ignore_ascii_case(&current))
        {
            choices.push((current.clone(), current.clone()));
        }
        let option = |(value, label): (String, String)| {
            let selected = value.eq_ignore_ascii_case(&current);
            view! { <option value=value prop:selected=selected>{label}</option> }
        };
        choices.into_iter().map(option).collect_view()
    };
    let menu = view! {
        <select on:change=move |event| choose.run(event_target_value(&event))>{options}</select>
    };
    field(label, menu.into_any())
}

/// Radio buttons side by side. `default` is chosen while the key has no value.
pub fn segments(label: &'static str, key: Key, default: &'static str, choices: Choices) -> AnyView {
    segments_with(
        label,
        key,
        Signal::derive(move || key.text().unwrap_or(default.to_owned())),
        choices,
    )
}

/// Like [`segments`], but the caller says which value is chosen.
pub fn segments_with(
    label: &'static str,
    key: Key,
    chosen: Signal<String>,
    choices: Choices,
) -> AnyView {
    let segment = |(value, text): (String, String)| {
        let own = value.clone();
        let checked = move || chosen.read().eq_ignore_ascii_case(&own);
        view! {
            <label>
                <input type="radio" name=key.name prop:checked=checked on:change=move |_| key.set(&value) />
                <span>{text}</span>
            </label>
        }
    };
    view! {
        <fieldset class="field">
            <legend>{label}</legend>
            <div class="segments">{choices.into_iter().map(segment).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

/// A check box for a [switch](Key::switch).
pub fn switch(label: &'static str, key: Key) -> AnyView {
    switch_with(
        label.to_owned(),
        Signal::derive(move || key.is_set()),
        Callback::new(move |on| key.set(if on { "1" } else { "" })),
    )
}

/// A check box that is not tied to a key.
pub fn switch_with(label: String, on: Signal<bool>, turn: Callback<bool>) -> AnyView {
    view! {
        <label class="switch">
            <input type="checkbox" prop:checked=on on:change=move |event| turn.run(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

/// Check boxes that belong together.
pub fn switch_group(label: &'static str, switches: Vec<AnyView>) -> AnyView {
    view! { <fieldset class="field"><legend>{label}</legend>{switches}</fieldset> }.into_any()
}

/// A text field that sets `key` on Enter, or when it loses the focus. An invalid value is explained below it.
pub fn entry(label: &'static str, key: Key, placeholder: &'static str) -> AnyView {
    let fault = RwSignal::new(String::new());
    let change = move |event| {
        let text = event_target_value(&event);
        match key.refusal(text.trim()) {
            Some(reason) => fault.set(reason),
            None => {
                fault.set(String::new());
                key.set(text.trim());
            }
        }
    };
    let line = view! {
        <input
            type="text"
            spellcheck="false"
            autocomplete="off"
            placeholder=placeholder
            aria-invalid=move || (!fault.read().is_empty()).to_string()
            prop:value=move || key.text().unwrap_or_default()
            on:change=change
        />
    };
    view! {
        <div class="entry">
            {field(label, line.into_any())}
            <p class="fault" role="alert">{fault}</p>
        </div>
    }
    .into_any()
}

/// A menu of clustering algorithms.
pub fn algorithm_menu(offered: &[Method]) -> AnyView {
    let choices = offered
        .iter()
        .map(|method| (method.name().to_owned(), method.label().to_owned()));
    menu(
        "Algorithm",
        METHOD,
        Method::default().name(),
        choices.collect(),
    )
}
