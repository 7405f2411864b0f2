//! Finds a sheet's headings, its ids and its rows of data.

use super::{
    counts::number,
    sheet::{Row, Sheet},
};
use crate::{
    Error, Rank,
    input::{
        Taxonomy, fault,
        id_index::IdIndex,
        names::{Name, Place, is_blank, is_in},
        sequences::is_sequence,
    },
};

/// How many rows are looked at to tell what a column holds.
const SAMPLE: usize = 200;
/// How many rows may come before the headings.
const MAX_TITLE_ROWS: usize = 20;

/// Headings of the ids of a survey's sequences, as [`key`] gives them.
pub(super) const FEATURE_IDS: &str =
    "asv asvid feature featureid otu otuid representativesequence zotu zotuid";
const IDS: &str = "accession id isolate isolateid name seqid sequenceid strain";
/// Headings of a column of labels.
pub(super) const LABELS: &str = "classification consensuslineage lineage organism organismname \
    scientificname speciesname taxon taxonomy";

/// A heading in small letters and digits alone.
pub(super) fn key(heading: &str) -> String {
    let letters = heading.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether a cell is a lineage or a Latin name, and so no heading.
pub(super) fn is_label(cell: &str) -> bool {
    Name::of(cell, Place::Free).is_latin() || Taxonomy::of_lineage(cell).is_some()
}

/// A sheet with its headings found.
#[derive(Debug)]
pub(super) struct Table<'a> {
    pub sheet: &'a Sheet,
    /// A heading for each column; all are empty if the sheet has none.
    pub headings: Vec<String>,
    /// The rows above the headings.
    pub titles: Vec<Row>,
    /// The first rows of data.
    pub head: Vec<Row>,
    /// The column of ids.
    pub id: usize,
    header: Option<Row>,
}

impl<'a> Table<'a> {
    /// `None` if no row has two cells.
    pub fn new(sheet: &'a Sheet, id_index: &IdIndex) -> Option<Self> {
        let mut rows: Vec<Row> = sheet.rows().take(SAMPLE).collect();
        let mut widths: Vec<usize> = rows.iter().map(Row::filled).filter(|&it| it > 1).collect();
        widths.sort_unstable();
        let usual = *widths.get(widths.len() / 2)?;

        // Sequences are headings if they stand in one row, and other rows follow.
        let has_sequence = |row: &Row| row.cells.iter().any(is_sequence);
        let in_headings = rows.iter().filter(|row| has_sequence(row)).count() == 1
            && !rows.last().is_some_and(has_sequence);
        let is_data = |row: &Row| {
            let mut cells = row.cells.iter().filter(|cell| !cell.is_empty());
            let first = cells.next().unwrap_or_default();
            let named = cells
                .clone()
                .filter(|it| id_index.find(it).is_some())
                .count();
            if has_sequence(row) {
                return !in_headings;
            }
            // Headings that are ids are those of a table with a row for each sample.
            (id_index.find(first).is_some() && 2 * named < row.filled())
                || cells.clone().any(is_label)
                || (!row.get(0).is_empty() && named == 0 && cells.all(|it| number(it).is_some()))
        };
        let is_header = |row: &Row| {
            let is_known = |cell: &str| {
                let is_listed = [FEATURE_IDS, IDS, LABELS].map(|list| is_in(list, &key(cell)));
                is_listed.contains(&true) || cell.parse::<Rank>().is_ok()
            };
            row.cells.iter().any(is_known) && !row.cells.iter().any(is_label)
        };
        let is_wide = |row: &Row| {
            let is_comment = row.get(0).starts_with('#') && !is_header(row);
            !is_comment && row.filled() > 1 && (row.filled() + 1 >= usual || is_header(row))
        };
        let first_data = (rows.iter().take(MAX_TITLE_ROWS))
            .position(|row| is_wide(row) && !is_header(row) && is_data(row));
        let above = &rows[..first_data.unwrap_or(MAX_TITLE_ROWS).min(rows.len())];
        // The fullest row above the data, one with a known heading before any other.
        let place = (0..above.len())
            .filter(|&at| is_wide(&above[at]) || is_lone_sequence(&above[at]))
            .min_by_key(|&at| (!is_header(&above[at]), above[at].filled() < usual - 1, at));

        let mut head = rows.split_off(place.map_or(0, |at| at + 1));
        let header = place.and_then(|_| rows.pop());
        head.retain(|row| Self::is_data(row, header.as_ref()));
        let width = head.iter().map(|row| row.cells.len()).max()?;
        let mut headings: Vec<String> = (header
            .iter()
            .flat_map(|row| row.cells.iter().map(str::to_owned)))
        .collect();
        // R writes no heading above its row names.
        let is_shifted = head.iter().all(|row| row.cells.len() == headings.len() + 1)
            && head.iter().any(|row| !row.get(headings.len()).is_empty());
        if is_shifted {
            headings.insert(0, String::new());
        }
        headings.resize(width.max(headings.len()), String::new());
        let mut table = Self {
            sheet,
            headings,
            titles: rows,
            head,
            id: 0,
            header,
        };
        table.id = table.id_column(id_index);
        Some(table)
    }

