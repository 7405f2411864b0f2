//! Detects chimeras, which are sequences made of pieces of other sequences.
//!
//! The tests of UNOISE3 and UPARSE both align a sequence with each possible parent. If a parent lacks one of the
//! sequence's k-mers, the two must differ there. Counting such k-mers rules out most parents with no alignment,
//! and never changes the result.

use std::collections::BTreeMap;

use crate::{
    Threshold,
    align::{Aligner, Alignment, Column, Identity},
    parallel::Parallel,
    sequence::{KmerSet, Sequence, kmers},
};

/// How many bases a sequence may overhang a parent at no cost. Reads of the same length can end at slightly
/// different positions on the gene.
const SLACK: usize = 4;
/// The fewest bases that a parent must contribute to an exact chimera.
const MIN_PIECE: usize = 4;
/// What a change of parent costs, in differences.
const SWITCH: u32 = 3;
const K: usize = 7;
/// The parents that one thread aligns at a time.
const BATCH: usize = 64;

/// The cheapest way to build a sequence from pieces of its parents.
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

/// How many differences a chimera of two parents may have. It must stay within 97%, but one is always allowed.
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

/// Finds the cheapest path with the Viterbi algorithm. A tie goes to the path with the fewest switches.
fn cheapest(costs: &BTreeMap<usize, Vec<u16>>) -> Option<Path> {
    let start = |parent| Path {
        cost: 0,
        switches: 0,
        ends: [parent; 2],
    };
    let mut paths = Vec::from_iter(costs.keys().copied().map(start));
    let costs = Vec::from_iter(costs.values());
    for at in 0..costs.first()?.len() {
        let best = *paths.iter().min()?;
        for (path, costs) in paths.iter_mut().zip(&costs) {
            *path = (*path).min(Path {
                cost: best.cost + SWITCH,
                switches: best.switches + 1,
                ends: [best.ends[0], path.ends[1]],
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
        // An ambiguity code does not count as a difference, so such a parent could match any k-mer.
        Self(match sequence.ambiguities() {
            0 => KmerSet::of([sequence.bases()]),
            _ => KmerSet::all(),
        })
    }

    /// Raises each `reach[d]` to an upper bound on how far this parent can match with at most `d` differences.
    /// The match begins at the first of `kmers`, and distances are measured as in [`Kmers`].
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

/// K-mers, each with its distance from one end of their sequence.
type Kmers = Vec<(usize, u32)>;

fn from(kmers: &Kmers, start: usize) -> &[(usize, u32)] {
    &kmers[kmers.partition_point(|&(at, _)| at < start)..]
}

/// The k-mers of a sequence, without the [`SLACK`] at each end. They are listed from the start and from the end.
fn inner_kmers(sequence: &Sequence) -> [Kmers; 2] {
    let length = sequence.len();
    let is_inner = |&(at, _): &(usize, u32)| at >= SLACK && at + K + SLACK <= length;
    let forward: Vec<_> = kmers(sequence.bases(), K).filter(is_inner).collect();
    let from_end = |&(at, kmer): &(usize, u32)| (length - K - at, kmer);
    let backward = forward.iter().rev().map(from_end).collect();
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

    /// UNOISE3's test. Looks among the first `count` parents for two that cover `query` exactly, one from each
    /// end, although no single parent covers it.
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
        let most = [0, 1].map(|end| reaches.iter().map(|reach| reach[end]).max().unwrap_or(0));
        let may_help = |&at: &usize| (0..2).any(|end| reaches[at][end] + most[1 - end] >= length);
        self.exact_pair_among(query, &(0..count).filter(may_help).collect::<Vec<_>>())
    }

    /// UNOISE3's test, by aligning each of these parents.
    pub fn exact_pair_among(&self, query: &Sequence, parents: &[usize]) -> Option<[usize; 2]> {
        let costs = self.costs(query, parents);
        let longest = |exact: &dyn Fn(&[u16]) -> usize| {
            let pieces = costs.iter().map(|costs| exact(costs)).zip(parents);
            pieces.rev().max_by_key(|&(length, _)| length)
        };
        let is_match = |cost: &&u16| **cost == 0;
        let (start, &first) = longest(&|costs| costs.iter().take_while(is_match).count())?;
        let (end, &last) = longest(&|costs| costs.iter().rev().take_while(is_match).count())?;
        (start < query.len() && start.min(end) >= MIN_PIECE && start + end >= query.len())
            .then_some([first, last])
    }

    /// UPARSE's test: the cheapest path through all parents, if that makes `query` a chimera.
    pub fn chimeric_path(&self, query: &Sequence) -> Option<Path> {
        let (length, kmers) = (query.len(), inner_kmers(query));
        let most = self.max_chimera_cost(&kmers, length)?;
        // Parents are aligned in order of their lower bounds. Once a path beats every remaining bound, the
        // search stops.
        let (mut costs, mut least) = (BTreeMap::new(), Vec::new());
        for cost in 0..=most {
            // Most chimeras have at most one difference, which is quicker to bound.
            match cost {
                0 => least = self.least_costs(&kmers, length, SWITCH as usize + 1),
                _ if cost == SWITCH as usize + 2 => least = self.least_costs(&kmers, length, most),
                _ => {}
            }
            let new = Vec::from_iter((0..least.len()).filter(|&at| least[at] == cost));
            costs.extend(new.iter().copied().zip(self.costs(query, &new)));
            if let Some(path) = cheapest(&costs).filter(|path| path.cost as usize <= cost) {
                return path.is_chimeric(length).then_some(path);
            }
        }
        None
    }

    /// UPARSE's test, by aligning every parent.
    #[cfg(test)]
    pub fn chimeric_path_by_aligning(&self, query: &Sequence) -> Option<Path> {
        let all = Vec::from_iter(0..self.sequences.len());
        cheapest(&(0..).zip(self.costs(query, &all)).collect())
            .filter(|path| path.is_chimeric(query.len()))
    }

    /// The most that a chimeric path can cost. Returns `None` if the k-mers show that there is no such path.
    fn max_chimera_cost(&self, kmers: &[Kmers; 2], length: usize) -> Option<usize> {
        let reach = |kmers: &[(usize, u32)], differences: usize| {
            let mut reach = vec![0; differences + 1];
            for parent in &self.parent_kmers {
                parent.extend(kmers, length, &mut reach);
            }
            reach
        };
        let [starts, ends] = kmers.each_ref().map(|kmers| reach(kmers, allowed(length)));
        let of_three = 2 * SWITCH as usize + 1;
        match starts
            .iter()
            .zip(ends.iter().rev())
            .any(|(a, b)| a + b >= length)
        {
            true => Some(of_three.max(SWITCH as usize + allowed(length))),
            false => {
                (reach(from(&kmers[0], starts[1]), 1)[1] + ends[1] >= length).then_some(of_three)
            }
        }
    }

    /// For each parent, a lower bound on the cost of a path through it, or some number over `most`.
    fn least_costs(&self, kmers: &[Kmers; 2], length: usize, most: usize) -> Vec<usize> {
        let mut least = vec![usize::MAX; self.parent_kmers.len()];
        let exits = self.entries(&kmers[1], length, most, |_, _, _| ());
        self.entries(&kmers[0], length, most, |parent, cost, reach| {
            if reach + exits[most - cost] >= length {
                let rest = exits.partition_point(|exit| reach + exit < length);
                least[parent] = least[parent].min(cost + rest);
            }
        });
        least
    }

    /// For each cost up to `most`, finds how far into `kmers` a new piece can begin at that cost. `visit`
    /// receives each parent, a cost, and how far a path of that cost can reach if it ends in that parent.
    fn entries(
        &self,
        kmers: &Kmers,
        length: usize,
        most: usize,
        mut visit: impl FnMut(usize, usize, usize),
    ) -> Vec<usize> {
        let (mut entries, mut own) = (vec![0; most + 1 + SWITCH as usize], vec![0; most + 1]);
        for paid in 0..=most {
            if paid > 0 && entries[paid] == entries[paid - 1] {
                continue;
            }
            let rest = from(kmers, entries[paid]);
            for (at, parent) in self.parent_kmers.iter().enumerate() {
                own.fill(0);
                parent.extend(rest, length, &mut own[paid..]);
                for cost in paid..=most {
                    let entry = &mut entries[cost + SWITCH as usize];
                    *entry = own[cost].max(*entry);
                    visit(at, cost, own[cost]);
                }
            }
        }
        entries
    }

    fn costs(&self, query: &Sequence, parents: &[usize]) -> Vec<Vec<u16>> {
        let of_batch = |batch: &[usize]| {
            let targets = Vec::from_iter(batch.iter().map(|&at| self.sequences[at]));
            let alignments = Aligner::lend(|aligner| aligner.alignments(query, &targets));
            let costs_of = |alignment: &Alignment| costs(alignment, query.len());
            Vec::from_iter(alignments.iter().map(costs_of))
        };
        parents.chunks(BATCH).par_map(of_batch).concat()
    }
}
