//! Answers queries for both the command line and the worker. Start with `session.rs`, which holds the files
//! and the cache. `registry.rs` lists every query, and `protocol.rs` has the messages between the page and
//! the worker.
//!
//! ```
//! use otulab::{engine::Session, input::*, limits::Limits, progress::Unwatched, results::*};
//!
//! let session = Session::new(Limits::COMMAND_LINE);
//! let run = Run { files: FilesId(1000), ..Run::default() };
//! session.add_files(run.files, vec![Source::new("a.fasta", ">a\nACGTTGCAAGGCTTAA\n")]);
//! let results = Analyse::default().answer(&session.pipeline(run, &Unwatched))?;
//! assert_eq!(results.triplets.sequences, 1);
//! # Ok::<(), otulab::Error>(())
//! ```

mod protocol;
mod registry;
#[cfg(feature = "engine")]
mod session;
#[cfg(test)]
mod tests;

pub use protocol::{Notice, Reply, StageProgress, decode};
pub use registry::Registered;
#[cfg(feature = "cli")]
pub use registry::{Visitor, subcommands};
#[cfg(feature = "engine")]
pub use session::Session;

pub use crate::cache::encode;
