//! The panel that shows what is selected.

use leptos::{html::Section, prelude::*};

use super::{button, controls, live};
use crate::state::*;

/// Shows `blocks` while `key` has a value. The panel takes the focus whenever that value changes.
pub fn detail(
    label: &'static str,
    key: Key,
    blocks: impl Fn() -> Vec<AnyView> + Send + Sync + 'static,
) -> AnyView {
    let (open, panel) = (Memo::new(move |_| key.is_set()), NodeRef::<Section>::new());
    Effect::new(move || {
        let may_take_focus = untrack(|| !LESSON.is_set() && !EMBED.is_set());
        if let (Some(_), Some(panel), true) = (key.text(), panel.get(), may_take_focus) {
            _ = panel.focus();
        }
    });
    live(move || {
        open.get().then(|| {
            view! {
                <section node_ref=panel class="panel stack" tabindex="-1" aria-label=label>
                    {untrack(&blocks)}
                    {controls(vec![button("Close", move || key.set(""))])}
                </section>
            }
            .into_any()
        })
    })
}
