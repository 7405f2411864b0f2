//! Rules out pairs by their edit distance, with the bit vectors of Myers (1999) and a target in each lane.
//!
//! K-mer counts cannot tell relatives at 88% from relatives at 95%, because both share the conserved half of
//! the gene. Edit distance can, at a fraction of the cost of an alignment. The target gives the rows, in
//! blocks of 32, and the query gives the columns. Only the blocks that a close pair's alignment can cross are
//! computed (Ukkonen 1985). Each k-mer ahead that the query lacks will cost one more edit (the seed heuristic
//! of A*PA, Groot Koerkamp and Ivanov 2024), so a distant pair is usually abandoned at its first variable
//! region.
//!
//! An ambiguity code matches anything. So do the rows past a target's end, which lets every alignment end in
//! the last column.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::target::K;
use crate::sequence::{AMBIGUOUS, code};

const BITS: usize = u32::BITS as usize;

/// The edits that an alignment may contain. Either sequence may overhang at either end.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The fewest bases that the alignment pairs.
    pub paired: usize,
    /// The most edits for every 65,536 paired bases.
    pub rate: u32,
    /// How many k-mers the query may lack without an edit.
    pub hidden: usize,
}

/// A target in a batch.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub bases: &'a [u8],
    /// A running count of its disjoint k-mers that the query lacks.
    pub missing: &'a [i16],
    pub budget: Budget,
}

impl Lane<'_> {
    fn edits(&self, paired: i32) -> i32 {
        (paired * self.budget.rate as i32) >> 16
    }

    /// The most edits that an alignment can have spent where it meets the diagonals of the block under row
    /// `top`, in this column or the next 32. It pairs no more bases than such a diagonal has.
    #[inline(always)]
    fn limit(&self, columns: usize, top: i32, column: usize) -> i32 {
        let (n, m, shift) = (columns as i32, self.bases.len() as i32, top - column as i32);
        let paired = n.min(m).min(m - shift).min(n + shift + BITS as i32);
        if paired < self.budget.paired as i32 {
            return -1;
        }
        let edits = self.edits(paired);
        let before = |row: i32| self.missing[(row.max(0) as usize / K).min(self.missing.len() - 1)];
        let ahead = before(shift + n - edits) - before(top + 2 * BITS as i32);
        edits - (i32::from(ahead) - self.budget.hidden as i32).max(0)
    }

    /// How many bases of the query, and of the target, may come before an alignment.
    fn skips(&self, columns: usize) -> [usize; 2] {
        let starts = |length: usize| (0..=length.saturating_sub(self.budget.paired) / BITS).rev();
        [
            starts(columns).find(|at| self.limit(columns, -(BITS as i32), BITS * at) >= 0),
            starts(self.bases.len()).find(|at| self.limit(columns, (BITS * at) as i32, 0) >= 0),
        ]
        .map(|last| last.map_or(0, |at| BITS * (at + 1)))
    }
}

/// Whether each target may align with `query` within its budget. A `false` is certain, and a `true` is not.
pub fn are_within(level: Level, query: &[u8], targets: &[Lane]) -> Vec<bool> {
    let mut verdicts = Vec::with_capacity(targets.len());
    dispatch!(level, simd => batches(simd, query, targets, &mut verdicts));
    verdicts
}

/// How far a lane has come.
struct State {
    skips: [usize; 2],
    /// The edits in the row above the first live block.
    top: i32,
    is_live: bool,
}

/// 32 rows of every lane.
struct Block<S: Simd> {
    /// The rows that match each code.
    matches: [S::u32s; AMBIGUOUS as usize + 1],
    /// The rows of the present column that are one more, and one less, than the row above.
    up: S::u32s,
    down: S::u32s,
}

