//! Finds a sheet's ids and headings, and whether it is transposed, from the cells that match records.

use rustc_hash::FxHashSet;

use super::sheet::{Row, Sheet};
use crate::{
    Arrange, Rank, Result,
    input::cell::number,
    input::{
        Taxonomy,
        labels::is_feature_id,
        names::{is_blank, is_in},
        plan::SheetLayout,
        sequences::is_sequence,
    },
    intake::id_index::IdIndex,
};

/// How many rows are looked at to tell what a column holds.
const HEAD: usize = 200;

/// How many title rows may come before the headings.
const MAX_TITLE_ROWS: usize = 20;

/// Headings of the ids of ASVs and OTUs, as [`key`] gives them.
pub(super) const FEATURE_IDS: &str =
    "asv asvid feature featureid otu otuid representativesequence zotu zotuid";
const IDS: &str = "accession id isolate isolateid name seqid sequenceid strain";

/// Headings of the names of samples.
pub(super) const SAMPLE_IDS: &str = "group sample sampleid samplename";

/// Reduces a heading to lower-case letters and digits.
pub(super) fn key(heading: &str) -> String {
    let letters = heading.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

fn is_id_heading(heading: &str) -> bool {
    is_in(FEATURE_IDS, &key(heading)) || is_in(IDS, &key(heading))
}

/// The pattern that the ids of one series have in common, such as `ASV_#` for `ASV_12`.
pub(super) fn shape(id: &str) -> String {
    if is_sequence(id) {
        return "a sequence".to_owned();
    } else if id.len() >= 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return "a digest".to_owned();
    }
    let mut shape: Vec<char> = id
        .chars()
        .map(|letter| if letter.is_ascii_digit() { '#' } else { letter })
        .collect();
    shape.dedup_by(|a, b| (*a, *b) == ('#', '#'));
    shape.into_iter().collect()
}

/// Whether a cell names a record, or is the sequence of one.
pub(super) fn joins(index: &IdIndex, cell: &str) -> bool {
    index.find(cell).is_some() || is_sequence(cell)
}

/// Whether a row has cells, and is not the line in which QIIME 2 gives the types of columns.
fn has_cells(row: &Row) -> bool {
    !row.get(0).starts_with("#q2:") && !row.cells.iter().all(is_blank) && row.cells.len() > 1
}

/// A sheet with a row for each record, and its headings found.
#[derive(Debug)]
pub(in crate::intake) struct Table {
    pub sheet: Sheet,
    /// A heading for each column. All are empty if the sheet has no headings.
    pub headings: Vec<String>,
    pub header: Option<Row>,
    /// The first rows below the headings.
    pub head: Vec<Row>,
    /// The column of ids.
    pub id: usize,
    /// How many records the ids in `head` match.
    pub matches: usize,
    /// The shapes of the ids that match.
    pub shapes: FxHashSet<String>,
}

/// Finds the column that matches the most records, and returns it with the number of matches.
///
/// Counts can match numeric ids by accident. So a column of numbers is accepted only if it comes first, is
/// headed as ids, or has distinct values that all match. A column of text is preferred.
fn id_column(rows: &[Row], index: &IdIndex) -> Option<(usize, usize)> {
    let width = rows.iter().map(|row| row.cells.len()).max()?;
    let first = (0..width).find(|&column| rows.iter().any(|row| !row.get(column).is_empty()))?;
    let rank = |column: usize| {
        let cells = || {
            rows.iter()
                .map(|row| row.get(column))
                .filter(|cell| !cell.is_empty())
        };
        let joined: Vec<&str> = cells().filter(|cell| joins(index, cell)).collect();
        let distinct = FxHashSet::from_iter(&joined).len();
        let is_headed = cells().take(MAX_TITLE_ROWS).any(is_id_heading);
        let is_text = joined.iter().any(|cell| number(cell).is_none());
        let is_whole = distinct > 2 && distinct + 1 >= cells().count();
        let is_fit =
            is_text || is_headed || column == first || (is_whole && distinct == joined.len());
        let is_named = !joined.iter().any(|cell| is_sequence(cell));
        let is_likely = is_headed || column == first;
        (distinct > 0 && is_fit).then_some((
            is_text || is_headed,
            is_text || is_likely,
            distinct,
            is_named,
            is_headed,
        ))
    };
    let ranks = (0..width)
        .rev()
        .filter_map(|column| Some((rank(column)?, column)));
    ranks
        .max_by_key(|&(rank, _)| rank)
        .map(|(rank, column)| (column, rank.2))
}

