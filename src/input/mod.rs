//! The types that describe users' files, and the low-level parsers for archives, FASTA, FASTQ and names.
//!
//! Start with [`Record`] and [`Collection`], which are the result of reading, and then [`Plan`], which says how
//! to read. The code that makes a plan and follows it is in `intake`.

pub(crate) mod cell;
mod collection;
pub mod entries;
pub mod examples;
pub mod feed;
pub(crate) mod header_fields;
pub(crate) mod labels;
pub(crate) mod lineage;
pub(crate) mod names;
pub mod plan;
mod ranks;
pub(crate) mod sequences;
mod taxonomy;
pub mod unpack;

use std::{io, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};

pub use collection::{Collection, Cutoff, Factor, FileReport, Record};
pub(crate) use labels::is_feature_id;
pub(crate) use names::is_digits;
pub use plan::{Choices, Part, Plan};
pub use taxonomy::{Taxonomy, Unlabelled};

use crate::{InputError, Result, limits::Limits};

/// A file as the user gave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The path of a large file that stays on disk until it is read. `bytes` is then empty.
    pub path: Option<PathBuf>,
}

impl Source {
    /// The name of text that was pasted into the page.
    pub const PASTED: &str = "pasted text";

    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
            path: None,
        }
    }

    /// Where its bytes are.
    pub fn body(&self) -> feed::Body<'_> {
        let in_memory = feed::Body::Bytes((&self.bytes).into());
        self.path.clone().map_or(in_memory, feed::Body::Path)
    }
}

/// The error for a file that the operating system cannot open or read.
pub fn unreadable(name: &str, error: &io::Error) -> crate::Error {
    crate::Error::unsuitable(format!("{name}: The file cannot be read: {error}."))
}

/// Makes the error for a faulty file. `cause` and `remedy` are whole sentences.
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
    unpack::Unpacker::new(limits).unpack(sources)
}

/// Identifies a set of files that are read together. The same id always means the same files.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FilesId(pub u32);

/// Holds sets of files.
pub trait Store: Sync {
    /// The bytes of one set. The page may have to download or resend them first.
    fn sources(&self, id: FilesId) -> Result<Arc<[Source]>>;
}

/// The sample for records that name no sample, when other records do name one.
pub const NO_SAMPLE: &str = "no_sample";
