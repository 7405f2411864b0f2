//! The SIMD kernel. It runs Gotoh's recurrences for one query and one target in each lane, over only those
//! cells that an optimal alignment can cross. Start with [`Kernel`].
//!
//! **The band.** From cell (i, j) no alignment gains more than 6 for each base left in the
//! shorter remainder, less 3 or 6 for each k-mer there that the query lacks (the seed heuristic of
//! A*PA, Groot Koerkamp and Ivanov 2024). A cell is *live* if its score plus that gain reaches the
//! score of the pair's seed (pruning as in Spouge 1989). Every cell of every optimal alignment is
//! live and gets its exact score. Any other cell gets no more than its true score, so the traceback
//! meets just the ties that the whole matrix would show. A fixed band is either wider or unproven:
//! this one narrows as the sequences spend their differences, to nothing at the end.
//!
//! **The recurrence.** Cell (i, j) is stored as `best + 2(i + j)`, which makes extending a gap free
//! and leaves six operations:
//!
//! ```text
//!                down            through = max(corner + gain + 4, down)
//!     corner ╲    │              best    = max(through, right)
//!             ╲   ▼              down    = max(down,  through - 9)
//!     right ──▶ best ──▶ right   right   = max(right, through - 9)
//!                 ▼ down
//! ```
//!
//! A gap never opens from `right`, because the same two gaps in the other order score the same. Each cell
//! therefore waits for only one operation of its neighbour instead of three. Four rows are computed at once,
//! in registers.
//!
//! Giving each pair its own lane (Rognes 2011) avoids shuffles, which are slow in WebAssembly, and suits
//! bands that are narrower than a few vectors. Only `best` is stored; see [`trace`](mod@trace).
//!
//! **The corridor.** A whole band overflows the processor's cache, and the traceback reads little of it. Only
//! the cells near the seeds, and the cells where an alignment can end, are therefore kept. If a traceback
//! needs another cell, its pair is scored again with the whole band kept.

mod corridor;
mod trace;

use std::{array, ops::Range};

use fearless_simd::{Level, dispatch, prelude::*};

use self::{
    corridor::Corridor,
    trace::{Scores, trace},
};
pub use self::{corridor::Keep, trace::Sink};
use super::{
    query::Query,
    scoring::{GAP_FIRST, GAP_FURTHER, MATCH, gain, paired},
    seed::SeedAlignment,
    target::K,
};
use crate::{
    limits::MAX_LENGTH,
    sequence::{AMBIGUOUS, code},
};

/// Rows in a strip.
const ROWS: usize = 4;
/// Up to this many unneeded columns of a strip are kept, because removing them means moving the others.
const WORTH_MOVING: usize = 8;
/// Stored scores start here, to use all 16 bits.
const BASE: i32 = -32_700;
/// A batch is abandoned if its stored scores exceed this many bytes. Only long, unrelated sequences get that
/// far.
const MAX_BYTES: usize = 96 << 20;

const _: () = assert!(
    BASE + (MATCH + 3 * GAP_FURTHER) * (MAX_LENGTH + ROWS) as i32 <= i16::MAX as i32
        && MATCH * MAX_LENGTH as i32 <= i16::MAX as i32
);

/// For each base of a target, its stored gain against A, C, G and T, at four bits each.
const GAINS: [i16; 256] = {
    let mut gains = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut base = 0;
        while base < 4 {
            let stored = gain(paired(b"ACGT"[base], byte as u8)) + 2 * GAP_FURTHER;
            gains[byte] |= (stored << (4 * base)) as i16;
            base += 1;
        }
        byte += 1;
    }
    gains
};

/// A target in a batch.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub bases: &'a [u8],
    /// Its disjoint k-mers.
    pub kmers: &'a [u16],
    pub seed: SeedAlignment,
    /// Whether the query gives the rows when ties are settled.
    pub query_first: bool,
}

/// The kernel at some vector width.
pub trait Kernel: Send {
    /// The most targets in a batch.
    fn width(&self) -> usize;

