//! The page's way to the worker: load files, ask queries, show progress, cancel.

mod busy;
mod failure;
mod files;
mod latest;
mod link;
mod queue;
pub mod remote;
mod template;
mod timing;
mod watch;

use std::rc::Rc;

use leptos::prelude::*;
use otulab::{
    analysis::Reference,
    prepare::Region,
    service::{Analyse, FilesId, Listed, Overview, Run, decode},
};

pub use busy::is_busy;
pub use failure::Failure;
pub use files::{Origin, download_bytes};
pub use latest::Latest;
pub use watch::{Answered, Question, Watch};

use files::Library;
use queue::Queue;
use timing::Timing;

/// What long work is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    pub label: &'static str,
    /// The share of this stage that is done, if known.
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
    library: Rc<Library>,
    queue: Rc<Queue>,
    timing: Timing,
}

/// A handle on the worker. There is one for the life of the page.
#[derive(Clone, Copy)]
pub struct Backend(StoredValue<Rc<Parts>, LocalStorage>);

impl Backend {
    /// Starts the worker, or the starter if the first request is a small one.
    pub fn start(starter: bool) -> Self {
        let library = Rc::new(Library::default());
        Self(StoredValue::new_local(Rc::new(Parts {
            queue: Queue::start(library.clone(), starter),
            library,
            timing: Timing::default(),
        })))
    }

    fn parts(self) -> Rc<Parts> {
        self.0.get_value()
    }

    /// How many threads the worker has. Reactive.
    pub fn threads(self) -> usize {
        self.parts().queue.threads.get()
    }

    /// What long work is doing, if there is any. Reactive.
    pub fn status(self) -> Option<Status> {
        let parts = self.parts();
        parts.queue.status.get().or(parts.library.status())
    }

    /// Ends long work with [`Failure::is_cancelled`]. Earlier runs still answer.
    pub fn cancel(self) {
        let parts = self.parts();
        parts.library.cancel();
        parts.queue.cancel();
    }

    /// Gets the bytes of some files and keeps them, so that runs can name them.
    pub async fn load(self, origin: Origin) -> Result<FilesId, Failure> {
        self.parts().library.load(origin).await
    }

    /// Frees files that no run will name again.
    pub fn release(self, files: FilesId) {
        self.parts().library.release(files);
    }

    /// Asks the worker. Dropping the future withdraws the query, and stops a long one.
    pub async fn ask<Q: Listed>(self, query: Q) -> Result<Q::Answer, Failure> {
        let answer = self.parts().queue.ask(query.request(), Q::LONG).await?;
        Ok(decode(&answer.bytes))
    }

    /// Asks for the analysis of the page's main data, which is timed until [`shown`](Self::shown).
    pub async fn analyse(self, run: Run) -> Result<Overview, Failure> {
        let (parts, started) = (self.parts(), timing::now());
        let answer = parts.queue.ask(Analyse { run }.request(), true).await?;
        parts.timing.analysed(started, answer.aligned);
        Ok(decode(&answer.bytes))
    }

    /// Says that the analysis is on screen. This ends its timing and starts the offline cache.
    pub fn shown(self) {
        self.parts().timing.shown();
    }

    /// The curves of the reference for a region of [`Reference::region_for`], from build time.
    pub async fn reference(self, region: &Region) -> Result<Reference, Failure> {
        let bytes = files::download_bytes(&format!("reference/{region}.bin")).await;
        let failure = || Failure::Download("The reference".to_owned());
        Ok(decode(&bytes.ok_or_else(failure)?))
    }
}

/// The address of a file of this build, from the folder that `index.html` names.
fn address_of(file: &str) -> String {
    let meta = document().query_selector("meta[name=build]").ok().flatten();
    let folder = meta.and_then(|meta| meta.get_attribute("content"));
    folder.unwrap_or_default() + file
}
