//! Whether the page is waiting for anything: the worker, the network or a timer of its own.

use std::thread::LocalKey;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

type Counter = LocalKey<ArcRwSignal<u32>>;

thread_local! {
    static WAITS: ArcRwSignal<u32> = ArcRwSignal::new(0);
    static PAUSES: ArcRwSignal<u32> = ArcRwSignal::new(0);
}

/// Counts as one thing that the page is waiting for, until it is dropped.
pub(super) struct Wait(&'static Counter);

impl Wait {
    pub fn begin() -> Self {
        Self::counted_in(&WAITS)
    }

    fn counted_in(counter: &'static Counter) -> Self {
        counter.with(|count| *count.write() += 1);
        Self(counter)
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.0.with(|count| *count.write() -= 1);
    }
}

/// Changes the page after a pause, unless the returned timer is dropped first.
pub fn after_pause(milliseconds: u32, change: impl FnOnce() + 'static) -> Timeout {
    let pause = Wait::counted_in(&PAUSES);
    Timeout::new(milliseconds, move || {
        change();
        drop(pause);
    })
}

/// Whether any answer or download is awaited. Reactive.
pub fn is_busy() -> bool {
    WAITS.with(Get::get) > 0
}

/// Whether the page may still change without the user doing anything. Reactive.
pub fn is_changing() -> bool {
    is_busy() || PAUSES.with(Get::get) > 0
}
