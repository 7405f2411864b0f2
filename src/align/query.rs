//! One sequence, indexed so that many others can be compared with it, eight bases at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::{
    codes::{self, Hidden},
    scoring::{MATCH, TRANSITION},
    target::{K, KMERS, Target},
};
use crate::sequence::{AMBIGUOUS, Sequence, code};

const START_BITS: u32 = 13;

/// Flags of a k-mer, in order: the query lacks it under every spelling of its codes; the query has no copy of
/// it without a code; the query also lacks every k-mer one transition away.
const MISSING: u8 = 4;
const INEXACT: u8 = 2;
const DISTANT: u8 = 1;
/// More flags of a k-mer: the query has it at most once; the query has no k-mer one transition away.
const SINGLE: u8 = 8;
const APART: u8 = 16;
const UNSEEN: u8 = MISSING | INEXACT | DISTANT | SINGLE | APART;

/// The sequence that a batch of targets is aligned with.
pub struct Query {
    sequence: Sequence,
    /// Its bases, with 0 for an ambiguity code, so that equal bytes are always a match.
    bases: Vec<u8>,
    /// At each position, the base that is a transition away.
    partners: Vec<u8>,
    /// Where a k-mer with this hash starts. Hashes collide and earlier queries leave stale entries, so the
    /// caller must verify the position.
    starts: Box<[u16; 1 << START_BITS]>,
    /// The marks of each k-mer.
    kmers: Box<[u8; KMERS]>,
    /// At each position, the [credit](Self::credit) of the whole k-mers that end there and at every eighth position before.
    credits: Vec<i16>,
    /// The k-mers that may be marked as missing in error.
    pub hidden: Hidden,
}

impl Query {
    pub fn new() -> Self {
        Self {
            sequence: Sequence::default(),
            bases: Vec::new(),
            partners: Vec::new(),
            starts: Box::new([0; _]),
            kmers: Box::new([UNSEEN; _]),
            credits: Vec::new(),
            hidden: Hidden::default(),
        }
    }