    /// Scores a batch, and tells whether that fitted in memory.
    fn fill(&mut self, query: &Query, lanes: &[Lane], keep: Keep) -> bool;

    /// Reads the alignment in one lane of the last batch, unless it needs a cell that was not kept.
    fn trace(&self, query: &Query, index: usize, lane: &Lane, sink: Sink) -> Option<Sink>;
}

/// The kernel for the vectors of `level`.
pub fn kernel(level: Level) -> Box<dyn Kernel> {
    dispatch!(level, simd => Box::new(Band::new(simd)))
}

/// Which columns of a strip were computed and which were kept, and where the first kept column is stored.
struct Strip {
    computed: Range<usize>,
    kept: Range<usize>,
    stored_at: usize,
}

struct Band<S: Simd> {
    simd: S,
    /// By how many columns each target is shifted, so that the alignments run side by side.
    /// Columns outside a target score 0, which is what its free end gaps do.
    offsets: Vec<usize>,
    /// For each base of the query, the stored gain in each column.
    profile: [Vec<S::i16s>; AMBIGUOUS as usize + 1],
    /// `best` and `down` of each column, in the last row of the last strip.
    front: Vec<[S::i16s; 2]>,
    /// At every eighth column, a lower bound on the score lost to the k-mers before it, accurate to one
    /// k-mer.
    losses: Vec<S::i16s>,
    strips: Vec<Strip>,
    cells: Vec<[S::i16s; ROWS]>,
}

impl<S: Simd> Kernel for Band<S> {
    fn width(&self) -> usize {
        S::i16s::LEN
    }

    fn fill(&mut self, query: &Query, lanes: &[Lane], keep: Keep) -> bool {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.load(query, lanes);
                let corridor = Corridor::new(query, lanes, &self.offsets, keep);
                self.fill_strips(query, lanes, &corridor)
            },
        )
    }

    fn trace(&self, query: &Query, index: usize, lane: &Lane, sink: Sink) -> Option<Sink> {
        trace(
            &LaneScores {
                band: self,
                index,
                offset: self.offsets[index],
            },
            query,
            lane,
            sink,
        )
    }
}

impl<S: Simd> Band<S> {
    fn new(simd: S) -> Self {
        Self {
            simd,
            offsets: Vec::new(),
            profile: Default::default(),
            front: Vec::new(),
            losses: Vec::new(),
            strips: Vec::new(),
            cells: Vec::new(),
        }
    }

    #[inline(always)]
    fn splat(&self, value: i32) -> S::i16s {
        S::i16s::splat(self.simd, value as i16)
    }

    /// How a score of 0 is stored. No cell scores less, so it also stands in for skipped cells.
    #[inline(always)]
    fn zero(&self, i: usize, column: usize) -> S::i16s {
        self.splat(stored_zero(i, column))
    }

    /// Lays the targets side by side, and starts at row 0.
    #[inline(always)]
    fn load(&mut self, query: &Query, lanes: &[Lane]) {
        let lowest = lanes
            .iter()
            .map(|lane| lane.seed.diagonal)
            .min()
            .unwrap_or(0);
        self.offsets.clear();
        self.offsets.extend(
            lanes
                .iter()
                .map(|lane| lane.seed.diagonal.abs_diff(lowest).min(MAX_LENGTH)),
        );
        let ends = lanes
            .iter()
            .zip(&self.offsets)
            .map(|(lane, offset)| offset + lane.bases.len());
        let width = 1 + ends.max().unwrap_or(0);

        let (neutral, nibble) = (self.splat(2 * GAP_FURTHER), self.splat(15));
        let outside = self.splat(GAINS[0].into());
        let [by_base @ .., packed] = &mut self.profile;
        packed.clear();
        packed.resize(width, outside);
        for (index, (lane, offset)) in lanes
            .iter()
            .zip(&self.offsets)
            .enumerate()
            .take(S::i16s::LEN)
        {
            for (column, &base) in packed[offset + 1..].iter_mut().zip(lane.bases) {
                column.as_mut_slice()[index] = GAINS[usize::from(base)];
            }
        }
        for (base, gains) in (0_u32..).zip(by_base) {
            gains.resize(width, neutral);
            for (gain, &column) in gains.iter_mut().zip(&*packed) {
                *gain = (column >> (4 * base)) & nibble;
            }
        }
        packed.fill(neutral);

        let (mut zero, step, none) = (
            self.zero(0, 0),
            self.splat(GAP_FURTHER),
            self.splat(BASE - GAP_FIRST),
        );
        self.front.resize(width, [none; 2]);
        for column in &mut self.front {
            *column = [zero, none];
            zero += step;
        }
        self.strips.clear();

        self.losses.clear();
        self.losses.resize(width / K + 2, self.splat(0));
        for (index, (lane, offset)) in lanes.iter().zip(&self.offsets).enumerate() {
            let (mut sum, mut kmers) = (0, lane.kmers.iter());
            for losses in &mut self.losses[offset / K..] {
                losses.as_mut_slice()[index] = sum;
                sum += kmers.next().map_or(0, |&kmer| query.loss(kmer));
            }
        }
    }

