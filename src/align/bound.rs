//! Lower bounds on the k-mers that two close sequences share. Every bound is lossless, so a pair that fails
//! one is certainly below the minimum identity.

use std::ops::Range;

use super::{
    MIN_OVERLAP_PERCENT,
    edits::Budget,
    scoring::{GAP_FURTHER, MATCH, TRANSITION},
    target::K,
};
use crate::{Threshold, settings::Definition};

/// The minimum identity and the definition of identity, which together decide whether a pair is close.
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

    /// How many disjoint k-mers of one sequence must occur in the other, if the shorter has
    /// at least `shorter` bases?
    ///
    /// The counted columns span one stretch of the cut sequence, which is all of it under
    /// `columns`, and may be as little as 80% of the shorter under `overlap`. Each difference
    /// breaks at most one of the whole k-mers in that stretch. The caller must count a k-mer with
    /// an ambiguity code as found if any of its spellings is.
    pub(super) fn fewest_disjoint_kmers(self, shorter: usize) -> usize {
        self.fewest_from(self.least_stretch(shorter))
    }

    /// The same bound for a sequence that contains the whole of a sequence of this `length`, apart from gaps.
    pub(super) fn fewest_kmers_around(self, length: usize) -> usize {
        self.fewest_from(length.saturating_sub(self.differences(length)))
    }

    /// The most bases of a close sequence that one of this `length` can span.
    pub(super) fn longest_stretch(self, length: usize) -> usize {
        length + self.differences(length)
    }

    fn fewest_from(self, least: usize) -> usize {
        // Another k bases add a k-mer and at most one difference, so the minimum is in the first k.
        (least..least + K)
            .map(|stretch| {
                ((stretch + 1).saturating_sub(K) / K).saturating_sub(self.differences(stretch))
            })
            .min()
            .unwrap_or(0)
    }

    /// The fewest bases of either sequence that the counted columns can span.
    fn least_stretch(self, shorter: usize) -> usize {
        match self.definition {
            Definition::Overlap => (shorter * MIN_OVERLAP_PERCENT as usize).div_ceil(100),
            _ => shorter,
        }
    }

    /// The same argument with positions: is there a long enough stretch in which no more k-mers are
    /// `missing` than a close pair's differences and ambiguity `codes` can break? It must also be long enough for a
    /// `score` that the pair is known to reach.
    ///
    /// `missing` is a running count over disjoint 8-mers. A stretch has at most seven bases at
    /// either end besides its whole k-mers.
    pub(super) fn allows_missing(
        self,
        missing: &[i16],
        shorter: usize,
        score: i32,
        codes: usize,
    ) -> bool {
        let floor = i32::from(self.floor.tenths());
        let (per_base, ends) = (1000 - floor, 2 * (K - 1));
        let stretch = self.least_stretch(shorter).max((score / MATCH) as usize);
        let fewest = stretch.saturating_sub(ends).div_ceil(K);
        // The missing k-mers minus the allowed differences, multiplied by the minimum identity.
        let excess =
            |kmers: usize| floor * i32::from(missing[kmers]) - per_base * (K * kmers) as i32;
        let (mut before, mut least) = (i32::MIN, i32::MAX);
        for end in fewest..missing.len() {
            before = before.max(excess(end - fewest));
            least = least.min(excess(end) - before);
        }
        least <= per_base * ends as i32 + floor * codes as i32
    }

    /// The edits that the best alignment of a close pair can contain, given the `shorter` length, a `score`
    /// that the pair is known to reach, and the k-mers that the query's ambiguity `codes` hide.
    pub(super) fn budget(self, shorter: usize, score: i32, codes: usize) -> Budget {
        // It pairs enough bases for its score, and a close pair has either a long stretch or short overhangs.
        let unpaired = self.differences(shorter);
        let stretch = (self.least_stretch(shorter)).min(shorter.saturating_sub(unpaired));
        Budget {
            paired: stretch.max((score / MATCH) as usize),
            rate: self.differences(1 << 16) as u32 + 1,
            hidden: codes,
        }
    }

    /// Whether a pair that shares this many disjoint k-mers is likely to be close. The answer only chooses
    /// the faster route, and never changes a result. Differences tend to cluster, so a k-mer survives about
    /// as often as seven bases do.
    pub(super) fn looks_close_by_kmers(self, shorter: usize, found: usize) -> bool {
        (K * found) as f32 >= shorter as f32 * (f32::from(self.floor.tenths()) / 1000.0).powi(7)
    }

    /// The same guess from a `score`. Each difference costs a little less than a match gains.
    pub(super) fn looks_close_by_score(self, shorter: usize, score: i32) -> bool {
        (score / MATCH) as usize + self.differences(shorter) * 4 / 5 >= shorter
    }

    /// Whether a long target can be close to a short query of this `length`, under `overlap`. Unless they overlap
    /// at an end of the target, it must hold all of the query. `codes` are the k-mers that the query's codes hide.
    pub(super) fn allows_inside(self, length: usize, missing: &[i16], codes: usize) -> bool {
        let (kmers, width) = (missing.len() - 1, self.longest_stretch(length).div_ceil(K));
        let at_end = self.fewest_disjoint_kmers(length) as i32 - codes as i32;
        let within = self.fewest_kmers_around(length) as i32 - codes as i32;
        found(missing, 0..width) >= at_end
            || found(missing, kmers.saturating_sub(width)..kmers) >= at_end
            || hull(missing, width, within, K * kmers).is_some()
    }

    /// How many k-mers of one sequence must occur in the other, if their best alignment scores at
    /// least `score` and it has `codes` runs of ambiguity codes?
    ///
    /// Only matches and transitions score, so the score sets the fewest matches. Under every
    /// definition, each difference or run of codes starts at most one more run of them, and a run holds a
    /// k-mer for each base but seven.
    pub(super) fn fewest_kmers(self, score: i32, codes: usize) -> usize {
        let floor = i64::from(self.floor.tenths());
        let per_match = i64::from(MATCH) * floor + i64::from(TRANSITION) * (1000 - floor);
        let matches = i64::from(score) * floor / per_match;
        let lost = K as i64 - 1;
        (matches * (floor - lost * (1000 - floor)) / floor - lost * (codes as i64 + 1)).max(0)
            as usize
    }
}

