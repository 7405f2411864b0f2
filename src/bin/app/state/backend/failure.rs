//! Why the page got no answer.

use otulab::{Error, Remedy, plot::prose::literal};

use crate::state::alerts;

/// Why the page got no answer. It displays as cause and remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The query itself failed, or was cancelled.
    #[error("{}{}", .0, if matches!(.0, Error::TooLarge(_)) { " Use the otulab command line, which takes more." } else { "" })]
    Query(#[from] Error),
    #[error(
        "{0} could not be opened. If it is a folder, choose the files in it; else choose it again."
    )]
    Unreadable(String),
    #[error(
        "{0} could not be downloaded. Check the connection and try again, or reload the page: the site may have been updated."
    )]
    Download(String),
    #[error(
        "{0} could not be downloaded. {1} Check that the link leads to the raw file, or save the file and open it here."
    )]
    Link(String, String),
    #[error(
        "The analysis could not start ({0}). Check the connection and try again, or reload the page: the site may have been updated."
    )]
    Unavailable(String),
    #[error(
        "The analysis ran out of memory. Raise the floor, analyse part of the data, or use the otulab command line, which takes more."
    )]
    OutOfMemory,
    #[error(
        "The analysis crashed, which is a fault in OTU Lab and not in your data. Try again, and please report this: {0}"
    )]
    Crashed(String),
}

impl Failure {
    pub(super) const CANCELLED: Self = Self::Query(Error::Cancelled);

    /// Whether the user stopped the work.
    pub fn is_cancelled(&self) -> bool {
        *self == Self::CANCELLED
    }

    /// Shows it as an alert.
    pub fn alert(&self) {
        alerts::warn(&literal(&self.to_string()));
    }

    /// The changes of settings that would help.
    pub fn remedies(&self) -> &[Remedy] {
        match self {
            Self::Query(error) => error.remedies(),
            _ => &[],
        }
    }
}
