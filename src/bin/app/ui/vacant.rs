//! Tells a block that is waiting for its content from one that will get none.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::backend::is_busy;

/// One answer may lead to the next question, so a shorter pause is not the end of waiting.
const PAUSE_MS: u32 = 100;

/// Holds from when a block is empty with nothing awaited, as after a failure, until it is filled.
pub fn vacant(is_empty: Signal<bool>) -> RwSignal<bool> {
    let (vacant, pause) = (RwSignal::new(false), StoredValue::new_local(None));
    Effect::new(move || {
        let is_left = is_empty.get() && !is_busy();
        pause.set_value(is_left.then(|| Timeout::new(PAUSE_MS, move || vacant.set(true))));
        if !is_empty.get() && vacant.get_untracked() {
            vacant.set(false);
        }
    });
    vacant
}
