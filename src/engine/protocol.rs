//! What the page and the worker say to each other, as postcard bytes.
//!
//! The page and the worker always come from the same build, so the format needs no version.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, input::FilesId, progress::Stage};

/// How a request ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The encoded answer.
    Answer(Vec<u8>),
    /// The worker needs these files, and then the request again.
    Missing(FilesId),
    Failed(Error),
}

/// What the worker tells the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// The worker has started, with this many threads.
    Ready { threads: usize },
    /// The worker is still working on the request.
    Working(StageProgress),
    /// The worker has finished the request.
    Done {
        reply: Reply,
        /// How many milliseconds ago the computation of identities began and ended.
        aligned: Option<(f64, f64)>,
    },
    /// The worker has crashed. If there is no panic message, it ran out of memory.
    Crashed { panic: Option<String> },
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageProgress {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
    /// The time since the stage began.
    pub seconds: f64,
}

impl StageProgress {
    /// The fraction that is done, if the stage counts its steps.
    pub fn fraction(&self) -> Option<f64> {
        (self.total > 0).then(|| (self.done as f64 / self.total as f64).min(1.0))
    }

    /// The time that the stage still needs, once it has run long enough to tell.
    pub fn seconds_left(&self) -> Option<f64> {
        self.fraction()
            .filter(|&fraction| fraction > 0.0 && self.seconds >= 0.5)
            .map(|fraction| self.seconds * (1.0 - fraction) / fraction)
    }
}

/// Decodes the bytes that [`encode`](super::encode) made.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and the worker are of one build")
}
