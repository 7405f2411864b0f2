//! Writes files into memory one part at a time, so that the page can download a large file.

use std::io::{self, Write};

use super::{
    Export, Format,
    pairs::{self, Stretch},
};
use crate::{limits::Limits, results::prelude::*, tsv::Tsv, words};

/// A part holds one pair for every so many bytes of the size limit, which keeps the part far below the limit.
const BYTES_A_PAIR: u64 = 1 << 10;

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub bytes: Vec<u8>,
    /// Where the next part starts, unless this is the last.
    pub next: Option<usize>,
}

/// A buffer that refuses to grow past the size limit.
struct Bounded<'a> {
    bytes: Vec<u8>,
    limits: &'a Limits,
}

impl Write for Bounded<'_> {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + more.len()) as u64 > self.limits.bytes {
            let limit = words::count(self.limits.bytes >> 20);
            let cause = format!("The file would be over {limit} MB, which is the limit.");
            return Err(Error::TooLarge(cause).into());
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
            Format::Pairs => pairs::identities(self.analysis, None, stretch, tsv),
            Format::Distances => pairs::distances(self.analysis, stretch, tsv),
            _ => self.write(format, progress, tsv).map(|()| None),
        };
        let next = next.map_err(|error| {
            (error.downcast())
                .unwrap_or_else(|other: io::Error| Error::unsuitable(other.to_string()))
        })?;
        Ok(Part {
            bytes: out.bytes,
            next,
        })
    }
}

/// A part of a file for another program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteFile {
    pub format: Format,
    pub method: Method,
    pub threshold: Threshold,
    /// The time in ISO 8601.
    pub date: String,
    /// 0, and then the [`next`](Part::next) of each answer.
    pub start: usize,
}

impl Query for WriteFile {
    type Answer = Part;
    const LONG: bool = true;
    const CACHED: bool = false;

    fn answer(&self, pipeline: &Pipeline) -> Result<Part> {
        let export = Export {
            collection: &*pipeline.collection()?,
            analysis: &*pipeline.analysis()?,
            settings: &pipeline.settings,
            limits: pipeline.limits,
            method: self.method,
            threshold: self.threshold,
            date: &self.date,
        };
        export.part(self.format, self.start, pipeline.limits, pipeline.progress)
    }
}