/// If the ids of the records run along a row instead of down a column, returns the line of that row.
pub(super) fn ids_in_headings(sheet: &Sheet, index: &IdIndex) -> Option<u64> {
    let rows: Vec<Row> = sheet.rows().take(HEAD).collect();
    let down = id_column(&rows, index).map_or(0, |(_, matches)| matches);
    let top = rows.iter().position(|row| row.filled() > 1);
    let across = |at: usize| {
        let joined = || rows[at].cells.iter().filter(|cell| joins(index, cell));
        // A row of counts may match ids that are numbers by accident.
        let is_fit = Some(at) == top || joined().any(|cell| number(cell).is_none());
        FxHashSet::from_iter(joined().filter(|_| is_fit)).len()
    };
    let (across, at) = (0..rows.len().saturating_sub(1).min(MAX_TITLE_ROWS))
        .rev()
        .map(|at| (across(at), at))
        .max_by_key(|&(count, _)| count)?;
    let is_above_numbers = || {
        let (header, next) = (&rows[at], &rows[at + 1]);
        let column = header
            .cells
            .iter()
            .position(|cell| joins(index, cell))
            .unwrap_or(0);
        let shift = usize::from(next.cells.len() == header.cells.len() + 1);
        number(header.get(column)).is_none() && number(next.get(column + shift)).is_some()
    };
    (across > down || (across == 1 && down == 1 && is_above_numbers())).then(|| rows[at].line)
}

/// Lines the headings up with the columns. R writes no heading above its row names.
fn aligned(header: &Row, rows: &[Row]) -> Vec<String> {
    let width = header.cells.len();
    let is_shifted = rows.iter().all(|row| row.cells.len() == width + 1)
        && rows.iter().any(|row| !row.get(width).is_empty());
    let cells = is_shifted.then_some("").into_iter().chain(&header.cells);
    cells.map(str::to_owned).collect()
}

/// For a sheet with a row for each sample, returns the headings on `line` and the rows below them.
fn samples_rows(sheet: &Sheet, line: u64) -> (Vec<String>, Vec<Row>) {
    let mut rows = sheet.rows().skip_while(|row| row.line < line);
    let header = rows.next().unwrap_or_default();
    let rows = Vec::from_iter(rows.filter(|row| has_cells(row) && row.cells != header.cells));
    (aligned(&header, &rows), rows)
}

/// For a sheet whose headings on `line` are ids, finds the column of sample names and the last column of counts.
pub(super) fn sample_column(
    sheet: &Sheet,
    line: u64,
    index: &IdIndex,
) -> Result<(usize, Option<usize>)> {
    let (headings, rows) = samples_rows(sheet, line);
    let cells = |column: usize| rows.iter().map(move |row| row.get(column));
    let rank = |&column: &usize| {
        let is_distinct = FxHashSet::from_iter(cells(column)).len() == rows.len();
        let is_text = cells(column).any(|cell| !cell.is_empty() && number(cell).is_none());
        let is_headed = is_in(SAMPLE_IDS, &key(&headings[column]));
        (
            is_headed && is_distinct,
            is_text && is_distinct,
            is_headed,
            is_distinct,
        )
    };
    let others = (0..headings.len()).filter(|&column| !joins(index, &headings[column]));
    let remedy = "Add a column with the name of each sample.";
    let names = others.rev().max_by_key(rank);
    let names =
        names.ok_or_else(|| sheet.fault(line, 0, "No column names the samples.", remedy))?;
    Ok((
        names,
        headings.iter().rposition(|heading| joins(index, heading)),
    ))
}

