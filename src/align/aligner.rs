//! The tuned aligner: one query against many targets, a vector's width at a time.

use std::ops::Range;

use fearless_simd::Level;

use super::{
    Alignment, Closeness, Identity, Tally, align_plainly,
    band::{Keep, Kernel, Lane, Sink, kernel},
    bound::reach,
    codes,
    edits::{self, Budget},
    query::Query,
    scoring::MATCH,
    seed::{SeedAlignment, Seeder},
    target::{K, Target},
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
    Aligner::lend(|it| it.alignments(a, &[b])).remove(0)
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
    /// The counts of [`Query::missing_kmers`] for the doubtful targets, one after another.
    missing: Vec<i16>,
    /// The targets that are still to be aligned.
    pending: Vec<(Part, SeedAlignment)>,
}

/// What is aligned of a target.
struct Part {
    /// The target's position in the call.
    at: usize,
    bases: Range<usize>,
}

impl Part {
    fn bases<'a>(&self, targets: &[&'a Target]) -> &'a [u8] {
        &targets[self.at].sequence.bases()[self.bases.clone()]
    }

    /// The positions of its whole k-mers.
    fn kmers(&self) -> Range<usize> {
        self.bases.start / K..self.bases.end / K
    }
}

/// What to do with a target.
enum Verdict {
    Far,
    /// Count its edits. Where k-mers already suggest too many, it has no seed yet.
    Doubtful(Budget, Option<SeedAlignment>),
    Align(SeedAlignment),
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
        let targets = Vec::from_iter(targets.iter().map(|it| Target::new(it)));
        let targets = &Vec::from_iter(&targets);
        self.seed_all(query, targets, None);
        self.finish(query, targets, true, &mut |at, sink| {
            alignments[at] = Alignment::from_runs(sink.runs.into_iter().flatten().rev());
        });
        alignments
    }

    /// The counts of the alignment of `query` with each target.
    pub fn tallies(&mut self, query: &Sequence, targets: &[&Sequence]) -> Vec<Tally> {
        let targets = Vec::from_iter(targets.iter().map(|it| Target::new(it)));
        self.tallies_with(query, &Vec::from_iter(&targets))
    }

    /// The same, of targets that are cut already.
    pub(super) fn tallies_with(&mut self, query: &Sequence, targets: &[&Target]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); targets.len()];
        self.seed_all(query, targets, None);
        self.finish(query, targets, false, &mut |at, sink| {
            tallies[at] = sink.tally
        });
        tallies
    }

    /// About how many of its k-mers, overlapping ones too, each target shares with `query`.
    pub(super) fn shared_kmers(&mut self, query: &Sequence) -> impl Fn(&Target) -> usize {
        self.query.load(query);
        |target| self.query.shared_kmers(target)
    }

    /// Tells whether a target may be close to `query`, if they share at most so many k-mers, overlapping ones too.
    pub(super) fn shares_enough(
        &mut self,
        query: &Sequence,
        closeness: Closeness,
    ) -> impl FnMut(&Target, usize) -> bool {
        self.query.load(query);
        move |target, shared| {
            let (bases, codes) = (target.sequence.bases(), codes::runs(&target.sequence));
            let allows = |score| shared >= closeness.fewest_kmers(score, codes);
            // The fewer they share, the poorer an alignment will do. Any two 16S genes share about a quarter.
            let anchors = 1 + (100 * shared / bases.len().max(1)).saturating_sub(26) / 3;
            allows(self.seeder.rough_score(&self.query, bases, anchors))
                && allows(self.seeder.align(&self.query, bases).score)
        }
    }

    /// The identities of the targets that may be close, each with the target's position, in no
    /// particular order. Those left out are certainly below the floor.
    pub(super) fn promising(
        &mut self,
        query: &Sequence,
        targets: &[&Target],
        closeness: Closeness,
    ) -> Vec<(usize, Identity)> {
        self.seed_all(query, targets, Some(closeness));
        let mut found = Vec::with_capacity(self.pending.len());
        self.finish(query, targets, false, &mut |at, sink| {
            found.push((at, sink.tally.identity(closeness.definition)))
        });
        found
    }

    fn seed_all(&mut self, query: &Sequence, targets: &[&Target], closeness: Option<Closeness>) {
        let sequences = targets.iter().map(|it| &it.sequence);
        assert!(sequences.chain([query]).all(|it| it.len() <= MAX_LENGTH));
        self.pending.clear();
        if targets.is_empty() {
            return;
        }
        self.query.load(query);
        self.missing.clear();
        // Neither disjoint k-mers nor edits say anything where a gap of any length is one difference.
        let closeness = closeness.filter(|it| it.definition != Definition::OneGap);
        let mut doubtful = Vec::new();
        for (at, target) in targets.iter().enumerate() {
            let (bases, first) = (target.sequence.bases(), self.missing.len());
            let mut part = Part {
                at,
                bases: 0..bases.len(),
            };
            let verdict = match closeness {
                Some(closeness) => self.judge(query, target, &mut part, closeness),
                None => Verdict::Align(self.seeder.align(&self.query, bases)),
            };
            match verdict {
                Verdict::Far => {}
                Verdict::Align(seed) => self.pending.push((part, seed)),
                Verdict::Doubtful(budget, seed) => {
                    let counts = first + part.kmers().start..first + part.kmers().end + 1;
                    doubtful.push((part, counts, budget, seed));
                    continue;
                }
            }
            self.missing.truncate(first);
        }
        // A batch lasts as long as its most similar pair.
        doubtful.sort_unstable_by_key(|it| self.missing[it.1.end - 1] - self.missing[it.1.start]);
        let lanes = Vec::from_iter(
            doubtful
                .iter()
                .map(|(part, counts, budget, _)| edits::Lane {
                    bases: part.bases(targets),
                    missing: &self.missing[counts.clone()],
                    budget: *budget,
                }),
        );
        let verdicts = edits::are_within(self.level, query.bases(), &lanes);
        for ((part, _, _, seed), _) in doubtful.into_iter().zip(verdicts).filter(|it| it.1) {
            let seed = seed.unwrap_or_else(|| self.seeder.align(&self.query, part.bases(targets)));
            self.pending.push((part, seed));
        }
    }

    /// What k-mers, and then perhaps the seed, say of a target. It may narrow the target's part.
    fn judge(
        &mut self,
        query: &Sequence,
        target: &Target,
        part: &mut Part,
        closeness: Closeness,
    ) -> Verdict {
        let (sequence, first) = (&target.sequence, self.missing.len());
        self.query.missing_kmers(target, &mut self.missing);
        let (missing, hidden) = (&self.missing[first..], self.query.hidden);
        let shorter = query.len().min(sequence.len());
        let is_long = is_long(query, sequence, closeness);
        let allows = |score| closeness.allows_missing(missing, shorter, score, hidden.disjoint);
        if (is_long && !closeness.allows_inside(query.len(), missing, hidden.disjoint))
            || !allows(0)
        {
            return Verdict::Far;
        }
        let found = target.kmers.len() - missing[target.kmers.len()] as usize;
        let mut seed = (is_long || closeness.looks_close_by_kmers(shorter, found))
            .then(|| self.seeder.align(&self.query, sequence.bases()));
        let score = match seed {
            Some(seed) => seed.score,
            // A more distant pair scores too little to prove anything.
            None if 2 * K * found > shorter => {
                self.seeder.rough_score(&self.query, sequence.bases(), 8)
            }
            None => 0,
        };
        if let Some(seed) = &mut seed {
            // Only overhangs are lost with the rest, and `overlap` counts none in a close pair.
            if is_long {
                part.bases = reach(missing, query.len(), sequence.len(), score);
                seed.diagonal += part.bases.start as isize;
                seed.corridor = seed.corridor.map(|it| it + part.bases.start as isize);
            }
            let codes = query.ambiguities() + sequence.ambiguities();
            if closeness.looks_close_by_score(shorter.saturating_sub(codes), score) {
                return Verdict::Align(*seed);
            }
        }
        match score == 0 || allows(score) {
            true => Verdict::Doubtful(closeness.budget(shorter, score, hidden.disjoint), seed),
            false => Verdict::Far,
        }
    }

    fn finish(
        &mut self,
        query: &Sequence,
        targets: &[&Target],
        keep_runs: bool,
        done: &mut dyn FnMut(usize, Sink),
    ) {
        // A batch is as wide as its widest band, so pairs are sorted by their seed's shortfall.
        self.pending.sort_unstable_by_key(|(it, seed)| {
            seed.score - MATCH * query.len().min(it.bases.len()) as i32
        });
        let mut lanes = Vec::with_capacity(self.kernel.width());
        // Pairs that one kernel cannot finish stay pending, and the plain aligner takes the rest.
        for keep in [Keep::Corridor, Keep::Band] {
            let mut left = 0;
            for start in (0..self.pending.len()).step_by(self.kernel.width()) {
                let batch = start..self.pending.len().min(start + self.kernel.width());
                lanes.clear();
                lanes.extend(self.pending[batch.clone()].iter().map(|(it, seed)| Lane {
                    bases: it.bases(targets),
                    kmers: &targets[it.at].kmers[it.kmers()],
                    seed: *seed,
                    query_first: *query <= targets[it.at].sequence,
                }));
                let filled = self.kernel.fill(&self.query, &lanes, keep);
                for (index, lane) in lanes.iter().enumerate() {
                    let trace =
                        || (self.kernel).trace(&self.query, index, lane, Sink::new(keep_runs));
                    match filled.then(trace).flatten() {
                        Some(sink) => done(self.pending[start + index].0.at, sink),
                        None => {
                            self.pending.swap(left, start + index);
                            left += 1;
                        }
                    }
                }
            }
            self.pending.truncate(left);
        }
        for &(Part { at, .. }, _) in &self.pending {
            let mut sink = Sink::new(keep_runs);
            for &(column, length) in align_plainly(query, &targets[at].sequence)
                .runs()
                .iter()
                .rev()
            {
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
