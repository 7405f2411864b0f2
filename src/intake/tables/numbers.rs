//! Tells read counts from totals, row numbers and measurements. The numbers count for more than the headings.

use rustc_hash::FxHashMap;

use super::{layout::Table, sheet::Row};
use crate::{
    Arrange,
    input::cell::{count, number},
    input::names::{is_blank, is_in},
    settings::Role,
};

/// Headings of a record's reads in all samples.
const TOTALS: &str = "abundance count counts frequency reads size";

/// Headings that suggest a measurement. A heading alone never decides a column's role.
const MEASURES: &str = "age bitscore bp confidence consensus coverage date day depth evalue gapopen \
    gaps identity index len length mismatch month number percent pident plate prevalence qcovs row \
    score seqlength similarity taxid temp temperature year";

/// With fewer rows than this, values may be alike or run 1, 2, 3 by accident.
const ENOUGH_ROWS: usize = 4;

/// What the numbers of one column are like.
#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    filled: usize,
    numbers: usize,
    whole: usize,
    zeros: usize,
    least: Option<u64>,
    most: u64,
    /// How many values equal the row number counted from 1, the row number from 0, and the sequence's length.
    fitting: [usize; 3],
    /// The sum of the counts, each multiplied by a pseudo-random weight for its row. If a column is the total of
    /// other columns, its fingerprint is the total of their fingerprints.
    fingerprint: u64,
}

