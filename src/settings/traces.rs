//! The values of the settings that correct how a Sanger read is trimmed or assigned.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The user's choice for one read, written `READ=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OfRead<T> {
    pub read: String,
    pub value: T,
}

impl<T> OfRead<T> {
    /// Finds the last value that the list gives for a read.
    pub fn find<'a>(list: &'a [Self], read: &str) -> Option<&'a T> {
        Some(&list.iter().rfind(|entry| entry.read == read)?.value)
    }

    /// Removes the list's entries for a read, and adds `value` if there is one.
    pub fn replace(list: &mut Vec<Self>, read: &str, value: Option<T>) {
        list.retain(|entry| entry.read != read);
        list.extend(value.map(|value| Self {
            read: read.to_owned(),
            value,
        }));
    }
}

impl<T: fmt::Display> fmt::Display for OfRead<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.read, self.value)
    }
}

impl<T: FromStr<Err: fmt::Display>> FromStr for OfRead<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (read, value) = (text
            .rsplit_once('=')
            .filter(|(_, value)| !value.trim().is_empty()))
        .ok_or_else(|| format!("“{text}” is not of the form READ=VALUE"))?;
        let value = value
            .trim()
            .parse::<T>()
            .map_err(|error| error.to_string())?;
        Ok(Self {
            read: read.trim().to_owned(),
            value,
        })
    }
}

/// A range of base calls in a read, counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Calls {
    pub first: usize,
    pub last: usize,
}

impl fmt::Display for Calls {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.first, self.last)
    }
}

impl FromStr for Calls {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let calls = text.split_once(['-', '–']).and_then(|(first, last)| {
            let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (1 <= first && first <= last).then_some(Self { first, last })
        });
        calls.ok_or_else(|| format!("“{text}” is not a range of bases, such as 30-750"))
    }
}
