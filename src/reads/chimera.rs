//! Explains a sequence as pieces of others.
//!
//! Both tests use a sequence's alignment with each possible parent. A k-mer of the sequence that
//! a parent lacks must hold a difference, so counting such k-mers tells, without loss, when no
//! alignment is needed.

use rayon::prelude::*;

use crate::{
    Threshold,
    align::{Aligner, Alignment, Column, Identity},
    sequence::{KmerSet, Sequence, kmers},
};

/// The bases by which a sequence may outreach a parent at no cost. Reads of one length end at
/// different places of the gene.
const SLACK: usize = 4;
/// The least that a parent gives to an exact chimera.
const MIN_PIECE: usize = 4;
/// What a change of parent costs, in differences.
const SWITCH: u32 = 3;
const K: usize = 7;
/// The parents that one thread aligns at a time.
const BATCH: usize = 64;

/// The cheapest way to spell a sequence from its parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path {
    cost: u32,
    switches: u32,
    /// The first parent and the last.
    pub ends: [usize; 2],
}

impl Path {
    pub fn differences(self) -> u32 {
        self.cost - SWITCH * self.switches
    }

    /// UPARSE's rule.
    fn is_chimeric(self, length: usize) -> bool {
        match self.switches {
            1 => self.differences() as usize <= allowed(length),
            2 => self.differences() <= 1,
            _ => false,
        }
    }
}

/// The differences that a chimera of two parents may have: one, or as many as leave it at 97%.
fn allowed(length: usize) -> usize {
    let is_close = |differences: &u32| {
        Identity::new(length as u32 - differences, length as u32).is_close(Threshold::CONVENTIONAL)
    };
    (1..length as u32).take_while(is_close).count().max(1)
}

/// The differences from a parent at each base of a sequence.
fn costs(alignment: &Alignment, length: usize) -> Vec<u16> {
    let (mut costs, mut at) = (vec![0; length], 0);
    for &(column, run) in alignment.runs() {
        let end = at + run as usize * usize::from(column.has_a());
        match column {
            Column::Match | Column::Ambiguous | Column::OverhangB => {}
            Column::OnlyB => costs[at.min(length - 1)] += run as u16,
            _ => (at..end)
                .filter(|&at| column != Column::OverhangA || (at >= SLACK && at + SLACK < length))
                .for_each(|at| costs[at] += 1),
        }
        at = end;
    }
    costs
}

/// Viterbi's algorithm. Of equal costs it takes the fewest switches.
fn cheapest(costs: &[Vec<u16>]) -> Option<Path> {
    let start = |parent| Path {
        cost: 0,
        switches: 0,
        ends: [parent; 2],
    };
    let mut paths: Vec<Path> = (0..costs.len()).map(start).collect();
    for at in 0..costs.first()?.len() {
        let best = *paths.iter().min()?;
        for (parent, (path, costs)) in paths.iter_mut().zip(costs).enumerate() {
            *path = (*path).min(Path {
                cost: best.cost + SWITCH,
                switches: best.switches + 1,
                ends: [best.ends[0], parent],
            });
            path.cost += u32::from(costs[at]);
        }
    }
    paths.into_iter().min()
}

/// Which k-mers a sequence has.
struct ParentKmers(KmerSet<K>);

impl ParentKmers {
    fn new(sequence: &Sequence) -> Self {
        // An ambiguity code is no difference, so such a parent may have any k-mer.
        Self(match sequence.ambiguities() {
            0 => KmerSet::of([sequence.bases()]),
            _ => KmerSet::all(),
        })
    }

    /// Raises each `reach[d]` to a number of bases past which a stretch from the start of `kmers`
    /// has over `d` differences. `kmers` come with their distance from that start.
    fn extend(&self, kmers: &[(usize, u32)], length: usize, reach: &mut [usize]) {
        let (mut free, mut reach) = (0, reach.iter_mut());
        for &(start, kmer) in kmers {
            if start >= free && !self.0.has(kmer) {
                free = start + K;
                match reach.next() {
                    Some(reach) => *reach = (*reach).max(free - 1),
                    None => return,
                }
            }
        }
        reach.for_each(|reach| *reach = length);
    }
}

