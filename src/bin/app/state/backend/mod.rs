//! The page's connection to the worker. It loads files, sends queries, reports progress and cancels work. Start with
//! [`Backend`], and then read `queue.rs`.

mod busy;
mod failure;
mod files;
mod latest;
mod queue;
pub mod remote;
mod timing;
mod watch;
mod worker;

use std::{rc::Rc, sync::Arc};

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use otulab::{
    align::Template,
    engine::{Registered, decode},
    input::{FilesId, Source, examples},
    results::{Analyse, Query, Results, Run},
};

pub use busy::{after_pause, is_busy, is_changing};
pub use failure::Failure;
pub use files::{Files, Origin, bytes_of, download_bytes, named};
pub use latest::Latest;
pub use watch::{Answered, Question, Watch};

use files::FileStore;
use queue::Queue;
use timing::Timing;

/// How long the worker's download waits after the precomputed result, in milliseconds.
const LULL_MS: u32 = 500;

/// The progress of a long task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    pub label: &'static str,
    /// The fraction of this stage that is done, if known.
    pub fraction: Option<f64>,
    /// The time that this stage still needs, if known.
    pub seconds_left: Option<f64>,
}

impl Status {
    fn of(label: &'static str) -> Self {
        Self {
            label,
            fraction: None,
            seconds_left: None,
        }
    }
}

struct Parts {
    store: Rc<FileStore>,
    queue: Rc<Queue>,
    timing: Timing,
}

/// A handle on the worker. There is one for the life of the page.
#[derive(Clone, Copy)]
pub struct Backend(StoredValue<Rc<Parts>, LocalStorage>);

impl Backend {
    /// A backend whose worker starts with the first query, or with [`connect`](Self::connect).
    pub fn new() -> Self {
        let store = Rc::new(FileStore::new());
        Self(StoredValue::new_local(Rc::new(Parts {
            queue: Queue::new(store.clone()),
            store,
            timing: Timing::default(),
        })))
    }

    /// Starts the worker ahead of a query, so that it loads while the files do.
    pub fn connect(self) {
        self.parts().queue.connect();
    }

    fn parts(self) -> Rc<Parts> {
        self.0.get_value()
    }

    /// How many threads the worker has. Reactive.
    pub fn threads(self) -> usize {
        self.parts().queue.threads.get()
    }

    /// The progress of the long task that is running, if there is one. Reactive.
    pub fn status(self) -> Option<Status> {
        let parts = self.parts();
        parts.queue.status.get().or(parts.store.status())
    }

    /// Cancels long tasks, which then fail with [`Failure::is_cancelled`]. Earlier runs can still be queried.
    pub fn cancel(self) {
        let parts = self.parts();
        parts.store.cancel();
        parts.queue.cancel();
    }

    /// Gets the bytes of some files and keeps them, so that runs can name them.
    pub async fn load(self, origin: Origin) -> Result<FilesId, Failure> {
        self.parts().store.load(origin).await
    }

    /// The bytes of files that have been loaded.
    pub fn files(self, files: FilesId) -> Files {
        self.parts().store.get(files).unwrap_or_default()
    }

    /// Frees files that no run will name again.
    pub fn release(self, files: FilesId) {
        self.parts().store.release(files);
    }

    /// Asks the worker. Dropping the future withdraws the query, and stops a long one.
    pub async fn ask<Q: Registered>(self, run: &Run, query: Q) -> Result<Q::Answer, Failure> {
        let answer = self.parts().queue.ask(query.request(run), Q::LONG).await?;
        Ok(decode(&answer.bytes))
    }

    /// Asks for the analysis of the page's main data, which is timed until [`shown`](Self::shown).
    pub async fn analyse(self, run: &Run, query: &Analyse) -> Result<Results, Failure> {
        let (parts, started) = (self.parts(), timing::now());
        let answer = parts.queue.ask(query.request(run), true).await?;
        parts.timing.analysed(started, answer.aligned);
        Ok(decode(&answer.bytes))
    }

    /// An answer that was computed when the site was built. A draft build has no such answers.
    pub async fn precomputed<Q: Query>(self, name: &str) -> Option<Q::Answer> {
        let bytes = download_bytes(&format!("precomputed/{name}.bin")).await?;
        Some(decode(&bytes))
    }

    /// After the precomputed result is shown, starts the worker in the background and has it analyse the same
    /// run. The
    /// next view then finds the identities in the worker's cache. It does nothing if a query has already
    /// started the worker.
    pub async fn warm_up(self, run: Run) {
        TimeoutFuture::new(LULL_MS).await;
        let Parts { store, queue, .. } = &*self.parts();
        if queue.is_connected() {
            return;
        }
        queue.connect();
        // Failures are ignored: a view that needs the worker asks again, and reports its own.
        if store
            .fetch(Origin::Example(&examples::ALL[0]))
            .await
            .is_ok()
        {
            _ = queue
                .ask_once(Analyse::default().request(&run), true, false)
                .await;
        }
    }

    /// Says that the analysis is on screen. This ends its timing and starts the offline cache.
    pub fn shown(self) {
        self.parts().timing.shown();
    }

    /// The bytes of the bundled NAST template.
    pub async fn template(self) -> Result<Arc<Source>, Failure> {
        let bytes = download_bytes(Template::FILE).await;
        let template = bytes.map(|bytes| Arc::new(Source::new(Template::FILE, bytes)));
        template.ok_or_else(|| Failure::Download("The template".to_owned()))
    }
}

/// The address of a file of this build, from the folder that `index.html` names.
fn address_of(file: &str) -> String {
    let meta = document().query_selector("meta[name=build]").ok().flatten();
    let folder = meta.and_then(|meta| meta.get_attribute("content"));
    folder.unwrap_or_default() + file
}
