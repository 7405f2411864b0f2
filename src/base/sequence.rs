//! DNA sequences and the IUPAC alphabet.

use std::{fmt, ops::Range, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

/// Each letter at the index whose bits are the bases it stands for: A 1, C 2, G 4, T 8.
const LETTERS: &[u8; 16] = b"-ACMGRSVTWYHKDBN";

const MASKS: [u8; 256] = {
    let mut masks = [0; 256];
    let mut mask = 1;
    while mask < LETTERS.len() {
        masks[LETTERS[mask] as usize] = mask as u8;
        masks[LETTERS[mask].to_ascii_lowercase() as usize] = mask as u8;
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
    let mut letter = 0;
    while letter < codes.len() {
        if MASKS[letter].is_power_of_two() {
            codes[letter] = MASKS[letter].trailing_zeros() as u8;
        }
        letter += 1;
    }
    codes
};

/// The bases that a letter stands for, a bit each (A 1, C 2, G 4, T 8); 0 if it is no nucleotide.
#[inline]
pub fn mask(letter: u8) -> u8 {
    MASKS[usize::from(letter)]
}

/// A 0, C 1, G 2, T 3, and [`AMBIGUOUS`] for all else.
#[inline]
pub const fn code(letter: u8) -> u8 {
    CODES[letter as usize]
}

/// Whether all are capital A, C, G or T.
#[inline]
pub(crate) fn are_bases(letters: &[u8]) -> bool {
    let is_base = |&letter: &u8| matches!(letter, b'A' | b'C' | b'G' | b'T');
    // A fold has no early exit, so it runs on vectors.
    (letters.chunks(128)).all(|chunk| chunk.iter().fold(true, |all, it| all & is_base(it)))
}

/// The letter that pairs with this one on the other strand.
#[inline]
pub fn complement(letter: u8) -> u8 {
    LETTERS[usize::from(mask(letter).reverse_bits() >> 4)]
}

/// Each word of `length` (at most 16) letters without an ambiguity code: its start, and its
/// letters at two bits each.
pub fn words(letters: &[u8], length: usize) -> impl Iterator<Item = (usize, u32)> + '_ {
    let kept = u32::MAX >> (32 - 2 * length);
    let (mut word, mut run) = (0_u32, 0);
    letters.iter().enumerate().filter_map(move |(at, &letter)| {
        let code = code(letter);
        run = if code == AMBIGUOUS { 0 } else { run + 1 };
        word = (word << 2 | u32::from(code & 3)) & kept;
        (run >= length).then(|| (at + 1 - length, word))
    })
}

/// Some of the [`words`] of `LENGTH` letters, a bit each.
#[derive(Clone, Debug)]
pub(crate) struct KmerSet<const LENGTH: usize>(Vec<u64>);

impl<const LENGTH: usize> KmerSet<LENGTH> {
    const BLOCKS: usize = 1 << (2 * LENGTH - 6);

    /// The words that any of `sequences` has.
    pub fn of<'a>(sequences: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut bits = vec![0; Self::BLOCKS];
        for letters in sequences {
            for (_, word) in words(letters, LENGTH) {
                bits[word as usize / 64] |= 1 << (word % 64);
            }
        }
        Self(bits)
    }

    /// Every word.
    pub fn all() -> Self {
        Self(vec![!0; Self::BLOCKS])
    }

    /// Whether it has this word.
    #[inline]
    pub fn has(&self, word: u32) -> bool {
        self.0[word as usize / 64] >> (word % 64) & 1 == 1
    }

    /// The number of words in both.
    pub fn shared(&self, other: &Self) -> u32 {
        (self.0.iter().zip(&other.0))
            .map(|(a, b)| (a & b).count_ones())
            .sum()
    }
}

/// Upper-case IUPAC DNA letters without gaps. Cheap to clone; ordered by its letters.
///
/// ```
/// let sequence: otulab::sequence::Sequence = "acgun".parse().unwrap();
/// assert_eq!(sequence.reverse_complement().to_string(), "NACGT");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sequence {
    letters: Arc<[u8]>,
    /// Counted once, since the aligner's bounds ask for it with every pair.
    ambiguities: usize,
}

/// A byte that is no nucleotide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("letter {} is not a nucleotide or an IUPAC ambiguity code", .position + 1)]
pub struct NotNucleotide {
    /// Where it stands, from 0.
    pub position: usize,
}

impl Sequence {
    /// Reads DNA or RNA letters of either case.
    pub fn new(letters: &[u8]) -> Result<Self, NotNucleotide> {
        if are_bases(letters) {
            return Ok(Self {
                letters: letters.into(),
                ambiguities: 0,
            });
        }
        match letters.iter().position(|&letter| mask(letter) == 0) {
            Some(position) => Err(NotNucleotide { position }),
            None => Ok(Self::of(
                letters
                    .iter()
                    .map(|&letter| LETTERS[usize::from(mask(letter))])
                    .collect(),
            )),
        }
    }

    fn of(letters: Arc<[u8]>) -> Self {
        let is_code = |letter: &&u8| code(**letter) == AMBIGUOUS;
        Self {
            ambiguities: match are_bases(&letters) {
                true => 0,
                false => letters.iter().filter(is_code).count(),
            },
            letters,
        }
    }

    /// The letters, in ASCII.
    pub fn bases(&self) -> &[u8] {
        &self.letters
    }

    /// The number of letters.
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// Whether there are no letters.
    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// How many letters are ambiguity codes.
    pub fn ambiguities(&self) -> usize {
        self.ambiguities
    }

    /// The letters in `range`.
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self::of(self.letters[range].into())
    }

    /// The other strand.
    pub fn reverse_complement(&self) -> Self {
        Self::of(
            self.letters
                .iter()
                .rev()
                .map(|&letter| complement(letter))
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
        formatter.write_str(&String::from_utf8_lossy(&self.letters))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random;

    #[test]
    fn one_odd_letter_among_plain_ones_is_noticed_wherever_it_stands() {
        for position in 0..300 {
            let with = |letter| {
                let mut letters = random(300, 1);
                letters[position] = letter;
                Sequence::new(&letters)
            };
            assert_eq!(with(b'u'), with(b'T'));
            assert_eq!(with(b'!'), Err(NotNucleotide { position }));
            assert_eq!(with(b'N').unwrap().ambiguities(), 1);
        }
    }
}
