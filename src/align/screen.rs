//! Finds the pairs that share enough k-mers to be close, 128 pairs at a time.
//!
//! A block of sequences is indexed by k-mer: each slot holds a bit for every sequence that has a
//! k-mer with that hash. Another sequence is cut into disjoint k-mers, whose slots are summed
//! in bit-sliced counters (Harley and Seal's carry-save adders). That is one look-up a k-mer for
//! the whole block, where comparing k-mer lists would take one a base for each pair.

use rayon::prelude::*;

use super::{Closeness, codes::spell};
use crate::sequence::{Sequence, kmers};

/// The sequences in a block.
pub const BLOCK: usize = Members::BITS as usize;

/// A bit for each sequence of a block.
type Members = u128;

/// K-mers that are added before a carry ripples.
const GROUP: usize = 8;

/// A count for each sequence of a block: plane `p` holds bit `p` of every count.
type Counts = [Members; 10];

/// Sequences cut into disjoint k-mers, to be screened against blocks.
pub struct Screen {
    closeness: Closeness,
    /// The length of a k-mer. Without one, every pair passes.
    k: Option<usize>,
    hash_bits: u32,
    targets: Vec<TargetKmers>,
}

struct TargetKmers {
    slots: Vec<u16>,
    /// Its k-mers with ambiguity codes, which count as found.
    ambiguous: usize,
    length: usize,
    /// How many k-mers a close sequence has, if it is no shorter.
    fewest: usize,
}

impl Screen {
    /// `longest` is the length of the longest sequence that will be in a block.
    pub fn new(targets: &[&Sequence], longest: usize, closeness: Closeness) -> Self {
        let hash_bits = (32 * longest)
            .next_power_of_two()
            .ilog2()
            .clamp(8, u16::BITS);
        let k = closeness.kmer_length();
        let cut = |target: &&Sequence| {
            let Some(k) = k else {
                return TargetKmers {
                    slots: Vec::new(),
                    ambiguous: 0,
                    length: 0,
                    fewest: 0,
                };
            };
            let kmers = target
                .bases()
                .chunks_exact(k)
                .flat_map(|bases| kmers(bases, k));
            let slots: Vec<u16> = kmers.map(|(_, kmer)| slot(kmer, hash_bits)).collect();
            let length = target.len();
            TargetKmers {
                ambiguous: length / k - slots.len(),
                slots,
                length,
                fewest: closeness.fewest_disjoint_kmers(length, k),
            }
        };
        Self {
            closeness,
            k,
            hash_bits,
            targets: targets.par_iter().map(cut).collect(),
        }
    }

    /// For each sequence of `block`, which of the first `count` targets may be close to it.
    pub fn candidates(&self, block: &[&Sequence], count: usize) -> Vec<Vec<u32>> {
        let Some(k) = self.k else {
            return vec![(0..count as u32).collect(); block.len()];
        };
        let mut index: Vec<Members> = vec![0; 1 << self.hash_bits];
        // A sequence's count starts at the k-mers that its ambiguity codes may hide.
        let mut start = Counts::default();
        for (member, sequence) in block.iter().enumerate() {
            let mut add = |_, kmer| index[usize::from(slot(kmer, self.hash_bits))] |= 1 << member;
            kmers(sequence.bases(), k).for_each(|(at, kmer)| add(at, kmer));
            let codes = spell(sequence, k, add).disjoint;
            for (bit, plane) in start.iter_mut().enumerate() {
                *plane |= ((codes >> bit & 1) as Members) << member;
            }
        }
        let shortest = block
            .iter()
            .map(|sequence| sequence.len())
            .min()
            .unwrap_or(0);
        let fewest_if_longer = self.closeness.fewest_disjoint_kmers(shortest, k);
        let everyone = Members::MAX >> (BLOCK - block.len());

        let mut candidates = vec![Vec::new(); block.len()];
        for (target, own) in (0..).zip(&self.targets[..count]) {
            let fewest = if own.length <= shortest {
                own.fewest
            } else {
                fewest_if_longer
            };
            let mut passed = everyone
                & reach(
                    start,
                    &index,
                    &own.slots,
                    fewest.saturating_sub(own.ambiguous),
                );
            while passed != 0 {
                candidates[passed.trailing_zeros() as usize].push(target);
                passed &= passed - 1;
            }
        }
        candidates
    }
}

fn slot(kmer: u32, bits: u32) -> u16 {
    (kmer.wrapping_mul(0x9E37_79B1) >> (32 - bits)) as u16
}

/// The members whose count is at least `goal` once the slots are added.
fn reach(mut counts: Counts, index: &[Members], slots: &[u16], goal: usize) -> Members {
    let mut overflowed = 0;
    let (groups, rest) = slots.as_chunks::<GROUP>();
    for group in groups {
        let [a, b, c, d, e, f, g, h] = group.map(|slot| index[usize::from(slot)]);
        let [ones, twos, fours, higher @ ..] = &mut counts;
        let pairs = [
            add(ones, a, b),
            add(ones, c, d),
            add(ones, e, f),
            add(ones, g, h),
        ];
        let quads = [add(twos, pairs[0], pairs[1]), add(twos, pairs[2], pairs[3])];
        overflowed |= ripple(higher, add(fours, quads[0], quads[1]));
    }
    for &slot in rest {
        overflowed |= ripple(&mut counts, index[usize::from(slot)]);
    }
    let at_least = counts
        .iter()
        .enumerate()
        .fold(Members::MAX, |so_far, (bit, plane)| {
            if goal >> bit & 1 == 1 {
                so_far & plane
            } else {
                so_far | plane
            }
        });
    at_least | overflowed
}

/// Adds two bits to each of a plane, and gives the carries.
#[inline(always)]
fn add(plane: &mut Members, a: Members, b: Members) -> Members {
    let either = a ^ b;
    let carry = a & b | either & *plane;
    *plane ^= either;
    carry
}

/// Adds one bit to each count, and gives the carries out of the last plane.
#[inline(always)]
fn ripple<const N: usize>(planes: &mut [Members; N], mut carry: Members) -> Members {
    for plane in planes {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
    carry
}
