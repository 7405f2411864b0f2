//! Finds the pairs that share enough k-mers to be close, 128 pairs at a time.
//!
//! A block of sequences is indexed by k-mer, and each slot holds one bit for every sequence that has the
//! k-mer. The slots of a target's disjoint k-mers are summed in bit-sliced counters (Harley and Seal's
//! carry-save adders). That takes one look-up for each k-mer for the whole block, whereas comparing k-mer
//! lists would take one step for each base of each pair.

use std::array;

use super::{
    Aligner, Closeness,
    codes::spell,
    target::{K, KMERS, Target},
};
use crate::{limits::MAX_LENGTH, parallel::Parallel, sequence::Sequence, settings::Definition};

/// The sequences in a block.
pub const BLOCK: usize = Members::BITS as usize;

/// A bit for each sequence of a block.
type Members = u128;

/// K-mers that are added before a carry ripples.
const GROUP: usize = 8;

/// A count for each sequence of a block: plane `p` holds bit `p` of every count.
#[derive(Clone, Copy)]
struct Counts<const PLANES: usize>([Members; PLANES]);

/// Enough planes for a sequence's disjoint k-mers and another's hidden ones, and for all its k-mers.
const FEW: usize = (2 * MAX_LENGTH / K).ilog2() as usize + 1;
const MANY: usize = (2 * MAX_LENGTH).ilog2() as usize + 1;

/// A target that may be close to a member of a block.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub target: u32,
    /// How many k-mers they share at most, if candidates are `ranked`.
    pub shared: u16,
}

/// The k-mers of a block of sequences.
pub struct Screen<'a> {
    block: &'a [&'a Sequence],
    closeness: Closeness,
    index: Box<[Members; KMERS]>,
    /// The k-mers that each member's codes hide.
    hidden: Vec<usize>,
}

impl<'a> Screen<'a> {
    pub fn new(block: &'a [&'a Sequence], closeness: Closeness) -> Self {
        let mut index: Box<[_; KMERS]> = vec![0; KMERS].try_into().expect("it has this length");
        let add = |(member, sequence): (usize, &&Sequence)| {
            let hidden = spell::<K>(sequence, |_, kmer, _| index[kmer as usize] |= 1 << member);
            match closeness.definition {
                Definition::OneGap => hidden.overlapping,
                _ => hidden.disjoint,
            }
        };
        Self {
            hidden: block.iter().enumerate().map(add).collect(),
            block,
            closeness,
            index,
        }
    }

    /// For each sequence of the block, the targets that may be close to it, in their order.
    /// A member is compared with as many of them as `count` says.
    pub fn candidates(
        &self,
        targets: &[&Target],
        count: impl Fn(usize) -> usize + Sync,
        ranked: bool,
    ) -> Vec<Vec<Candidate>> {
        let targets = &targets[..count(self.block.len() - 1)];
        if self.closeness.definition == Definition::OneGap {
            return self.under_one_gap(targets, count);
        }
        let shortest = self
            .block
            .iter()
            .map(|member| member.len())
            .min()
            .unwrap_or(0);
        let (start, mut goal) = (Counts::<FEW>::of(&self.hidden), (0, 0));
        let mut candidates = vec![Vec::new(); self.block.len()];
        for (target, own) in (0..).zip(targets) {
            let shorter = shortest.min(own.sequence.len());
            if shorter != goal.0 {
                goal = (shorter, self.closeness.fewest_disjoint_kmers(shorter));
            }
            let mut counts = start;
            counts.add_slots(&self.index, &own.kmers);
            for &(at, open) in &own.coded {
                let slot = |kmer: u16| self.index[usize::from(kmer)];
                let spelled = own
                    .spellings((at, open))
                    .map(|all| all.fold(0, |so_far, spelling| so_far | slot(spelling)));
                ripple(
                    &mut counts.0,
                    spelled.unwrap_or(Members::MAX) & !slot(own.kmers[at]),
                );
            }
            let mut passed = counts.at_least(goal.1) & Members::MAX >> (BLOCK - self.block.len());
            let shared = (ranked && passed != 0).then(|| counts.all());
            while passed != 0 {
                let member = passed.trailing_zeros() as usize;
                let shared = shared.as_ref().map_or(0, |all| all[member]);
                if (target as usize) < count(member) {
                    candidates[member].push(Candidate { target, shared });
                }
                passed &= passed - 1;
            }
        }
        candidates
    }

    /// One difference can then remove any number of k-mers, so how many a pair needs depends on its score.
    fn under_one_gap(
        &self,
        targets: &[&Target],
        count: impl Fn(usize) -> usize + Sync,
    ) -> Vec<Vec<Candidate>> {
        let start = Counts::<MANY>::of(&self.hidden);
        let shared = targets.par_map(|target| {
            let mut counts = start;
            counts.add_slots(&self.index, &Vec::from_iter(target.overlapping()));
            counts.all()
        });
        let one = |(member, query): (usize, &&Sequence)| {
            let all = (0..)
                .zip(&shared[..count(member)])
                .map(|(target, counts)| Candidate {
                    target,
                    shared: counts[member],
                });
            Aligner::lend(|aligner| {
                let mut allows = aligner.shares_enough(query, self.closeness);
                Vec::from_iter(all.filter(|candidate| {
                    allows(targets[candidate.target as usize], candidate.shared.into())
                }))
            })
        };
        self.block.iter().enumerate().par_map(one)
    }
}

