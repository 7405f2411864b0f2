//! Distance matrices: mothur's column format, and PHYLIP's lower and square ones.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::{
    Taxonomy, fault,
    names::{Name, Place, is_digits},
};
use crate::{
    Error, Result,
    identity::{Identity, Pair},
    limits::Limits,
    sets::pairs_among,
    words::{counted, shortened},
};

/// Distances are rounded to seven decimals, which undoes the noise of mothur's 32-bit numbers.
const PARTS: u32 = 10_000_000;
/// A pair may be listed twice. Its two distances may then differ by this many of the `PARTS`.
const ROUNDING: u32 = 1_000;
/// How many lines are looked at to tell the format.
const SAMPLE: usize = 50;

const REWRITE: &str = "The file may be truncated or edited. Export the matrix again.";

/// How a matrix is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Column,
    Phylip,
}

/// The lines that are neither empty nor comments, with their numbers and their fields.
fn lines(text: &str) -> impl Iterator<Item = (u64, impl Iterator<Item = &str> + Clone)> + Clone {
    let lines = (1..).zip(text.lines());
    lines
        .filter(|(_, line)| !line.trim_start().starts_with('#'))
        .map(|(number, line)| {
            // If spaces or semicolons separate the fields, a comma is a decimal sign or part of an id.
            let has_spaces = line.trim().contains(['\t', ' ']) && !line.contains(", ");
            let has_semicolons = !has_spaces && line.contains(';');
            let is_break = move |letter: char| match letter {
                ';' => has_semicolons,
                ',' => !has_spaces && !has_semicolons,
                _ => letter.is_whitespace(),
            };
            let fields = line.split(is_break).map(|field| field.trim_matches('"'));
            (number, fields.filter(|field| !field.is_empty()))
        })
        .filter(|(_, fields)| fields.clone().next().is_some())
}

fn number(field: &str) -> Option<f64> {
    let with_comma = || field.replace(',', ".").parse().ok();
    field.parse().ok().or_else(with_comma)
}

/// The three fields of a line of the column format.
fn triple<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<(&'a str, &'a str, &'a str)> {
    let triple = (fields.next()?, fields.next()?, fields.next()?);
    (fields.next().is_none() && number(triple.2).is_some()).then_some(triple)
}

impl Layout {
    /// If a text is a distance matrix, returns its layout and the number of title lines above it.
    pub fn of(name: &str, text: &str) -> Option<(Self, usize)> {
        let head: Vec<_> = lines(text).take(SAMPLE).map(|(_, line)| line).collect();
        let is_count = |at: usize| {
            head[at].clone().all(is_digits) && head[at].clone().count() == 1 && at + 1 < head.len()
        };
        let is_triple = |at: usize| triple(head[at].clone()).is_some();
        let title = (0..head.len().min(4)).find(|&at| is_count(at) || is_triple(at))?;
        if is_count(title) {
            return Some((Self::Phylip, title));
        }
        let rows: Vec<_> = head.iter().cloned().filter_map(triple).collect();
        let firsts: FxHashSet<&str> = rows.iter().map(|row| row.0).collect();
        let is_label = |text| {
            Taxonomy::of_lineage(text).is_some() || Name::of(text, Place::Declared) != Name::Other
        };
        // An ordinary table with three columns is not a matrix: it has each id once, then a label or a count.
        let ids_recur = rows.iter().any(|row| firsts.contains(row.1));
        let has_fractions = rows
            .iter()
            .any(|row| number(row.2).is_some_and(|distance| distance.fract() != 0.0));
        let is_matrix = if rows.iter().all(|row| number(row.1).is_some()) {
            has_fractions && rows.iter().all(|row| is_digits(row.0) && is_digits(row.1))
        } else {
            ids_recur || (title == 0 && has_fractions && !rows.iter().any(|row| is_label(row.1)))
        };
        let is_named = name
            .to_lowercase()
            .trim_end_matches(".gz")
            .trim_end_matches(".xz")
            .ends_with(".dist");
        (is_named || (is_matrix && 2 * rows.len() >= head.len())).then_some((Self::Column, title))
    }
}

/// The names and the pairs of a distance matrix.
#[derive(Debug)]
pub(super) struct Matrix {
    pub layout: Layout,
    /// Each name, and the line on which it first occurs.
    pub names: Vec<(String, u64)>,
    /// Each pair once, as indices into `names`.
    pub pairs: Vec<Pair>,
}

/// A matrix that is still being read.
struct Draft<'a> {
    file: &'a str,
    limits: &'a Limits,
    matrix: Matrix,
    indices: FxHashMap<&'a str, u32>,
}

impl Matrix {
    /// Reads a matrix. `found` is what [`Layout::of`] returned for this text.
    pub fn read(file: &str, text: &str, found: (Layout, usize), limits: &Limits) -> Result<Self> {
        let (layout, title) = found;
        let mut draft = Draft {
            file,
            limits,
            matrix: Self {
                layout,
                names: Vec::new(),
                pairs: Vec::new(),
            },
            indices: FxHashMap::default(),
        };
        match layout {
            Layout::Column => draft.column(text, title)?,
            Layout::Phylip => draft.phylip(text, title)?,
        }
        draft.finish()
    }

