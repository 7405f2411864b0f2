//! The counts in a table: mothur's count and names files, and feature tables either way up.

use super::{
    sheet::Row,
    table::{FEATURE_IDS, Table},
};
use crate::{
    Result,
    input::{
        id_index::IdIndex,
        labels::is_feature_id,
        names::{is_blank, is_digits, is_in},
        sequences::is_sequence,
    },
    words::shortened,
};

/// The largest count. The sum over all records then fits 64 bits.
pub(in crate::input) const MAX_COUNT: u64 = 1_000_000_000_000;

/// What to do about a number that is no count.
pub(super) const WHOLE: &str =
    "Give whole numbers of reads, without decimals: no shares, and no normalised counts.";
/// What to do about a table that contradicts itself.
pub(super) const REWRITE: &str = "The file may be truncated or edited: write the table again.";

/// Headings of the sum over all samples.
const TOTALS: &str = "abundance count counts frequency reads size sum total totalreads";
/// Headings of numbers that are no counts.
const MEASURES: &str = "confidence consensus coverage date day depth gc identity index length \
    month no number ph plate row seqlength taxid temp temperature well year";

/// Those of them that may as well be the code of a place or a treatment.
const CODES: &str = "gc no ph well";

/// The signs that may stand between thousands.
const GROUPING: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// The value of a cell that is a number of any kind.
pub(super) fn number(cell: &str) -> Option<f64> {
    let digits = cell.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
    let plain = || cell.replace(|it| it == '%' || GROUPING.contains(&it), "");
    digits.then(|| cell.parse().or_else(|_| plain().parse()).ok())?
}

/// The value of a count, which may have signs between thousands, or be written `12.0` or `1e+05`.
/// `1.000` could be one or a thousand where the point is the `decimal` sign, and is refused.
pub(in crate::input) fn count(cell: &str, decimal: char) -> Option<u64> {
    let value = cell.parse::<u64>().ok().or_else(|| {
        let mut groups = cell.split(GROUPING);
        let is_grouped = (groups.next()).is_some_and(|it| it.len() <= 3 && !it.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group));
        if is_grouped {
            return cell
                .replace(GROUPING, "")
                .parse()
                .ok()
                .filter(|_| !cell.contains(decimal));
        }
        let value: f64 = cell.replace(',', ".").parse().ok()?;
        (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    });
    value.filter(|&value| value <= MAX_COUNT)
}

/// Is given an id, its line, and its counts by index in [`Counts::samples`].
pub(super) type Visit<'a> = dyn FnMut(&str, u64, &[(usize, u64)]) -> Result<()> + 'a;

/// How a table holds counts.
#[derive(Debug)]
pub(super) enum Counts {
    /// mothur's names file: each id, and the ids of all its reads.
    Names,
    /// A column of totals, without samples.
    Totals(usize),
    /// A column for each sample.
    Columns(Vec<usize>),
    /// mothur's compressed count table, whose cells are `sample,count`.
    Compressed(Vec<String>),
    /// A row for each sample, which `sample` names, and a column for each record.
    Rows { sample: usize, records: Vec<usize> },
}