#[inline(always)]
fn batches<S: Simd>(simd: S, query: &[u8], targets: &[Lane], verdicts: &mut Vec<bool>) {
    let (mut blocks, mut states) = (Vec::new(), Vec::new());
    let (none, all) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, !0));
    for lanes in targets.chunks(S::u32s::LEN) {
        states.clear();
        states.extend(
            lanes
                .iter()
                .map(|lane| lane.skips(query.len()))
                .map(|skips| State {
                    skips,
                    top: 0,
                    is_live: skips != [0; 2],
                }),
        );
        blocks.clear();
        let mut live = 0..states
            .iter()
            .map(|state| state.skips[1] / BITS)
            .max()
            .unwrap_or(0);
        let mut computed = 0;
        for (start, bases) in (0..).step_by(BITS).zip(query.chunks(BITS)) {
            if !states.iter().any(|state| state.is_live) {
                break;
            }
            // The diagonals of the last block lead into one more.
            live.end += 1;
            while blocks.len() < live.end {
                blocks.push(Block::new(simd, lanes, BITS * blocks.len()));
            }
            for (at, block) in blocks.iter_mut().enumerate().take(live.end).skip(computed) {
                (block.up, block.down) = (all, none);
                for (lane, state) in states.iter().enumerate() {
                    if start == 0 && BITS * at < state.skips[1] {
                        block.up.as_mut_slice()[lane] = 0;
                    }
                }
            }
            let mut level = S::u32s::splat(simd, 1);
            for (lane, state) in states.iter_mut().enumerate() {
                if start >= state.skips[0] {
                    level.as_mut_slice()[lane] = 0;
                    state.top += bases.len() as i32;
                }
            }
            let mut carries = [[level, none]; BITS];
            let (threes, rest) = blocks[live.clone()].as_chunks_mut::<3>();
            for blocks in threes {
                advance(blocks, bases, &mut carries);
            }
            if let Some(two) = rest.first_chunk_mut::<2>() {
                advance(two, bases, &mut carries);
            } else if let Some(one) = rest.first_chunk_mut::<1>() {
                advance(one, bases, &mut carries);
            }

            let (column, mut first, mut end) = (start + bases.len(), live.end, 0);
            for (index, (lane, state)) in lanes.iter().zip(&mut states).enumerate() {
                if !state.is_live {
                    continue;
                }
                state.is_live = column < state.skips[0] && column < query.len();
                if state.is_live {
                    first = 0;
                }
                // Under the computed blocks, only a gap leads on.
                let (mut at, mut edits) = (live.start, state.top);
                while at < live.end || edits <= lane.edits(query.len() as i32) {
                    let [up, down] = match at < live.end {
                        true => blocks[at].steps(index),
                        false => [BITS as i32, 0],
                    };
                    if edits - down <= lane.limit(query.len(), (BITS * at) as i32, column) {
                        (first, end, state.is_live) = (first.min(at), end.max(at + 1), true);
                    }
                    (at, edits) = (at + 1, edits + up - down);
                }
            }
            for block in &blocks[live.start..first] {
                for (lane, state) in states.iter_mut().enumerate() {
                    let [up, down] = block.steps(lane);
                    state.top += up - down;
                }
            }
            (computed, live) = (end.min(live.end), first..end);
        }
        verdicts.extend(states.iter().map(|state| state.is_live));
    }
}

impl<S: Simd> Block<S> {
    /// The rows after the first `top`.
    #[inline(always)]
    fn new(simd: S, lanes: &[Lane], top: usize) -> Self {
        let (none, all) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, !0));
        let mut matches = [none, none, none, none, all];
        for (lane, Lane { bases, .. }) in lanes.iter().enumerate() {
            let (rest, mut padded) = (bases.get(top..).unwrap_or_default(), [0; BITS]);
            let bases = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let halves = bases.as_chunks::<16>().0;
            for (rows, &base) in matches.iter_mut().zip(b"ACGT") {
                let base = u8x16::splat(simd, base);
                let low = u8x16::load_array_ref(simd, &halves[0]).simd_eq(base);
                let high = u8x16::load_array_ref(simd, &halves[1]).simd_eq(base);
                rows.as_mut_slice()[lane] = (low.to_bitmask() | high.to_bitmask() << 16) as u32;
            }
        }
        let open = !(matches[0] | matches[1] | matches[2] | matches[3]);
        for rows in &mut matches {
            *rows |= open;
        }
        Self {
            matches,
            up: none,
            down: none,
        }
    }

    /// How many rows of a lane rise, and how many fall.
    #[inline(always)]
    fn steps(&self, lane: usize) -> [i32; 2] {
        [&self.up, &self.down].map(|bits| bits.as_slice()[lane].count_ones() as i32)
    }
}

