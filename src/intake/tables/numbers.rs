//! Tells counts of reads from sums, row numbers and measures, by the numbers before their headings.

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

/// Headings that cast doubt on a column. They never settle its role without the numbers.
const MEASURES: &str = "age bitscore bp confidence consensus coverage date day depth evalue gapopen \
    gaps identity index len length mismatch month number percent pident plate prevalence qcovs row \
    score seqlength similarity taxid temp temperature year";

/// Fewer rows than this may be alike, or run from 1 up, by chance.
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
    /// The rows in which it is the row's number from 1, the same from 0, and the sequence's length.
    fitting: [usize; 3],
    /// The sum of its counts, each times a number that only its row has. That of a sum of columns
    /// is the sum of theirs.
    fingerprint: u64,
}

impl Profile {
    /// Takes the cell of the row with this index, whose sequence has this length.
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
        self.least = Some(self.least.map_or(value, |it| it.min(value)));
        self.most = self.most.max(value);
        for (fitting, wanted) in self
            .fitting
            .iter_mut()
            .zip([Some(row + 1), Some(row), length])
        {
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

    /// Whether its values are all within a tenth of each other, as reads never are.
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
    /// The verdict on each of `columns`. Those that the user has `given` a role keep it.
    pub fn judge(&self, columns: &[usize], given: &[Option<Role>]) -> FxHashMap<usize, Verdict> {
        let mut verdicts = FxHashMap::default();
        let mut open = Vec::new();
        for &column in columns {
            match (given[column], self.by_itself(column, columns)) {
                (Some(Role::Sample), _) | (None, None) => open.push(column),
                (Some(role), _) => _ = verdicts.insert(column, (role, "", false)),
                (_, Some((role, evidence))) => _ = verdicts.insert(column, (role, evidence, false)),
            }
        }
        let (sums, summed) = self.sums(&open, given);
        open.retain(|it| !sums.contains(it));
        verdicts.extend(
            sums.iter()
                .map(|&it| (it, (Role::Sum, "the sum of other columns", false))),
        );

        let zeros: usize = open.iter().map(|&it| self.profiles[it].zeros).sum();
        let sparsity = zeros as f64 / (open.len() * self.rows).max(1) as f64;
        let traits = (summed.is_empty()).then(|| self.as_traits(&open)).flatten();
        for &column in &open {
            let verdict = match traits {
                _ if summed.contains(&column) => (Role::Sample, "counts, part of a sum", false),
                Some(verdict) if !self.is_size(column, &open) => verdict,
                _ => self.among_counts(column, &open, &summed, sparsity),
            };
            verdicts.insert(column, verdict);
        }
        verdicts
    }

    fn is_headed(&self, column: usize, list: &str) -> bool {
        is_in(list, &self.table.key(column))
    }

    /// Whether a column is the only one of counts, and by its heading those of no sample. Beside an
    /// isolate's species, “Size” or “Count” is as likely its length or its colonies.
    fn is_size(&self, column: usize, open: &[usize]) -> bool {
        let key = self.table.key(column);
        let is_total =
            key.is_empty() || key.contains("total") || key == "sum" || is_in(TOTALS, &key);
        let is_clear = self.is_of_features || !self.has_names || is_in("abundance reads", &key);
        open.len() == 1 && is_total && is_clear
    }

    /// The role of a column that its own numbers show to be no counts.
    fn by_itself(&self, column: usize, all: &[usize]) -> Option<(Role, &'static str)> {
        let profile = &self.profiles[column];
        let is_doubted = self.is_headed(column, MEASURES) || self.is_headed(column, "no n nr");
        let is_unnamed = self.table.headings[column].is_empty() && all.len() > 1;
        let is_telling = self.rows >= ENOUGH_ROWS || ((is_doubted || is_unnamed) && self.rows > 1);
        let others = || {
            all.iter()
                .filter(|&&it| it != column)
                .map(|&it| &self.profiles[it])
        };
        // Where most columns have decimals, they are shares of reads, which must not vanish.
        let are_shares = !is_doubted
            && 2 * others().filter(|it| !it.is_whole()).count() >= others().count()
            && (!self.has_names || (self.is_of_features && all.len() > 1));
        Some(
            match profile.fitting.map(|it| it == self.rows && is_telling) {
                [true, ..] | [_, true, _] => (Role::RowNumber, "it numbers the rows"),
                [.., true] => (Role::Measure, "the lengths of the sequences"),
                _ if !profile.is_whole() && !are_shares => (Role::Measure, "not whole numbers"),
                _ if is_telling
                    && profile.is_narrow()
                    && (is_doubted || others().any(|it| it.is_whole() && !it.is_narrow())) =>
                {
                    (Role::Measure, "all within a tenth of each other")
                }
                _ => return None,
            },
        )
    }

    /// The columns that are the sum of all others, or of several that stand together, and the
    /// columns that they sum.
    fn sums(&self, open: &[usize], given: &[Option<Role>]) -> (Vec<usize>, Vec<usize>) {
        let print = |column: usize| self.profiles[column].fingerprint;
        let is_named_sum = |column: usize| {
            ["total", "sum"]
                .iter()
                .any(|it| self.table.key(column).contains(it))
        };
        let (mut sums, mut summed) = (Vec::new(), Vec::new());
        // Smaller sums first, so that a grand total is sought among columns without subtotals.
        let mut order: Vec<usize> = open
            .iter()
            .copied()
            .filter(|&it| given[it].is_none() && print(it) != 0)
            .collect();
        order.arrange_by_key(|&it| (self.profiles[it].most, !is_named_sum(it)));
        let total = open
            .iter()
            .fold(0, |sum: u64, &it| sum.wrapping_add(print(it)));
        for column in order {
            // The search of runs takes a pass over the columns, which a wide table spares most.
            if open.len() > 2_000 && !is_named_sum(column) && total != print(column).wrapping_mul(2)
            {
                continue;
            }
            let others: Vec<usize> = (open.iter().copied())
                .filter(|it| *it != column && !sums.contains(it))
                .collect();
            let plain: Vec<usize> = others
                .iter()
                .copied()
                .filter(|&it| !self.is_headed(it, MEASURES))
                .collect();
            let run = [&others, &plain].into_iter().find_map(|columns| {
                let (mut starts, mut sum) = (FxHashMap::default(), 0_u64);
                let mut longest = None;
                for (end, &other) in columns.iter().enumerate() {
                    starts.entry(sum).or_insert(end);
                    sum = sum.wrapping_add(print(other));
                    longest = starts
                        .get(&sum.wrapping_sub(print(column)))
                        .map(|&start| &columns[start..=end])
                        .or(longest);
                }
                // A copy of one column is a sum only by its heading, and in few rows a sum of some
                // columns is as likely chance.
                longest.filter(|run| {
                    let parts = run.iter().filter(|&&it| print(it) != 0).count();
                    let filled = self.rows - self.profiles[column].zeros;
                    is_named_sum(column)
                        || (parts > 1
                            && (filled >= ENOUGH_ROWS
                                || (filled > 1 && run.len() == columns.len())))
                })
            });
            if let Some(run) = run {
                // A column of zeros is part of any sum, so the sum shows nothing about it.
                summed.extend(run.iter().filter(|&&part| print(part) != 0));
                sums.push(column);
            }
        }
        summed.retain(|it| !sums.contains(it));
        (sums, summed)
    }

    /// The verdict on all numbers of a sheet of isolates, unless they are plainly counts of reads.
    fn as_traits(&self, open: &[usize]) -> Option<Verdict> {
        let profiles = || open.iter().map(|&it| &self.profiles[it]);
        let like_counts = profiles().filter(|it| it.zeros > 0 && it.most > 1).count();
        let most = profiles().map(|it| it.most).max()?;
        match like_counts {
            _ if self.is_of_features => None,
            _ if most == 1 && self.rows >= ENOUGH_ROWS => {
                Some((Role::Measure, "only 0 and 1", false))
            }
            _ if !self.has_names => None,
            0 | 1 => Some((Role::Measure, "numbers beside the names of isolates", false)),
            _ if most < 100 => Some((
                Role::Measure,
                "small numbers with zeros, beside the names of isolates",
                true,
            )),
            _ => None,
        }
    }

    /// The verdict on a column of whole numbers that no sum vouches for.
    fn among_counts(
        &self,
        column: usize,
        open: &[usize],
        summed: &[usize],
        sparsity: f64,
    ) -> Verdict {
        let (profile, key) = (&self.profiles[column], self.table.key(column));
        // A sample without any zero is under 1% likely, if zeros are as common as in the others.
        let is_dense = profile.zeros == 0 && (1.0 - sparsity).powi(self.rows as i32) < 0.01;
        let (first, last) = (summed.iter().min(), summed.iter().max());
        let gap = match (first, last) {
            (Some(&first), _) if column < first => column..first,
            (_, Some(&last)) => last..column,
            _ => 0..0,
        };
        let is_apart = gap.into_iter().any(|it| {
            it != self.table.id && !self.profiles[it].is_numeric() && !self.profiles[it].is_empty()
        });
        let is_greatest = || {
            let others = open
                .iter()
                .filter(|&&it| it != column && !self.is_headed(it, MEASURES));
            let value =
                |row: &Row, at: usize| count(row.get(at), self.table.sheet.decimal()).unwrap_or(0);
            (self.table.head.iter()).all(|row| {
                others
                    .clone()
                    .all(|&it| value(row, it) <= value(row, column))
            })
        };
        let is_total = key.contains("total") || key == "sum" || is_in(TOTALS, &key);
        match () {
            () if self.is_size(column, open) => (Role::Size, "the only counts", false),
            () if is_apart && (profile.zeros == 0 || profile.most == 0) => {
                (Role::Measure, "apart from the columns that add up", false)
            }
            () if is_total && is_greatest() => (
                Role::Sum,
                "headed as a sum, but not quite that of the others",
                true,
            ),
            () if self.is_headed(column, MEASURES) && is_dense => {
                (Role::Measure, "headed as a measure, and never zero", false)
            }
            () if self.is_headed(column, MEASURES) => (
                Role::Measure,
                "headed as a measure, with numbers like counts",
                true,
            ),
            () if is_dense => (Role::Measure, "never zero, unlike the samples", true),
            () if key.is_empty() && self.table.headings[column].is_empty() => {
                (Role::Measure, "counts without a heading", true)
            }
            () => (Role::Sample, "whole numbers", false),
        }
    }
}

/// The lines of the rows among `candidates` that are the sum, in `columns`, of all other rows or of
/// those since the last such row.
pub(super) fn sum_rows(table: &Table, columns: &[usize], candidates: &[u64]) -> Vec<u64> {
    let zeros = || vec![0_u64; columns.len()];
    let (mut all, mut run, mut rows) = (zeros(), zeros(), 0);
    let (mut sums, mut greatest) = (Vec::new(), (0, 0, zeros()));
    for row in table.rows() {
        let values: Vec<u64> = (columns.iter())
            .map(|&it| count(row.get(it), table.sheet.decimal()).unwrap_or(0))
            .collect();
        let total = values
            .iter()
            .fold(0, |sum: u64, it| sum.saturating_add(*it));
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
            (sums.iter_mut().zip(&values)).for_each(|(sum, it)| *sum = sum.saturating_add(*it));
        }
        rows += 1;
    }
    let is_half = all.iter().zip(&greatest.2).all(|(all, it)| *all == 2 * it);
    sums.extend((greatest.0 > 0 && is_half).then_some(greatest.1));
    sums
}