/// Transposes a sheet with a row for each sample, so that its first row names the samples.
pub(super) fn transposed(sheet: &Sheet, layout: SheetLayout) -> Result<Sheet> {
    let (line, (names, last)) = (layout.headings, layout.transposed);
    let (headings, rows) = samples_rows(sheet, line);
    for row in &rows {
        sheet.check_width(row, &headings, last)?;
    }
    let cells = |column: usize| rows.iter().map(move |row| row.get(column));
    let mut text = String::new();
    let others = (0..headings.len()).filter(|&column| column != names);
    for column in [names].into_iter().chain(others) {
        let heading = if column == names {
            "id"
        } else {
            &headings[column]
        };
        text += &Sheet::cell(heading);
        cells(column).for_each(|cell| text.extend(["\t", &Sheet::cell(cell)]));
        text.push('\n');
    }
    let lines = [line].into_iter().chain(rows.iter().map(|row| row.line));
    Ok(sheet.transposed(text, lines.collect()))
}

impl Table {
    /// Returns `None` if no row has two cells. `line` is the line of the headings if known, or 0 for no
    /// headings.
    pub fn new(sheet: Sheet, index: &IdIndex, line: Option<u64>) -> Option<Self> {
        let mut rows: Vec<Row> = sheet.rows().filter(has_cells).take(HEAD).collect();
        rows.iter().find(|row| row.filled() > 1)?;
        let below = line.map_or(0, |line| rows.partition_point(|row| row.line <= line));
        let found = id_column(&rows[below..], index);
        let cells =
            |(column, _): (usize, usize)| rows[below..].iter().map(move |row| row.get(column));
        let ids = found.into_iter().flat_map(cells);
        let shapes = ids.filter(|id| joins(index, id)).map(shape).collect();
        let place = match (line, found) {
            (Some(_), _) => below.checked_sub(1),
            (_, Some((id, _))) => above_ids(&rows, id, index, &shapes),
            _ => first_full(&rows),
        };
        let mut head = rows.split_off(place.map_or(0, |at| at + 1));
        let header = place.and(rows.pop());
        head.retain(|row| header.as_ref().is_none_or(|top| top.cells != row.cells));
        let width = head.iter().map(|row| row.cells.len()).max()?;
        let mut headings = header
            .as_ref()
            .map_or(Vec::new(), |row| aligned(row, &head));
        headings.resize(width.max(headings.len()), String::new());
        let (id, matches) = found.unwrap_or_default();
        let mut table = Self {
            sheet,
            headings,
            header,
            head,
            id,
            matches,
            shapes,
        };
        if found.is_none() || (index.is_empty() && table.holds(id, is_sequence)) {
            table.id = table.likely_ids().unwrap_or(id);
            table.shapes.retain(|_| table.id == id);
        }
        Some(table)
    }

    /// Guesses the column of ids when there are no records to match the ids with.
    fn likely_ids(&self) -> Option<usize> {
        let is_distinct =
            |&column: &usize| FxHashSet::from_iter(self.values(column)).len() == self.head.len();
        let is_plain = |&column: &usize| {
            self.key(column).parse::<Rank>().is_err()
                && self.holds(column, |cell| {
                    number(cell).is_none() && Taxonomy::of_lineage(cell).is_none()
                })
                && !(self.matches > 0 && self.holds(column, |cell| cell.contains(' ')))
        };
        let mut used = self
            .columns()
            .filter(|&column| self.values(column).next().is_some());
        let mut distinct = used.clone().filter(is_distinct);
        let headed = distinct
            .clone()
            .find(|&column| is_id_heading(&self.headings[column]));
        let likely = headed.or_else(|| distinct.find(is_plain));
        likely.or_else(|| used.next().filter(|_| self.matches == 0))
    }

