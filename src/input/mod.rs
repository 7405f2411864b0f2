//! What users' files hold: their bytes, entries and names, the records that they give, and the
//! [`Plan`] by which they are read. The readers themselves are in `intake`.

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
    /// In place of `bytes`, a large file that stays on disk until it is read.
    pub path: Option<PathBuf>,
}

impl Source {
    /// The name of text that was pasted into the page.
    pub const PASTED: &str = "pasted text";

    /// A file of this name and content.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
            path: None,
        }
    }

    /// Where its bytes are.
    pub fn body(&self) -> feed::Body<'_> {
        (self.path.clone()).map_or(feed::Body::Bytes((&self.bytes).into()), feed::Body::Path)
    }
}

/// The error of a file that the system will not give.
pub fn unreadable(name: &str, error: &io::Error) -> crate::Error {
    crate::Error::unsuitable(format!("{name}: The file cannot be read: {error}."))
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
    unpack::Unpacker::new(limits).unpack(sources)
}

/// The number of a set of files that are read together. The same number is always the same files.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FilesId(pub u32);

/// Holds sets of files.
pub trait Store: Sync {
    /// The bytes of one set. The page may have to download or resend them first.
    fn sources(&self, id: FilesId) -> Result<Arc<[Source]>>;
}

/// The sample of the records that name none, where other records do.
pub const NO_SAMPLE: &str = "no_sample";
