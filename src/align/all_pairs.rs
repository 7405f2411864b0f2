//! The identities of a dataset, in two passes: find the components, then fill them in.
//!
//! The first pass aligns a screened pair only while its sequences are in different components, so
//! a dense dataset is joined up after a few alignments a sequence, and no list of its pairs is ever
//! made. Which pairs that pass aligns depends on timing; the components do not.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    Aligner, AlignerPool, Closeness, Identities, Identity, Pair,
    aligner::is_long,
    far::Far,
    identities::check_size,
    pool::lock,
    screen::{BLOCK, Screen},
};
use crate::{
    Arrange, Result, Threshold,
    limits::Limits,
    progress::{Progress, Stage},
    sequence::Sequence,
    sets::DisjointSets,
    settings::Definition,
};

/// The targets of a sequence's first round. Each further round has four times as many.
const FIRST_ROUND: usize = 48;
/// The most targets between two reports of progress.
const LONGEST_ROUND: usize = 768;
/// The most results of the first pass that are kept for the second, at 16 bytes each.
const MAX_KEPT: usize = 4 << 20;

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
        aligners: AlignerPool::default(),
        found: Mutex::new((DisjointSets::new(sequences.len()), Vec::new())),
        far: Far::new(sequences, definition),
    };
    job.connect()?;
    let (sets, kept) = std::mem::take(&mut *lock(&job.found));
    let mut identities = Identities::within(sets, floor, kept.into_iter());
    job.complete(&mut identities)?;
    Ok(identities.backed_by(job.far))
}

struct Job<'a> {
    sequences: &'a [Sequence],
    closeness: Closeness,
    limits: &'a Limits,
    progress: &'a dyn Progress,
    aligners: AlignerPool,
    far: Far,
    /// The components so far, and the close pairs that made them.
    found: Mutex<(DisjointSets, Vec<Pair>)>,
}

impl Job<'_> {
    fn sequence(&self, index: u32) -> &Sequence {
        &self.sequences[index as usize]
    }

    /// Screens each sequence against the shorter ones, where the k-mer bound is tightest.
    fn connect(&self) -> Result<()> {
        let count = self.sequences.len() as u64;
        self.progress
            .begin(Stage::Screening, count * count.saturating_sub(1) / 2);
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.arrange_by_key(|&index| self.sequence(index).len());
        let sorted: Vec<&Sequence> = order.iter().map(|&index| self.sequence(index)).collect();
        let screen = Screen::new(
            &sorted,
            sorted.last().map_or(0, |longest| longest.len()),
            self.closeness,
        );

        sorted
            .par_chunks(BLOCK)
            .enumerate()
            .with_max_len(1)
            .try_for_each(|(number, block)| {
                let first = number * BLOCK;
                let candidates = screen.candidates(block, first + block.len());
                candidates
                    .into_par_iter()
                    .enumerate()
                    .with_max_len(4)
                    .try_for_each(|(member, mut targets)| {
                        let rank = first + member;
                        targets.retain(|&target| (target as usize) < rank);
                        targets
                            .iter_mut()
                            .for_each(|target| *target = order[*target as usize]);
                        self.aligners
                            .lend(|aligner| self.connect_one(aligner, order[rank], targets))?;
                        self.progress.advance(rank as u64)
                    })
            })
    }

    fn connect_one(
        &self,
        aligner: &mut Aligner,
        query: u32,
        mut candidates: Vec<u32>,
    ) -> Result<()> {
        let mut size = FIRST_ROUND;
        loop {
            let mut round = Vec::with_capacity(size.min(candidates.len()));
            {
                let sets = &mut lock(&self.found).0;
                check_size(sets.pairs_within(), self.closeness.floor, self.limits)?;
                let own = sets.first(query);
                while round.len() < size
                    && let Some(target) = candidates.pop()
                {
                    if sets.first(target) != own {
                        round.push(target);
                    }
                }
            }
            if round.is_empty() {
                return Ok(());
            }
            let close = self.close_among(aligner, query, &round);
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
    fn close_among(&self, aligner: &mut Aligner, a: u32, others: &[u32]) -> Vec<(usize, Identity)> {
        let targets = Vec::from_iter(others.iter().map(|&it| self.sequence(it)));
        let mut aligned = aligner.promising(self.sequence(a), &targets, self.closeness);
        let far = aligned.extract_if(.., |it| !it.1.is_close(self.closeness.floor));
        // A pair under the floor has its true identity only if all of the target was aligned.
        let far = far.filter(|it| !is_long(self.sequence(a), targets[it.0], self.closeness));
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
        let total = rows
            .par_iter_mut()
            .map(|row| row.unknown().count() as u64)
            .sum();
        self.progress.begin(Stage::Aligning, total);
        rows.into_par_iter()
            .with_max_len(4)
            .try_for_each(|mut row| {
                let query = row.sequence;
                let (targets, mut places): (Vec<_>, Vec<_>) = row.unknown().unzip();
                targets
                    .chunks(LONGEST_ROUND)
                    .zip(places.chunks_mut(LONGEST_ROUND))
                    .try_for_each(|(targets, places)| {
                        let close = self
                            .aligners
                            .lend(|it| self.close_among(it, query, targets));
                        for (at, identity) in close {
                            *places[at] = identity;
                        }
                        self.progress.advance(targets.len() as u64)
                    })
            })
    }
}
