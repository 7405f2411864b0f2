//! Turns FASTA and FASTQ entries into records.

use super::{
    Record,
    cell::count,
    entries::{Entries, Entry, starts_fasta},
    fault,
    header_fields::field,
};
use crate::{
    Result,
    parallel::Parallel,
    sequence::{Sequence, mask},
    words::shortened,
};

/// How many lines may come before the first header.
const MAX_TITLE_LINES: usize = 30;

/// Whether a text is nucleotides alone, and too long to be a word.
pub(crate) fn is_sequence(text: &str) -> bool {
    let mut letters = text.bytes().filter(|letter| !b" -.".contains(letter));
    letters.clone().count() >= 16 && letters.all(|letter| mask(letter) != 0)
}

/// “FASTA” or “FASTQ”, if the text is either.
pub(crate) fn format(text: &str) -> Option<&'static str> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    if lines.clone().next()?.trim_start().starts_with('@') {
        return Some("FASTQ");
    }
    let first = lines.clone().take(MAX_TITLE_LINES).position(starts_fasta)?;
    let mut ahead = lines.skip(first).take(MAX_TITLE_LINES);
    // Ids that were copied into a table may keep their `>`.
    let is_row = |line: &&str| starts_fasta(line) && line.contains(['\t', ',', ';']);
    let is_table = ahead.clone().take(2).filter(is_row).count() == 2 && !ahead.any(is_sequence);
    (!is_table).then_some("FASTA")
}

/// Reads a FASTA or FASTQ text. Stops after `room + 1` entries, which shows the caller that there are too many.
pub(crate) fn entries<'a>(file: &'a str, text: &'a str, room: usize) -> Result<Vec<Entry<'a>>> {
    let mut entries = Entries::new(file, text);
    if format(text) == Some("FASTA")
        && let Some(at) = entries.skip_title().lines().position(is_sequence)
    {
        return Err(no_header(file, at as u64 + 1));
    }
    entries.take(room.saturating_add(1)).collect()
}

/// The error for a sequence with no header above it.
pub(crate) fn no_header(file: &str, line: u64) -> crate::Error {
    let remedy = "Put a line such as “>isolate1 Bacillus subtilis” above each sequence.";
    fault(file, Some(line), "This sequence has no header.", remedy)
}

impl<'a> Entry<'a> {
    /// The first word of a field of its header.
    fn word(&self, key: &str) -> Option<&'a str> {
        field(self.header, key)?.split_whitespace().next()
    }

    /// How many reads or copies it stands for.
    pub(crate) fn size(&self) -> Result<u64> {
        self.word("size").map_or(Ok(1), |size| {
            count(size, '.').ok_or_else(|| {
                let cause = format!("The size “{}” is not a count.", shortened(size));
                let remedy = "Write a whole number, as in “;size=12;”.";
                fault(self.file, Some(self.line), &cause, remedy)
            })
        })
    }

    /// The sample that its header names.
    pub(crate) fn sample(&self) -> Option<&'a str> {
        let sample = field(self.header, "sample");
        sample.filter(|name| !name.is_empty())
    }
}

/// Makes a record of each entry. Only the id and the size are read from the header, and the plan does the rest.
pub(crate) fn records(entries: &[Entry]) -> Result<Vec<Record>> {
    let record = |entry: &Entry| {
        Ok(Record {
            id: entry.id().to_owned(),
            header: entry.header.to_owned(),
            size: entry.size()?,
            sequence: unpadded(entry.sequence()?),
            line: entry.line,
            ..Record::default()
        })
    };
    entries.try_par_map(record)
}

/// Removes the runs of N with which alignments and base callers pad the ends of a sequence.
fn unpadded(sequence: Sequence) -> Sequence {
    let (bases, is_called) = (sequence.bases(), |base: &u8| *base != b'N');
    let first = bases.iter().position(is_called);
    match first.zip(bases.iter().rposition(is_called)) {
        Some((first, last)) if last + 1 - first < bases.len() => sequence.slice(first..last + 1),
        _ => sequence,
    }
}
