//! One sequence, indexed so that many others can be compared with it, eight bases at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::{
    codes::{self, Hidden},
    scoring::{MATCH, TRANSITION},
};
use crate::sequence::{AMBIGUOUS, Sequence, code};

/// The length of the indexed k-mers: what one 64-bit load holds.
pub const K: usize = 8;

const START_BITS: u32 = 13;
const PRESENCE_BITS: u32 = 17;

/// The sequence that a batch of targets is aligned with.
pub struct Query {
    /// Its bases, with 0 for an ambiguity code, so that equal bytes are always a match.
    bases: Vec<u8>,
    /// At each position, the base that is a transition away.
    partners: Vec<u8>,
    /// Where a k-mer with this hash starts. Hashes collide, so check it.
    starts: Box<[u16; 1 << START_BITS]>,
    /// A bit for the hash of each k-mer.
    present: Box<[u32; 1 << (PRESENCE_BITS - 5)]>,
    /// The k-mers that `present` cannot answer for.
    pub hidden: Hidden,
}

impl Query {
    pub fn new() -> Self {
        Self {
            bases: Vec::new(),
            partners: Vec::new(),
            starts: Box::new([0; _]),
            present: Box::new([0; _]),
            hidden: Hidden::default(),
        }
    }

    /// Indexes another sequence.
    pub fn load(&mut self, sequence: &Sequence) {
        let bases = sequence.bases();
        let spell = |alphabet: &'static [u8; AMBIGUOUS as usize + 1]| {
            bases.iter().map(|&base| alphabet[usize::from(code(base))])
        };
        self.bases.clear();
        self.bases.extend(spell(b"ACGT\0"));
        self.partners.clear();
        self.partners.extend(spell(b"GTAC\0"));
        self.starts.fill(0);
        self.present.fill(0);
        for (start, kmer) in self.bases.array_windows().enumerate() {
            self.starts[hash(kmer, START_BITS)] = start as u16;
            let bit = hash(kmer, PRESENCE_BITS);
            self.present[bit / 32] |= 1 << (bit % 32);
        }
        self.hidden = codes::spell(sequence, K, |_, kmer| {
            let base = |at| b"ACGT"[(kmer >> (2 * (K - 1 - at)) & 3) as usize];
            let bit = hash(&std::array::from_fn(base), PRESENCE_BITS);
            self.present[bit / 32] |= 1 << (bit % 32);
        });
    }

    pub fn len(&self) -> usize {
        self.bases.len()
    }

    /// The bases, with 0 for an ambiguity code.
    pub fn bases(&self) -> &[u8] {
        &self.bases
    }

    /// A place where the query has this k-mer. It may miss one.
    #[inline]
    pub fn find(&self, kmer: &[u8; K]) -> Option<usize> {
        let start = usize::from(self.starts[hash(kmer, START_BITS)]);
        (self.bases[start..].first_chunk() == Some(kmer)).then_some(start)
    }

    /// At least as many as the k-mers of `target` that the query has too.
    pub fn shared_kmers(&self, target: &[u8]) -> u32 {
        target.array_windows().map(|kmer| self.may_have(kmer)).sum()
    }

    /// Counts how many of the first 0, 1, 2… disjoint k-mers of `target` the query surely lacks.
    pub fn missing_kmers(&self, target: &[u8], counts: &mut Vec<i32>) {
        let mut missing = 0;
        counts.clear();
        counts.push(0);
        counts.extend(target.as_chunks().0.iter().map(|kmer| {
            missing += 1 - self.may_have(kmer) as i32;
            missing
        }));
    }

    #[inline]
    fn may_have(&self, kmer: &[u8; K]) -> u32 {
        let bit = hash(kmer, PRESENCE_BITS);
        self.present[bit / 32] >> (bit % 32) & 1
    }

    /// How many bases match from position `i` on, against the start of `target`.
    #[inline]
    pub fn run_from(&self, i: usize, target: &[u8]) -> usize {
        let bases = &self.bases[i..];
        let mut run = 0;
        for (a, b) in bases.as_chunks().0.iter().zip(target.as_chunks().0) {
            let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
            if difference != 0 {
                return run + difference.trailing_zeros() as usize / 8;
            }
            run += K;
        }
        run + bases[run..]
            .iter()
            .zip(&target[run..])
            .take_while(|(a, b)| a == b)
            .count()
    }

    /// How many bases match just before position `i`, against the end of `target`.
    #[inline]
    pub fn run_before(&self, i: usize, target: &[u8]) -> usize {
        let bases = &self.bases[..i];
        let mut run = 0;
        for (a, b) in bases
            .as_rchunks()
            .1
            .iter()
            .rev()
            .zip(target.as_rchunks().1.iter().rev())
        {
            let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
            if difference != 0 {
                return run + difference.leading_zeros() as usize / 8;
            }
            run += K;
        }
        let rest = bases[..i - run]
            .iter()
            .rev()
            .zip(target[..target.len() - run].iter().rev());
        run + rest.take_while(|(a, b)| a == b).count()
    }

    /// The score of the base at `i` against `base`.
    #[inline]
    pub fn gain(&self, i: usize, base: u8) -> i32 {
        MATCH * i32::from(self.bases[i] == base) + TRANSITION * i32::from(self.partners[i] == base)
    }

    /// The score of all of `target` against the bases from `i` on, without gaps.
    pub fn gapless(&self, i: usize, target: &[u8]) -> i32 {
        let (bases, partners) = (
            self.bases[i..].as_chunks::<16>().0,
            self.partners[i..].as_chunks::<16>().0,
        );
        let (blocks, tail) = target.as_chunks::<16>();
        let in_blocks: u32 = dispatch!(Level::baseline(), simd => {
            let mut sum = 0;
            for ((block, bases), partners) in blocks.iter().zip(bases).zip(partners) {
                let block = u8x16::load_array_ref(simd, block);
                let count = |other| block.simd_eq(u8x16::load_array_ref(simd, other)).to_bitmask().count_ones();
                sum += MATCH as u32 * count(bases) + TRANSITION as u32 * count(partners);
            }
            sum
        });
        let in_tail = (i + 16 * blocks.len()..)
            .zip(tail)
            .map(|(i, &base)| self.gain(i, base));
        in_blocks as i32 + in_tail.sum::<i32>()
    }
}

#[inline]
fn hash(kmer: &[u8; K], bits: u32) -> usize {
    (u64::from_le_bytes(*kmer).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}
