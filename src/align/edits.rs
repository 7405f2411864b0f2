//! Rules out pairs by their edit distance, with the bit vectors of Myers (1999) and a target in each lane.
//!
//! Counts of k-mers cannot tell relatives at 88% from those at 95%, since both keep the conserved half.
//! This can, at a fifth of an alignment's cost. A target gives the rows, in blocks of 32, and the query the
//! columns. Only the blocks that may hold a cell within the [`Budget`] are computed (Ukkonen 1985), so a
//! distant pair is given up early. An ambiguity code matches anything. So do the rows past a target's end,
//! which lets every alignment end in the last column.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use crate::sequence::{AMBIGUOUS, code};

const BITS: usize = u32::BITS as usize;

/// What an alignment may spend. Its end is free.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub edits: usize,
    /// How many bases of the query, or else of the target, may come before it.
    pub skips: [usize; 2],
}

/// Whether each target may align with `query` within its budget. Those that cannot certainly do not.
pub fn are_within(level: Level, query: &[u8], targets: &[(&[u8], Budget)]) -> Vec<bool> {
    let mut verdicts = Vec::with_capacity(targets.len());
    dispatch!(level, simd => batches(simd, query, targets, &mut verdicts));
    verdicts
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
fn batches<S: Simd>(simd: S, query: &[u8], targets: &[(&[u8], Budget)], verdicts: &mut Vec<bool>) {
    let (mut blocks, mut tops) = (Vec::new(), Vec::new());
    for lanes in targets.chunks(S::u32s::LEN) {
        let free = lanes.iter().map(|it| it.1.skips[1] + it.1.edits);
        let mut live = 0..free.max().unwrap_or(0).div_ceil(BITS).max(1);
        blocks.clear();
        // Each lane's edits in the row above the first live block.
        tops.clear();
        tops.resize(lanes.len(), 0);
        let mut computed = 0;
        for (start, bases) in (0..).step_by(BITS).zip(query.chunks(BITS)) {
            // The last cell within the budget moves down a row a column at most.
            live.end += 1;
            while blocks.len() < live.end {
                blocks.push(Block::new(simd, lanes, BITS * blocks.len()));
            }
            for block in blocks.iter_mut().take(live.end).skip(computed) {
                if start > 0 {
                    (block.up, block.down) = (S::u32s::splat(simd, !0), S::u32s::splat(simd, 0));
                }
            }
            let mut rises = S::u32s::splat(simd, 0);
            for (lane, ((_, budget), top)) in lanes.iter().zip(&mut tops).enumerate() {
                if start >= budget.skips[0] || live.start > 0 {
                    rises.as_mut_slice()[lane] = 1;
                    *top += bases.len();
                }
            }
            let mut carries = [[rises, S::u32s::splat(simd, 0)]; BITS];
            let (threes, rest) = blocks[live.clone()].as_chunks_mut::<3>();
            for blocks in threes {
                advance(blocks, bases, &mut carries);
            }
            if let Some(two) = rest.first_chunk_mut::<2>() {
                advance(two, bases, &mut carries);
            } else if let Some(one) = rest.first_chunk_mut::<1>() {
                advance(one, bases, &mut carries);
            }

            let (mut first, mut end) = (usize::MAX, 0);
            for (lane, ((_, budget), &top)) in lanes.iter().zip(&tops).enumerate() {
                let mut edits = top;
                if top <= budget.edits {
                    (first, end) = (live.start, end.max(live.start + 1));
                }
                for (at, block) in live.clone().zip(&blocks[live.clone()]) {
                    let [up, down] = block.steps(lane).map(|it| it.count_ones() as usize);
                    if edits <= budget.edits + down {
                        (first, end) = (first.min(at), end.max(at + 1));
                    }
                    edits = edits + up - down;
                }
            }
            let first = first.min(end).max(live.start);
            for block in &blocks[live.start..first] {
                for (lane, top) in tops.iter_mut().enumerate() {
                    let [up, down] = block.steps(lane).map(|it| it.count_ones() as usize);
                    *top = *top + up - down;
                }
            }
            (live, computed) = (first..end.max(first), end);
            if live.is_empty() {
                break;
            }
        }
        let blocks = blocks.get(live).unwrap_or_default();
        for (lane, ((_, budget), &top)) in lanes.iter().zip(&tops).enumerate() {
            let steps = blocks.iter().map(|it| it.steps(lane));
            let rows = steps.flat_map(|it| (0..BITS).map(move |row| it.map(|it| it >> row & 1)));
            let mut edits = rows.scan(top, |edits, [up, down]| {
                *edits = *edits + up as usize - down as usize;
                Some(*edits)
            });
            verdicts.push(top <= budget.edits || edits.any(|it| it <= budget.edits));
        }
    }
}

impl<S: Simd> Block<S> {
    /// The rows after the first `top`, before any column.
    #[inline(always)]
    fn new(simd: S, lanes: &[(&[u8], Budget)], top: usize) -> Self {
        let (none, all) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, !0));
        let (mut matches, mut up) = ([none, none, none, none, all], all);
        for (lane, (bases, budget)) in lanes.iter().enumerate() {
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
            let free = budget.skips[1].saturating_sub(top);
            up.as_mut_slice()[lane] = u32::MAX.unbounded_shl(free as u32);
        }
        let open = !(matches[0] | matches[1] | matches[2] | matches[3]);
        for rows in &mut matches {
            *rows |= open;
        }
        Self {
            matches,
            up,
            down: none,
        }
    }

    #[inline(always)]
    fn steps(&self, lane: usize) -> [u32; 2] {
        [self.up.as_slice()[lane], self.down.as_slice()[lane]]
    }
}

