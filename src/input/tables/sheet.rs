//! Delimited text → rows of cells.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::input::{
    names::{Name, Place},
    unpack::composed,
};

/// How many lines are looked at to tell the separator.
const SAMPLE: usize = 60;

/// A row that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row {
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
#[derive(Debug)]
pub(in crate::input) struct Sheet {
    pub name: String,
    text: String,
    separator: u8,
    pub(super) is_workbook: bool,
}

impl Sheet {
    /// Finds the separator: a tab, a comma, a semicolon, a bar or spaces.
    pub fn new(name: &str, text: String) -> Self {
        let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
        // Of each line, what is outside quotes.
        let lines: Vec<String> = (text.lines().filter(is_row).take(SAMPLE))
            .map(|line| line.trim().split('"').step_by(2).collect())
            .collect();
        let count = |test: &dyn Fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
        // Ids hold neither sign, while lineages and decimals do, so the first is the separator.
        let first = |sign| {
            count(&|line| {
                let at = line.find([',', ';']).unwrap_or(0);
                let is_lineage =
                    line[..at].ends_with("Bacteria") || line[..at].ends_with("Archaea");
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
            text,
            separator,
            is_workbook: false,
        }
    }

    /// A value as a cell of [`of_cells`](Self::of_cells).
    pub(super) fn cell(value: &str) -> String {
        value.replace(['\t', '\n', '\r'], " ").replace('"', "")
    }

    /// A sheet of a file that is no text, such as a workbook, written out with tabs.
    pub(super) fn of_cells(name: String, text: String) -> Self {
        Self {
            name,
            text: composed(text.into()).into_owned(),
            separator: b'\t',
            is_workbook: true,
        }
    }

    /// The decimal sign that goes with its separator.
    pub(super) fn decimal(&self) -> char {
        if self.separator == b';' { ',' } else { '.' }
    }

    /// The rows that have any text.
    pub(super) fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let reader = ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(self.text.as_bytes());
        // Text that is valid and in memory gives no errors.
        let rows = reader.into_records().flatten().map(|cells| {
            let (line, byte) = (cells.position()).map_or((1, 0), |at| (at.line(), at.byte()));
            let ahead = self.text.bytes().skip(byte as usize);
            Row {
                line: line + ahead.take_while(|&letter| letter == b'\n').count() as u64,
                cells: if self.separator == b' ' {
                    unspaced(&cells)
                } else {
                    cells
                },
            }
        });
        rows.filter(|row| row.filled() > 0)
    }

    /// The line of a quote that is never closed, and so swallows the rest.
    pub(super) fn open_quote(&self) -> Option<u64> {
        let is_odd = self.text.matches('"').count() % 2 == 1;
        let last = is_odd.then(|| self.rows().last())??;
        last.cells
            .iter()
            .next_back()?
            .contains('\n')
            .then_some(last.line)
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
