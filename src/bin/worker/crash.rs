//! Detects a panic or a failed allocation on any thread, and tells the page.

use std::sync::OnceLock;

use otulab::engine::Notice;
use wasm_bindgen::prelude::*;

use crate::host;

static PANIC: OnceLock<String> = OnceLock::new();

/// Starts to note crashes.
pub fn listen() {
    std::panic::set_hook(Box::new(|panic| {
        PANIC.get_or_init(|| panic.to_string());
    }));
    if crate::has_pool() {
        rayon::broadcast(|_| pool::listen());
    }
}

/// Tells the page why a call into the worker has thrown. A failed allocation aborts without a panic.
#[wasm_bindgen(js_name = reportCrash)]
pub fn report() {
    host::tell(&Notice::Crashed {
        panic: PANIC.get().cloned(),
    });
}

/// Detects a crash in a thread of the pool, which would otherwise leave the other threads waiting for ever.
pub mod pool {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use wasm_bindgen::prelude::*;

    static BROKEN: AtomicBool = AtomicBool::new(false);

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = addEventListener)]
        fn add_event_listener(event: &str, listener: &JsValue);
    }

    /// The pool's loader runs each thread inside a promise, so a crash shows up as a rejected promise.
    pub(super) fn listen() {
        let listener = Closure::once_into_js(|| BROKEN.store(true, Relaxed));
        add_event_listener("unhandledrejection", &listener);
    }

    /// Throws if a thread has died.
    pub fn check() {
        if BROKEN.load(Relaxed) {
            wasm_bindgen::throw_str("a thread of the pool has died");
        }
    }
}