    /// Whether the matrix lists every pair among this number of records.
    pub fn is_complete(&self, records: usize) -> bool {
        self.pairs.len() as u64 == pairs_among(records as u64)
    }
}

impl<'a> Draft<'a> {
    fn column(&mut self, text: &'a str, title: usize) -> Result<()> {
        for (line, fields) in lines(text).skip(title) {
            let (a, b, distance) = triple(fields).ok_or_else(|| {
                self.fault(
                    line,
                    "This line should hold two ids and a distance.",
                    REWRITE,
                )
            })?;
            let (a, b) = (self.index(a, line)?, self.index(b, line)?);
            self.add(a, b, distance, line)?;
        }
        Ok(())
    }

    /// A row may run over several lines, so the fields are counted.
    fn phylip(&mut self, text: &'a str, title: usize) -> Result<()> {
        let mut fields = lines(text)
            .skip(title)
            .flat_map(|(line, fields)| fields.map(move |field| (line, field)));
        let (start, count) = fields.next().unwrap_or_default();
        let count: u64 = count.parse().unwrap_or(u64::MAX);
        self.limits.check_records(self.file, count)?;
        self.check_pairs(pairs_among(count))?;
        let held = fields.clone().count() as u64;
        let lower = count + pairs_among(count);
        let width = |row| match held {
            _ if held == lower => Some(row),
            _ if held == lower + count => Some(row + 1),
            _ => (held == count * (count + 1)).then_some(count as u32),
        };
        if width(0).is_none() {
            let cause = format!(
                "This line announces {}, but the lines below are not a triangular or square matrix of that size.",
                counted(count, "sequence")
            );
            let remedy = "Check that the file is complete, and that no name has a space.";
            return Err(self.fault(start, &cause, remedy));
        }
        let mut row = 0;
        while let Some((line, name)) = fields.next() {
            if self.index(name, line)? != row {
                let cause = format!("The name “{}” has two rows.", shortened(name));
                return Err(self.fault(line, &cause, "Give each sequence a name of its own."));
            }
            for (column, (line, distance)) in (0..width(row).unwrap_or(0)).zip(&mut fields) {
                self.add(row, column, distance, line)?;
            }
            row += 1;
        }
        Ok(())
    }

    fn index(&mut self, name: &'a str, line: u64) -> Result<u32> {
        let names = &mut self.matrix.names;
        let index = *self.indices.entry(name).or_insert(names.len() as u32);
        if index as usize == names.len() {
            names.push((name.to_owned(), line));
            self.limits.check_records(self.file, names.len() as u64)?;
        }
        Ok(index)
    }

    fn add(&mut self, a: u32, b: u32, field: &str, line: u64) -> Result<()> {
        let most = if a == b { 0.0 } else { 1.0 };
        let Some(distance) = number(field).filter(|distance| (0.0..=most).contains(distance))
        else {
            let cause = format!(
                "“{}” is not a distance. Distances run from 0 to 1, and the distance from a sequence to \
                    itself is 0.",
                shortened(field)
            );
            let remedy =
                "Give distances instead of identities or percentages, such as 0.03 for 97%.";
            return Err(self.fault(line, &cause, remedy));
        };
        if a != b {
            let differences = (distance * f64::from(PARTS)).round() as u32;
            self.matrix.pairs.push(Pair {
                a: a.min(b),
                b: a.max(b),
                identity: Identity::new(PARTS - differences, PARTS),
            });
        }
        self.check_pairs(self.matrix.pairs.len() as u64)
    }

    fn check_pairs(&self, pairs: u64) -> Result<()> {
        if pairs <= self.limits.pairs {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "{}: The matrix has over {}, which is the limit.",
            self.file,
            counted(self.limits.pairs, "distance")
        )))
    }

    /// Sorts the pairs. A pair that is listed twice is kept once, provided that its two distances agree.
    fn finish(mut self) -> Result<Matrix> {
        let Matrix { names, pairs, .. } = &mut self.matrix;
        pairs.sort_unstable_by_key(|pair| (pair.b, pair.a, pair.identity.matches()));
        let is_same = |x: &Pair, y: &Pair| (x.a, x.b) == (y.a, y.b);
        if let Some([pair, _]) = pairs
            .array_windows()
            .find(|[x, y]| is_same(x, y) && y.identity.matches() - x.identity.matches() > ROUNDING)
        {
            let [a, b] = [pair.a, pair.b].map(|at| shortened(&names[at as usize].0));
            let cause = format!("“{a}” and “{b}” have two different distances.");
            return Err(fault(self.file, None, &cause, REWRITE));
        }
        pairs.dedup_by(|x, y| is_same(x, y));
        pairs.shrink_to_fit();
        Ok(self.matrix)
    }

    fn fault(&self, line: u64, cause: &str, remedy: &str) -> Error {
        fault(self.file, Some(line), cause, remedy)
    }
}
