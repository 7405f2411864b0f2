//! The tuned aligner: one query against many targets, a vector's width at a time.

use std::ops::Range;

use fearless_simd::Level;

use super::{
    Alignment, Closeness, Identity, Tally, align_plainly,
    band::{Kernel, Lane, kernel},
    bound::reach,
    codes,
    corridor::Keep,
    edits::are_within,
    query::{K, Query},
    scoring::MATCH,
    seed::{SeedAlignment, Seeder},
    trace::Sink,
};
use crate::{limits::MAX_LENGTH, sequence::Sequence, settings::Definition};

/// The optimal alignment of one pair. To align many, keep an [`Aligner`].
///
/// ```
/// use otulab::{align::align, settings::Definition};
/// let (a, b) = ("TTGATTACAGGC".parse().unwrap(), "GATTGCAGGC".parse().unwrap());
/// let tally = align(&a, &b).tally();
/// assert_eq!(tally.identity(Definition::Overlap).percent(), 90.0);
/// assert_eq!(tally.identity(Definition::Columns).percent(), 75.0);
/// ```
pub fn align(a: &Sequence, b: &Sequence) -> Alignment {
    Aligner::new().alignments(a, &[b]).remove(0)
}

/// Gives exactly the alignments of [`align_plainly`], on one thread, and keeps its memory between
/// calls. It is fastest with many targets a call. The query is `a` in every result.
///
/// # Panics
/// On a sequence longer than [`MAX_LENGTH`].
pub struct Aligner {
    level: Level,
    kernel: Box<dyn Kernel>,
    query: Query,
    seeder: Seeder,
    /// Scratch for [`Query::missing_kmers`].
    missing: Vec<i32>,
    /// The targets that are still to be aligned, by position, each with the part that is.
    pending: Vec<(usize, SeedAlignment, Range<usize>)>,
}

impl Default for Aligner {
    fn default() -> Self {
        Self::new()
    }
}

impl Aligner {
    /// An aligner on this processor's best vectors.
    pub fn new() -> Self {
        let level = Level::new();
        // With AVX-512's 32 lanes, batches are half empty and their scores overflow the cache.
        #[cfg(target_arch = "x86_64")]
        let level = level.as_avx2().map_or(level, Level::Avx2);
        Self::at(level)
    }

    pub(super) fn at(level: Level) -> Self {
        Self {
            level,
            kernel: kernel(level),
            query: Query::new(),
            seeder: Seeder::default(),
            missing: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// The alignment of `query` with each target.
    pub fn alignments(&mut self, query: &Sequence, targets: &[&Sequence]) -> Vec<Alignment> {
        let mut alignments = vec![Alignment::default(); targets.len()];
        self.seed_all(query, targets, None);
        self.finish(query, targets, true, &mut |at, sink| {
            alignments[at] = Alignment::from_runs(sink.runs.into_iter().flatten().rev());
        });
        alignments
    }

    /// The counts of the alignment of `query` with each target.
    pub fn tallies(&mut self, query: &Sequence, targets: &[&Sequence]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); targets.len()];
        self.seed_all(query, targets, None);
        self.finish(query, targets, false, &mut |at, sink| {
            tallies[at] = sink.tally
        });
        tallies
    }

    /// About how many of its k-mers, overlapping ones too, each target shares with `query`.
    pub(super) fn shared_kmers(&mut self, query: &Sequence) -> impl Fn(&Sequence) -> u32 {
        self.query.load(query);
        |target| self.query.shared_kmers(target.bases())
    }

    /// The identities of the targets that may be close, each with the target's position, in no
    /// particular order. Those left out are certainly below the floor.
    pub(super) fn promising(
        &mut self,
        query: &Sequence,
        targets: &[&Sequence],
        closeness: Closeness,
    ) -> Vec<(usize, Identity)> {
        self.seed_all(query, targets, Some(closeness));
        let mut found = Vec::with_capacity(self.pending.len());
        self.finish(query, targets, false, &mut |at, sink| {
            found.push((at, sink.tally.identity(closeness.definition)))
        });
        found
    }

