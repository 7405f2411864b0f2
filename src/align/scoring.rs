//! What an alignment scores. These values reproduce CLUSTALW 2.1's alignments of 16S genes.

use super::Column;
use crate::sequence::{AMBIGUOUS, code};

/// Two equal bases.
pub const MATCH: i32 = 6;
/// A against G, or C against T. A transversion or an ambiguity code scores 0.
pub const TRANSITION: i32 = 3;
/// The cost of a gap's first column.
pub const GAP_FIRST: i32 = 11;
/// The cost of each further column of a gap.
pub const GAP_FURTHER: i32 = 2;

/// The cost of a gap of `length` columns inside an alignment.
pub const fn gap_cost(length: usize) -> i32 {
    GAP_FIRST + GAP_FURTHER * (length as i32 - 1)
}

/// The column that pairs two bases.
#[inline]
pub const fn paired(a: u8, b: u8) -> Column {
    const BY_DIFFERENCE: [Column; 4] = [
        Column::Match,
        Column::Transversion,
        Column::Transition,
        Column::Transversion,
    ];
    let (a, b) = (code(a), code(b));
    if (a | b) & AMBIGUOUS == 0 {
        BY_DIFFERENCE[((a ^ b) & 3) as usize]
    } else {
        Column::Ambiguous
    }
}

/// What a column adds to the score. Gaps are charged by the run, with [`gap_cost`].
#[inline]
pub const fn gain(column: Column) -> i32 {
    match column {
        Column::Match => MATCH,
        Column::Transition => TRANSITION,
        _ => 0,
    }
}
