//! Bytes → records.
//!
//! ```
//! use otulab::{input::*, limits::Limits, progress::Unwatched};
//! let file = Source::new("a.fasta", ">a;species=Bacillus_subtilis;size=3;\nACGU\n");
//! let collection = read(&[file], &ReadOptions::default(), &Limits::PAGE, &Unwatched).unwrap();
//! assert_eq!(collection.records[0].taxonomy.name(Rank::Species), Some("Bacillus subtilis"));
//! ```

mod collection;
mod cutoff;
mod distances;
pub mod entries;
pub mod examples;
mod header;
mod labels;
mod lineage;
mod measured;
mod named;
mod names;
mod options;
mod reader;
mod roster;
mod sequences;
mod tables;
mod taxonomy;
mod twins;
pub mod unpack;

use serde::{Deserialize, Serialize};

pub use collection::{Candidate, Choice, Collection, FileReport, Record, Setting};
pub use cutoff::Cutoff;
pub(crate) use named::named;
pub(crate) use names::is_digits;
pub use options::{HeaderPattern, Labels, ReadOptions};
pub use reader::Reader;
pub use taxonomy::{Rank, Taxonomy, Unlabelled};

use crate::{
    Result,
    limits::Limits,
    progress::{Progress, Stage},
};

/// A file as the user gave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Source {
    /// A file of this name and content.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

/// Why a file could not be read, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{file}{}: {cause} {remedy}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct InputError {
    pub file: String,
    pub line: Option<u64>,
    pub cause: String,
    pub remedy: String,
}

/// The error of a file. `cause` and `remedy` are sentences.
pub(crate) fn fault(file: &str, line: Option<u64>, cause: &str, remedy: &str) -> crate::Error {
    InputError {
        file: file.to_owned(),
        line,
        cause: cause.to_owned(),
        remedy: remedy.to_owned(),
    }
    .into()
}

/// The files in `sources`, with archives replaced by their members.
pub fn unpack_all<'a>(sources: &'a [Source], limits: &Limits) -> Result<Vec<unpack::Unpacked<'a>>> {
    let (mut unpacker, mut files) = (unpack::Unpacker::new(limits), Vec::new());
    for source in sources {
        files.extend(unpacker.unpack(source)?);
    }
    Ok(files)
}

/// Reads any mix of files, and joins their sequences, taxonomies and counts by id.
pub fn read(
    sources: &[Source],
    options: &ReadOptions,
    limits: &Limits,
    progress: &dyn Progress,
) -> Result<Collection> {
    progress.begin(Stage::Reading, 0);
    let files = unpack_all(sources, limits)?;
    progress.begin(Stage::Reading, files.len() as u64);
    let mut reader = Reader::new(options, limits);
    for file in files {
        reader.add(&file)?;
        progress.advance(1)?;
    }
    reader.finish()
}