    /// Whether an id matches a record, or has the same [`shape`] as the ids that do.
    pub fn is_regular(&self, id: &str, index: &IdIndex) -> bool {
        // The last row of an OTU table that was exported from here.
        id == "SetAside"
            || self.shapes.is_empty()
            || joins(index, id)
            || self.shapes.contains(&shape(id))
    }

    /// Whether its rows are ASVs or OTUs, by their ids.
    pub fn has_feature_ids(&self) -> bool {
        self.holds(self.id, |id| is_feature_id(id) || is_sequence(id))
    }

    /// Whether it is mothur's count table: ids, their totals, and any samples.
    pub fn is_count_table(&self) -> bool {
        self.headings.len() > 2 && [self.key(0), self.key(1)] == ["representativesequence", "total"]
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.headings.len()
    }

    pub fn key(&self, column: usize) -> String {
        key(&self.headings[column])
    }

    /// The first cells of a column, without the blank ones.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let cells = self.head.iter().map(move |row| row.get(column));
        cells.filter(|cell| !is_blank(cell))
    }

    /// Whether over half of a column's first values pass a test.
    pub fn holds(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.values(column).filter(|cell| test(cell)).count() > self.values(column).count()
    }

    /// Every row below the headings.
    pub fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let is_again = |row: &Row| {
            self.header
                .as_ref()
                .is_some_and(|header| header.cells == row.cells)
        };
        let start = self.header.as_ref().map_or(0, |header| header.line);
        self.sheet
            .rows()
            .filter(move |row| row.line > start && has_cells(row) && !is_again(row))
    }

    pub fn header_line(&self) -> u64 {
        self.header.as_ref().map_or(1, |row| row.line)
    }
}

/// Finds the row of headings. It is the nearest row above the first matching id that does not look like data.
fn above_ids(
    rows: &[Row],
    id: usize,
    index: &IdIndex,
    shapes: &FxHashSet<String>,
) -> Option<usize> {
    let is_short = |at: usize| {
        rows.len() > at + 1 && aligned(&rows[at], &rows[at + 1..]).len() > rows[at].cells.len()
    };
    let first =
        (0..rows.len()).find(|&at| joins(index, rows[at].get(id)) && (at > 0 || !is_short(at)))?;
    let is_number = |row: &Row, column: usize| number(row.get(column)).is_some();
    let numeric: Vec<usize> = (0..rows[first].cells.len())
        .filter(|&column| column != id && is_number(&rows[first], column))
        .collect();
    // Samples may be numbered, so a row of numbers can be the headings if no better row is above it.
    let mut numbers: Option<usize> = None;
    let is_lineage = |cell: &str| Taxonomy::of_lineage(cell).is_some();
    for (at, row) in rows[..first].iter().enumerate().rev() {
        let has_numbers =
            !numeric.is_empty() && numeric.iter().all(|&column| is_number(row, column));
        let has_lineage = row.cells.iter().any(is_lineage);
        if row.filled() < 2 && !(row.filled() == 1 && row.get(id).is_empty() && has_numbers) {
            continue;
        } else if is_short(at) || row.get(id).is_empty() || is_id_heading(row.get(id)) {
            return Some(at);
        } else if shapes.contains(&shape(row.get(id))) || has_lineage {
            continue;
        } else if has_numbers {
            numbers = Some(at).filter(|_| row.filled() > 2);
        } else {
            return numbers
                .filter(|&above| rows[above].filled() > row.filled())
                .or(Some(at));
        }
    }
    numbers
}

/// The first row that is about as full as most.
fn first_full(rows: &[Row]) -> Option<usize> {
    let mut widths: Vec<usize> = rows.iter().map(Row::filled).collect();
    widths.arrange();
    let usual = widths[widths.len() / 2];
    let first = rows
        .iter()
        .position(|row| row.filled() > 1 && row.filled() + 1 >= usual);
    first.filter(|at| at + 1 < rows.len())
}