impl Counts {
    /// `None` if the table has no counts. One that `is_labelled` may have other numbers instead.
    pub fn of(table: &Table, id_index: &IdIndex, is_labelled: bool) -> Option<Self> {
        let lists_itself = |row: &Row| row.get(1).split(',').any(|name| name == row.get(0));
        let is_names = table.head.iter().all(lists_itself) && table.headings.len() == 2;
        if is_names && !table.holds(0, is_digits) || table.sheet.name.ends_with(".names") {
            return Some(Self::Names);
        } else if let Some(key) = table.titles.iter().find(|it| it.get(0).starts_with("#1,")) {
            let samples = key.cells.iter().filter_map(|cell| cell.split_once(','));
            return Some(Self::Compressed(
                samples.map(|it| it.1.to_owned()).collect(),
            ));
        }
        let records = table.record_columns(id_index);
        if !records.is_empty() {
            let sample = table.columns().find(|&it| table.key(it) == "group");
            return Some(Self::Rows {
                sample: sample.or_else(|| table.columns().find(|it| !records.contains(it)))?,
                records,
            });
        }

        let is_numeric = |&column: &usize| {
            let is_unnamed = table.headings[column].is_empty() && table.headings.len() > 2;
            let is_unused = table.values(column).next().is_none();
            column != table.id
                && !is_unnamed
                && !is_measure(table, column)
                && (table.holds(column, |cell| number(cell).is_some()) || is_unused && !is_labelled)
        };
        let (totals, samples): (Vec<usize>, Vec<usize>) = (table.columns().filter(is_numeric))
            .partition(|&it| is_in(TOTALS, &table.key(it)) || table.headings[it].is_empty());
        let values = || samples.iter().flat_map(|&column| table.values(column));
        let is_survey = is_in(FEATURE_IDS, &table.key(table.id))
            || table.holds(table.id, |id| is_feature_id(id) || is_sequence(id));
        let has_text = table.columns().any(|column| {
            column != table.id && table.holds(column, |it| number(it).is_none() && !is_sequence(it))
        });
        if has_text && !is_survey && table.values(table.id).all(|id| id_index.find(id).is_none()) {
            return None;
        }
        // In a table with text columns, numbers are samples only if they are whole, and either the
        // ids are those of ASVs or several columns have zeros.
        let is_whole = values().all(|cell| count(cell, table.sheet.decimal()).is_some());
        let is_sparse = samples.len() > 1 && values().any(|cell| count(cell, '.') == Some(0));
        let is_scored = table.columns().any(|it| table.key(it).starts_with("boot"));
        let are_samples = !has_text || (is_whole && !is_scored && (is_survey || is_sparse));
        if values().next().is_some() && are_samples {
            return Some(Self::Columns(samples));
        }
        // “Size” or “Count” beside an isolate's species is as likely its length or its colonies.
        let is_abundance = |&column: &usize| {
            !has_text || is_survey || is_in("abundance reads", &table.key(column))
        };
        let is_used = |&column: &usize| table.values(column).next().is_some();
        totals
            .into_iter()
            .filter(is_used)
            .find(is_abundance)
            .map(Self::Totals)
    }

