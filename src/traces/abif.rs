//! Reads the ABIF files of Applied Biosystems' sequencers.
//!
//! A file is a directory of tagged arrays, all big-endian ("Applied Biosystems Genetic Analysis Data
//! File Format", 2009). The one crate that reads it brings an HTTP client along.

use super::{Failure, Signal, Trace};
use crate::sequence::{AMBIGUOUS, Sequence, code, mask};

/// The bytes of a directory entry: tag, number, type, size of an element, count, size, offset, spare.
const ENTRY: usize = 28;

/// The arrays of a file.
struct Directory<'a> {
    file: &'a [u8],
    entries: &'a [[u8; ENTRY]],
    /// How many more bytes may be taken. Sound arrays do not overlap, so all fit in the file.
    left: usize,
}

fn number(entry: &[u8; ENTRY], at: usize) -> usize {
    u32::from_be_bytes([entry[at], entry[at + 1], entry[at + 2], entry[at + 3]]) as usize
}

impl<'a> Directory<'a> {
    fn new(file: &'a [u8]) -> Option<Self> {
        let root = file.get(6..)?.first_chunk()?;
        let entries = file
            .get(number(root, 20)..)?
            .as_chunks()
            .0
            .get(..number(root, 12))?;
        Some(Self {
            file,
            entries,
            left: file.len(),
        })
    }

    /// The array of a tag, by the first of these numbers that it has; empty if there is none.
    fn take(&mut self, tag: &[u8; 4], numbers: &[usize]) -> Result<&'a [u8], Failure> {
        let find = |&wanted: &usize| {
            (self.entries.iter()).find(|it| it.starts_with(tag) && number(it, 4) == wanted)
        };
        let Some(entry) = numbers.iter().find_map(find) else {
            return Ok(&[]);
        };
        let size = number(entry, 16);
        self.left = self.left.checked_sub(size).ok_or(Failure::Damaged)?;
        // Up to four bytes stand in the place of their offset.
        let rest = if size <= 4 {
            entry.get(20..)
        } else {
            self.file.get(number(entry, 20)..)
        };
        rest.and_then(|it| it.get(..size)).ok_or(Failure::Damaged)
    }
}

/// The calls of a file, as its base caller left them, with their qualities and the four channels.
pub(super) fn read(file: &[u8]) -> Result<Trace, Failure> {
    if !file.starts_with(b"ABIF") {
        return Err(if file.is_empty() {
            Failure::Damaged
        } else {
            Failure::NoTrace
        });
    }
    let mut directory = Directory::new(file).ok_or(Failure::Damaged)?;
    let calls = directory.take(b"PBAS", &[2, 1])?;
    if calls.is_empty() {
        // Fragment analysis has a size standard, and its dyes stand for no bases.
        let has = |tag: &[u8]| directory.entries.iter().any(|it| it.starts_with(tag));
        return Err(if has(b"StdF") || !has(b"FWO_") {
            Failure::Fragments
        } else {
            Failure::NoCalls
        });
    }
    let calls = Vec::from_iter(
        calls
            .iter()
            .map(|&it| if mask(it) == 0 { b'N' } else { it }),
    );
    let qualities = directory.take(b"PCON", &[2, 1])?;
    // Old base callers write zeros.
    let has_qualities = qualities.len() == calls.len() && (qualities.iter().any(|&it| it > 0));

    let mut signal = Signal::default();
    let peaks = directory.take(b"PLOC", &[2, 1])?.as_chunks().0.iter();
    signal.peaks = peaks.map(|&it| u16::from_be_bytes(it)).collect();
    for (&base, tag) in directory.take(b"FWO_", &[1])?.iter().zip(9..=12) {
        let heights = directory.take(b"DATA", &[tag])?.as_chunks().0.iter();
        if code(base) != AMBIGUOUS {
            signal.channels[usize::from(code(base))] =
                heights.map(|&it| i16::from_be_bytes(it)).collect();
        }
    }
    let is_whole =
        signal.peaks.len() == calls.len() && signal.channels.iter().all(|it| !it.is_empty());
    Ok(Trace {
        calls: Sequence::new(&calls).map_err(|_| Failure::Damaged)?,
        qualities: has_qualities.then(|| qualities.to_vec()),
        signal: is_whole.then_some(signal),
    })
}