    /// Whether a row is neither a comment, a note, a sum nor the headings again.
    fn is_data(row: &Row, header: Option<&Row>) -> bool {
        !row.get(0).starts_with('#')
            && row.cells.len() > 1
            && !row.cells.iter().all(is_blank)
            && !is_in("total totals sum grandtotal", &key(row.get(0)))
            && header.is_none_or(|header| header.cells != row.cells)
    }

    /// The column that names most records; else the first with the heading of an id, or any text.
    fn id_column(&self, id_index: &IdIndex) -> usize {
        let rank = |column: usize| {
            let mut named: Vec<_> = self
                .values(column)
                .filter_map(|it| id_index.find(it))
                .collect();
            named.sort_unstable();
            named.dedup();
            let is_used = self.values(column).next().is_some();
            let is_unnamed = self.headings[column].is_empty() && is_used;
            let is_id = [FEATURE_IDS, IDS]
                .iter()
                .any(|list| is_in(list, &self.key(column)))
                || (is_unnamed && self.header.is_some() && self.holds(column, is_sequence));
            // Counts may equal ids that are numbers, so a column of ids has the benefit.
            let is_likely = is_id || (is_unnamed && column == 0);
            (named.len() * if is_likely { 4 } else { 1 }, is_id, is_used)
        };
        // Of equals, the first.
        (self.columns().rev().max_by_key(|&column| rank(column))).unwrap_or(0)
    }

    /// Every column's number.
    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.headings.len()
    }

    /// A column's heading as [`key`] gives it.
    pub fn key(&self, column: usize) -> String {
        key(&self.headings[column])
    }

    /// The first cells of a column that say anything.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let cells = self.head.iter().map(move |row| row.get(column));
        cells.filter(|cell| !is_blank(cell))
    }

    /// Whether over half of a column's first values pass a test.
    pub fn holds(&self, column: usize, test: fn(&str) -> bool) -> bool {
        2 * self.values(column).filter(|cell| test(cell)).count() > self.values(column).count()
    }

    /// The column of sequences, if it has one.
    pub fn sequence_column(&self) -> Option<usize> {
        self.columns()
            .find(|&column| self.holds(column, is_sequence))
    }

    /// The columns whose headings name records, if the table has a row for each sample.
    pub fn record_columns(&self, id_index: &IdIndex) -> Vec<usize> {
        let is_named = |&column: &usize| names_record(id_index, &self.headings[column]);
        let named = self.columns().filter(is_named).count();
        let in_rows = self.values(self.id).filter(|it| names_record(id_index, it));
        if in_rows.count() * self.headings.len() >= named * self.head.len() {
            return Vec::new();
        }
        // Beside ids that have a record may stand others that lack one.
        let has_sequences = self.headings.iter().any(|heading| is_sequence(heading));
        let is_count = |column: &usize| {
            let is_own = is_in("label group numotus numasvs total sum", &self.key(*column));
            let is_numeric = self.holds(*column, |cell| number(cell).is_some());
            is_named(column) || (!has_sequences && *column > 0 && !is_own && is_numeric)
        };
        self.columns().filter(is_count).collect()
    }

    /// Every row of data.
    pub fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let start = self.head[0].line;
        (self.sheet.rows())
            .filter(move |row| row.line >= start && Self::is_data(row, self.header.as_ref()))
    }

    /// The line of the headings.
    pub fn header_line(&self) -> u64 {
        self.header.as_ref().map_or(1, |row| row.line)
    }

    /// The error of a line.
    pub fn fault(&self, line: u64, cause: &str, remedy: &str) -> Error {
        fault(&self.sheet.name, Some(line), cause, remedy)
    }
}

fn names_record(id_index: &IdIndex, cell: &str) -> bool {
    is_sequence(cell) || id_index.find(cell).is_some()
}

/// Whether a row is the heading of a DADA2 table of one sequence.
fn is_lone_sequence(row: &Row) -> bool {
    row.filled() == 1 && row.cells.iter().any(is_sequence)
}
