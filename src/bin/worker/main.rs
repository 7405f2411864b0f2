//! The worker, which answers the page's requests from a [`Session`]. `assets/worker.js` loads it. Start with
//! [`respond`].

mod crash;
mod host;
mod precompute;
mod watcher;

use std::sync::LazyLock;

use otulab::{
    engine::{Notice, Session},
    input::{FilesId, Source},
    limits::Limits,
};
use wasm_bindgen::prelude::*;
pub use wasm_bindgen_rayon::init_thread_pool;

use watcher::Watcher;

static SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(Limits::PAGE));

/// Every thread of the pool runs this too, so the set-up is in [`start`].
fn main() {}

/// Whether the loader has started a pool of threads. Without one, Rayon works on the calling thread.
fn has_pool() -> bool {
    rayon::current_num_threads() > 1
}

/// Tells the page that requests will be answered. The pool, if any, must be up.
#[wasm_bindgen]
pub fn start() {
    crash::listen();
    host::tell(&Notice::Ready {
        threads: rayon::current_num_threads(),
    });
}

/// Collects the files that JavaScript hands over, until they are added to the session.
#[wasm_bindgen]
#[derive(Default)]
pub struct Delivery(Vec<Source>);

#[wasm_bindgen]
impl Delivery {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.0.push(Source::new(name, bytes));
    }

    /// Adds the files to the session, under the id that the page gave them.
    pub fn finish(self, id: u32) {
        SESSION.add_files(FilesId(id), self.0);
    }
}

/// Answers a request, and reports progress meanwhile.
#[wasm_bindgen]
pub fn respond(request: &[u8]) {
    let watcher = Watcher::new();
    let reply = watcher.watch(|| SESSION.respond(request, &watcher));
    host::tell(&Notice::Done {
        reply,
        aligned: watcher.aligned(),
    });
}