/// The k-mers of a sequence that lie clear of its slack, from its start and from its end.
fn inner_kmers(sequence: &Sequence) -> [Vec<(usize, u32)>; 2] {
    let length = sequence.len();
    let is_inner = |&(at, _): &(usize, u32)| at >= SLACK && at + K + SLACK <= length;
    let forward: Vec<_> = kmers(sequence.bases(), K).filter(is_inner).collect();
    let backward = (forward.iter().rev()).map(|&(at, kmer)| (length - K - at, kmer));
    let backward = backward.collect();
    [forward, backward]
}

/// The sequences that chimeras may be made of.
#[derive(Default)]
pub(super) struct Parents<'a> {
    sequences: Vec<&'a Sequence>,
    parent_kmers: Vec<ParentKmers>,
}

impl<'a> Parents<'a> {
    pub fn push(&mut self, sequence: &'a Sequence) {
        self.sequences.push(sequence);
        self.parent_kmers.push(ParentKmers::new(sequence));
    }

    /// UNOISE3's test: two of the first `count` parents, an exact start of one and an exact end of
    /// the other, that cover `query` where no single parent does.
    pub fn exact_pair(&self, query: &Sequence, count: usize) -> Option<[usize; 2]> {
        let (length, kmers) = (query.len(), inner_kmers(query));
        let reach = |parent: &ParentKmers| {
            [0, 1].map(|end| {
                let mut reach = [0];
                parent.extend(&kmers[end], length, &mut reach);
                reach[0]
            })
        };
        let reaches: Vec<[usize; 2]> = self.parent_kmers[..count].iter().map(reach).collect();
        let most = [0, 1].map(|end| reaches.iter().map(|it| it[end]).max().unwrap_or(0));
        let may_help = |&at: &usize| (0..2).any(|end| reaches[at][end] + most[1 - end] >= length);
        self.exact_pair_among(query, &(0..count).filter(may_help).collect::<Vec<_>>())
    }

    /// The same, by aligning each of these parents.
    pub fn exact_pair_among(&self, query: &Sequence, parents: &[usize]) -> Option<[usize; 2]> {
        let targets: Vec<_> = parents.iter().map(|&at| self.sequences[at]).collect();
        let costs = self.costs(query, &targets);
        let longest = |exact: &dyn Fn(&[u16]) -> usize| {
            let pieces = costs.iter().map(|costs| exact(costs)).zip(parents);
            pieces.rev().max_by_key(|&(length, _)| length)
        };
        let (start, &first) = longest(&|it| it.iter().take_while(|&&it| it == 0).count())?;
        let (end, &last) = longest(&|it| it.iter().rev().take_while(|&&it| it == 0).count())?;
        (start < query.len() && start.min(end) >= MIN_PIECE && start + end >= query.len())
            .then_some([first, last])
    }

    /// UPARSE's test: the cheapest path through all parents, if that makes `query` a chimera.
    pub fn chimeric_path(&self, query: &Sequence) -> Option<Path> {
        let (length, kmers) = (query.len(), inner_kmers(query));
        let [starts, ends] = [0, 1].map(|end| {
            let mut reach = vec![0; allowed(length) + 1];
            (self.parent_kmers.iter()).for_each(|it| it.extend(&kmers[end], length, &mut reach));
            reach
        });
        let may_be_two = (starts.iter().zip(ends.iter().rev())).any(|(a, b)| a + b >= length);
        let may_be_three = || {
            let middle = &kmers[0][kmers[0].partition_point(|it| it.0 < starts[1])..];
            let mut reach = [0; 2];
            (self.parent_kmers.iter()).for_each(|it| it.extend(middle, length, &mut reach));
            reach[1] + ends[1] >= length
        };
        (may_be_two || may_be_three()).then(|| self.chimeric_path_by_aligning(query))?
    }

    /// The same, by aligning every parent.
    pub fn chimeric_path_by_aligning(&self, query: &Sequence) -> Option<Path> {
        cheapest(&self.costs(query, &self.sequences)).filter(|it| it.is_chimeric(query.len()))
    }

    fn costs(&self, query: &Sequence, parents: &[&Sequence]) -> Vec<Vec<u16>> {
        let of_batch = |batch: &[&Sequence]| -> Vec<Vec<u16>> {
            let alignments = Aligner::lend(|it| it.alignments(query, batch));
            alignments.iter().map(|it| costs(it, query.len())).collect()
        };
        let batches: Vec<_> = parents.par_chunks(BATCH).map(of_batch).collect();
        batches.into_iter().flatten().collect()
    }
}
