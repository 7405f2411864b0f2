//! Decides which targets need an alignment, using the cheapest test that can tell, and makes a seed alignment
//! for each of those.

use super::{Aligner, Part};
use crate::{
    align::{
        Closeness, Tally,
        bound::reach,
        codes,
        edits::{self, Budget},
        seed::SeedAlignment,
        target::{K, Target},
        twins,
    },
    limits::MAX_LENGTH,
    sequence::Sequence,
    settings::Definition,
};

/// The number of anchors in the rough alignment that bounds a doubtful pair's overhangs.
const ANCHORS: usize = 8;

/// What to do with a target.
enum Verdict {
    Far,
    /// The target is a near twin of the query, so its counts are known without aligning.
    Proven(Tally),
    /// The target's edit distance must be checked. It has no seed yet if its k-mers already suggest too many
    /// edits.
    Doubtful(Budget, Option<SeedAlignment>),
    Align(SeedAlignment),
}

impl Aligner {
    /// Queues the targets for alignment, except those that are certainly not close by a given `closeness`.
    /// Near twins of the query are counted at once, unless the columns of each alignment are needed.
    pub(super) fn seed_all(
        &mut self,
        query: &Sequence,
        targets: &[&Target],
        closeness: Option<Closeness>,
        needs_runs: bool,
    ) {
        let sequences = targets.iter().map(|target| &target.sequence);
        assert!(
            sequences
                .chain([query])
                .all(|sequence| sequence.len() <= MAX_LENGTH)
        );
        self.pending.clear();
        self.proven.clear();
        if targets.is_empty() {
            return;
        }
        self.query.load(query);
        self.missing.clear();
        // Neither disjoint k-mers nor edits say anything where a gap of any length is one difference.
        let closeness = closeness.filter(|closeness| closeness.definition != Definition::OneGap);
        let mut doubtful = Vec::new();
        for (at, target) in targets.iter().enumerate() {
            let (bases, first) = (target.sequence.bases(), self.missing.len());
            let mut part = Part {
                at,
                bases: 0..bases.len(),
            };
            let verdict = match closeness {
                Some(closeness) => self.judge(query, target, &mut part, closeness),
                None => match (!needs_runs).then(|| twins::tally(&self.query, &target.sequence)) {
                    Some(Some(tally)) => Verdict::Proven(tally),
                    _ => Verdict::Align(self.seeder.align(&self.query, bases)),
                },
            };
            match verdict {
                Verdict::Far => {}
                Verdict::Proven(tally) => self.proven.push((at, tally)),
                Verdict::Align(seed) => self.pending.push((part, seed)),
                Verdict::Doubtful(budget, seed) => {
                    let counts = first + part.kmers().start..first + part.kmers().end + 1;
                    doubtful.push((part, counts, budget, seed));
                    continue;
                }
            }
            self.missing.truncate(first);
        }
        // A batch takes as long as its most similar pair, so similar pairs are batched together.
        doubtful.sort_unstable_by_key(|(_, counts, ..)| {
            self.missing[counts.end - 1] - self.missing[counts.start]
        });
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
        for ((part, _, _, seed), _) in doubtful
            .into_iter()
            .zip(verdicts)
            .filter(|&(_, may_be_close)| may_be_close)
        {
            let seed = seed.unwrap_or_else(|| self.seeder.align(&self.query, part.bases(targets)));
            self.pending.push((part, seed));
        }
    }

    /// Judges a target by its k-mers and then, if needed, by its seed. This may narrow the part of the target
    /// to align.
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
        let looks_close = closeness.looks_close_by_kmers(shorter, found);
        if looks_close && let Some(tally) = twins::tally(&self.query, sequence) {
            return Verdict::Proven(tally);
        }
        let mut seed =
            (is_long || looks_close).then(|| self.seeder.align(&self.query, sequence.bases()));
        let score = match seed {
            Some(seed) => seed.score,
            // A more distant pair scores too little to prove anything.
            None if 2 * K * found > shorter => {
                self.seeder
                    .rough_score(&self.query, sequence.bases(), ANCHORS)
            }
            None => 0,
        };
        if let Some(seed) = &mut seed {
            // The rest of the target is only overhang, which `overlap` identity does not count in a close
            // pair.
            if is_long {
                part.bases = reach(missing, query.len(), sequence.len(), score);
                seed.diagonal += part.bases.start as isize;
                seed.corridor = seed
                    .corridor
                    .map(|diagonal| diagonal + part.bases.start as isize);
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

    /// Whether a target may be close to `query`, given an upper bound on the overlapping k-mers that they
    /// share.
    pub(in crate::align) fn shares_enough(
        &mut self,
        query: &Sequence,
        closeness: Closeness,
    ) -> impl FnMut(&Target, usize) -> bool {
        self.query.load(query);
        move |target, shared| {
            let (bases, codes) = (target.sequence.bases(), codes::runs(&target.sequence));
            let allows = |score| shared >= closeness.fewest_kmers(score, codes);
            // The fewer k-mers they share, the rougher the seed alignment can be. Any two 16S genes share
            // about a quarter.
            let anchors = 1 + (100 * shared / bases.len().max(1)).saturating_sub(26) / 3;
            allows(self.seeder.rough_score(&self.query, bases, anchors))
                && allows(self.seeder.align(&self.query, bases).score)
        }
    }
}

/// Whether the target is so much longer than the query that only a part of it is aligned.
pub fn is_long(query: &Sequence, target: &Sequence, closeness: Closeness) -> bool {
    closeness.definition == Definition::Overlap && 3 * query.len() < 2 * target.len()
}
