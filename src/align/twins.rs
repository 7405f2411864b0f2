//! A shortcut for near twins: walk along both sequences, and prove that no other alignment is better.
//!
//! The walk allows mismatches and gaps of one base. A rival alignment leaves the walk for some stretch. There it can
//! win back no more than the walk has lost. But the rival pays for its own gaps, and it loses on each k-mer that the
//! query has nowhere else (see [`Query::credit`]). So the walk is optimal if, in every stretch, its loss minus the
//! k-mers' credit stays under the rival's price. If the proof fails, the pair is aligned in the usual way.
//!
//! | Gaps of the walk in the stretch | The rival pays at least |
//! |---|---|
//! | None | [`DETOUR`], or [`LEAST_PRICE`] if the stretch includes an end of the alignment |
//! | One | [`LEAST_PRICE`] more than the walk's gap, unless it only moves that gap, which [`Walk::can_move_gap`] tries |
//! | Several, or one and an end | Nothing |

use super::{
    Column, Tally,
    query::Query,
    scoring::{GAP_FIRST, GAP_FURTHER, MATCH, gain, paired},
    target::K,
};
use crate::sequence::Sequence;

/// The most that a gap of one base loses: its cost, and the base that goes unpaired.
const GAP_LOSS: i32 = GAP_FIRST + MATCH;
/// The price of leaving a diagonal and returning to it.
const DETOUR: i32 = GAP_FIRST + GAP_LOSS;
/// The price of two gaps in place of one, minus the credit of the two k-mers that they may break.
const LEAST_PRICE: i32 = GAP_LOSS + GAP_FURTHER - 2 * MATCH;
/// Stands for a stretch that does not exist yet.
const NO_STRETCH: i32 = i32::MIN / 2;

/// The counts of the optimal alignment, if the shortcut can prove them. The query is `a`.
pub fn tally(query: &Query, target: &Sequence) -> Option<Tally> {
    if query.has_codes() || target.ambiguities() > 0 {
        return None;
    }
    // An early k-mer tells where the walk starts. A wrong guess only fails the proof.
    let mut kmers = target.bases().as_chunks().0.iter().take(6).enumerate();
    let (i, j) = kmers.find_map(|(at, kmer)| Some((query.find(kmer)?, K * at)))?;
    Walk {
        query,
        target: target.bases(),
        i: i - i.min(j),
        j: j - i.min(j),
    }
    .prove()
}

/// The loss minus the credit of the worst stretches that end at the walk's position.
struct Stretches {
    from_start: i32,
    without_gap: i32,
    /// This one leaves out the loss of its gap.
    with_one_gap: i32,
    with_more_gaps: i32,
}

impl Stretches {
    fn add(&mut self, loss: i32) {
        self.from_start += loss;
        self.without_gap = (self.without_gap + loss).max(0);
        self.with_one_gap += loss;
        self.with_more_gaps += loss;
    }

    fn add_gap(&mut self) {
        *self = Self {
            from_start: self.from_start + GAP_LOSS,
            without_gap: 0,
            with_one_gap: self.without_gap,
            with_more_gaps: self.with_more_gaps.max(self.with_one_gap + GAP_LOSS) + GAP_LOSS,
        };
    }

    fn are_safe(&self, has_gaps: bool) -> bool {
        self.from_start < if has_gaps { 0 } else { LEAST_PRICE }
            && self.without_gap < DETOUR
            && self.with_one_gap < LEAST_PRICE
            && self.with_more_gaps < 0
    }
}

/// A position in the query (`i`) and in the target (`j`).
struct Walk<'a> {
    query: &'a Query,
    target: &'a [u8],
    i: usize,
    j: usize,
}

