//! A sequence, cut once into the disjoint k-mers that every bound looks up.

use super::codes;
use crate::sequence::{AMBIGUOUS, Sequence, code};

/// The length of a k-mer. At two bits a base it indexes a table, and in ASCII one load holds it.
pub const K: usize = 8;
/// How many different k-mers there are.
pub const KMERS: usize = 1 << (2 * K);

/// A sequence that queries are compared with.
#[derive(Debug)]
pub struct Target {
    pub sequence: Sequence,
    /// Its disjoint k-mers, with A for an ambiguity code.
    pub kmers: Box<[u16]>,
    /// The position of each of them that has a code, and the bits that stand for codes.
    pub coded: Box<[(usize, u16)]>,
}

impl Target {
    pub fn new(sequence: &Sequence) -> Self {
        let chunks = sequence.bases().as_chunks::<K>().0;
        let open = |chunk| pack(chunk, |code| 3 * u8::from(code == AMBIGUOUS));
        Self {
            sequence: sequence.clone(),
            kmers: chunks
                .iter()
                .map(|chunk| pack(chunk, |code| code & 3))
                .collect(),
            coded: match sequence.ambiguities() {
                0 => Box::default(),
                _ => (0..)
                    .zip(chunks.iter().map(open))
                    .filter(|&(_, open)| open != 0)
                    .collect(),
            },
        }
    }

    /// The possible spellings of one of the [`coded`](Self::coded) k-mers. Returns `None` if it has too many
    /// codes.
    pub fn spellings(&self, (at, open): (usize, u16)) -> Option<impl Iterator<Item = u16>> {
        Some(codes::spellings(self.kmers[at].into(), open.into())?.map(|kmer| kmer as u16))
    }

    /// All its k-mers, overlapping ones too, with A for an ambiguity code.
    pub fn overlapping(&self) -> impl Iterator<Item = u16> {
        let next = |kmer: &mut u16, &base: &u8| {
            *kmer = *kmer << 2 | u16::from(code(base) & 3);
            Some(*kmer)
        };
        self.sequence.bases().iter().scan(0, next).skip(K - 1)
    }
}

fn pack(bases: &[u8; K], bits: impl Fn(u8) -> u8) -> u16 {
    (bases.iter()).fold(0, |kmer, &base| kmer << 2 | u16::from(bits(code(base))))
}
