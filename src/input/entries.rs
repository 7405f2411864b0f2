//! Reads FASTA and FASTQ one entry at a time, without copying and whatever their length.

use super::{fault, sequences};
use crate::{
    Error, Result,
    sequence::{Sequence, mask},
};

/// One entry of a FASTA or FASTQ file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// The name of its file.
    pub file: &'a str,
    /// The line of its header, from 1.
    pub line: u64,
    /// The header without its `>` or `@`.
    pub header: &'a str,
    /// The lines of the sequence, as written.
    pub body: &'a str,
    /// The lines of the qualities, as written; `None` in FASTA.
    quality_lines: Option<&'a str>,
}

/// A header up to its first space or `;`.
pub fn id_of(header: &str) -> &str {
    header
        .split(|letter: char| letter == ';' || letter.is_whitespace())
        .next()
        .unwrap_or(header)
}

impl<'a> Entry<'a> {
    /// The header up to its first space or `;`.
    pub fn id(&self) -> &'a str {
        id_of(self.header)
    }

    /// In FASTQ, the Phred score of each letter.
    pub fn qualities(&self) -> Option<impl Iterator<Item = u8> + 'a> {
        Some(
            self.quality_lines?
                .bytes()
                .filter(u8::is_ascii_graphic)
                .map(|score| score - b'!'),
        )
    }

    /// The letters, without the gaps of an alignment or the spaces and numbers of pasted text.
    pub fn sequence(&self) -> Result<Sequence> {
        if let Ok(sequence) = self.body.trim_end().parse() {
            return Ok(sequence);
        }
        let mut letters = Vec::with_capacity(self.body.len());
        for (line, text) in (self.line + 1..).zip(self.body.lines()) {
            if text.starts_with([';', '#']) || text.trim() == "//" {
                continue;
            }
            for letter in text.chars() {
                match letter {
                    _ if letter.is_ascii() && mask(letter as u8) != 0 => letters.push(letter as u8),
                    '?' => letters.push(b'N'),
                    '-' | '.' | '~' | '0'..='9' | '\u{feff}' | '\u{200b}' => {}
                    _ if letter.is_whitespace() => {}
                    _ => return Err(self.not_dna(line, letter)),
                }
            }
        }
        Sequence::new(&letters).map_err(|error| Error::unsuitable(error.to_string()))
    }

    fn not_dna(&self, line: u64, letter: char) -> Error {
        let amino_acids = self
            .body
            .bytes()
            .filter(|letter| b"EFILPQ".contains(&letter.to_ascii_uppercase()))
            .count();
        let name = match self.id() {
            "" => "this sequence".to_owned(),
            id => format!("“{id}”"),
        };
        let (cause, remedy) = if letter == '>' {
            (
                "A header starts in the middle of this line.".to_owned(),
                "Start a new line before the “>”.",
            )
        } else if amino_acids * 8 > self.body.len() && amino_acids > 2 {
            (
                format!("“{letter}” is not a nucleotide: {name} looks like protein or plain text."),
                "Open DNA or RNA sequences, such as 16S genes.",
            )
        } else {
            (
                format!(
                    "“{}” in {name} is not a nucleotide or an IUPAC ambiguity code.",
                    letter.escape_debug()
                ),
                "Remove it, or write N for an unknown base.",
            )
        };
        fault(self.file, Some(line), &cause, remedy)
    }
}

/// The entries of a text. It ends after its first error.
///
/// ```
/// use otulab::input::entries::Entries;
/// let entry = Entries::new("a.fastq", "@a\nACG\n+\n!+I\n").next().unwrap().unwrap();
/// assert!(entry.qualities().unwrap().eq([0, 10, 40]));
/// ```
#[derive(Clone, Debug)]
pub struct Entries<'a> {
    file: &'a str,
    rest: &'a str,
    /// The line at which `rest` starts.
    line: u64,
}

impl<'a> Entries<'a> {
    /// Reads `text`, as [`Unpacked::text`](super::unpack::Unpacked::text) gives it.
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self::at_line(file, text, 1)
    }

    /// The same of a text that starts at this line of its file.
    pub(crate) fn at_line(file: &'a str, rest: &'a str, line: u64) -> Self {
        Self { file, rest, line }
    }

    /// How many bytes are left, and the line at which they start.
    pub(crate) fn position(&self) -> (usize, u64) {
        (self.rest.len(), self.line)
    }

    /// As [`new`](Self::new), from the first header of a FASTA text that starts with a title.
    pub fn past_title(file: &'a str, text: &'a str) -> Self {
        let mut entries = Self::new(file, text);
        let is_title = sequences::format(text) == Some("FASTA")
            && !entries.skip_title().lines().any(sequences::is_sequence);
        if is_title {
            entries
        } else {
            Self::new(file, text)
        }
    }

    fn take_line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        (self.rest, self.line) = (rest, self.line + 1);
        line
    }

    /// Takes lines up to the end, or until `is_done` says so of the text ahead and the last line.
    fn take_lines(&mut self, mut is_done: impl FnMut(&str, &str) -> bool) -> &'a str {
        let (start, mut last) = (self.rest, "");
        while !is_done(self.rest, last) && !self.rest.is_empty() {
            last = self.take_line();
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Skips the lines before the first `>`, such as a title.
    pub(crate) fn skip_title(&mut self) -> &'a str {
        self.take_lines(|ahead, _| starts_fasta(ahead))
    }

    fn entry(&mut self) -> Result<Entry<'a>> {
        let (file, line) = (self.file, self.line);
        let first = self.take_line().trim_matches(is_blank);
        let entry = |header: &'a str, body, quality_lines| Entry {
            file,
            line,
            header: header.trim(),
            body,
            quality_lines,
        };
        let broken = |cause: &str| {
            fault(
                file,
                Some(line),
                cause,
                "The file may be truncated or edited: download or export it again.",
            )
        };
        if let Some(header) = first.strip_prefix('>') {
            return Ok(entry(
                header,
                self.take_lines(|ahead, _| starts_fasta(ahead)),
                None,
            ));
        }
        let header = first
            .strip_prefix('@')
            .ok_or_else(|| broken("A header that starts with “>” or “@” should be here."))?;
        let body = self.take_lines(|ahead, _| ahead.starts_with(['+', '@']));
        if !self.take_line().starts_with('+') {
            return Err(broken(&format!(
                "The read “{}” has no “+” line and no qualities.",
                id_of(header)
            )));
        }
        let count = |text: &str| text.bytes().filter(u8::is_ascii_graphic).count();
        let (letters, mut scores) = (count(body), 0);
        let qualities = self.take_lines(|_, last| {
            scores += count(last);
            scores >= letters
        });
        if scores != letters {
            return Err(broken(&format!(
                "The read “{}” has {letters} letters, but not as many qualities.",
                id_of(header)
            )));
        }
        Ok(entry(header, body, Some(qualities)))
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Result<Entry<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.take_lines(|ahead, _| {
            !ahead
                .trim_start_matches(is_blank)
                .starts_with(['\n', '#', ';'])
        });
        if self.rest.trim_start_matches(is_blank).is_empty() {
            return None;
        }
        Some(self.entry().inspect_err(|_| self.rest = ""))
    }
}

/// Whether a letter takes no part in a line. Joined files have byte-order marks in their middle.
fn is_blank(letter: char) -> bool {
    letter == '\u{feff}' || (letter != '\n' && letter.is_whitespace())
}

/// Whether a text starts with a FASTA header.
pub(crate) fn starts_fasta(text: &str) -> bool {
    text.trim_start_matches(is_blank).starts_with('>')
}