    #[inline(always)]
    fn fill_strips(&mut self, query: &Query, lanes: &[Lane], corridor: &Corridor) -> bool {
        // An empty lane ends at once and asks for a score of 1, so that it is never live.
        let (mut ends, mut goals) = (self.splat(0), self.splat(1));
        for (index, (lane, offset)) in lanes.iter().zip(&self.offsets).enumerate() {
            ends.as_mut_slice()[index] = (offset + lane.bases.len()) as i16;
            goals.as_mut_slice()[index] = lane.seed.score as i16;
        }
        let goal = Goal {
            simd: self.simd,
            rows: query.len(),
            ends,
            scores: goals,
        };
        let width = self.front.len();

        let mut live = 0..1;
        while live.end < width && goal.in_reach(self.front[live.end][0], 0, live.end) {
            live.end += 1;
        }
        let (mut stored, mut last_end) = (0, 0);
        for (top, bases) in (0..).step_by(ROWS).zip(query.bases().chunks(ROWS)) {
            if self.cells.len() < stored + width {
                if (stored + width) * size_of::<[S::i16s; ROWS]>() > MAX_BYTES {
                    return false;
                }
                self.cells.resize(stored + width, [self.splat(0); ROWS]);
            }
            let first = live.start.max(1);
            let codes = array::from_fn(|row| bases.get(row).map_or(AMBIGUOUS, |&base| code(base)));
            let mut edge = Edge {
                corner: self.zero(top, first - 1),
                left: [self.splat(0); ROWS],
                right: [self.splat(BASE); ROWS],
            };
            for (row, left) in (top + 1..).zip(&mut edge.left) {
                *left = self.zero(row, first - 1);
            }

            // Diagonal steps reach ROWS columns further. Beyond that, only a gap can lead.
            let (mut end, mut next) = (first, (live.end + ROWS + 1).min(width));
            let bottom = top + ROWS;
            let goal = loop {
                self.sweep(end..next, stored + end - first, codes, &mut edge);
                end = next;
                let scores =
                    goal.scores + self.loss(query.len().saturating_sub(bottom), live.start..end);
                let goal = Goal { scores, ..goal };
                let is_live = |row: usize| goal.in_reach(edge.left[row], top + 1 + row, end - 1);
                if end == width || !(0..ROWS).fold(false, |any, row| any | is_live(row)) {
                    break goal;
                }
                next = (end + ROWS).min(width);
            };
            let mut kept = corridor.columns(top..top + ROWS, first..end);
            if kept.start - first > WORTH_MOVING {
                let from = stored + kept.start - first;
                self.cells.copy_within(from..from + kept.len(), stored);
            } else {
                kept.start = first;
            }
            let stored_at = stored;
            stored += kept.len();
            self.strips.push(Strip {
                computed: first..end,
                kept,
                stored_at,
            });

            self.front[0][0] = self.zero(bottom, 0);
            for column in end..last_end {
                self.front[column][0] = self.zero(bottom, column);
            }
            (live.end, last_end) = (end, end);
            while !live.is_empty() && !goal.in_reach(self.front[live.start][0], bottom, live.start)
            {
                live.start += 1;
            }
            while !live.is_empty()
                && !goal.in_reach(self.front[live.end - 1][0], bottom, live.end - 1)
            {
                live.end -= 1;
            }
            if live.is_empty() {
                break;
            }
        }
        true
    }

