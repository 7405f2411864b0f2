//! The JavaScript functions that the worker calls.

use otulab::engine::{Notice, encode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host)]
    fn post(notice: Vec<u8>);

    /// Whether the page has cancelled the request. The call is slow, and only the worker's own thread may
    /// make it.
    #[wasm_bindgen(js_namespace = host, js_name = isCancelled)]
    pub fn is_cancelled() -> bool;

    /// The time in milliseconds, on a clock that all threads share.
    #[wasm_bindgen(js_namespace = Date)]
    pub fn now() -> f64;
}

/// Sends a notice to the page. Only the worker's own thread may call this.
pub fn tell(notice: &Notice) {
    post(encode(notice));
}