impl Walk<'_> {
    fn prove(mut self) -> Option<Tally> {
        let (mut tally, skipped) = (Tally::default(), self.j);
        tally.add(Column::OverhangA, self.i as u32);
        tally.add(Column::OverhangB, self.j as u32);
        let mut worst = Stretches {
            from_start: 0,
            without_gap: 0,
            with_one_gap: NO_STRETCH,
            with_more_gaps: NO_STRETCH,
        };
        loop {
            let run = self.run_after([0, 0]);
            worst.add(-self.query.credit(self.i, run));
            tally.add(Column::Match, run as u32);
            (self.i, self.j) = (self.i + run, self.j + run);
            if self.i == self.query.len() || self.j == self.target.len() {
                break;
            }
            let column = self.next_column();
            let step = [column.has_a(), column.has_b()].map(usize::from);
            match step {
                [1, 1] => worst.add(MATCH - gain(column)),
                _ if self.can_move_gap(step) => return None,
                _ => worst.add_gap(),
            }
            tally.add(column, 1);
            if !worst.are_safe(tally.gap_runs > 0) {
                return None;
            }
            (self.i, self.j) = (self.i + step[0], self.j + step[1]);
        }
        let left = self.target.len() - self.j;
        tally.add(Column::OverhangA, (self.query.len() - self.i) as u32);
        tally.add(Column::OverhangB, left as u32);
        let is_end_safe = worst.without_gap < LEAST_PRICE && worst.with_one_gap + GAP_LOSS < 0;
        // A rival that never meets the walk pays nothing, and may pair the target's overhangs too.
        let beats_strangers = worst.from_start + MATCH * ((skipped + left) as i32) < 0;
        (is_end_safe && beats_strangers).then_some(tally)
    }

    /// How many bases match after a step of so many bases in the query and in the target.
    fn run_after(&self, step: [usize; 2]) -> usize {
        self.query
            .run_from(self.i + step[0], &self.target[self.j + step[1]..])
    }

    /// At a difference, guesses from the bases that follow whether it is a mismatch or a gap.
    fn next_column(&self) -> Column {
        let [query, target] = [&self.query.bases()[self.i..], &self.target[self.j..]];
        let matches = |a: &[u8], b: &[u8]| match (a.first_chunk::<16>(), b.first_chunk::<16>()) {
            (Some(a), Some(b)) => a.iter().zip(b).map(|(a, b)| u8::from(a == b)).sum(),
            _ => 0_u8,
        };
        let mismatch = paired(query[0], target[0]);
        if query[1..].first_chunk::<K>() == target[1..].first_chunk() {
            return mismatch;
        }
        let guesses = [
            (matches(&query[1..], target), Column::OnlyA),
            (matches(query, &target[1..]), Column::OnlyB),
            (matches(&query[1..], &target[1..]) + 2, mismatch),
        ];
        guesses
            .into_iter()
            .max_by_key(|guess| guess.0)
            .map_or(mismatch, |guess| guess.1)
    }

    /// Whether the gap here could move to a place that scores as well but has other mismatches.
    fn can_move_gap(&self, step: [usize; 2]) -> bool {
        let (query, target) = (self.query.bases(), self.target);
        let score = |(&a, &b): (&u8, &u8)| gain(paired(a, b));
        let after = |[a, b]: [usize; 2]| {
            query[self.i + a..]
                .iter()
                .zip(&target[self.j + b..])
                .map(score)
        };
        let before = |[a, b]: [usize; 2]| {
            query[..self.i + a]
                .iter()
                .rev()
                .zip(target[..self.j + b].iter().rev())
                .map(score)
        };
        catches_up(after([0, 0]).zip(after(step))) || catches_up(before(step).zip(before([0, 0])))
    }
}

/// Whether a rival draws level with the walk, given the scores of their columns in pairs.
fn catches_up(scores: impl Iterator<Item = (i32, i32)>) -> bool {
    let mut lead = 0;
    for (rival, walk) in scores.skip_while(|&scores| scores == (MATCH, MATCH)) {
        lead += rival - walk;
        // No stretch without a gap gives back as much as a detour.
        if lead >= 0 || lead <= -DETOUR - 2 * MATCH {
            return lead >= 0;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{
        align::align_plainly,
        testing::{config, random},
    };

    fn proven(a: &Sequence, b: &Sequence) -> Option<Tally> {
        let mut query = Query::new();
        query.load(a);
        tally(&query, b)
    }

    proptest! {
        #![proptest_config(config(5000))]

        /// A rival wins where there are short repeats and clustered changes, so the sequences have both.
        #[test]
        fn proven_counts_are_those_of_the_plain_aligner(
            seed in 0..1000_u64,
            repeats in vec((0..200_usize, 1..12_usize, 2..30_usize), 0..5),
            clusters in vec((0..200_usize, vec((0..12_usize, 0..9_usize), 1..4)), 0..4),
            ends in [0..4_usize, 0..4, 0..4, 0..4],
        ) {
            let mut a = random(220, seed);
            for (from, period, length) in repeats {
                (from + period..220.min(from + period + length)).for_each(|at| a[at] = a[at - period]);
            }
            let mut b = a.clone();
            for (from, edits) in clusters {
                for (offset, edit) in edits {
                    let at = (from + offset).min(b.len() - 1);
                    match edit {
                        0..4 => b[at] = b"ACGT"[edit],
                        4..7 => b.insert(at, b"ACGT"[(edit + at) % 4]),
                        _ => drop(b.remove(at)),
                    }
                }
            }
            let [a, b] = [&a[ends[0]..a.len() - ends[1]], &b[ends[2]..b.len() - ends[3]]].map(|bases| Sequence::new(bases).unwrap());
            if let Some(proven) = proven(&a, &b) {
                prop_assert_eq!(proven, align_plainly(&a, &b).tally());
            }
        }
    }

    #[test]
    fn scattered_differences_are_proven() {
        let a = random(500, 1);
        let mut b = a.clone();
        (20..500)
            .step_by(60)
            .for_each(|at| b[at] = if a[at] == b'A' { b'C' } else { b'A' });
        b.remove(350);
        b.insert(170, b'G');
        let tally = proven(
            &Sequence::new(&a).unwrap(),
            &Sequence::new(&b[3..]).unwrap(),
        )
        .unwrap();
        assert_eq!((tally.mismatches(), tally.gap_runs), (8, 2));
    }
}