    /// The headings of the columns of numbers that stand beside samples but are not taken for any.
    pub fn left_out<'a>(&self, table: &'a Table) -> Vec<&'a str> {
        let Self::Columns(_) = self else {
            return Vec::new();
        };
        let is_left_out = |&column: &usize| {
            column != table.id && is_measure(table, column) && has_counts(table, column)
        };
        table
            .columns()
            .filter(is_left_out)
            .map(|column| table.headings[column].as_str())
            .collect()
    }

    /// What to call such a table.
    pub fn format(&self) -> &'static str {
        match self {
            Self::Names => "mothur names",
            Self::Compressed(_) => "compressed count table",
            _ => "count table",
        }
    }

    /// The names of the samples. Without any, each id has one count, its total.
    pub fn samples(&self, table: &Table) -> Vec<String> {
        match self {
            Self::Names | Self::Totals(_) => Vec::new(),
            Self::Columns(columns) => columns
                .iter()
                .map(|&it| table.headings[it].clone())
                .collect(),
            Self::Compressed(samples) => samples.clone(),
            Self::Rows { sample, .. } => {
                table.rows().map(|it| it.get(*sample).to_owned()).collect()
            }
        }
    }

    /// Visits each id with its counts above zero.
    pub fn visit(&self, table: &Table, visit: &mut Visit) -> Result<()> {
        let read = |row: &Row, cell: &str| {
            let value = count(cell, table.sheet.decimal());
            value
                .or_else(|| is_blank(cell).then_some(0))
                .ok_or_else(|| {
                    let cause = format!("“{}” is not a count.", shortened(cell));
                    table.fault(row.line, &cause, WHOLE)
                })
        };
        if let Self::Rows { records, .. } = self {
            let mut counts = vec![Vec::new(); records.len()];
            for (sample, row) in table.rows().enumerate() {
                check_width(table, &row, records)?;
                for (&column, counts) in records.iter().zip(&mut counts) {
                    let count = read(&row, row.get(column))?;
                    counts.extend((count > 0).then_some((sample, count)));
                }
            }
            return records
                .iter()
                .zip(counts)
                .try_for_each(|(&column, counts)| {
                    visit(&table.headings[column], table.header_line(), &counts)
                });
        }
        let mut counts = Vec::new();
        let rows: Box<dyn Iterator<Item = Row>> = match self {
            Self::Names => Box::new(table.sheet.rows().filter(|row| row.filled() > 1)),
            _ => Box::new(table.rows().filter(|row| !row.get(table.id).is_empty())),
        };
        for row in rows {
            counts.clear();
            match self {
                Self::Names => {
                    let names = row.cells.iter().skip(1).flat_map(|cell| cell.split(','));
                    counts.push((0, names.filter(|name| !name.is_empty()).count() as u64));
                }
                Self::Totals(column) => counts.push((0, read(&row, row.get(*column))?)),
                Self::Columns(columns) => {
                    check_width(table, &row, columns)?;
                    for (sample, &column) in columns.iter().enumerate() {
                        counts.push((sample, read(&row, row.get(column))?));
                    }
                }
                Self::Compressed(samples) => {
                    for cell in row.cells.iter().skip(2).filter(|cell| !cell.is_empty()) {
                        let (sample, count) = cell.split_once(',').unwrap_or_default();
                        let sample = sample
                            .parse()
                            .ok()
                            .filter(|it| (1..=samples.len()).contains(it));
                        let sample = sample.ok_or_else(|| {
                            let cause = format!(
                                "“{}” is not a sample's number and a count.",
                                shortened(cell)
                            );
                            table.fault(row.line, &cause, REWRITE)
                        })?;
                        counts.push((sample - 1, read(&row, count)?));
                    }
                }
                Self::Rows { .. } => {}
            }
            counts.retain(|&(_, count)| count > 0);
            let sum: u64 = counts.iter().fold(0, |sum, it| sum.saturating_add(it.1));
            let is_mothurs = table.headings[0].eq_ignore_ascii_case("Representative_Sequence");
            if is_mothurs && table.key(1) == "total" && read(&row, row.get(1))? != sum {
                return Err(table.fault(
                    row.line,
                    "The counts do not add up to their total.",
                    REWRITE,
                ));
            }
            let id = if let Self::Names = self { 0 } else { table.id };
            visit(row.get(id), row.line, &counts)?;
        }
        Ok(())
    }
}

/// Whether a column holds whole numbers alone.
fn has_counts(table: &Table, column: usize) -> bool {
    let mut values = table.values(column);
    values.clone().next().is_some()
        && values.all(|cell| count(cell, table.sheet.decimal()).is_some())
}

/// Whether a column's heading says that its numbers are no counts. Under one of the [`CODES`], a
/// zero shows a sample: no measure has one, but for a row's number at the top.
fn is_measure(table: &Table, column: usize) -> bool {
    let heading = table.key(column);
    let has_zero = || {
        (table.values(column).skip(usize::from(heading == "no")))
            .any(|it| count(it, '.') == Some(0))
    };
    is_in(MEASURES, &heading)
        && !(is_in(CODES, &heading) && has_counts(table, column) && has_zero())
}

/// Refuses a row that is cut short or has slipped. A workbook leaves out empty cells at the end.
fn check_width(table: &Table, row: &Row, columns: &[usize]) -> Result<()> {
    let is_short = columns.last() >= Some(&row.cells.len()) && !table.sheet.is_workbook;
    let is_long = (row
        .cells
        .iter()
        .enumerate()
        .skip(columns.last().map_or(0, |it| it + 1)))
    .any(|(at, cell)| {
        number(cell).is_some() && table.headings.get(at).is_none_or(String::is_empty)
    });
    if is_short || is_long {
        return Err(table.fault(
            row.line,
            "This row has not as many cells as there are headings.",
            REWRITE,
        ));
    }
    Ok(())
}
