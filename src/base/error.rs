//! Why a job stopped, and what its user can do about it.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// The result of any job that reads input, takes long or has a limit.
pub type Result<T> = std::result::Result<T, Error>;

/// A change of one setting that would solve a problem. The command line shows the change as an option, and
/// the page shows it as a button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remedy {
    /// What the change does, such as “Keep all sequences”.
    pub action: String,
    /// The name of the setting.
    pub setting: String,
    /// The new value. It is empty for the default, and `None` if only the user can know the value.
    pub value: Option<String>,
}

impl Remedy {
    pub fn new(action: impl Into<String>, setting: &str, value: Option<&str>) -> Self {
        Self {
            action: action.into(),
            setting: setting.to_owned(),
            value: value.map(str::to_owned),
        }
    }
}

/// A message for the user. The text names no option and no view, so that both front ends can show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    pub remedies: Vec<Remedy>,
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            remedies: Vec::new(),
        }
    }
}

impl Message {
    /// Adds a remedy.
    pub fn offering(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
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

/// Why a job stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The data exceeds one of the [`Limits`](crate::limits::Limits). Each front end adds its own advice.
    #[error("{0}")]
    TooLarge(String),
    /// The data or the settings do not allow what was asked.
    #[error("{0}")]
    Unsuitable(Message),
    /// The user stopped the job.
    #[error("Cancelled.")]
    Cancelled,
}

impl Error {
    pub fn unsuitable(message: impl Into<Message>) -> Self {
        Self::Unsuitable(message.into())
    }

    /// The changes of settings that would help.
    pub fn remedies(&self) -> &[Remedy] {
        match self {
            Self::Unsuitable(message) => &message.remedies,
            _ => &[],
        }
    }
}

/// Lets a job that writes use `?` on both kinds of failure.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
