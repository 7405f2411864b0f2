//! The panel that shows what is selected.

use leptos::{html::Section, prelude::*};

use super::{button, controls, live};
use crate::state::*;

/// Shows `blocks` while `key` has a value, and takes the focus whenever that changes.
pub fn detail(
    label: &'static str,
    key: Key,
    blocks: impl Fn() -> Vec<AnyView> + Send + Sync + 'static,
) -> AnyView {
    let (open, panel) = (Memo::new(move |_| key.is_set()), NodeRef::<Section>::new());
    Effect::new(move || {
        let is_framed = untrack(|| !LESSON.is_set() && !EMBED.is_set());
        if let (Some(_), Some(panel), true) = (key.text(), panel.get(), is_framed) {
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
