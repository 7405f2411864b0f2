//! Streams a file in batches of entries, so that a whole sequencing run is never in memory at once.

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

/// How many entries are read to decide what a file holds.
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
    /// Opens the bytes, without decompressing them.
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
        let start = feed.source.as_mut()?.fill_buf().ok()?;
        if !start.starts_with(b"@") {
            return None;
        }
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
    /// The rest of the file, after `text`.
    source: Option<Box<dyn BufRead + Send + 'a>>,
}

impl<'a> Feed<'a> {
    /// Reads from a text that is already in memory.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        let (rest, line) = Entries::past_title(name, text).position();
        let offset = text.len() - rest;
        Self {
            name,
            text: text.into(),
            next: Place { offset, line },
            source: None,
        }
    }

    /// Reads from a FASTQ file, and decompresses it on the way.
    pub fn of(name: &'a str, body: &'a Body) -> Result<Self> {
        let mut source = body.open(name)?;
        if source.fill_buf().is_ok_and(|start| start.starts_with(GZIP)) {
            source = Box::new(BufReader::new(MultiGzDecoder::new(source)));
        }
        Ok(Self {
            source: Some(source),
            ..Self::new(name, "")
        })
    }

    /// Reads more of the file, until the text probably holds `count` entries.
    pub fn fill(&mut self, count: usize) -> Result<()> {
        let Some(source) = &mut self.source else {
            return Ok(());
        };
        let text = self.text.to_mut();
        text.drain(..std::mem::take(&mut self.next.offset));
        let ends = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let (mut lines, mut bytes) = (ends(text.as_bytes()), Vec::new());
        while lines < 4 * (count + 2) && text.len() < MAX_BYTES {
            bytes.clear();
            source
                .take(STEP)
                .read_to_end(&mut bytes)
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

    /// Returns up to `count` of the next entries, each with where it ends. An empty list means the end of the
    /// file.
    pub fn peek(&self, count: usize) -> Result<Vec<(Entry<'_>, Place)>> {
        let mut rest = Entries::at_line(self.name, &self.text[self.next.offset..], self.next.line);
        let mut entries = Vec::new();
        while entries.len() < count {
            match rest.next() {
                Some(Ok(entry)) => {
                    let (left, line) = rest.position();
                    let offset = self.text.len() - left;
                    entries.push((entry, Place { offset, line }));
                }
                // The entry may just be cut off by the end of the buffer. A real error will recur in the next
                // batch.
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

    /// Calls `visit` on each remaining entry.
    pub fn each(&mut self, mut visit: impl FnMut(&Entry)) -> Result<()> {
        loop {
            self.fill(GLANCE)?;
            let some = self.peek(GLANCE)?;
            some.iter().for_each(|(entry, _)| visit(entry));
            let Some(&(_, end)) = some.last() else {
                return Ok(());
            };
            self.resume(end);
        }
    }

    /// Continues after an entry that [`peek`](Self::peek) returned.
    pub fn resume(&mut self, place: Place) {
        self.next = place;
    }
}
