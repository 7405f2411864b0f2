//! Computes the identities of a dataset in two passes. The first finds the components, and the second fills
//! in the pairs that the first skipped.
//!
//! At first, every pair that passes the screen is aligned, and for most data that is the whole job. Once many
//! pairs turn out to be close, a pair is aligned only if its sequences are still in different components. A
//! dense dataset is therefore connected, or refused, after a few alignments for each sequence, without ever
//! listing its pairs. Which pairs the first pass aligns depends on thread timing, but the components do not.

use std::{cmp::Reverse, sync::Mutex};

use super::{
    Aligner, Closeness, Identities, Identity, Pair,
    aligner::is_long,
    far::Far,
    identities::check_size,
    screen::{BLOCK, Screen},
    target::Target,
};
use crate::{
    Arrange, Result, Threshold,
    limits::Limits,
    parallel::{Parallel, lock},
    progress::{Progress, Stage},
    sequence::Sequence,
    sets::{DisjointSets, pairs_among},
    settings::Definition,
};

/// The number of close pairs at which data counts as dense, as a fraction of the limit.
const DENSE_SHARE: u64 = 32;
/// The number of targets in a sequence's first round in dense data. Each later round has four times as many.
const FIRST_ROUND: usize = 48;
/// The most targets between two reports of progress.
const LONGEST_ROUND: usize = 768;
/// The most results of the first pass that are kept for the second, at 16 bytes each.
const MAX_KEPT: usize = 4 << 20;
/// How many targets a sequence is aligned with while scouting.
const SCOUTED: usize = 16;
/// Below this minimum identity, most 16S pairs pass the k-mer screen.
const SCREEN_FADES: Threshold = Threshold::from_tenths(940).unwrap();

/// Finds every pair of `sequences` at or above `floor`.
pub fn identities(
    sequences: &[Sequence],
    floor: Threshold,
    definition: Definition,
    limits: &Limits,
    progress: &dyn Progress,
) -> Result<Identities> {
    let job = Job {
        sequences,
        closeness: Closeness { floor, definition },
        limits,
        progress,
        found: Mutex::new((DisjointSets::new(sequences.len()), Vec::new())),
        far: Far::new(sequences, definition),
    };
    // With a low minimum identity, the screen passes nearly all pairs. Aligning each sequence with only a few
    // similar ones connects most of each component, so a job past the limit is refused early.
    let pairs = pairs_among(sequences.len() as u64);
    let is_scouted = floor < SCREEN_FADES && pairs > limits.pairs;
    for pass in is_scouted
        .then_some(Pass::Scouting)
        .into_iter()
        .chain([Pass::Complete])
    {
        progress.begin(Stage::Screening, pairs);
        job.connect(pass)?;
    }
    let (sets, kept) = std::mem::take(&mut *lock(&job.found));
    let is_dense = job.is_dense(&kept);
    let mut identities = Identities::within(sets, floor, kept.into_iter());
    if is_dense {
        job.complete(&mut identities)?;
    }
    Ok(identities.backed_by(job.far))
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Aligns a sequence only with the few that share most k-mers with it.
    Scouting,
    Complete,
}

struct Job<'a> {
    sequences: &'a [Sequence],
    closeness: Closeness,
    limits: &'a Limits,
    progress: &'a dyn Progress,
    far: Far,
    /// The components so far, and the close pairs that made them.
    found: Mutex<(DisjointSets, Vec<Pair>)>,
}

