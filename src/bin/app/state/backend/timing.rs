//! The `analysis` and `identities` entries of the browser's performance timeline.

use std::cell::Cell;

use leptos::prelude::window;
use wasm_bindgen::prelude::*;

use super::worker::object;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds on the page's timeline.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(js_namespace = performance)]
    fn measure(name: &str, options: &JsValue);
}

/// A start and an end on the page's timeline.
pub type Interval = (f64, f64);

/// When the analysis that is about to be shown began, and when it found its identities.
#[derive(Default)]
pub struct Timing(Cell<Option<(f64, Interval)>>);

impl Timing {
    /// Records the times of an analysis. Identities that were already cached count as taking no time.
    pub fn analysed(&self, started: f64, aligned: Option<Interval>) {
        let aligned = aligned.unwrap_or((started, started));
        self.0.set(Some((started, aligned)));
    }

    /// Tells `assets/boot.js` that a result is on screen, and records its measures. The
    /// precomputed result has none, since nothing was analysed for it.
    pub fn shown(&self) {
        if let Ok(event) = web_sys::Event::new("otulab-shown") {
            window().dispatch_event(&event).ok();
        }
        let Some((started, aligned)) = self.0.take() else {
            return;
        };
        for (name, (start, end)) in [("identities", aligned), ("analysis", (started, now()))] {
            // The worker's times come from the wall clock, which can jump, so keep them inside the interval.
            let start = start.max(started);
            let interval = [("start", start.into()), ("end", end.max(start).into())];
            measure(name, &object(&interval));
        }
    }
}
