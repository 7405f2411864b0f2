//! Splits delimited text, such as CSV or TSV, into rows of cells.

use std::{collections::BTreeMap, sync::Arc};

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::{
    Error, Result,
    input::cell::{REWRITE, number},
    input::{
        fault,
        names::{Name, Place},
        unpack::composed,
    },
};

/// How many lines are looked at to tell the separator.
const SAMPLE: usize = 60;

/// A row that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::intake) struct Row {
    /// Where it starts, from 1.
    pub line: u64,
    pub cells: StringRecord,
}

impl Row {
    /// A cell, which is empty past the row's end.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// How many cells are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// A table's text. Its rows are split as they are asked for, so that they take no memory.
#[derive(Clone, Debug)]
pub(in crate::intake) struct Sheet {
    pub name: String,
    /// The name of its file, if that file can hold several sheets.
    pub book: Option<String>,
    /// Whether its archive says that a classifier made it.
    pub is_classified: bool,
    text: Arc<str>,
    separator: u8,
    decimal: char,
    is_workbook: bool,
    /// For a transposed sheet, the line in the user's file that each column came from.
    lines: Arc<[u64]>,
}

impl Sheet {
    /// Finds the separator: a tab, a comma, a semicolon, a bar or spaces.
    pub fn new(name: &str, text: String) -> Self {
        let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
        // Text inside quotes is ignored.
        let lines: Vec<String> = text
            .lines()
            .filter(is_row)
            .take(SAMPLE)
            .map(|line| line.trim().split('"').step_by(2).collect())
            .collect();
        let count = |test: &dyn Fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
        // Lineages and decimals may hold commas or semicolons, but ids do not. So the first one in a line is the
        // separator.
        let first = |sign| {
            count(&|line| {
                let at = line.find([',', ';']).unwrap_or(0);
                let is_lineage = line[..at].contains(' ')
                    && ["Bacteria", "Archaea"]
                        .iter()
                        .any(|domain| line[..at].ends_with(domain));
                line[at..].starts_with(sign) && !is_lineage
            })
        };
        let (commas, semicolons) = (first(','), first(';'));
        let is_common = |lines_with: usize| 2 * lines_with >= lines.len().min(SAMPLE / 2);
        let separator = match () {
            () if is_common(count(&|line| line.contains('\t'))) => b'\t',
            () if is_common(commas + semicolons) && commas >= semicolons => b',',
            () if is_common(commas + semicolons) => b';',
            () if is_common(count(&|line| line.contains('|'))) => b'|',
            () => b' ',
        };
        Self {
            name: name.to_owned(),
            book: None,
            is_classified: false,
            text: text.into(),
            separator,
            decimal: if separator == b';' { ',' } else { '.' },
            is_workbook: false,
            lines: Arc::default(),
        }
    }

    /// Removes the characters that would break a cell in [`of_cells`](Self::of_cells).
    pub(super) fn cell(value: &str) -> String {
        value.replace(['\t', '\n', '\r'], " ").replace('"', "")
    }

    /// Makes a sheet from a binary file, such as a workbook, whose cells were written out with tabs.
    pub(super) fn of_cells(name: String, text: String) -> Self {
        Self {
            name,
            book: None,
            is_classified: false,
            text: composed(text.into()).into(),
            separator: b'\t',
            decimal: '.',
            is_workbook: true,
            lines: Arc::default(),
        }
    }

    /// The decimal sign that goes with its separator.
    pub(super) fn decimal(&self) -> char {
        self.decimal
    }

    /// Makes the transposed sheet. `text` holds its [cells](Self::cell), and `lines` are the original rows'
    /// lines.
    pub(super) fn transposed(&self, text: String, lines: Vec<u64>) -> Self {
        let (lines, decimal) = (lines.into(), self.decimal);
        Self {
            lines,
            decimal,
            ..Self::of_cells(self.name.clone(), text)
        }
    }

    pub(super) fn is_transposed(&self) -> bool {
        !self.lines.is_empty()
    }

    /// The line of the user's file that a cell came from.
    pub(super) fn line(&self, line: u64, column: usize) -> u64 {
        self.lines.get(column).copied().unwrap_or(line)
    }

    pub(super) fn fault(&self, line: u64, column: usize, cause: &str, remedy: &str) -> Error {
        fault(&self.name, Some(self.line(line, column)), cause, remedy)
    }

