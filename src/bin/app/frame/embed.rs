//! The frame around a single figure that is embedded in a course page.

use leptos::prelude::*;
use web_sys::{FocusEvent, HtmlInputElement};

use crate::{
    state::{
        backend::{after_pause, is_busy},
        *,
    },
    ui::*,
    views,
};

/// How long the page must be idle before a figure counts as missing.
const PAUSE_MS: u32 = 400;

/// The link from an embedded figure to the whole app. A sandboxed frame may be unable to open links, so the
/// address that the user last tried to open is also shown for copying.
pub fn link_to_app() -> AnyView {
    let whole = Memo::new(|_| {
        address::track();
        let select = Select::view(views::current().name).with(EMBED.name, "");
        address::href(&select.to_string())
    });
    Effect::new(move || links::note_exit(whole.get()));
    let address = || location().origin().unwrap_or_default() + &links::exit();
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    view! {
        <p class="aside way-out">
            <a href=whole target="_blank" on:click=move |_| links::note_exit(whole.get_untracked())>"Open in OTU Lab"</a>
            <label>
                "or copy"
                <input
                    readonly
                    aria-label="Or copy the address"
                    prop:value=address
                    on:focus=select
                />
            </label>
        </p>
    }
    .into_any()
}

/// Shows a notice if the address asks to embed a figure that the view does not have.
pub fn absence(data: Data) -> AnyView {
    let (text, pause) = (RwSignal::new(String::new()), StoredValue::new_local(None));
    Effect::new(move || {
        let id = EMBED
            .text()
            .filter(|_| data.phase.get() == Phase::Done && !is_busy());
        let look = move |id: String| {
            if !matches!(
                document().query_selector(".embedded:not([hidden])"),
                Ok(Some(_))
            ) {
                text.set(format!(
                    "This view has no figure “{}” for this data.",
                    literal(&id)
                ));
            }
        };
        text.set(String::new());
        pause.set_value(id.map(|id| after_pause(PAUSE_MS, move || look(id))));
    });
    notice(move || text.get())
}
