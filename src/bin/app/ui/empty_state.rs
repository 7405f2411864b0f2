//! Tells a block that is waiting for its content from one that will get none.

use leptos::prelude::*;

use crate::state::backend::{after_pause, is_busy};

/// How long the page must be idle. One answer can trigger another query, with a gap between them.
const PAUSE_MS: u32 = 100;

/// True once a block is empty while nothing is awaited, as after a failure, and until it is filled.
pub fn stays_empty(is_empty: Signal<bool>) -> RwSignal<bool> {
    let (hidden, pause) = (RwSignal::new(false), StoredValue::new_local(None));
    Effect::new(move || {
        let is_left = is_empty.get() && !is_busy();
        pause.set_value(is_left.then(|| after_pause(PAUSE_MS, move || hidden.set(true))));
        if !is_empty.get() && hidden.get_untracked() {
            hidden.set(false);
        }
    });
    hidden
}