impl Job<'_> {
    fn sequence(&self, index: u32) -> &Sequence {
        &self.sequences[index as usize]
    }

    fn target(&self, index: u32) -> &Target {
        &self.far.targets[index as usize]
    }

    fn is_dense(&self, kept: &[Pair]) -> bool {
        kept.len() as u64 >= (self.limits.pairs / DENSE_SHARE).min(MAX_KEPT as u64)
    }

    /// Screens each sequence against the shorter ones, where the k-mer bound is tightest, and joins the
    /// close pairs among those that pass.
    fn connect(&self, pass: Pass) -> Result<()> {
        let mut order: Vec<u32> = (0..self.sequences.len() as u32).collect();
        order.arrange_by_key(|&index| self.sequence(index).len());
        let sorted: Vec<&Sequence> = order.iter().map(|&index| self.sequence(index)).collect();
        let targets = Vec::from_iter(order.iter().map(|&index| self.target(index)));

        sorted
            .chunks(BLOCK)
            .enumerate()
            .try_par_map(|(number, block)| {
                let first = number * BLOCK;
                let is_scouting = pass == Pass::Scouting;
                let screened = Screen::new(block, self.closeness).candidates(
                    &targets,
                    |member| first + member,
                    is_scouting,
                );
                (first..)
                    .zip(screened)
                    .try_par_map(|(rank, mut candidates)| {
                        if is_scouting && candidates.len() > SCOUTED {
                            candidates
                                .select_nth_unstable_by_key(SCOUTED, |other| Reverse(other.shared));
                            candidates.truncate(SCOUTED);
                        }
                        let others = candidates.iter().map(|other| order[other.target as usize]);
                        self.connect_one(order[rank], others.collect())?;
                        self.progress.advance(rank as u64)
                    })
            })?;
        Ok(())
    }

    fn connect_one(&self, query: u32, mut candidates: Vec<u32>) -> Result<()> {
        let mut size = FIRST_ROUND;
        loop {
            let mut round = Vec::with_capacity(LONGEST_ROUND.min(candidates.len()));
            {
                let (sets, kept) = &mut *lock(&self.found);
                check_size(sets.pairs_within(), self.closeness.floor, self.limits)?;
                let (own, is_dense) = (sets.first(query), self.is_dense(kept));
                while round.len() < if is_dense { size } else { LONGEST_ROUND }
                    && let Some(target) = candidates.pop()
                {
                    if !is_dense || sets.first(target) != own {
                        round.push(target);
                    }
                }
            }
            if round.is_empty() {
                return Ok(());
            }
            let close = self.close_among(query, &round);
            self.progress.advance(0)?;

            let (sets, kept) = &mut *lock(&self.found);
            for (at, identity) in close {
                let (a, b) = (query.min(round[at]), query.max(round[at]));
                sets.join(a, b);
                if kept.len() < MAX_KEPT {
                    kept.push(Pair { a, b, identity });
                }
            }
            size = (4 * size).min(LONGEST_ROUND);
        }
    }

    /// The positions of the `others` that are close to `a`, with their identities.
    fn close_among(&self, a: u32, others: &[u32]) -> Vec<(usize, Identity)> {
        let targets = Vec::from_iter(others.iter().map(|&other| self.target(other)));
        let mut aligned =
            Aligner::lend(|aligner| aligner.promising(self.sequence(a), &targets, self.closeness));
        let far = aligned.extract_if(.., |(_, identity)| !identity.is_close(self.closeness.floor));
        // A pair under the floor has its true identity only if all of the target was aligned.
        let far = far
            .filter(|&(at, _)| !is_long(self.sequence(a), &targets[at].sequence, self.closeness));
        let pair = |(at, identity): (usize, Identity)| Pair {
            a,
            b: others[at],
            identity,
        };
        self.far.keep(Vec::from_iter(far.map(pair)).into_iter());
        aligned
    }

    /// Finds the close pairs inside components that the first pass left out.
    fn complete(&self, identities: &mut Identities) -> Result<()> {
        let mut rows = identities.rows_mut();
        let unknown = rows.iter_mut().par_map(|row| row.unknown().count() as u64);
        self.progress.begin(Stage::Aligning, unknown.iter().sum());
        rows.try_par_map(|mut row| {
            let query = row.sequence;
            let (targets, mut places): (Vec<_>, Vec<_>) = row.unknown().unzip();
            targets
                .chunks(LONGEST_ROUND)
                .zip(places.chunks_mut(LONGEST_ROUND))
                .try_for_each(|(targets, places)| {
                    let close = self.close_among(query, targets);
                    for (at, identity) in close {
                        *places[at] = identity;
                    }
                    self.progress.advance(targets.len() as u64)
                })
        })?;
        Ok(())
    }
}