impl Profile {
    /// Adds one cell. `row` counts from 0, and `length` is the length of that row's sequence.
    pub fn add(&mut self, cell: &str, decimal: char, row: u64, length: Option<u64>) {
        if is_blank(cell) {
            return self.zeros += 1;
        }
        self.filled += 1;
        let Some(value) = count(cell, decimal) else {
            return self.numbers += usize::from(number(cell).is_some());
        };
        (self.numbers, self.whole) = (self.numbers + 1, self.whole + 1);
        self.zeros += usize::from(value == 0);
        self.least = Some(self.least.map_or(value, |least| least.min(value)));
        self.most = self.most.max(value);
        let expected = [Some(row + 1), Some(row), length];
        for (fitting, wanted) in self.fitting.iter_mut().zip(expected) {
            *fitting += usize::from(wanted == Some(value));
        }
        let weight = (row + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let weight = (weight ^ (weight >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        self.fingerprint = self.fingerprint.wrapping_add(value.wrapping_mul(weight));
    }

    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub fn is_numeric(&self) -> bool {
        2 * self.numbers > self.filled
    }

    fn is_whole(&self) -> bool {
        2 * self.whole > self.filled || self.is_empty()
    }

    /// Whether the values are all within 10% of each other, which read counts never are.
    fn is_narrow(&self) -> bool {
        let least = self.least.filter(|_| self.zeros == 0 && self.whole >= 3);
        least.is_some_and(|least| least >= 20 && 10 * self.most <= 11 * least)
    }
}

/// A column's role and its evidence, and whether the user must confirm it.
pub(super) type Verdict = (Role, &'static str, bool);

/// What decides the roles of a table's columns of numbers.
pub(super) struct Numbers<'a> {
    pub table: &'a Table,
    pub profiles: &'a [Profile],
    pub rows: usize,
    /// Whether its rows are ASVs or OTUs, by their ids or their lineages.
    pub is_of_features: bool,
    /// Whether a column holds names.
    pub has_names: bool,
}

impl Numbers<'_> {
    /// Gives a verdict on each of `columns`. A column keeps any role that the user has `given` it.
    pub fn judge(&self, columns: &[usize], given: &[Option<Role>]) -> FxHashMap<usize, Verdict> {
        let mut verdicts = FxHashMap::default();
        let mut undecided = Vec::new();
        for &column in columns {
            match (given[column], self.by_itself(column, columns)) {
                (Some(Role::Sample), _) | (None, None) => undecided.push(column),
                (Some(role), _) => _ = verdicts.insert(column, (role, "", false)),
                (_, Some((role, evidence))) => _ = verdicts.insert(column, (role, evidence, false)),
            }
        }
        let (sums, summed) = self.sums(&undecided, given);
        undecided.retain(|column| !sums.contains(column));
        for &column in &sums {
            verdicts.insert(column, (Role::Sum, "it is the sum of other columns", false));
        }

        let zeros: usize = undecided
            .iter()
            .map(|&column| self.profiles[column].zeros)
            .sum();
        let sparsity = zeros as f64 / (undecided.len() * self.rows).max(1) as f64;
        let traits = summed
            .is_empty()
            .then(|| self.as_traits(&undecided))
            .flatten();
        for &column in &undecided {
            let verdict = match traits {
                _ if summed.contains(&column) => (
                    Role::Sample,
                    "it holds counts that add up to another column",
                    false,
                ),
                Some(verdict) if !self.is_size(column, &undecided) => verdict,
                _ => self.among_counts(column, &undecided, &summed, sparsity),
            };
            verdicts.insert(column, verdict);
        }
        verdicts
    }

    fn is_headed(&self, column: usize, list: &str) -> bool {
        is_in(list, &self.table.key(column))
    }

    /// Whether this is the only column of counts, and is headed as a total instead of a sample. Next to an
    /// isolate's species, “Size” or “Count” may just as well be its length or its number of colonies.
    fn is_size(&self, column: usize, undecided: &[usize]) -> bool {
        let key = self.table.key(column);
        let is_total =
            key.is_empty() || key.contains("total") || key == "sum" || is_in(TOTALS, &key);
        let is_clear = self.is_of_features || !self.has_names || is_in("abundance reads", &key);
        undecided.len() == 1 && is_total && is_clear
    }

    /// Returns a role if the column's own numbers show that they are not read counts.
    fn by_itself(&self, column: usize, all: &[usize]) -> Option<(Role, &'static str)> {
        let profile = &self.profiles[column];
        let has_rejected_label =
            self.is_headed(column, MEASURES) || self.is_headed(column, "no n nr");
        let is_unnamed = self.table.headings[column].is_empty() && all.len() > 1;
        let is_telling =
            self.rows >= ENOUGH_ROWS || ((has_rejected_label || is_unnamed) && self.rows > 1);
        let others = || {
            all.iter()
                .filter(|&&other| other != column)
                .map(|&other| &self.profiles[other])
        };
        // If most columns have decimals, they are relative abundances. Those must be refused, not silently
        // ignored.
        let are_fractions = !has_rejected_label
            && 2 * others().filter(|other| !other.is_whole()).count() >= others().count()
            && (!self.has_names || (self.is_of_features && all.len() > 1));
        let fits = profile.fitting.map(|rows| rows == self.rows && is_telling);
        let has_wide_column = || others().any(|other| other.is_whole() && !other.is_narrow());
        Some(match fits {
            [true, ..] | [_, true, _] => (Role::RowNumber, "it numbers the rows"),
            [.., true] => (Role::Measure, "it gives the lengths of the sequences"),
            _ if !profile.is_whole() && !are_fractions => {
                (Role::Measure, "its values are not whole numbers")
            }
            _ if is_telling && profile.is_narrow() && (has_rejected_label || has_wide_column()) => {
                (
                    Role::Measure,
                    "its values are within 10% of each other, unlike read counts",
                )
            }
            _ => return None,
        })
    }

    /// Finds the columns that are the sum of all other columns, or of a run of adjacent columns. Returns those
    /// sums, and the columns that they add up.
    fn sums(&self, undecided: &[usize], given: &[Option<Role>]) -> (Vec<usize>, Vec<usize>) {
        let fingerprint = |column: usize| self.profiles[column].fingerprint;
        let is_named_sum = |column: usize| {
            let key = self.table.key(column);
            key.contains("total") || key.contains("sum")
        };
        let (mut sums, mut summed) = (Vec::new(), Vec::new());
        // Smaller sums are found first, so that subtotals are out of the way when the grand total is looked for.
        let mut order = undecided.to_vec();
        order.retain(|&column| given[column].is_none() && fingerprint(column) != 0);
        order.arrange_by_key(|&column| (self.profiles[column].most, !is_named_sum(column)));
        let fingerprints = undecided.iter().map(|&column| fingerprint(column));
        let total = fingerprints.fold(0, u64::wrapping_add);
        for column in order {
            // Each search takes a pass over all the columns, so in a very wide table only likely sums are
            // searched.
            if undecided.len() > 2_000
                && !is_named_sum(column)
                && total != fingerprint(column).wrapping_mul(2)
            {
                continue;
            }
            let mut others = undecided.to_vec();
            others.retain(|other| *other != column && !sums.contains(other));
            let mut plain = others.clone();
            plain.retain(|&other| !self.is_headed(other, MEASURES));
            let run = [&others, &plain].into_iter().find_map(|columns| {
                let (mut starts, mut sum) = (FxHashMap::default(), 0_u64);
                let mut longest = None;
                for (end, &other) in columns.iter().enumerate() {
                    starts.entry(sum).or_insert(end);
                    sum = sum.wrapping_add(fingerprint(other));
                    longest = starts
                        .get(&sum.wrapping_sub(fingerprint(column)))
                        .map(|&start| &columns[start..=end])
                        .or(longest);
                }
                // A copy of a single column counts as a sum only if its heading says so. With few rows, some of
                // the columns may add up to another by accident.
                longest.filter(|run| {
                    let parts = run.iter().filter(|&&part| fingerprint(part) != 0).count();
                    let filled = self.rows - self.profiles[column].zeros;
                    is_named_sum(column)
                        || (parts > 1
                            && (filled >= ENOUGH_ROWS
                                || (filled > 1 && run.len() == columns.len())))
                })
            });
            if let Some(run) = run {
                // A column of zeros is part of any sum, so the sum shows nothing about it.
                summed.extend(run.iter().filter(|&&part| fingerprint(part) != 0));
                sums.push(column);
            }
        }
        summed.retain(|column| !sums.contains(column));
        (sums, summed)
    }

    /// In a sheet of isolates, treats all columns of numbers as traits, unless they are clearly read counts.
    fn as_traits(&self, undecided: &[usize]) -> Option<Verdict> {
        let profiles = || undecided.iter().map(|&column| &self.profiles[column]);
        let like_counts = profiles()
            .filter(|profile| profile.zeros > 0 && profile.most > 1)
            .count();
        let most = profiles().map(|profile| profile.most).max()?;
        match like_counts {
            _ if self.is_of_features => None,
            _ if most == 1 && self.rows >= ENOUGH_ROWS => {
                Some((Role::Measure, "its values are only 0 and 1", false))
            }
            _ if !self.has_names => None,
            0 | 1 => Some((
                Role::Measure,
                "the rows are isolates, which have no read counts",
                false,
            )),
            _ if most < 100 => Some((
                Role::Measure,
                "the rows are isolates, but these small numbers could be counts",
                true,
            )),
            _ => None,
        }
    }

    /// Judges a column of whole numbers that is not part of any sum.
    fn among_counts(
        &self,
        column: usize,
        undecided: &[usize],
        summed: &[usize],
        sparsity: f64,
    ) -> Verdict {
        let (profile, key) = (&self.profiles[column], self.table.key(column));
        // Given how common zeros are in the table, a real sample with no zero would have a probability under 1%.
        let is_dense = profile.zeros == 0 && (1.0 - sparsity).powi(self.rows as i32) < 0.01;
        let (first, last) = (summed.iter().min(), summed.iter().max());
        let gap = match (first, last) {
            (Some(&first), _) if column < first => column..first,
            (_, Some(&last)) => last..column,
            _ => 0..0,
        };
        let is_apart = gap.into_iter().any(|between| {
            between != self.table.id
                && !self.profiles[between].is_numeric()
                && !self.profiles[between].is_empty()
        });
        let is_greatest = || {
            let others = undecided
                .iter()
                .filter(|&&other| other != column && !self.is_headed(other, MEASURES));
            let value =
                |row: &Row, at: usize| count(row.get(at), self.table.sheet.decimal()).unwrap_or(0);
            self.table.head.iter().all(|row| {
                others
                    .clone()
                    .all(|&other| value(row, other) <= value(row, column))
            })
        };
        let is_total = key.contains("total") || key == "sum" || is_in(TOTALS, &key);
        match () {
            () if self.is_size(column, undecided) => {
                (Role::Size, "it is the only column of counts", false)
            }
            () if is_apart && (profile.zeros == 0 || profile.most == 0) => (
                Role::Measure,
                "it is not among the columns that add up to the total",
                false,
            ),
            () if is_total && is_greatest() => (
                Role::Sum,
                "its heading suggests a total, but it is not the sum of the other columns",
                true,
            ),
            () if self.is_headed(column, MEASURES) && is_dense => (
                Role::Measure,
                "its heading suggests a measurement, and it is never zero",
                false,
            ),
            () if self.is_headed(column, MEASURES) => (
                Role::Measure,
                "its heading suggests a measurement, but its values look like counts",
                true,
            ),
            () if is_dense => (Role::Measure, "it is never zero, unlike the samples", true),
            () if key.is_empty() && self.table.headings[column].is_empty() => {
                (Role::Measure, "it holds counts, but has no heading", true)
            }
            () => (Role::Sample, "its values are whole numbers", false),
        }
    }
}

/// Finds the rows of totals among `candidates`, and returns their lines. In `columns`, such a row is the sum of
/// all other rows, or of the rows since the previous subtotal.
pub(super) fn sum_rows(table: &Table, columns: &[usize], candidates: &[u64]) -> Vec<u64> {
    let zeros = || vec![0_u64; columns.len()];
    let (mut all, mut run, mut rows) = (zeros(), zeros(), 0);
    let (mut sums, mut greatest) = (Vec::new(), (0, 0, zeros()));
    for row in table.rows() {
        let values: Vec<u64> = columns
            .iter()
            .map(|&column| count(row.get(column), table.sheet.decimal()).unwrap_or(0))
            .collect();
        let total = values.iter().copied().fold(0, u64::saturating_add);
        if total > 0 && candidates.binary_search(&row.line).is_ok() {
            if rows > 0 && (values == all || values == run) {
                sums.push(row.line);
                run = zeros();
                continue;
            } else if total > greatest.0 {
                greatest = (total, row.line, values.clone());
            }
        }
        for sums in [&mut all, &mut run] {
            for (sum, &value) in sums.iter_mut().zip(&values) {
                *sum = sum.saturating_add(value);
            }
        }
        rows += 1;
    }
    let is_half = all
        .iter()
        .zip(&greatest.2)
        .all(|(all, value)| *all == 2 * value);
    sums.extend((greatest.0 > 0 && is_half).then_some(greatest.1));
    sums
}
