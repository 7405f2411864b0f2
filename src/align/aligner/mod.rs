//! The fast aligner. It aligns one query with many targets, with one target in each lane of a SIMD vector.
//! Start with [`Aligner`].

mod sift;

use std::ops::Range;

use fearless_simd::Level;
pub(super) use sift::is_long;

use super::{
    Alignment, Closeness, Column, Identity, Tally, align_plainly,
    band::{Keep, Kernel, Lane, Sink, kernel},
    query::Query,
    scoring::MATCH,
    seed::{SeedAlignment, Seeder},
    target::{K, Target},
};
use crate::sequence::Sequence;

/// The optimal alignment of one pair. To align many, see [`Aligner::lend`].
///
/// ```
/// use otulab::{align::align, settings::Definition};
/// let (a, b) = ("TTGATTACAGGC".parse().unwrap(), "GATTGCAGGC".parse().unwrap());
/// let tally = align(&a, &b).tally();
/// assert_eq!(tally.identity(Definition::Overlap).percent(), 90.0);
/// assert_eq!(tally.identity(Definition::Columns).percent(), 75.0);
/// ```
pub fn align(a: &Sequence, b: &Sequence) -> Alignment {
    let plain =
        |a: &Sequence, b: &Sequence| Aligner::lend(|aligner| aligner.alignments(a, &[b])).remove(0);
    let Some(spacer) = a
        .spacer()
        .filter(|_| b.spacer().is_none() && b.len() > a.len())
    else {
        return plain(a, b);
    };
    // The two reads of a joined pair are aligned separately. The stretch between them is treated as an
    // overhang, so it does not count towards identity.
    let mut runs = plain(&a.slice(0..spacer.start), b).runs().to_vec();
    let rest = runs
        .pop_if(|run| run.0 == Column::OverhangB)
        .map_or(0, |run| run.1 as usize);
    if rest < (a.len() - spacer.end) / 2 {
        return plain(a, b);
    }
    runs.push((Column::OverhangA, spacer.len() as u32));
    runs.extend(
        plain(
            &a.slice(spacer.end..a.len()),
            &b.slice(b.len() - rest..b.len()),
        )
        .runs(),
    );
    Alignment::from_runs(runs)
}

/// Gives exactly the same alignments as [`align_plainly`]. It runs on one thread and reuses its memory
/// between calls, so it is fastest when given many targets at once. The query is `a` in every result.
///
/// # Panics
/// On a sequence longer than [`MAX_LENGTH`](crate::limits::MAX_LENGTH).
pub struct Aligner {
    level: Level,
    kernel: Box<dyn Kernel>,
    query: Query,
    seeder: Seeder,
    /// The counts of [`Query::missing_kmers`] for the doubtful targets, one after another.
    missing: Vec<i16>,
    /// The counts of the near twins, which need no alignment, with their positions in the call.
    proven: Vec<(usize, Tally)>,
    /// The targets that are still to be aligned.
    pending: Vec<(Part, SeedAlignment)>,
}

/// The part of a target that is aligned.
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

impl Default for Aligner {
    fn default() -> Self {
        Self::new()
    }
}

impl Aligner {
    /// Makes an aligner that uses the best vectors of this processor.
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
            proven: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// The alignment of `query` with each target.
    pub fn alignments(&mut self, query: &Sequence, targets: &[&Sequence]) -> Vec<Alignment> {
        let mut alignments = vec![Alignment::default(); targets.len()];
        let targets = Vec::from_iter(targets.iter().map(|target| Target::new(target)));
        let targets = &Vec::from_iter(&targets);
        self.seed_all(query, targets, None, true);
        self.finish(query, targets, true, &mut |at, sink| {
            alignments[at] = Alignment::from_runs(sink.runs.into_iter().flatten().rev());
        });
        alignments
    }

    /// The counts of the alignment of `query` with each target.
    pub fn tallies(&mut self, query: &Sequence, targets: &[&Sequence]) -> Vec<Tally> {
        let targets = Vec::from_iter(targets.iter().map(|target| Target::new(target)));
        self.tallies_with(query, &Vec::from_iter(&targets))
    }

    /// Like [`tallies`](Self::tallies), for targets that are already cut into k-mers.
    pub(super) fn tallies_with(&mut self, query: &Sequence, targets: &[&Target]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); targets.len()];
        self.seed_all(query, targets, None, false);
        self.finish(query, targets, false, &mut |at, sink| {
            tallies[at] = sink.tally
        });
        tallies
    }

    /// Estimates how many of its k-mers, including overlapping ones, each target shares with `query`.
    pub(super) fn shared_kmers(&mut self, query: &Sequence) -> impl Fn(&Target) -> usize {
        self.query.load(query);
        |target| self.query.shared_kmers(target)
    }

    /// The identities of the targets that may be close, each with the target's position, in no
    /// particular order. Those left out are certainly below the floor.
    pub(super) fn promising(
        &mut self,
        query: &Sequence,
        targets: &[&Target],
        closeness: Closeness,
    ) -> Vec<(usize, Identity)> {
        self.seed_all(query, targets, Some(closeness), false);
        let mut found = Vec::with_capacity(self.pending.len() + self.proven.len());
        self.finish(query, targets, false, &mut |at, sink| {
            found.push((at, sink.tally.identity(closeness.definition)))
        });
        found
    }

    fn finish(
        &mut self,
        query: &Sequence,
        targets: &[&Target],
        keep_runs: bool,
        done: &mut dyn FnMut(usize, Sink),
    ) {
        self.proven
            .iter()
            .for_each(|&(at, tally)| done(at, Sink { tally, runs: None }));
        // A batch is as wide as its widest band, so pairs are sorted by how far their seed is from a perfect
        // score.
        self.pending.sort_unstable_by_key(|(part, seed)| {
            seed.score - MATCH * query.len().min(part.bases.len()) as i32
        });
        let mut lanes = Vec::with_capacity(self.kernel.width());
        // Pairs that one kernel cannot finish stay pending, and the plain aligner takes the rest.
        for keep in [Keep::Corridor, Keep::Band] {
            let mut left = 0;
            for start in (0..self.pending.len()).step_by(self.kernel.width()) {
                let batch = start..self.pending.len().min(start + self.kernel.width());
                lanes.clear();
                lanes.extend(self.pending[batch.clone()].iter().map(|(part, seed)| Lane {
                    bases: part.bases(targets),
                    kmers: &targets[part.at].kmers[part.kmers()],
                    seed: *seed,
                    query_first: *query <= targets[part.at].sequence,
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
