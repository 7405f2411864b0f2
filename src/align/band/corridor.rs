//! The cells of a batch that its tracebacks are likely to read.

use std::ops::Range;

use super::Lane;
use crate::{
    align::{query::Query, scoring::MATCH},
    limits::MAX_LENGTH,
};

/// The number of diagonals that are kept on each side of every seed alignment.
const MARGIN: i32 = 1;
/// One more diagonal is kept for every so many points by which a seed alignment falls short of a perfect
/// score.
const POINTS_A_DIAGONAL: i32 = 200;

/// Which cells are kept for the traceback.
#[derive(Clone, Copy)]
pub enum Keep {
    Corridor,
    Band,
}

pub struct Corridor {
    /// The lowest and highest diagonal, measured as column minus row.
    shifts: [isize; 2],
    /// The row, and the first column, in which an alignment can end.
    last_row: usize,
    first_end: usize,
}

impl Corridor {
    /// `offsets` are the columns by which the lanes are shifted.
    pub fn new(query: &Query, lanes: &[Lane], offsets: &[usize], keep: Keep) -> Self {
        let mut corridor = Self {
            shifts: [isize::MAX, isize::MIN],
            last_row: query.len(),
            first_end: usize::MAX,
        };
        for (lane, &offset) in lanes.iter().zip(offsets) {
            let shortfall = MATCH * query.len().min(lane.bases.len()) as i32 - lane.seed.score;
            let margin = match keep {
                Keep::Corridor => (MARGIN + shortfall / POINTS_A_DIAGONAL) as isize,
                Keep::Band => 4 * MAX_LENGTH as isize,
            };
            let ([lowest, highest], [left, right]) = (lane.seed.corridor, &mut corridor.shifts);
            *left = (offset as isize - highest - margin).min(*left);
            *right = (offset as isize - lowest + margin).max(*right);
            corridor.first_end = corridor.first_end.min(offset + lane.bases.len());
        }
        corridor
    }

    /// Which of the `computed` columns to keep, in the rows that follow `rows.start` bases.
    #[inline(always)]
    pub fn columns(&self, rows: Range<usize>, computed: Range<usize>) -> Range<usize> {
        if rows.end >= self.last_row || computed.end > self.first_end {
            return computed;
        }
        let column = |row: usize, shift: isize| {
            (row.saturating_add_signed(shift)).clamp(computed.start, computed.end)
        };
        column(rows.start, self.shifts[0])..column(rows.end + 1, self.shifts[1])
    }
}
