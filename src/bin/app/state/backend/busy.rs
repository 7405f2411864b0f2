//! Whether the page is waiting for anything, from the worker or the network.

use leptos::prelude::*;

thread_local! {
    static WAITS: ArcRwSignal<u32> = ArcRwSignal::new(0);
}

/// Counts as one wait until it is dropped.
pub(super) struct Wait(());

impl Wait {
    pub fn begin() -> Self {
        WAITS.with(|waits| *waits.write() += 1);
        Self(())
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        WAITS.with(|waits| *waits.write() -= 1);
    }
}

/// Whether any answer or download is awaited. Reactive.
pub fn is_busy() -> bool {
    WAITS.with(Get::get) > 0
}