impl<const PLANES: usize> Counts<PLANES> {
    fn of(counts: &[usize]) -> Self {
        let plane = |bit| {
            (counts.iter().rev()).fold(0, |plane, count| plane << 1 | (count >> bit & 1) as Members)
        };
        Self(array::from_fn(plane))
    }

    /// The count of each member.
    fn all(&self) -> [u16; BLOCK] {
        let mut counts = [0; BLOCK];
        for plane in self.0.iter().rev() {
            for (counts, byte) in counts
                .as_chunks_mut::<8>()
                .0
                .iter_mut()
                .zip(plane.to_le_bytes())
            {
                *counts = array::from_fn(|bit| {
                    2 * counts[bit] + u16::from(u16::from(byte) & 1 << bit != 0)
                });
            }
        }
        counts
    }

    #[inline]
    fn add_slots(&mut self, index: &[Members; KMERS], kmers: &[u16]) {
        let (groups, rest) = kmers.as_chunks::<GROUP>();
        let ([ones, twos, fours], higher) = self
            .0
            .split_first_chunk_mut()
            .expect("there are more planes");
        for group in groups {
            let [a, b, c, d, e, f, g, h] = group.map(|kmer| index[usize::from(kmer)]);
            let pairs = [
                add(ones, a, b),
                add(ones, c, d),
                add(ones, e, f),
                add(ones, g, h),
            ];
            let quads = [add(twos, pairs[0], pairs[1]), add(twos, pairs[2], pairs[3])];
            ripple(higher, add(fours, quads[0], quads[1]));
        }
        for &kmer in rest {
            ripple(&mut self.0, index[usize::from(kmer)]);
        }
    }

    /// The members whose count reaches `goal`.
    fn at_least(&self, goal: usize) -> Members {
        (self.0.iter().enumerate()).fold(Members::MAX, |so_far, (bit, plane)| {
            match goal >> bit & 1 {
                1 => so_far & plane,
                _ => so_far | plane,
            }
        })
    }
}

/// Adds two bits to each of a plane, and gives the carries.
#[inline(always)]
fn add(plane: &mut Members, a: Members, b: Members) -> Members {
    let either = a ^ b;
    let carry = a & b | either & *plane;
    *plane ^= either;
    carry
}

/// Adds one bit to each count.
#[inline(always)]
fn ripple(planes: &mut [Members], mut carry: Members) {
    for plane in planes {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
}