    /// Indexes another sequence.
    pub fn load(&mut self, sequence: &Sequence) {
        if self.sequence == *sequence {
            return;
        }
        self.sequence = sequence.clone();
        let bases = sequence.bases();
        let spell = |alphabet: &'static [u8; AMBIGUOUS as usize + 1]| {
            bases.iter().map(|&base| alphabet[usize::from(code(base))])
        };
        self.bases.clear();
        self.bases.extend(spell(b"ACGT\0"));
        self.partners.clear();
        self.partners.extend(spell(b"GTAC\0"));
        for (start, kmer) in self.bases.array_windows().enumerate() {
            self.starts[hash(kmer)] = start as u16;
        }
        self.kmers.fill(UNSEEN);
        self.hidden = codes::spell::<K>(sequence, |_, kmer, has_code| {
            let kmer = kmer as u16;
            let marks = &mut self.kmers[usize::from(kmer)];
            *marks &= match (has_code, *marks & INEXACT != 0) {
                (true, _) => !MISSING,
                (false, true) => SINGLE | APART,
                (false, false) => 0,
            };
            for base in 0..if has_code { 0 } else { K } {
                self.kmers[usize::from(kmer ^ 2 << (2 * base))] &= !(DISTANT | APART);
            }
        });
        self.credits.clear();
        self.credits.resize(bases.len() + 1, 0);
        codes::spell::<K>(sequence, |start, kmer, _| {
            let marks = self.kmers[kmer as usize];
            let loss = match (marks & SINGLE != 0, marks & APART != 0) {
                (true, true) => MATCH,
                (true, false) => MATCH - TRANSITION,
                (false, _) => 0,
            };
            self.credits[start + K] = self.credits[start] + loss as i16;
        });
    }

    pub fn len(&self) -> usize {
        self.bases.len()
    }

    pub fn has_codes(&self) -> bool {
        self.sequence.ambiguities() > 0
    }

    /// The least score that a copy of `length` bases from position `i` loses if it is aligned anywhere else
    /// in the query. This holds only for a query without ambiguity codes.
    #[inline]
    pub fn credit(&self, i: usize, length: usize) -> i32 {
        (self.credits[i + length / K * K] - self.credits[i]).into()
    }

    /// The bases, with 0 for an ambiguity code.
    pub fn bases(&self) -> &[u8] {
        &self.bases
    }

    /// A position where the query has this k-mer. The lookup may miss one that exists.
    #[inline]
    pub fn find(&self, kmer: &[u8; K]) -> Option<usize> {
        let start = usize::from(self.starts[hash(kmer)]);
        (self.bases.get(start..)?.first_chunk() == Some(kmer)).then_some(start)
    }

    /// Estimates how many of its k-mers, including overlapping ones, `target` shares with the query.
    pub fn shared_kmers(&self, target: &Target) -> usize {
        target
            .overlapping()
            .filter(|&kmer| !self.lacks(kmer))
            .count()
    }

    /// Adds to `counts` how many of the first 0, 1, 2… disjoint k-mers of `target` the query surely lacks.
    pub fn missing_kmers(&self, target: &Target, counts: &mut Vec<i16>) {
        let mut missing = 0;
        counts.push(0);
        let first = counts.len();
        counts.extend(target.kmers.iter().map(|&kmer| {
            missing += i16::from(self.lacks(kmer));
            missing
        }));
        for &(at, open) in &target.coded {
            let kmer = target.kmers[at];
            if self.lacks(kmer)
                && target
                    .spellings((at, open))
                    .is_none_or(|mut all| all.any(|spelling| !self.lacks(spelling)))
            {
                counts[first + at..]
                    .iter_mut()
                    .for_each(|count| *count -= 1);
            }
        }
    }

    #[inline]
    fn lacks(&self, kmer: u16) -> bool {
        self.kmers[usize::from(kmer)] & MISSING != 0
    }

    /// The least score that an alignment loses, against a perfect match, on one k-mer of a target. Any
    /// difference other than a single transition (a transversion, a code or part of a gap) loses at least a
    /// whole match.
    #[inline]
    pub fn loss(&self, kmer: u16) -> i16 {
        let marks = self.kmers[usize::from(kmer)];
        let has = |mark| i16::from(marks & mark != 0);
        (MATCH - TRANSITION) as i16 * has(INEXACT) + TRANSITION as i16 * has(DISTANT)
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
            &self.bases[i..][..target.len()],
            &self.partners[i..][..target.len()],
        );
        let whole = target.len() / 16 * 16;
        // A lane counts transitions, and matches twice, so it holds 127 blocks.
        const _: () = assert!(MATCH == 2 * TRANSITION);
        let mut sum = 0;
        for start in (0..whole).step_by(127 * 16) {
            let lanes: [u8; 16] = dispatch!(Level::baseline(), simd => {
                let blocks = |of| <[u8]>::as_chunks(of).0.iter().map(|block| u8x16::load_array_ref(simd, block));
                let (none, part) = (u8x16::splat(simd, 0), start..whole.min(start + 127 * 16));
                let others = blocks(&bases[part.clone()]).zip(blocks(&partners[part.clone()]));
                let add = |sum, (own, (base, partner)): (u8x16<_>, (u8x16<_>, u8x16<_>))| {
                    sum + own.simd_eq(base).select(none + 2, none) + own.simd_eq(partner).select(none + 1, none)
                };
                blocks(&target[part]).zip(others).fold(none, add).into()
            });
            sum += lanes.iter().map(|&lane| i32::from(lane)).sum::<i32>();
        }
        TRANSITION * sum
            + (whole..target.len())
                .map(|at| self.gain(i + at, target[at]))
                .sum::<i32>()
    }
}

#[inline]
fn hash(kmer: &[u8; K]) -> usize {
    (u64::from_le_bytes(*kmer).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - START_BITS)) as usize
}
