//! How few words two close sequences can share. All bounds are lossless: a pair that falls short
//! of one is certainly below the floor.

use super::{
    MIN_OVERLAP_PERCENT,
    query::WORD,
    scoring::{MATCH, TRANSITION},
};
use crate::{Threshold, settings::Definition};

/// When a pair is close.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Closeness {
    pub floor: Threshold,
    pub definition: Definition,
}

impl Closeness {
    /// The most differences that a close pair with so many matches can have.
    fn differences(self, matches: usize) -> usize {
        let floor = usize::from(self.floor.tenths());
        matches * (1000 - floor) / floor
    }

    /// The length of tiles, or `None` if they would tell nothing. Differences may break about
    /// half of them. Under `onegap` a single one can remove any number.
    pub(super) fn tile_length(self) -> Option<usize> {
        let length = (5_000 / self.differences(10_000).max(1)).min(12);
        (self.definition != Definition::OneGap && length >= 8).then_some(length)
    }

    /// Cut one sequence into tiles. How many must occur in the other, if the shorter of the two has
    /// at least `shorter` letters?
    ///
    /// The counted columns span one stretch of the tiled sequence, which is all of it under
    /// `columns`, and may be as little as 80% of the shorter under `overlap`. Each difference
    /// breaks at most one of the whole tiles in that stretch. Each ambiguity code can break one
    /// too, which the caller must allow for.
    pub(super) fn fewest_tiles(self, shorter: usize, tile: usize) -> usize {
        let least = self.least_stretch(shorter);
        // One more tile's length adds a tile and at most one difference, so the least comes early.
        (least..least + tile)
            .map(|stretch| {
                ((stretch + 1).saturating_sub(tile) / tile)
                    .saturating_sub(self.differences(stretch))
            })
            .min()
            .unwrap_or(0)
    }

    /// The fewest letters of either sequence that the counted columns can span.
    fn least_stretch(self, shorter: usize) -> usize {
        match self.definition {
            Definition::Overlap => (shorter * MIN_OVERLAP_PERCENT as usize).div_ceil(100),
            _ => shorter,
        }
    }

    /// The same argument with positions: is there a long enough stretch in which no more tiles are
    /// `missing` than a close pair's differences and ambiguity `codes` can break?
    ///
    /// `missing` is a running count over tiles of one word. A stretch has at most seven letters at
    /// either end besides its whole tiles.
    pub(super) fn allows_tiles(self, missing: &[i32], shorter: usize, codes: usize) -> bool {
        if self.definition == Definition::OneGap {
            return true;
        }
        let floor = i32::from(self.floor.tenths());
        let (a_letter, ends) = (1000 - floor, 2 * (WORD - 1));
        let fewest = self
            .least_stretch(shorter)
            .saturating_sub(ends)
            .div_ceil(WORD);
        // Missing tiles less the differences allowed, times the floor.
        let excess = |tiles: usize| floor * missing[tiles] - a_letter * (WORD * tiles) as i32;
        let (mut before, mut least) = (i32::MIN, i32::MAX);
        for end in fewest..missing.len() {
            before = before.max(excess(end - fewest));
            least = least.min(excess(end) - before);
        }
        least <= a_letter * ends as i32 + floor * codes as i32
    }

    /// How many words of one sequence must occur in the other, if their optimal alignment scores at
    /// least `score` and they have `codes` ambiguity codes between them?
    ///
    /// Only matches and transitions score, so the score sets the fewest matches. Under every
    /// definition, each difference or code starts at most one more run of them, and a run holds a
    /// word for each letter but seven.
    pub(super) fn fewest_words(self, score: i32, codes: usize) -> u32 {
        let floor = i64::from(self.floor.tenths());
        let per_match = i64::from(MATCH) * floor + i64::from(TRANSITION) * (1000 - floor);
        let matches = i64::from(score) * floor / per_match;
        let lost = WORD as i64 - 1;
        (matches * (floor - lost * (1000 - floor)) / floor - lost * (codes as i64 + 1)).max(0)
            as u32
    }
}
