//! Why the page got no answer.

use otulab::{Error, Remedy, plot::prose::literal};

use crate::state::alerts;

/// Why the page got no answer. Each message gives the cause, and says what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The query itself failed, or was cancelled.
    #[error("{}{}", .0, if matches!(.0, Error::TooLarge(_)) { " Use the otulab command line, which can handle more data." } else { "" })]
    Query(#[from] Error),
    #[error(
        "{0} could not be opened. If it is a folder, choose the files inside it. Otherwise, choose the file again."
    )]
    Unreadable(String),
    #[error(
        "{0} could not be downloaded. Check your connection and try again. If that fails, reload the page, because the \
         site may have been updated."
    )]
    Download(String),
    #[error(
        "{0} could not be downloaded. {1} Check that the link leads to the raw file, or save the file and open it here."
    )]
    Link(String, String),
    #[error(
        "The analysis could not start ({0}). Check your connection and try again. If that fails, reload the page, because \
         the site may have been updated."
    )]
    Unavailable(String),
    #[error(
        "The analysis ran out of memory. Raise the minimum identity under “Settings”, analyse less data, or use the \
         otulab command line."
    )]
    OutOfMemory,
    #[error(
        "The analysis crashed. This is a bug in OTU Lab, not a problem with your data. Try again, and please report this \
         message: {0}"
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

    /// Shows an alert, unless the user cancelled the work.
    pub fn alert_unless_cancelled(&self) {
        if !self.is_cancelled() {
            self.alert();
        }
    }

    /// The changes of settings that would help.
    pub fn remedies(&self) -> &[Remedy] {
        match self {
            Self::Query(error) => error.remedies(),
            _ => &[],
        }
    }
}