    fn seed_all(&mut self, query: &Sequence, targets: &[&Sequence], closeness: Option<Closeness>) {
        assert!(
            targets
                .iter()
                .chain([&query])
                .all(|sequence| sequence.len() <= MAX_LENGTH)
        );
        self.pending.clear();
        if targets.is_empty() {
            return;
        }
        self.query.load(query);
        let Some(closeness) = closeness else {
            let seed = |(at, it): (usize, &&Sequence)| {
                (at, self.seeder.align(&self.query, it.bases()), 0..it.len())
            };
            return self.pending.extend(targets.iter().enumerate().map(seed));
        };
        let mut doubtful = Vec::new();
        for (at, target) in targets.iter().enumerate() {
            let Some((seed, part)) = self.seed(query, target, closeness) else {
                continue;
            };
            match closeness.budget([query.len(), part.len()], seed.score) {
                Some(budget) => doubtful.push(((at, seed, part), budget)),
                None => self.pending.push((at, seed, part)),
            }
        }
        // A batch lasts as long as its most similar pair.
        doubtful.sort_unstable_by_key(|it| it.1.skips[0]);
        let lanes = doubtful
            .iter()
            .map(|((at, _, part), budget)| (&targets[*at].bases()[part.clone()], *budget));
        let verdicts = are_within(self.level, query.bases(), &Vec::from_iter(lanes));
        let passed = doubtful.into_iter().zip(verdicts).filter(|it| it.1);
        self.pending.extend(passed.map(|it| it.0.0));
    }

    /// The seed of a target and the part that it lies in, unless k-mers show that the two are not close.
    fn seed(
        &mut self,
        query: &Sequence,
        target: &Sequence,
        closeness: Closeness,
    ) -> Option<(SeedAlignment, Range<usize>)> {
        self.query.missing_kmers(target.bases(), &mut self.missing);
        let (missing, hidden) = (&self.missing, self.query.hidden);
        let (shorter, is_long) = (
            query.len().min(target.len()),
            is_long(query, target, closeness),
        );
        let coded = hidden.disjoint + codes::coded_kmers::<K>(target);
        if (is_long && !closeness.allows_inside(query.len(), target, missing, hidden.disjoint))
            || !closeness.allows_missing(missing, shorter, coded)
        {
            return None;
        }
        let (mut seed, mut part) = (
            self.seeder.align(&self.query, target.bases()),
            0..target.len(),
        );
        // Only overhangs are lost with the rest, and `overlap` counts none in a close pair.
        if is_long {
            part = reach(missing, query.len(), target.len(), seed.score);
            seed.diagonal += part.start as isize;
            seed.corridor = seed.corridor.map(|it| it + part.start as isize);
        }
        // Edits say nothing where a gap of any length is one difference.
        let is_hopeless = closeness.definition == Definition::OneGap
            && self.query.shared_kmers(target.bases()) + (hidden.overlapping as u32)
                < closeness.fewest_kmers(seed.score, codes::runs(target));
        (!is_hopeless).then_some((seed, part))
    }

    fn finish(
        &mut self,
        query: &Sequence,
        targets: &[&Sequence],
        keep_runs: bool,
        done: &mut dyn FnMut(usize, Sink),
    ) {
        // A batch is as wide as its widest band, so pairs are sorted by their seed's shortfall.
        self.pending.sort_unstable_by_key(|&(at, seed, _)| {
            seed.score - MATCH * query.len().min(targets[at].len()) as i32
        });
        let mut lanes = Vec::with_capacity(self.kernel.width());
        // Pairs that one kernel cannot finish stay pending, and the plain aligner takes the rest.
        for keep in [Keep::Corridor, Keep::Band] {
            let mut left = 0;
            for start in (0..self.pending.len()).step_by(self.kernel.width()) {
                let batch = start..self.pending.len().min(start + self.kernel.width());
                lanes.clear();
                lanes.extend(
                    self.pending[batch.clone()]
                        .iter()
                        .map(|&(at, seed, ref part)| Lane {
                            bases: &targets[at].bases()[part.clone()],
                            seed,
                            query_first: query <= targets[at],
                        }),
                );
                let filled = self.kernel.fill(&self.query, &lanes, keep);
                for (index, lane) in lanes.iter().enumerate() {
                    let trace =
                        || (self.kernel).trace(&self.query, index, lane, Sink::new(keep_runs));
                    match filled.then(trace).flatten() {
                        Some(sink) => done(self.pending[start + index].0, sink),
                        None => {
                            self.pending.swap(left, start + index);
                            left += 1;
                        }
                    }
                }
            }
            self.pending.truncate(left);
        }
        for &(at, ..) in &self.pending {
            let mut sink = Sink::new(keep_runs);
            for &(column, length) in align_plainly(query, targets[at]).runs().iter().rev() {
                sink.push(column, length as usize);
            }
            done(at, sink);
        }
    }
}

/// Whether so much of a target hangs over that only a part of it is aligned.
pub(super) fn is_long(query: &Sequence, target: &Sequence, closeness: Closeness) -> bool {
    closeness.definition == Definition::Overlap && 3 * query.len() < 2 * target.len()
}
