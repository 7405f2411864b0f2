//! Distinguishes a block that is waiting for its content from a block that will stay empty.

use leptos::prelude::*;

use crate::state::backend::{after_pause, is_busy};

/// How long the page must be idle. One answer can trigger another query, with a gap between them.
const PAUSE_MS: u32 = 100;

/// Becomes true when a block is empty and the page is idle, as after a failure. It resets when the block is filled.
pub fn stays_empty(is_empty: Signal<bool>) -> RwSignal<bool> {
    let (hidden, pause) = (RwSignal::new(false), StoredValue::new_local(None));
    Effect::new(move || {
        let is_abandoned = is_empty.get() && !is_busy();
        pause.set_value(is_abandoned.then(|| after_pause(PAUSE_MS, move || hidden.set(true))));
        if !is_empty.get() && hidden.get_untracked() {
            hidden.set(false);
        }
    });
    hidden
}
