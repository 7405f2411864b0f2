//! A table of results. The command line, the downloads, the page and the report all write this one type.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Threshold, identity::Identity, prose};

/// One value of a table. Text may come from a user, so every writer must escape it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Text(String),
    /// Text with [markup](crate::plot::prose). The page shows its italics, and a file gets the plain words.
    Prose(String),
    Count(u64),
    Number {
        value: f64,
        decimals: u8,
    },
    /// Written `NA`.
    Missing,
}

impl Cell {
    /// The name of a taxon, which the page shows in italics.
    pub fn taxon(name: &str) -> Self {
        Self::Prose(prose::italic(name))
    }

    /// A score or a probability, to four decimals, or `NA`.
    pub fn score(value: Option<f64>) -> Self {
        value.map_or(Self::Missing, |value| Self::Number { value, decimals: 4 })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Prose(text) => formatter.write_str(&prose::plain(text)),
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Number { value, decimals } => {
                write!(formatter, "{value:.*}", usize::from(*decimals))
            }
            Self::Missing => formatter.write_str("NA"),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<u32> for Cell {
    fn from(count: u32) -> Self {
        Self::Count(count.into())
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<Threshold> for Cell {
    fn from(threshold: Threshold) -> Self {
        Self::Number {
            value: threshold.percent(),
            decimals: 1,
        }
    }
}

impl From<Identity> for Cell {
    fn from(identity: Identity) -> Self {
        Self::Number {
            value: identity.percent(),
            decimals: 4,
        }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// Named columns and their rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table whose width is known at compile time.
    pub fn new<const N: usize>(
        columns: [&str; N],
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) -> Self {
        Self {
            columns: columns.map(str::to_owned).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }
}
