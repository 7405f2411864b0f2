//! Reads FASTA and FASTQ text one entry at a time, without copying it.

use super::{fault, sequences};
use crate::{
    Error, Result,
    sequence::{Sequence, mask},
    words::counted,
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
    let ends_id = |letter: char| letter == ';' || letter.is_whitespace();
    header.split(ends_id).next().unwrap_or(header)
}

impl<'a> Entry<'a> {
    /// The header up to its first space or `;`.
    pub fn id(&self) -> &'a str {
        id_of(self.header)
    }

    /// In FASTQ, the Phred score of each base.
    pub fn qualities(&self) -> Option<impl Iterator<Item = u8> + 'a> {
        let scores = self.quality_lines?.bytes().filter(u8::is_ascii_graphic);
        Some(scores.map(|score| score - b'!'))
    }

    /// The bases, without the gaps of an alignment or the spaces and numbers of pasted text.
    pub fn sequence(&self) -> Result<Sequence> {
        if let Ok(sequence) = self.body.trim_end().parse() {
            return Ok(sequence);
        }
        let mut bases = Vec::with_capacity(self.body.len());
        for (line, text) in (self.line + 1..).zip(self.body.lines()) {
            if text.starts_with([';', '#']) || text.trim() == "//" {
                continue;
            }
            for letter in text.chars() {
                match letter {
                    _ if letter.is_ascii() && mask(letter as u8) != 0 => bases.push(letter as u8),
                    '?' => bases.push(b'N'),
                    '-' | '.' | '~' | '0'..='9' | '\u{feff}' | '\u{200b}' => {}
                    _ if letter.is_whitespace() => {}
                    _ => return Err(self.not_dna(line, letter)),
                }
            }
        }
        Sequence::new(&bases).map_err(|error| Error::unsuitable(error.to_string()))
    }

    fn not_dna(&self, line: u64, letter: char) -> Error {
        let is_amino_acid = |letter: &u8| b"EFILPQ".contains(&letter.to_ascii_uppercase());
        let amino_acids = self.body.bytes().filter(is_amino_acid).count();
        let name = match self.id() {
            "" => "this sequence".to_owned(),
            id => format!("“{id}”"),
        };
        let error = |cause: &str, remedy| fault(self.file, Some(line), cause, remedy);
        if letter == '>' {
            let cause = "A header starts in the middle of this line.";
            error(cause, "Start a new line before the “>”.")
        } else if amino_acids * 8 > self.body.len() && amino_acids > 2 {
            let cause =
                format!("“{letter}” is not a base, and {name} looks like protein or plain text.");
            error(&cause, "Open DNA or RNA sequences, such as 16S genes.")
        } else {
            let letter = letter.escape_debug();
            let cause = format!("“{letter}” in {name} is not a base or an IUPAC ambiguity code.");
            error(
                &cause,
                "Remove that character, or write N for an unknown base.",
            )
        }
    }
}

/// Iterates over the entries of a text, and stops after the first error.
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

    /// Reads a text that starts at this line of its file.
    pub(crate) fn at_line(file: &'a str, rest: &'a str, line: u64) -> Self {
        Self { file, rest, line }
    }

    /// How many bytes are left, and the line at which they start.
    pub(crate) fn position(&self) -> (usize, u64) {
        (self.rest.len(), self.line)
    }

    /// Like [`new`](Self::new), but skips any title before the first FASTA header.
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

    /// Takes lines until the text ends or `is_done` returns true. `is_done` gets the text ahead and the last
    /// line.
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
            let remedy = "The file may be truncated or edited. Download or export it again.";
            fault(file, Some(line), cause, remedy)
        };
        if let Some(header) = first.strip_prefix('>') {
            let body = self.take_lines(|ahead, _| starts_fasta(ahead));
            return Ok(entry(header, body, None));
        }
        let header = first
            .strip_prefix('@')
            .ok_or_else(|| broken("This line should be a header that starts with “>” or “@”."))?;
        let body = self.take_lines(|ahead, _| ahead.starts_with(['+', '@']));
        if !self.take_line().starts_with('+') {
            return Err(broken(&format!(
                "The read “{}” has no “+” line and no quality scores.",
                id_of(header)
            )));
        }
        let count = |text: &str| text.bytes().filter(u8::is_ascii_graphic).count();
        let (bases, mut scores) = (count(body), 0);
        let qualities = self.take_lines(|_, last| {
            scores += count(last);
            scores >= bases
        });
        if scores != bases {
            return Err(broken(&format!(
                "The read “{}” has {}, but a different number of quality scores.",
                id_of(header),
                counted(bases, "base")
            )));
        }
        Ok(entry(header, body, Some(qualities)))
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Result<Entry<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.take_lines(|ahead, _| {
            let line = ahead.trim_start_matches(is_blank);
            !line.starts_with(['\n', '#', ';'])
        });
        if self.rest.trim_start_matches(is_blank).is_empty() {
            return None;
        }
        Some(self.entry().inspect_err(|_| self.rest = ""))
    }
}

/// Whether a character is blank space within a line. Concatenated files have byte-order marks in the middle.
fn is_blank(letter: char) -> bool {
    letter == '\u{feff}' || (letter != '\n' && letter.is_whitespace())
}

/// Whether a text starts with a FASTA header.
pub(crate) fn starts_fasta(text: &str) -> bool {
    text.trim_start_matches(is_blank).starts_with('>')
}
