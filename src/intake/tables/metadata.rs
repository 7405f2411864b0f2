//! Sheets that describe samples: QIIME 2's metadata, mothur's design file, or any with a column of their names.

use rustc_hash::FxHashMap;

use super::sheet::{Row, Sheet};
use crate::{
    Result,
    input::{Factor, Part, Planner},
    settings::Role,
    words::{counted, shortened},
};

/// Finds a sample by its name, or else by that in another case and with other separators, as R leaves it.
pub(super) struct SampleIndex<'a> {
    exact: FxHashMap<&'a str, usize>,
    /// None where two samples share the spelling.
    loose: FxHashMap<String, Option<usize>>,
}

fn folded(name: &str) -> String {
    let name = name
        .strip_prefix('X')
        .filter(|it| it.starts_with(|it: char| it.is_ascii_digit()))
        .unwrap_or(name);
    name.to_lowercase().replace(['-', '.', ' '], "_")
}

impl<'a> SampleIndex<'a> {
    pub fn new(samples: impl IntoIterator<Item = &'a String>) -> Self {
        let (mut exact, mut loose) = (FxHashMap::default(), FxHashMap::default());
        for (at, name) in samples.into_iter().enumerate() {
            exact.insert(name.as_str(), at);
            loose
                .entry(folded(name))
                .and_modify(|it| *it = None)
                .or_insert(Some(at));
        }
        Self { exact, loose }
    }

    fn find(&self, cell: &str) -> Option<usize> {
        self.exact
            .get(cell)
            .copied()
            .or_else(|| *self.loose.get(&folded(cell))?)
    }

    /// The first of the columns that name most samples, and how many it names.
    fn best_column(&self, rows: &[Row]) -> (usize, usize) {
        let width = rows.iter().map(|it| it.cells.len()).max().unwrap_or(0);
        let named = |column| {
            rustc_hash::FxHashSet::from_iter(rows.iter().filter_map(|it| self.find(it.get(column))))
                .len()
        };
        (0..width)
            .rev()
            .map(|it| (it, named(it)))
            .max_by_key(|it| it.1)
            .unwrap_or_default()
    }

    /// Whether a column of a sheet names half of the samples, or half of its rows are theirs.
    pub fn is_described_by(&self, sheet: &Sheet) -> bool {
        let rows = Vec::from_iter(sheet.rows());
        let named = self.best_column(&rows).1;
        named > 0 && 2 * named >= self.exact.len().min(rows.len() - 1)
    }
}

/// The columns of a sheet, for the `samples` of the data. It puts them in the plan, and names in `notes`
/// the samples that either side lacks.
pub(in crate::intake) fn factors(
    sheet: &Sheet,
    samples: &[String],
    planner: &mut Planner,
    notes: &mut Vec<String>,
) -> Result<Vec<Factor>> {
    let (index, mut rows, file) = (
        SampleIndex::new(samples),
        Vec::from_iter(sheet.rows()),
        &sheet.name,
    );
    let (guess, named) = index.best_column(&rows);
    if named == 0 {
        notes.push(match samples.first() {
            Some(first) => format!(
                "{file} is not used: it names none of the samples, such as “{}”.",
                shortened(first)
            ),
            None => format!("{file} is not used: the data has no counts by sample."),
        });
        return Ok(Vec::new());
    }
    let first = rows
        .iter()
        .position(|it| index.find(it.get(guess)).is_some())
        .unwrap_or(0);
    let width = rows[first].cells.len();
    // A title is narrower than the headings. Those may lack one for the names, as R writes them.
    let is_headings = |row: &Row| {
        2 * row.filled() > rows[first].filled()
            || (row.cells.len() + 1 == width && width == 2 && row.line + 1 == rows[first].line)
    };
    let top = rows[..first]
        .iter()
        .position(|it| is_headings(it) && !it.get(0).starts_with("# "));
    let header = top.map(|at| rows[at].clone()).unwrap_or_default();
    let shift = usize::from(header.cells.len() + 1 == width);
    let heading = |column: usize| match column.checked_sub(shift).map(|at| header.get(at)) {
        Some(heading) if !heading.is_empty() => heading.to_owned(),
        _ => format!("column {}", column + 1),
    };
    let types = rows
        .iter()
        .find(|it| it.get(guess).eq_ignore_ascii_case("#q2:types"))
        .cloned()
        .unwrap_or_default();
    rows.drain(..top.map_or(first, |at| at + 1));
    rows.retain(|it| {
        index.find(it.get(guess)).is_some()
            || ![0, guess].iter().any(|&at| it.get(at).starts_with('#'))
    });

    let names = Vec::from_iter((0..width.max(header.cells.len())).map(heading));
    let chosen = names
        .iter()
        .position(|it| planner.given(file, &[it], &[Role::SampleName]).is_some());
    let ids = chosen.unwrap_or(guess);
    let mut own: Vec<Option<&Row>> = vec![None; samples.len()];
    for row in &rows {
        if let Some(earlier) = index.find(row.get(ids)).and_then(|at| own[at].replace(row))
            && earlier.cells != row.cells
        {
            let cause = format!(
                "The sample “{}” has another row, on line {}.",
                shortened(row.get(ids)),
                earlier.line
            );
            return Err(sheet.fault(row.line, ids, &cause, "Keep one of the two."));
        }
    }
    let lacking = Vec::from_iter(
        samples
            .iter()
            .zip(&own)
            .filter(|it| it.1.is_none())
            .map(|it| it.0.as_str()),
    );
    let spare = Vec::from_iter(
        rows.iter()
            .map(|it| it.get(ids))
            .filter(|it| !it.is_empty() && index.find(it).is_none()),
    );
    for (names, what) in [
        (lacking, "has no row for"),
        (spare, "has rows without counts, for"),
    ] {
        notes.extend((!names.is_empty()).then(|| {
            format!(
                "{file} {what} {}: {}.",
                counted(names.len(), "sample"),
                names.join(", ")
            )
        }));
    }

    let mut factors = Vec::new();
    for (column, name) in names.into_iter().enumerate() {
        let guess = if column == ids {
            (Role::SampleName, "it names the samples")
        } else {
            (Role::Group, "it describes the samples")
        };
        let part = Part::new(
            file,
            &name,
            guess,
            &[Role::SampleName, Role::Group, Role::Ignore],
        );
        if planner.settle(part.showing(rows.iter().map(|it| it.get(column)))) == Role::Group
            && column != ids
        {
            let value = |row: &Option<&Row>| {
                Some((*row)?.get(column))
                    .filter(|it| !["", "NA", "NaN", "#N/A"].contains(it))
                    .map(str::to_owned)
            };
            factors.push(Factor {
                name,
                values: own.iter().map(value).collect(),
                is_numeric: types.get(column).eq_ignore_ascii_case("numeric"),
            });
        }
    }
    Ok(factors)
}
