//! Reads a file some entries at a time, so that a sequencer's run is never in memory whole.

use std::{
    borrow::Cow,
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

use flate2::bufread::MultiGzDecoder;

use super::{
    entries::{Entries, Entry},
    unpack::{GZIP, damaged, plain_text},
    unreadable,
};
use crate::Result;

/// How many entries of a file tell what it is.
pub const GLANCE: usize = 1_000;
/// The most text that is held at once.
const MAX_BYTES: usize = 8 << 20;
const STEP: u64 = 64 << 10;

/// Where a file's bytes are. They may be gzipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body<'a> {
    Bytes(Cow<'a, [u8]>),
    Path(PathBuf),
}

impl Body<'_> {
    /// Its bytes as they are.
    pub fn open(&self, name: &str) -> Result<Box<dyn BufRead + Send + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&**bytes),
            Self::Path(path) => Box::new(BufReader::new(
                std::fs::File::open(path).map_err(|error| unreadable(name, &error))?,
            )),
        })
    }

    /// The text of its first [`GLANCE`] entries, if it is FASTQ and has more.
    pub(crate) fn head(&self, name: &str) -> Option<String> {
        let mut feed = Feed::of(name, self).ok()?;
        feed.source
            .as_mut()?
            .fill_buf()
            .ok()?
            .starts_with(b"@")
            .then_some(())?;
        feed.fill(GLANCE + 1).ok()?;
        let entries = feed.peek(GLANCE + 1).ok()?;
        (entries.len() > GLANCE).then(|| feed.text[..entries[GLANCE - 1].1.offset].to_owned())
    }
}

/// Where an entry ends.
#[derive(Clone, Copy)]
pub struct Place {
    offset: usize,
    line: u64,
}

/// The entries of a file that are still to be read.
pub struct Feed<'a> {
    name: &'a str,
    text: Cow<'a, str>,
    next: Place,
    /// What follows the text.
    source: Option<Box<dyn BufRead + Send + 'a>>,
}

impl<'a> Feed<'a> {
    /// Of a whole text.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        let (rest, line) = Entries::past_title(name, text).position();
        Self {
            name,
            text: text.into(),
            next: Place {
                offset: text.len() - rest,
                line,
            },
            source: None,
        }
    }

    /// Of FASTQ, which is unpacked as it is read.
    pub fn of(name: &'a str, body: &'a Body) -> Result<Self> {
        let mut source = body.open(name)?;
        if source.fill_buf().is_ok_and(|it| it.starts_with(GZIP)) {
            source = Box::new(BufReader::new(MultiGzDecoder::new(source)));
        }
        Ok(Self {
            source: Some(source),
            ..Self::new(name, "")
        })
    }

    /// Reads on, until it is likely to hold `count` entries.
    pub fn fill(&mut self, count: usize) -> Result<()> {
        let Some(source) = &mut self.source else {
            return Ok(());
        };
        let text = self.text.to_mut();
        text.drain(..std::mem::take(&mut self.next.offset));
        let ends = |bytes: &[u8]| bytes.iter().filter(|&&it| it == b'\n').count();
        let (mut lines, mut bytes) = (ends(text.as_bytes()), Vec::new());
        while lines < 4 * (count + 2) && text.len() < MAX_BYTES {
            bytes.clear();
            (source.take(STEP).read_to_end(&mut bytes))
                .and_then(|_| source.take(MAX_BYTES as u64).read_until(b'\n', &mut bytes))
                .map_err(|_| damaged(self.name))?;
            if bytes.is_empty() {
                self.source = None;
                break;
            }
            lines += ends(&bytes);
            text.push_str(&plain_text(&bytes));
        }
        Ok(())
    }

    /// Up to `count` of the next entries, each with its end. There are none only at the end.
    pub fn peek(&self, count: usize) -> Result<Vec<(Entry<'_>, Place)>> {
        let mut rest = Entries::at_line(self.name, &self.text[self.next.offset..], self.next.line);
        let mut entries = Vec::new();
        while entries.len() < count {
            match rest.next() {
                Some(Ok(entry)) => {
                    let (left, line) = rest.position();
                    entries.push((
                        entry,
                        Place {
                            offset: self.text.len() - left,
                            line,
                        },
                    ));
                }
                // It may only be cut off here. If not, it will be the first of a later round.
                Some(Err(_)) if self.source.is_some() && !entries.is_empty() => break,
                Some(Err(error)) => return Err(error),
                None if self.source.is_some() && entries.is_empty() => {
                    return Err(damaged(self.name));
                }
                None => break,
            }
        }
        Ok(entries)
    }

    /// Gives `visit` each entry that is left.
    pub fn each(&mut self, mut visit: impl FnMut(&Entry)) -> Result<()> {
        loop {
            self.fill(GLANCE)?;
            let some = self.peek(GLANCE)?;
            some.iter().for_each(|it| visit(&it.0));
            let Some(&(_, end)) = some.last() else {
                return Ok(());
            };
            self.resume(end);
        }
    }

    /// Goes on after an entry that [`peek`](Self::peek) gave.
    pub fn resume(&mut self, place: Place) {
        self.next = place;
    }
}
