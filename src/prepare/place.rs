//! Places a sequence on the 16S gene by the words that it shares with a few reference genes.

use std::sync::LazyLock;

use crate::{
    primer::Primer,
    sequence::{AMBIGUOUS, code, words},
    span::Span,
};

/// Diverse bacterial and archaeal genes, aligned to that of *E. coli*, which comes first. A capital
/// or a `-` stands at each *E. coli* position, and a small letter is an insertion.
const LANDMARKS: &str = include_str!("../../assets/reference/landmarks.a2m");

const WORD: usize = 10;
/// How many words a first look takes from a sequence.
const SAMPLES: usize = 64;
/// How many earlier words a word may be chained to.
const REACH: usize = 12;

/// The reference genes: their letters, and the *E. coli* position of each letter.
fn landmarks() -> impl Iterator<Item = (Vec<u8>, Vec<u16>)> {
    LANDMARKS
        .lines()
        .filter(|line| !line.starts_with('>'))
        .map(|row| {
            let mut position = 0;
            row.bytes()
                .filter_map(|letter| {
                    position += u16::from(!letter.is_ascii_lowercase());
                    (letter != b'-').then_some((letter, position))
                })
                .unzip()
        })
}

/// For each word, where it starts in the first reference gene that has it; else 0.
static POSITIONS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut table = vec![0; 1 << (2 * WORD)];
    for (letters, positions) in landmarks() {
        for (at, word) in words(&letters, WORD) {
            let slot = &mut table[word as usize];
            if *slot == 0 && !letters[at].is_ascii_lowercase() {
                *slot = positions[at];
            }
        }
    }
    table
});

/// Where a primer, as it reads on the plus strand, lies on the 16S gene.
pub(super) fn locate(primer: &Primer) -> Option<Span> {
    let matcher = primer.matcher();
    let site = |(letters, positions): (Vec<u8>, Vec<u16>)| {
        let site = matcher
            .best::<2>(&letters)
            .filter(|site| site.mismatches * 8 < primer.bases().len())?;
        Some(Span {
            start: positions[site.start],
            end: positions[site.end - 1],
        })
    };
    landmarks().find_map(site)
}

/// A word that starts at an offset in a sequence and at a position of the gene.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    offset: i32,
    position: i32,
}

/// An anchor as the end of a chain.
struct Link {
    anchor: Anchor,
    score: i32,
    previous: Option<usize>,
    /// The highest score of this link and all before it.
    best: i32,
}

/// How a sequence lies on the 16S gene.
///
/// ```
/// use otulab::prepare::{Placement, Span};
/// let start_of_v4 = b"TACGGAGGGTGCAAGCGTTAATCGGAATTACTGGGCGTAAAGCGCACGCAGGCGGTTTGTTAAGTCAGAT";
/// assert_eq!(Placement::of(start_of_v4).unwrap().span(), Span { start: 534, end: 603 });
/// ```
#[derive(Clone, Debug)]
pub struct Placement {
    /// Whether the sequence is of the minus strand. Offsets are then those of its other strand.
    pub reversed: bool,
    length: i32,
    /// Never empty, and rising in both offset and position.
    anchors: Vec<Anchor>,
}

impl Placement {
    /// Places a sequence, by a sample of its words where that settles it. `None` if it is not 16S.
    pub fn of(letters: &[u8]) -> Option<Self> {
        let step = letters.len() / SAMPLES;
        let sampled = |reversed| {
            let (placement, _) = Self::chain(letters, reversed, step);
            (placement.anchors.len() >= SAMPLES / 4).then_some(placement)
        };
        (step > 1)
            .then(|| sampled(false).or_else(|| sampled(true)))
            .flatten()
            .or_else(|| Self::exactly(letters))
    }

    /// Places a sequence by all its words, as cutting it needs.
    pub fn exactly(letters: &[u8]) -> Option<Self> {
        // The 18S gene and the flanks of ITS share a few universal words with 16S, but under a sixth.
        let enough = (letters.len().min(Span::GENE.end.into()) / 6).max(3 * WORD) as i32;
        [false, true].into_iter().find_map(|reversed| {
            let (placement, score) = Self::chain(letters, reversed, 1);
            (score >= enough).then_some(placement)
        })
    }

