//! Reads sample metadata: QIIME 2's format, mothur's design file, or any sheet with a column of sample names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    layout::{SAMPLE_IDS, key},
    plan::column_names,
    sheet::{Row, Sheet},
};
use crate::{
    Result,
    input::{
        Choices, Collection, Factor, Part,
        cell::number,
        names::{is_digits, is_in},
        plan::{Place, SheetLayout, edit},
    },
    settings::Role,
    words::{counted, listed, shortened},
};

const ROLES: [Role; 4] = [Role::SampleName, Role::Group, Role::Numeric, Role::Ignore];

/// Cells that mean a missing value in any column.
const BLANKS: [&str; 4] = ["", "NA", "NaN", "#N/A"];
/// Cells that also mean a missing value if QIIME 2's `#q2:missing` line marks their column as `INSDC:missing`.
const INSDC: [&str; 5] = [
    "not applicable",
    "missing",
    "not collected",
    "not provided",
    "restricted access",
];

/// Finds a sample by its name. Failing that, it ignores case, and the changes that R, Excel and Illumina's
/// software make to names.
pub(super) struct SampleIndex<'a> {
    exact: FxHashMap<&'a str, usize>,
    /// The value is `None` if two samples have the same normalised name.
    loose: FxHashMap<String, Option<usize>>,
}

fn folded(name: &str) -> String {
    // R puts an X before a name that starts with a digit.
    let is_numbered = |rest: &&str| rest.starts_with(|first: char| first.is_ascii_digit());
    let is_lane = |(_, rest): &(&str, &str)| {
        rest.split_once("_L0")
            .is_some_and(|(number, _)| is_digits(number))
    };
    let name = name.strip_prefix('X').filter(is_numbered).unwrap_or(name);
    let name = name
        .rsplit_once("_S")
        .filter(is_lane)
        .map_or(name, |(sample, _)| sample);
    let name = if is_digits(name) {
        name.trim_start_matches('0')
    } else {
        name
    };
    name.to_lowercase().replace(['-', '.', ' '], "_")
}

impl<'a> SampleIndex<'a> {
    pub fn new(samples: impl IntoIterator<Item = &'a String>) -> Self {
        let (mut exact, mut loose) = (FxHashMap::default(), FxHashMap::default());
        for (at, name) in samples.into_iter().enumerate() {
            exact.insert(name.as_str(), at);
            let entry = loose.entry(folded(name));
            entry.and_modify(|index| *index = None).or_insert(Some(at));
        }
        Self { exact, loose }
    }

    fn find(&self, cell: &str) -> Option<usize> {
        let exact = self.exact.get(cell).copied();
        exact.or_else(|| *self.loose.get(&folded(cell)).filter(|_| !cell.is_empty())?)
    }

    fn count_in(&self, rows: &[Row], column: usize) -> usize {
        FxHashSet::from_iter(rows.iter().filter_map(|row| self.find(row.get(column)))).len()
    }

    /// Finds the column that names the most samples, and returns it with that number. The first column wins a
    /// tie.
    fn best_column(&self, rows: &[Row]) -> (usize, usize) {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let columns = (0..width).rev().map(|at| (at, self.count_in(rows, at)));
        columns.max_by_key(|&(_, count)| count).unwrap_or_default()
    }

    /// The columns that are most likely to name the samples. If the samples are numbered, or named after wells,
    /// several columns can match the `most` samples. A role that the user has `given` then decides, and after
    /// that a heading such as “Sample”.
    fn likeliest_columns(
        &self,
        rows: &[Row],
        headings: &[String],
        most: usize,
        given: impl Fn(usize) -> Option<Role>,
    ) -> Vec<usize> {
        let named = |&column: &usize| self.count_in(rows, column);
        let is_headed = |column: &usize| {
            let key = key(&headings[*column]);
            key != "group" && is_in(SAMPLE_IDS, &key) && 2 * named(column) > most
        };
        let open = (0..headings.len()).filter(|&column| given(column).is_none());
        let chosen = (0..headings.len()).find(|&column| given(column) == Some(Role::SampleName));
        match chosen.or_else(|| open.clone().filter(is_headed).rev().max_by_key(named)) {
            Some(column) => vec![column],
            None => open.filter(|column| named(column) == most).collect(),
        }
    }

