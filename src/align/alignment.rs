//! An alignment, column by column.

use std::iter;

use serde::{Deserialize, Serialize};

use super::Tally;

/// What one column of an alignment of `a` and `b` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    Match,
    /// A against G, or C against T.
    Transition,
    /// Any other two different bases.
    Transversion,
    /// An ambiguity code against a base or a code.
    Ambiguous,
    /// A base of `a` against a gap inside `b`.
    OnlyA,
    /// A base of `b` against a gap inside `a`.
    OnlyB,
    /// A base of `a` before `b` starts or after it ends.
    OverhangA,
    /// A base of `b` before `a` starts or after it ends.
    OverhangB,
}

impl Column {
    /// Whether the column holds a base of `a`.
    pub fn has_a(self) -> bool {
        !matches!(self, Self::OnlyB | Self::OverhangB)
    }

    /// Whether the column holds a base of `b`.
    pub fn has_b(self) -> bool {
        !matches!(self, Self::OnlyA | Self::OverhangA)
    }
}

/// The columns of an alignment of two sequences, `a` and `b`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alignment {
    runs: Vec<(Column, u32)>,
}

impl Alignment {
    /// Joins runs of columns, given from left to right.
    pub fn from_runs(runs: impl IntoIterator<Item = (Column, u32)>) -> Self {
        let mut joined: Vec<(Column, u32)> = Vec::new();
        for (column, length) in runs.into_iter().filter(|&(_, length)| length > 0) {
            match joined.last_mut() {
                Some((last, total)) if *last == column => *total += length,
                _ => joined.push((column, length)),
            }
        }
        Self { runs: joined }
    }

    /// Each run of columns of one kind, with its length.
    pub fn runs(&self) -> &[(Column, u32)] {
        &self.runs
    }

    /// Each column, with the positions of its bases in `a` and in `b`.
    pub fn columns(&self) -> impl Iterator<Item = (Column, Option<usize>, Option<usize>)> + '_ {
        let (mut in_a, mut in_b) = (0.., 0..);
        self.runs
            .iter()
            .flat_map(|&(column, length)| iter::repeat_n(column, length as usize))
            .map(move |column| {
                let a = if column.has_a() { in_a.next() } else { None };
                let b = if column.has_b() { in_b.next() } else { None };
                (column, a, b)
            })
    }

    /// How many columns there are of each kind.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for &(column, length) in &self.runs {
            tally.add(column, length);
        }
        tally
    }
}
