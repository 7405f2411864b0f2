//! The values of the settings that correct what is made of a Sanger read.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// What the user says of one read: `READ=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OfRead<T> {
    pub read: String,
    pub value: T,
}

impl<T> OfRead<T> {
    /// The last that a list says of a read.
    pub fn find<'a>(list: &'a [Self], read: &str) -> Option<&'a T> {
        Some(&list.iter().rfind(|it| it.read == read)?.value)
    }

    /// Puts a value, or none, in the place of all that a list says of a read.
    pub fn replace(list: &mut Vec<Self>, read: &str, value: Option<T>) {
        list.retain(|it| it.read != read);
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
        let (read, value) = (text.rsplit_once('=').filter(|it| !it.1.trim().is_empty()))
            .ok_or_else(|| format!("“{text}” is not the name of a read, “=” and a value"))?;
        let value = value.trim().parse::<T>().map_err(|it| it.to_string())?;
        Ok(Self {
            read: read.trim().to_owned(),
            value,
        })
    }
}

/// Some calls of a read, counted from 1, with both ends included.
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
        calls.ok_or_else(|| format!("“{text}” is not a first and a last call, such as 30-750"))
    }
}