    /// Whether one column of the sheet names at least half of the samples, or names a sample in half of its
    /// rows.
    pub fn is_described_by(&self, sheet: &Sheet) -> bool {
        let rows = Vec::from_iter(sheet.rows());
        let named = self.best_column(&rows).1;
        // Samples that are named in the first row alone are the headings of a count table.
        self.best_column(rows.get(1..).unwrap_or_default()).1 > 0
            && 2 * named >= self.exact.len().min(rows.len() - 1)
    }
}

/// The rows under the headings of a sheet, apart from those without a sample, such as units and QIIME 2's
/// directives.
struct Body {
    rows: Vec<Row>,
    directives: Vec<Row>,
}

impl Body {
    fn new(sheet: &Sheet, headings: u64, ids: usize, samples: &SampleIndex) -> Self {
        let is_comment = |row: &Row| {
            let is_marked = [0, ids].iter().any(|&at| row.get(at).starts_with('#'));
            row.get(ids).is_empty() || (is_marked && samples.find(row.get(ids)).is_none())
        };
        let (directives, rows) = sheet
            .rows()
            .filter(|row| row.line > headings)
            .partition(is_comment);
        Self { rows, directives }
    }

    /// Whether a directive such as `#q2:types` has this value for a column.
    fn says(&self, directive: &str, column: usize, value: &str) -> bool {
        let is_directive = |cell: &str| cell.eq_ignore_ascii_case(directive);
        let mut rows = self.directives.iter();
        let row = rows.find(|row| row.cells.iter().any(is_directive));
        row.is_some_and(|row| row.get(column).eq_ignore_ascii_case(value))
    }

    fn value<'r>(&self, row: &'r Row, column: usize) -> Option<&'r str> {
        let is_missing = |cell: &str| {
            BLANKS.contains(&cell)
                || (INSDC.contains(&cell) && self.says("#q2:missing", column, "INSDC:missing"))
        };
        Some(row.get(column)).filter(|cell| !is_missing(cell))
    }

    /// As in QIIME 2, a column is numeric if it is declared so, or if it has only numbers and no declared type.
    fn is_numeric(&self, column: usize) -> bool {
        let is_number = |cell: &str| number(cell).is_some() && !cell.contains(' ');
        let mut values = self.rows.iter().filter_map(|row| self.value(row, column));
        self.says("#q2:types", column, "numeric")
            || (!self.says("#q2:types", column, "categorical") && values.all(is_number))
    }
}

/// Adds the columns of a sheet of metadata to its `parts`, which so far hold the whole sheet alone.
pub(super) fn plan(sheet: &Sheet, samples: &SampleIndex, choices: &Choices, parts: &mut Vec<Part>) {
    let (rows, file) = (Vec::from_iter(sheet.rows()), &sheet.name);
    let (guess, most) = samples.best_column(&rows);
    let names_a_sample = |row: &Row| samples.find(row.get(guess)).is_some();
    let Some(first) = rows.iter().position(names_a_sample) else {
        parts[0].place = Place::Sheet(SheetLayout {
            is_unrelated: true,
            ..SheetLayout::default()
        });
        return;
    };
    let width = rows[first].cells.len();
    // A title has fewer cells than the headings. R writes no heading above the sample names.
    let is_headings = |row: &&Row| {
        let is_wide = 2 * row.filled() > rows[first].filled();
        (is_wide
            || (row.cells.len() + 1 == width && width == 2 && row.line + 1 == rows[first].line))
            && !row.get(0).starts_with("# ")
    };
    let header = rows[..first].iter().find(is_headings);
    let line = header.map_or(rows[first].line - 1, |row| row.line);
    parts[0].place = Place::Sheet(SheetLayout {
        headings: line,
        ..SheetLayout::default()
    });
    let mut headings = Vec::from_iter(header.iter().flat_map(|row| &row.cells).map(str::to_owned));
    if headings.len() + 1 == width {
        headings.insert(0, String::new());
    }
    headings.resize(width.max(headings.len()), String::new());
    let names = column_names(&headings);
    let given = |column: usize| choices.role(file, &[&names[column]], &ROLES);
    let tied = samples.likeliest_columns(&rows, &names, most, given);
    let ids = tied.first().copied().unwrap_or(guess);
    let agrees = |&other: &usize| {
        let sample = |row: &Row, column| samples.find(row.get(column));
        rows.iter()
            .all(|row| sample(row, ids) == sample(row, other))
    };
    let body = Body::new(sheet, line, ids, samples);
    for (column, name) in names.iter().enumerate() {
        let guess = match column == ids {
            true => (Role::SampleName, "it names the samples"),
            false if body.is_numeric(column) => {
                (Role::Numeric, "it is a measurement of the samples")
            }
            false => (Role::Group, "it describes the samples"),
        };
        let mut part = Part::new(file, name, guess, &ROLES).at(Place::Column(column));
        if column == ids && most > 1 && !tied.iter().all(agrees) {
            let rivals = tied.iter().map(|&other| names[other].as_str());
            let text = format!(
                "The columns {} each match the samples, but in different rows. Choose the column that names \
                    the samples.",
                listed(rivals.clone())
            );
            let answer = |name| {
                (
                    format!("Use “{}”", shortened(name)),
                    edit(file, name, Role::SampleName),
                )
            };
            part = part.asking(&text, rivals.map(answer));
        }
        let cells = body.rows.iter().map(|row| row.get(column));
        parts.push(choices.settle(part.showing(cells)));
    }
}