/// Moves some blocks on by some columns. `carries` say whether the row above them rose or fell in each, and
/// then their last row. One block's steps all wait for each other, so several are done at once.
#[inline(always)]
fn advance<S: Simd, const N: usize>(
    blocks: &mut [Block<S>; N],
    bases: &[u8],
    carries: &mut [[S::u32s; 2]; BITS],
) {
    let mut steps = blocks.each_ref().map(|it| (it.up, it.down));
    for (&base, carry) in bases.iter().zip(carries) {
        let (code, mut above) = (usize::from(code(base).min(AMBIGUOUS)), *carry);
        for (block, (up, down)) in blocks.iter().zip(&mut steps) {
            let equal = block.matches[code];
            let (vertical, equal) = (equal | *down, equal | above[1]);
            let horizontal = (((equal & *up) + *up) ^ *up) | equal;
            let across = [*down | !(horizontal | *up), *up & horizontal];
            let rose = (across[0] + across[0]) | above[0];
            let fell = (across[1] + across[1]) | above[1];
            above = [across[0] >> (u32::BITS - 1), across[1] >> (u32::BITS - 1)];
            (*up, *down) = (fell | !(vertical | rose), rose & vertical);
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

        #[test]
        fn the_fewest_edits_are_those_of_the_whole_matrix(
            shared in "[ACGT]{0,200}",
            ends in vec(("[ACGT]{0,70}", "[AAACCGTN]{1,150}", 0..3_usize, 0..80_usize), 2..12),
        ) {
            let texts = Vec::from_iter(ends.iter().map(|it| format!("{}{shared}{}", it.0, it.1)));
            let query = texts[0].as_bytes();
            let targets = Vec::from_iter(texts.iter().zip(&ends).enumerate().map(|(at, (text, end))| {
                let skips = [BITS * end.2, end.3];
                let fewest = fewest(query, text.as_bytes(), skips);
                let edits = fewest.saturating_sub(at % 2);
                ((text.as_bytes(), Budget { edits, skips }), edits == fewest)
            }));
            let (targets, expected): (Vec<_>, Vec<_>) = targets.into_iter().unzip();
            for level in [Level::baseline(), Level::new()] {
                prop_assert_eq!(&are_within(level, query, &targets), &expected);
            }
        }
    }
}