    /// The best chain of every `step`th word, and its score: the letters covered, less for shifts.
    fn chain(letters: &[u8], reversed: bool, step: usize) -> (Self, i32) {
        let table = &**POSITIONS;
        let starts = (letters.len() + 1).saturating_sub(WORD);
        let mut links: Vec<Link> = Vec::with_capacity((starts / step + 1).min(2048));
        let mut best = 0;
        for offset in (0..starts).step_by(step) {
            let Some(position) = word_at(letters, offset, reversed)
                .map(|word| table[word])
                .filter(|&position| position > 0)
            else {
                continue;
            };
            let anchor = Anchor {
                offset: offset as i32,
                position: position.into(),
            };
            let (mut score, mut previous) = (WORD as i32, None);
            for (index, earlier) in links.iter().enumerate().rev().take(REACH) {
                // A word adds at most its length, so no link from here back can do better.
                if earlier.best + WORD as i32 <= score {
                    break;
                }
                let along = anchor.offset - earlier.anchor.offset;
                let on_gene = anchor.position - earlier.anchor.position;
                let shift = (along - on_gene).abs();
                let cost = if shift > 0 { 4 + shift / 2 } else { 0 };
                let total = earlier.score + along.min(WORD as i32) - cost;
                if on_gene > 0 && total > score {
                    (score, previous) = (total, Some(index));
                }
                // Nearly always a word just continues the best chain.
                if shift == 0 && earlier.score == best {
                    break;
                }
            }
            best = best.max(score);
            links.push(Link {
                anchor,
                score,
                previous,
                best,
            });
        }
        let last = links.iter().rposition(|link| link.score == best);
        let chain = std::iter::successors(last, |&index| links[index].previous);
        let mut anchors = Vec::with_capacity(links.len());
        anchors.extend(chain.map(|index| links[index].anchor));
        anchors.reverse();
        (
            Self {
                reversed,
                length: letters.len() as i32,
                anchors,
            },
            best,
        )
    }

    /// The part of the gene that the sequence covers.
    pub fn span(&self) -> Span {
        let (first, last) = (self.anchors[0], self.anchors[self.anchors.len() - 1]);
        let on_gene = |position: i32| position.clamp(1, Span::GENE.end.into()) as u16;
        Span {
            start: on_gene(first.position - first.offset),
            end: on_gene(last.position + self.length - 1 - last.offset),
        }
    }

    /// How many letters lie before and after `span`; below zero where the sequence falls short.
    /// Each is measured from the nearest word inside, so that what lies outside has no say.
    pub fn margins(&self, span: Span) -> (i32, i32) {
        let (start, end) = (i32::from(span.start), i32::from(span.end));
        let first = self
            .anchors
            .partition_point(|anchor| anchor.position < start);
        let last = self
            .anchors
            .partition_point(|anchor| anchor.position + WORD as i32 - 1 <= end);
        let (first, last) = (
            self.anchors[first.min(self.anchors.len() - 1)],
            self.anchors[last.saturating_sub(1)],
        );
        (
            first.offset - (first.position - start),
            self.length - 1 - (last.offset + end - last.position),
        )
    }
}

/// The word at an offset of either strand, unless it has an ambiguity code.
fn word_at(letters: &[u8], offset: usize, reversed: bool) -> Option<usize> {
    let add =
        |(word, seen): (usize, u8), code: u8| (word << 2 | usize::from(code & 3), seen | code);
    let (word, seen) = if reversed {
        let letters = letters[..letters.len() - offset].last_chunk::<WORD>()?;
        (letters.iter().rev().map(|&letter| code(letter) ^ 3)).fold((0, 0), add)
    } else {
        let letters = letters[offset..].first_chunk::<WORD>()?;
        letters.iter().map(|&letter| code(letter)).fold((0, 0), add)
    };
    (seen & AMBIGUOUS == 0).then_some(word)
}
