//! The counts of an alignment, and the identities that follow from them.

use serde::{Deserialize, Serialize};

use super::{
    Column, Identity,
    scoring::{GAP_FIRST, GAP_FURTHER, MATCH, TRANSITION},
};
use crate::settings::Definition;

/// Two sequences are comparable if their overlap covers at least this percentage of the shorter one.
pub const MIN_OVERLAP_PERCENT: u32 = 80;

/// How many columns of each kind an alignment has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub matches: u32,
    pub transitions: u32,
    pub transversions: u32,
    /// Columns that pair an ambiguity code. No definition counts them.
    pub ambiguous: u32,
    /// Columns of gaps inside the alignment.
    pub gap_columns: u32,
    pub gap_runs: u32,
    /// Columns at either end that only one sequence reaches.
    pub overhang_columns: u32,
    pub overhang_runs: u32,
    /// The lengths of the two sequences.
    pub lengths: [u32; 2],
}

impl Tally {
    /// Counts a run of columns. A gap or an overhang must be passed as one whole run.
    #[inline]
    pub fn add(&mut self, column: Column, length: u32) {
        match column {
            Column::Match => self.matches += length,
            Column::Transition => self.transitions += length,
            Column::Transversion => self.transversions += length,
            Column::Ambiguous => self.ambiguous += length,
            Column::OnlyA | Column::OnlyB => {
                self.gap_columns += length;
                self.gap_runs += 1;
            }
            Column::OverhangA | Column::OverhangB => {
                self.overhang_columns += length;
                self.overhang_runs += u32::from(length > 0);
            }
        }
        self.lengths[0] += length * u32::from(column.has_a());
        self.lengths[1] += length * u32::from(column.has_b());
    }

    /// Columns of two different bases.
    pub fn mismatches(&self) -> u32 {
        self.transitions + self.transversions
    }

    /// Columns of two bases.
    pub fn compared(&self) -> u32 {
        self.matches + self.mismatches()
    }

    /// The length of the shorter sequence.
    pub fn shorter(&self) -> u32 {
        self.lengths[0].min(self.lengths[1])
    }

    /// Whether enough of the shorter sequence is compared for the overhangs to be ignored. Unknown bases,
    /// such as those between the two reads of an isolate, may make up half of the required overlap.
    pub fn is_comparable(&self) -> bool {
        let met = self.compared() + self.ambiguous.min(self.compared());
        100 * met >= MIN_OVERLAP_PERCENT * self.shorter()
    }

    /// The identity under a definition.
    pub fn identity(&self, definition: Definition) -> Identity {
        let unpaired = match definition {
            Definition::Overlap if self.is_comparable() => self.gap_columns,
            Definition::Overlap | Definition::Columns => self.gap_columns + self.overhang_columns,
            Definition::OneGap => self.gap_runs + self.overhang_runs,
        };
        Identity::new(self.matches, self.compared() + unpaired)
    }

    /// The alignment's score.
    pub fn score(&self) -> i32 {
        MATCH * self.matches as i32 + TRANSITION * self.transitions as i32
            - GAP_FIRST * self.gap_runs as i32
            - GAP_FURTHER * (self.gap_columns - self.gap_runs) as i32
    }
}