/// Advances some blocks by some columns. For each column, `carries` say whether the row above the blocks did
/// not rise, and whether it fell. Afterwards they say the same about the last row. Each step of a block
/// depends on the step before, so several blocks are advanced at once. Storing the rises inverted shortens
/// that chain from 13 operations to 8.
#[inline(always)]
fn advance<S: Simd, const N: usize>(
    blocks: &mut [Block<S>; N],
    bases: &[u8],
    carries: &mut [[S::u32s; 2]; BITS],
) {
    let mut steps = blocks.each_ref().map(|block| (block.up, block.down));
    for (&base, carry) in bases.iter().zip(carries) {
        let (code, mut above) = (usize::from(code(base).min(AMBIGUOUS)), *carry);
        for (block, (up, down)) in blocks.iter().zip(&mut steps) {
            let equal = block.matches[code];
            let (vertical, equal) = (equal | *down, equal | above[1]);
            let matched = equal & *up;
            let sum = matched + *up;
            let across = [(sum | *up | equal) & !*down, *up & !sum | matched];
            let level = (across[0] + across[0]) | above[0];
            let fell = (across[1] + across[1]) | above[1];
            above = [across[0] >> (u32::BITS - 1), across[1] >> (u32::BITS - 1)];
            (*up, *down) = (fell | level & !vertical, vertical & !level);
        }
        *carry = above;
    }
    for (block, steps) in blocks.iter_mut().zip(steps) {
        (block.up, block.down) = steps;
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// The fewest edits of an alignment that starts within `skips`, and ends with either sequence.
    fn fewest(query: &[u8], target: &[u8], skips: [usize; 2]) -> usize {
        let mut column = Vec::from_iter((0..=target.len()).map(|it| it.saturating_sub(skips[1])));
        let mut fewest = column[target.len()];
        for (at, &b) in query.iter().enumerate() {
            let mut corner = column[0];
            column[0] += usize::from(at >= skips[0]);
            for (row, &a) in target.iter().enumerate() {
                let paired = corner + usize::from(a != b && a != b'N' && b != b'N');
                corner = column[row + 1];
                column[row + 1] = paired.min(corner + 1).min(column[row] + 1);
            }
            fewest = fewest.min(column[target.len()]);
        }
        column.into_iter().fold(fewest, usize::min)
    }

    proptest! {
        #![proptest_config(crate::testing::config(200))]

        /// That close pairs pass is tested with the other bounds.
        #[test]
        fn a_pair_well_past_its_budget_is_ruled_out(texts in vec("[ACGT]{20,300}N?[ACGT]{100,200}", 2..12)) {
            let query = texts[0].as_bytes();
            let lanes = Vec::from_iter(texts.iter().map(|text| {
                let (bases, paired) = (text.as_bytes(), text.len().min(query.len()));
                let edits = fewest(query, bases, [query.len(), bases.len()].map(|it| it - paired + 2 * BITS));
                let rate = ((edits.saturating_sub(BITS / 2) << 16) / paired) as u32;
                (Lane { bases, missing: &[0], budget: Budget { paired, rate, hidden: 0 } }, edits)
            }));
            let (lanes, edits): (Vec<_>, Vec<_>) = lanes.into_iter().unzip();
            for level in [Level::baseline(), Level::new()] {
                let verdicts = are_within(level, query, &lanes);
                prop_assert!(verdicts[0]);
                prop_assert!(verdicts.iter().zip(&edits).all(|(passed, &edits)| !passed || edits < BITS));
            }
        }
    }
}