    /// The least score that the k-mers ahead cost any alignment that continues from these columns with this
    /// many rows left.
    #[inline(always)]
    fn loss(&self, rows: usize, columns: Range<usize>) -> S::i16s {
        let to = ((columns.start + rows).saturating_sub(K) / K).min(self.losses.len() - 1);
        self.losses[to] - self.losses[(columns.end / K + 1).min(to)]
    }

    /// Computes some columns of a strip whose rows hold `bases`.
    #[inline(always)]
    fn sweep(
        &mut self,
        columns: Range<usize>,
        stored_at: usize,
        codes: [u8; ROWS],
        edge: &mut Edge<S>,
    ) {
        let opening = self.splat(GAP_FIRST - GAP_FURTHER);
        let count = columns.len();
        let profile = &self.profile;
        let gains = |row: usize| &profile[usize::from(codes[row])][columns.start..][..count];
        let gains: [_; ROWS] = [gains(0), gains(1), gains(2), gains(3)];
        let front = &mut self.front[columns.start..][..count];
        let cells = &mut self.cells[stored_at..][..count];
        let Edge {
            mut corner,
            mut left,
            mut right,
        } = *edge;
        for column in 0..count {
            let [above, mut down] = front[column];
            for row in 0..ROWS {
                let through = (corner + gains[row][column]).max(down);
                let opened = through - opening;
                corner = left[row];
                left[row] = through.max(right[row]);
                down = down.max(opened);
                right[row] = right[row].max(opened);
            }
            corner = above;
            front[column] = [left[ROWS - 1], down];
            cells[column] = left;
        }
        *edge = Edge {
            corner,
            left,
            right,
        };
    }
}

fn stored_zero(i: usize, column: usize) -> i32 {
    BASE + GAP_FURTHER * (i + column) as i32
}

/// What the next column of a strip needs from the one before it.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    corner: S::i16s,
    left: [S::i16s; ROWS],
    right: [S::i16s; ROWS],
}

/// The score that each lane is known to reach, and the column where its target ends.
#[derive(Clone, Copy)]
struct Goal<S: Simd> {
    simd: S,
    rows: usize,
    ends: S::i16s,
    scores: S::i16s,
}

impl<S: Simd> Goal<S> {
    /// Whether an alignment through this cell could reach the goal in any lane. Only a cell far below it can
    /// overflow, and keeping such a cell live costs time but changes no score.
    #[inline(always)]
    fn in_reach(&self, stored: S::i16s, i: usize, column: usize) -> bool {
        let splat = |value: i32| S::i16s::splat(self.simd, value as i16);
        let left = (self.ends - splat(column as i32)).min(splat(self.rows as i32 - i as i32));
        let slack = stored - splat(stored_zero(i, column)) - self.scores + left * splat(MATCH);
        slack.simd_ge(splat(0)).any_true()
    }
}

/// One lane of a filled band.
struct LaneScores<'a, S: Simd> {
    band: &'a Band<S>,
    index: usize,
    offset: usize,
}

impl<S: Simd> Scores for LaneScores<'_, S> {
    #[inline]
    fn at(&self, i: usize, j: usize) -> Option<i32> {
        let (row, column) = (i.wrapping_sub(1), j + self.offset);
        match self.band.strips.get(row / ROWS) {
            Some(strip) if strip.kept.contains(&column) => {
                let stored =
                    &self.band.cells[strip.stored_at + column - strip.kept.start][row % ROWS];
                Some(i32::from(stored.as_slice()[self.index]) - stored_zero(i, column))
            }
            Some(strip) if strip.computed.contains(&column) => None,
            _ => Some(0),
        }
    }
}