    /// Refuses a row that ends before the `last` column of counts, or has a number with no heading above it.
    /// Short rows are allowed in a workbook, which omits empty cells at the end of a row.
    pub(super) fn check_width(
        &self,
        row: &Row,
        headings: &[String],
        last: Option<usize>,
    ) -> Result<()> {
        let is_short = last >= Some(row.cells.len()) && !self.is_workbook;
        let has_no_heading = |column: usize| headings.get(column).is_none_or(String::is_empty);
        let after_counts = last.map_or(0, |last| last + 1);
        let mut rest = row.cells.iter().enumerate().skip(after_counts);
        let is_long = rest.any(|(column, cell)| number(cell).is_some() && has_no_heading(column));
        let cause = "The number of cells in this row does not match the number of headings.";
        if is_short || is_long {
            Err(self.fault(row.line, 0, cause, REWRITE))
        } else {
            Ok(())
        }
    }

    /// Fails if the text is not a table.
    pub fn check(&self) -> Result<()> {
        if let Some(line) = self.open_quote() {
            let cause = "A quotation mark opens here and never closes.";
            return Err(self.fault(line, 0, cause, "Close it, or remove it."));
        }
        let cause = "This file does not hold sequences, a table or a distance matrix.";
        let remedy = "A FASTA file starts with a line such as “>isolate1 Bacillus subtilis”.";
        let table = super::Table::new(self.clone(), &Default::default(), None);
        table
            .map(drop)
            .ok_or_else(|| self.fault(1, 0, cause, remedy))
    }

    /// The sheet itself or, if it is a table of mothur's with several clusterings, a sheet for each.
    pub fn by_label(self) -> Vec<Self> {
        let mut lines = self.text.lines().filter(|line| !line.trim().is_empty());
        let header = lines.next().filter(|line| line.starts_with("label\t"));
        let mut texts = BTreeMap::<&str, String>::new();
        let Some(header) = header else {
            return vec![self.clone()];
        };
        for line in lines {
            let label = line.split('\t').next().filter(|label| *label != "label");
            if let Some(label) =
                label.filter(|label| number(label).is_some() || ["unique", "ASV"].contains(label))
            {
                let text = texts.entry(label).or_insert_with(|| header.to_owned());
                text.extend(["\n", line]);
            }
        }
        let is_shared = header.contains("\tGroup\t") || header.contains("\tsample\t");
        let sheet = |(label, text)| Self {
            book: Some(self.name.clone()),
            ..Self::new(&format!("{}/{label}", self.name), text)
        };
        if is_shared && texts.len() > 1 {
            texts.into_iter().map(sheet).collect()
        } else {
            vec![self.clone()]
        }
    }

    /// The rows that have any text.
    pub(super) fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let is_compressed = self.text.starts_with("#Compressed Format");
        let mut width = 0;
        let reader = ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(self.text.as_bytes());
        // Text that is valid and in memory gives no errors.
        let rows = reader.into_records().flatten().map(move |cells| {
            if cells.get(1) == Some("total") {
                width = cells.len();
            }
            let (line, byte) = cells.position().map_or((1, 0), |at| (at.line(), at.byte()));
            let ahead = self.text.bytes().skip(byte as usize);
            Row {
                line: line + ahead.take_while(|&letter| letter == b'\n').count() as u64,
                cells: if self.separator == b' ' {
                    unspaced(&cells)
                } else if is_compressed && width > 0 && cells.get(1) != Some("total") {
                    expanded(&cells, width).unwrap_or(cells)
                } else {
                    cells
                },
            }
        });
        rows.filter(|row| row.filled() > 0)
    }

    /// The line of a quotation mark that is never closed, which would put the rest of the file in one cell.
    fn open_quote(&self) -> Option<u64> {
        let is_odd = self.text.matches('"').count() % 2 == 1;
        let last = is_odd.then(|| self.rows().last())??;
        let last_cell = last.cells.iter().next_back()?;
        last_cell.contains('\n').then_some(last.line)
    }
}

/// The cells between runs of spaces. A name or a lineage after the id stays one cell.
fn unspaced(cells: &StringRecord) -> StringRecord {
    let words: Vec<&str> = cells.iter().filter(|cell| !cell.is_empty()).collect();
    if let [id, first, second, ..] = words[..] {
        let name = Name::of(&format!("{first} {second}"), Place::Free);
        let is_split = !first.contains(' ') && first.len() > 1 && name != Name::Other;
        if is_split || first.ends_with(';') {
            return vec![id, &words[1..].join(" ")].into();
        }
    }
    words.into()
}

/// Expands a row of mothur's compressed count table, whose cells are `sample,count`, to one cell per sample.
fn expanded(cells: &StringRecord, width: usize) -> Option<StringRecord> {
    let mut row = vec!["0"; width];
    (row[0], row[1]) = (cells.get(0)?, cells.get(1)?);
    for cell in cells.iter().skip(2).filter(|cell| !cell.is_empty()) {
        let (sample, count) = cell.split_once(',')?;
        *row[2..].get_mut(sample.parse::<usize>().ok()?.checked_sub(1)?)? = count;
    }
    Some(row.into())
}
