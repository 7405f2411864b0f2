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
    /// How many more bytes may be read. The arrays of a valid file do not overlap, so together they fit in the
    /// file.
    left: usize,
}

fn number(entry: &[u8; ENTRY], at: usize) -> usize {
    u32::from_be_bytes([entry[at], entry[at + 1], entry[at + 2], entry[at + 3]]) as usize
}

impl<'a> Directory<'a> {
    fn new(file: &'a [u8]) -> Option<Self> {
        let root = file.get(6..)?.first_chunk()?;
        let (entries, _) = file.get(number(root, 20)..)?.as_chunks();
        let entries = entries.get(..number(root, 12))?;
        Some(Self {
            file,
            entries,
            left: file.len(),
        })
    }

    /// Returns the array with this tag and the first of these `numbers` that exists, or an empty array.
    fn take(&mut self, tag: &[u8; 4], numbers: &[usize]) -> Result<&'a [u8], Failure> {
        let find = |&wanted: &usize| {
            self.entries
                .iter()
                .find(|entry| entry.starts_with(tag) && number(entry, 4) == wanted)
        };
        let Some(entry) = numbers.iter().find_map(find) else {
            return Ok(&[]);
        };
        let size = number(entry, 16);
        self.left = self.left.checked_sub(size).ok_or(Failure::Damaged)?;
        // An array of up to four bytes is stored in place of its offset.
        let rest = if size <= 4 {
            entry.get(20..)
        } else {
            self.file.get(number(entry, 20)..)
        };
        rest.and_then(|rest| rest.get(..size))
            .ok_or(Failure::Damaged)
    }
}

/// Reads a file's base calls, their quality scores and the four dye channels.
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
        // A fragment-analysis file has a size standard (`StdF`), and does not map its dyes to bases (`FWO_`).
        let has = |tag: &[u8]| directory.entries.iter().any(|entry| entry.starts_with(tag));
        return Err(if has(b"StdF") || !has(b"FWO_") {
            Failure::Fragments
        } else {
            Failure::NoCalls
        });
    }
    let as_base = |&call: &u8| if mask(call) == 0 { b'N' } else { call };
    let calls = Vec::from_iter(calls.iter().map(as_base));
    let qualities = directory.take(b"PCON", &[2, 1])?;
    // Old base callers write zeros.
    let has_qualities =
        qualities.len() == calls.len() && (qualities.iter().any(|&score| score > 0));

    let mut signal = Signal::default();
    let peaks = directory.take(b"PLOC", &[2, 1])?.as_chunks().0.iter();
    signal.peaks = peaks.map(|&peak| u16::from_be_bytes(peak)).collect();
    for (&base, tag) in directory.take(b"FWO_", &[1])?.iter().zip(9..=12) {
        let heights = directory.take(b"DATA", &[tag])?.as_chunks().0.iter();
        if code(base) != AMBIGUOUS {
            signal.channels[usize::from(code(base))] =
                heights.map(|&height| i16::from_be_bytes(height)).collect();
        }
    }
    let is_whole = signal.peaks.len() == calls.len()
        && signal.channels.iter().all(|channel| !channel.is_empty());
    Ok(Trace {
        calls: Sequence::new(&calls).map_err(|_| Failure::Damaged)?,
        qualities: has_qualities.then(|| qualities.to_vec()),
        signal: is_whole.then_some(signal),
    })
}