/// The part of a long target that holds every alignment of a short query that scores at least `score`.
/// It starts with a k-mer, and is no shorter than the query. `missing` is a running count over the target's disjoint 8-mers.
///
/// Such an alignment is a known number of points short of a perfect score. Each k-mer that it breaks or does
/// not reach costs at least as much as a transition, and each base that it skips costs at least a gap
/// extension.
pub(super) fn reach(missing: &[i16], query: usize, target: usize, score: i32) -> Range<usize> {
    let loss = MATCH * query as i32 - score;
    let fewest = (query.saturating_sub(K - 1) / K) as i32 - loss / (MATCH - TRANSITION);
    let width = (query + (loss / GAP_FURTHER) as usize) / K;
    let part = hull(missing, width, fewest, target).unwrap_or(0..target);
    let end = part.end.max(query);
    part.start.min((end - query) / K * K)..end
}

/// The bases around all runs of `width` k-mers of which at least `fewest` are not `missing`.
fn hull(missing: &[i16], width: usize, fewest: i32, length: usize) -> Option<Range<usize>> {
    let mut starts =
        (0..missing.len()).filter(|&from| found(missing, from..from + width) >= fewest);
    let first = starts.next()?;
    let last = starts.next_back().unwrap_or(first);
    Some((K * first).saturating_sub(K)..length.min(K * (last + width + 1)))
}

fn found(missing: &[i16], kmers: Range<usize>) -> i32 {
    let end = kmers.end.min(missing.len() - 1);
    (end - kmers.start) as i32 - i32::from(missing[end] - missing[kmers.start])
}
