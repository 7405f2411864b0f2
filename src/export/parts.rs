//! Files in memory, a part at a time, for the page.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{
    Export, Format, Tsv,
    pairs::{self, Stretch},
};
use crate::{Error, Result, limits::Limits, progress::Progress, words};

/// A part has one pair for so many bytes of the limit, and so stays far below it.
const BYTES_A_PAIR: u64 = 1 << 10;

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub bytes: Vec<u8>,
    /// Where the next part starts, unless this is the last.
    pub next: Option<usize>,
}

/// Memory that takes no more than the limit on bytes.
struct Bounded<'a> {
    bytes: Vec<u8>,
    limits: &'a Limits,
}

impl Write for Bounded<'_> {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + more.len()) as u64 > self.limits.bytes {
            let limit = words::count(self.limits.bytes >> 20);
            let cause = format!("The file would be over {limit} MB, which is the limit.");
            return Err(self.limits.refuse(cause).into());
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Export<'_> {
    /// The part of a file that starts at 0, or at the [`next`](Part::next) of the part before. Only
    /// the files of pairs have more than one.
    pub fn part(
        &self,
        format: Format,
        start: usize,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Part> {
        let mut out = Bounded {
            bytes: Vec::new(),
            limits,
        };
        let stretch = Stretch {
            start,
            pairs: limits.bytes.div_ceil(BYTES_A_PAIR),
        };
        let tsv = &mut Tsv::new(&mut out);
        let next = match format {
            Format::Pairs => pairs::identities(self.analysis, stretch, tsv),
            Format::Distances => pairs::distances(self.analysis, stretch, tsv),
            _ => self.write(format, progress, tsv).map(|()| None),
        };
        let next = next.map_err(|error| {
            (error.downcast())
                .unwrap_or_else(|other: io::Error| Error::Unsuitable(other.to_string()))
        })?;
        Ok(Part {
            bytes: out.bytes,
            next,
        })
    }
}
