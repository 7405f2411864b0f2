//! DNA sequences and the IUPAC alphabet.

use std::{fmt, ops::Range, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

/// Each IUPAC code at the index whose bits are the bases it stands for: A 1, C 2, G 4, T 8.
const IUPAC: &[u8; 16] = b"-ACMGRSVTWYHKDBN";

const MASKS: [u8; 256] = {
    let mut masks = [0; 256];
    let mut mask = 1;
    while mask < IUPAC.len() {
        masks[IUPAC[mask] as usize] = mask as u8;
        masks[IUPAC[mask].to_ascii_lowercase() as usize] = mask as u8;
        mask += 1;
    }
    masks[b'U' as usize] = 8;
    masks[b'u' as usize] = 8;
    masks
};

/// What [`code`] gives for an ambiguity code.
pub const AMBIGUOUS: u8 = 4;

const CODES: [u8; 256] = {
    let mut codes = [AMBIGUOUS; 256];
    let mut base = 0;
    while base < codes.len() {
        if MASKS[base].is_power_of_two() {
            codes[base] = MASKS[base].trailing_zeros() as u8;
        }
        base += 1;
    }
    codes
};

/// The bases that an IUPAC code stands for, as bits (A 1, C 2, G 4, T 8). It is 0 for any other byte.
#[inline]
pub fn mask(base: u8) -> u8 {
    MASKS[usize::from(base)]
}

/// Encodes A as 0, C as 1, G as 2, T as 3, and anything else as [`AMBIGUOUS`].
#[inline]
pub const fn code(base: u8) -> u8 {
    CODES[base as usize]
}

/// Whether every byte is a capital A, C, G or T.
#[inline]
pub(crate) fn are_bases(bases: &[u8]) -> bool {
    let is_base = |&base: &u8| matches!(base, b'A' | b'C' | b'G' | b'T');
    // A fold has no early exit, so the compiler can vectorise it.
    (bases.chunks(128)).all(|chunk| chunk.iter().fold(true, |all, base| all & is_base(base)))
}

/// The base that pairs with this one on the other strand.
#[inline]
pub fn complement(base: u8) -> u8 {
    IUPAC[usize::from(mask(base).reverse_bits() >> 4)]
}

/// Each k-mer of `length` (at most 16) bases without an ambiguity code: its start, and its
/// bases at two bits each.
pub fn kmers(bases: &[u8], length: usize) -> impl Iterator<Item = (usize, u32)> + '_ {
    let kept = u32::MAX >> (32 - 2 * length);
    let (mut kmer, mut run) = (0_u32, 0);
    bases.iter().enumerate().filter_map(move |(at, &base)| {
        let code = code(base);
        run = if code == AMBIGUOUS { 0 } else { run + 1 };
        kmer = (kmer << 2 | u32::from(code & 3)) & kept;
        (run >= length).then(|| (at + 1 - length, kmer))
    })
}

/// A set of [`kmers`] of `LENGTH` bases, stored as one bit for each possible k-mer.
#[derive(Clone, Debug)]
pub(crate) struct KmerSet<const LENGTH: usize>(Vec<u64>);

impl<const LENGTH: usize> KmerSet<LENGTH> {
    const BLOCKS: usize = 1 << (2 * LENGTH - 6);

    /// The k-mers that any of `sequences` has.
    pub fn of<'a>(sequences: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut bits = vec![0; Self::BLOCKS];
        for bases in sequences {
            for (_, kmer) in kmers(bases, LENGTH) {
                bits[kmer as usize / 64] |= 1 << (kmer % 64);
            }
        }
        Self(bits)
    }

    /// Every k-mer.
    pub fn all() -> Self {
        Self(vec![!0; Self::BLOCKS])
    }

    /// Whether it has this k-mer.
    #[inline]
    pub fn has(&self, kmer: u32) -> bool {
        self.0[kmer as usize / 64] >> (kmer % 64) & 1 == 1
    }

    /// The number of k-mers in both.
    pub fn shared(&self, other: &Self) -> u32 {
        (self.0.iter().zip(&other.0))
            .map(|(a, b)| (a & b).count_ones())
            .sum()
    }
}

/// Upper-case IUPAC DNA without gaps. Cheap to clone; ordered alphabetically.
///
/// ```
/// let sequence: otulab::sequence::Sequence = "acgun".parse().unwrap();
/// assert_eq!(sequence.reverse_complement().to_string(), "NACGT");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sequence {
    bases: Arc<[u8]>,
    /// Counted once, since the aligner's bounds ask for it with every pair.
    ambiguities: usize,
}

/// The error for a byte that is not a nucleotide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("character {} is not a nucleotide or an IUPAC ambiguity code", .position + 1)]
pub struct NotNucleotide {
    /// The byte's position, counted from 0.
    pub position: usize,
}

impl Sequence {
    /// Reads DNA or RNA bases of either case.
    pub fn new(bases: &[u8]) -> Result<Self, NotNucleotide> {
        if are_bases(bases) {
            return Ok(Self {
                bases: bases.into(),
                ambiguities: 0,
            });
        }
        match bases.iter().position(|&base| mask(base) == 0) {
            Some(position) => Err(NotNucleotide { position }),
            None => Ok(Self::of(
                bases
                    .iter()
                    .map(|&base| IUPAC[usize::from(mask(base))])
                    .collect(),
            )),
        }
    }

    fn of(bases: Arc<[u8]>) -> Self {
        let is_code = |base: &&u8| code(**base) == AMBIGUOUS;
        Self {
            ambiguities: match are_bases(&bases) {
                true => 0,
                false => bases.iter().filter(is_code).count(),
            },
            bases,
        }
    }

    /// The bases, in ASCII.
    pub fn bases(&self) -> &[u8] {
        &self.bases
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.bases.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.bases.is_empty()
    }

    /// Finds the ten `N` with which DADA2 joins a pair of reads that do not overlap. They stand for a gap of
    /// unknown length.
    pub fn spacer(&self) -> Option<std::ops::Range<usize>> {
        const SHORTEST_MATE: usize = 50;
        let bases = self.bases();
        let start = bases.iter().position(|&base| base == b'N')?;
        let end = bases.iter().rposition(|&base| base == b'N')? + 1;
        let is_spacer =
            bases[start..end] == *b"NNNNNNNNNN" && start.min(bases.len() - end) >= SHORTEST_MATE;
        is_spacer.then_some(start..end)
    }

    /// How many bases are ambiguity codes.
    pub fn ambiguities(&self) -> usize {
        self.ambiguities
    }

    /// The bases in `range`.
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self::of(self.bases[range].into())
    }

    pub fn reverse_complement(&self) -> Self {
        Self::of(
            self.bases
                .iter()
                .rev()
                .map(|&base| complement(base))
                .collect(),
        )
    }
}

impl FromStr for Sequence {
    type Err = NotNucleotide;

    fn from_str(text: &str) -> Result<Self, NotNucleotide> {
        Self::new(text.as_bytes())
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.bases))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random;

    #[test]
    fn one_odd_base_among_plain_ones_is_noticed_wherever_it_stands() {
        for position in 0..300 {
            let with = |base| {
                let mut bases = random(300, 1);
                bases[position] = base;
                Sequence::new(&bases)
            };
            assert_eq!(with(b'u'), with(b'T'));
            assert_eq!(with(b'!'), Err(NotNucleotide { position }));
            assert_eq!(with(b'N').unwrap().ambiguities(), 1);
        }
    }
}
