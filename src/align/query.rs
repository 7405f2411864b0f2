//! One sequence, indexed so that many others can be compared with it, eight letters at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::scoring::{MATCH, TRANSITION};
use crate::sequence::{AMBIGUOUS, code};

/// The length of the indexed words: what one 64-bit load holds.
pub const WORD: usize = 8;

const START_BITS: u32 = 13;
const PRESENCE_BITS: u32 = 17;

/// The sequence that a batch of targets is aligned with.
pub struct Query {
    /// Its letters, with 0 for an ambiguity code, so that equal bytes are always a match.
    letters: Vec<u8>,
    /// At each position, the letter that is a transition away.
    partners: Vec<u8>,
    /// Where a word with this hash starts. A hint: words collide.
    starts: Box<[u16; 1 << START_BITS]>,
    /// A bit for the hash of each word.
    present: Box<[u32; 1 << (PRESENCE_BITS - 5)]>,
}

impl Query {
    pub fn new() -> Self {
        Self {
            letters: Vec::new(),
            partners: Vec::new(),
            starts: Box::new([0; _]),
            present: Box::new([0; _]),
        }
    }

    /// Indexes another sequence.
    pub fn load(&mut self, letters: &[u8]) {
        let spell = |alphabet: &'static [u8; AMBIGUOUS as usize + 1]| {
            letters
                .iter()
                .map(|&letter| alphabet[usize::from(code(letter))])
        };
        self.letters.clear();
        self.letters.extend(spell(b"ACGT\0"));
        self.partners.clear();
        self.partners.extend(spell(b"GTAC\0"));
        self.starts.fill(0);
        self.present.fill(0);
        for (start, word) in self.letters.array_windows().enumerate() {
            self.starts[hash(word, START_BITS)] = start as u16;
            let bit = hash(word, PRESENCE_BITS);
            self.present[bit / 32] |= 1 << (bit % 32);
        }
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// The letters, with 0 for an ambiguity code.
    pub fn bases(&self) -> &[u8] {
        &self.letters
    }

    /// A place where the query has this word. It may miss one.
    #[inline]
    pub fn find(&self, word: &[u8; WORD]) -> Option<usize> {
        let start = usize::from(self.starts[hash(word, START_BITS)]);
        (self.letters[start..].first_chunk() == Some(word)).then_some(start)
    }

    /// At least as many as the words of `target` that the query has too.
    pub fn shared_words(&self, target: &[u8]) -> u32 {
        target.array_windows().map(|word| self.may_have(word)).sum()
    }

    /// Cuts `target` into words, and counts how many of the first 0, 1, 2… the query surely lacks.
    pub fn missing_tiles(&self, target: &[u8], counts: &mut Vec<i32>) {
        let mut missing = 0;
        counts.clear();
        counts.push(0);
        counts.extend(target.as_chunks().0.iter().map(|word| {
            missing += 1 - self.may_have(word) as i32;
            missing
        }));
    }

    #[inline]
    fn may_have(&self, word: &[u8; WORD]) -> u32 {
        let bit = hash(word, PRESENCE_BITS);
        self.present[bit / 32] >> (bit % 32) & 1
    }

    /// How many letters match from position `i` on, against the start of `target`.
    #[inline]
    pub fn run_from(&self, i: usize, target: &[u8]) -> usize {
        let letters = &self.letters[i..];
        let mut run = 0;
        for (a, b) in letters.as_chunks().0.iter().zip(target.as_chunks().0) {
            let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
            if difference != 0 {
                return run + difference.trailing_zeros() as usize / 8;
            }
            run += WORD;
        }
        run + letters[run..]
            .iter()
            .zip(&target[run..])
            .take_while(|(a, b)| a == b)
            .count()
    }

    /// How many letters match just before position `i`, against the end of `target`.
    #[inline]
    pub fn run_before(&self, i: usize, target: &[u8]) -> usize {
        let letters = &self.letters[..i];
        let mut run = 0;
        for (a, b) in letters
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
            run += WORD;
        }
        let rest = letters[..i - run]
            .iter()
            .rev()
            .zip(target[..target.len() - run].iter().rev());
        run + rest.take_while(|(a, b)| a == b).count()
    }

    /// The score of the letter at `i` against `letter`.
    #[inline]
    pub fn gain(&self, i: usize, letter: u8) -> i32 {
        MATCH * i32::from(self.letters[i] == letter)
            + TRANSITION * i32::from(self.partners[i] == letter)
    }

    /// The score of all of `target` against the letters from `i` on, without gaps.
    pub fn gapless(&self, i: usize, target: &[u8]) -> i32 {
        let (letters, partners) = (
            self.letters[i..].as_chunks::<16>().0,
            self.partners[i..].as_chunks::<16>().0,
        );
        let (blocks, tail) = target.as_chunks::<16>();
        let in_blocks: u32 = dispatch!(Level::baseline(), simd => {
            let mut sum = 0;
            for ((block, letters), partners) in blocks.iter().zip(letters).zip(partners) {
                let block = u8x16::load_array_ref(simd, block);
                let count = |other| block.simd_eq(u8x16::load_array_ref(simd, other)).to_bitmask().count_ones();
                sum += MATCH as u32 * count(letters) + TRANSITION as u32 * count(partners);
            }
            sum
        });
        let in_tail = (i + 16 * blocks.len()..)
            .zip(tail)
            .map(|(i, &letter)| self.gain(i, letter));
        in_blocks as i32 + in_tail.sum::<i32>()
    }
}

#[inline]
fn hash(word: &[u8; WORD], bits: u32) -> usize {
    (u64::from_le_bytes(*word).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}
