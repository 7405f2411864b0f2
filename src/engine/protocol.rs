//! What the page and the worker say to each other, as postcard bytes.
//!
//! Both are always of one build, so the format needs no version.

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
    /// It has started, on so many threads.
    Ready { threads: usize },
    /// It is working on the request.
    Working(StageProgress),
    /// It has finished the request.
    Done {
        reply: Reply,
        /// How many milliseconds ago it began, and ended, finding identities.
        aligned: Option<(f64, f64)>,
    },
    /// It can do no more. Without a panic's message, memory has run out.
    Crashed { panic: Option<String> },
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageProgress {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
    /// Since the stage began.
    pub seconds: f64,
}

impl StageProgress {
    /// The share that is done, if the stage counts its steps.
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

/// The message that [`encode`](super::encode) made these bytes of.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and the worker are of one build")
}