/// Adds the columns of a metadata sheet to a collection, with notes on samples that lack a row or lack counts.
pub(in crate::intake) fn apply(
    sheet: &Sheet,
    parts: &[&Part],
    file: u32,
    collection: &mut Collection,
) -> Result<()> {
    let (samples, notes) = (&collection.samples, &mut collection.notes);
    let (name, index) = (&sheet.name, SampleIndex::new(samples));
    let report = &mut collection.files[file as usize];
    let columns = |roles: &'static [Role]| {
        parts.iter().filter_map(move |part| match part.place {
            Place::Column(column) if roles.contains(&part.role) => Some((column, part)),
            _ => None,
        })
    };
    let groups = || columns(&[Role::Group, Role::Numeric]);
    report.format = "sample metadata".to_owned();
    report.gave = format!("{} to group by", counted(groups().count(), "column"));
    let (Some((ids, _)), Some(layout)) = (columns(&[Role::SampleName]).next(), parts[0].layout())
    else {
        notes.push(match samples.first() {
            Some(first) => format!(
                "{name} is not used, because its sample names match none of your samples (such as “{}”).",
                shortened(first)
            ),
            None => format!("{name} is not used, because the data has no counts by sample."),
        });
        return Ok(());
    };
    let body = Body::new(sheet, layout.headings, ids, &index);
    let mut own: Vec<Option<&Row>> = vec![None; samples.len()];
    for row in &body.rows {
        if let Some(earlier) = index.find(row.get(ids)).and_then(|at| own[at].replace(row))
            && earlier.cells != row.cells
        {
            let cause = format!(
                "The sample “{}” has another row, on line {}.",
                shortened(row.get(ids)),
                earlier.line
            );
            return Err(sheet.fault(row.line, ids, &cause, "Keep one of the two rows."));
        }
    }
    let lacking = samples.iter().zip(&own).filter(|(_, row)| row.is_none());
    let lacking = Vec::from_iter(lacking.map(|(sample, _)| sample.as_str()));
    let listed = body.rows.iter().map(|row| row.get(ids));
    let spare = Vec::from_iter(listed.filter(|id| index.find(id).is_none()));
    for (names, verb, ending) in [
        (lacking, "has no row for", ""),
        (spare, "lists", " with no counts"),
    ] {
        if !names.is_empty() {
            let (count, names) = (counted(names.len(), "sample"), names.join(", "));
            notes.push(format!("{name} {verb} {count}{ending}: {names}."));
        }
    }
    collection.factors.extend(groups().map(|(column, part)| {
        // “Soil” and “soil.” are one group, under the first spelling. Short codes such as “Aa” and “aa” differ.
        let mut spellings = FxHashMap::default();
        let mut group = |value: &str| {
            let word = value.trim_end_matches('.');
            let key = if word.len() > 3 {
                word.to_lowercase()
            } else {
                value.to_owned()
            };
            spellings.entry(key).or_insert(value.to_owned()).clone()
        };
        Factor {
            name: part.name.clone(),
            values: own
                .iter()
                .map(|row| body.value((*row)?, column).map(&mut group))
                .collect(),
            is_numeric: part.role == Role::Numeric,
        }
    }));
    Ok(())
}
