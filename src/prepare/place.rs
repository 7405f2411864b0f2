//! Places a sequence on the 16S gene by the k-mers that it shares with a few reference genes.

use std::sync::LazyLock;

use crate::{
    primer::{Mix, Primer},
    sequence::{AMBIGUOUS, code, kmers},
    span::Span,
};

/// Diverse bacterial and archaeal genes, aligned to that of *E. coli*, which comes first. A capital
/// or a `-` stands at each *E. coli* position, and lower case marks an insertion.
const LANDMARKS: &str = include_str!("../../assets/reference/landmarks.a2m");

const K: usize = 10;
/// How many k-mers the first pass samples from a sequence.
const SAMPLES: usize = 64;
/// How many earlier k-mers a k-mer may be chained to.
const REACH: usize = 12;

/// The reference genes: their bases, and the *E. coli* position of each base.
fn landmarks() -> impl Iterator<Item = (Vec<u8>, Vec<u16>)> {
    LANDMARKS
        .lines()
        .filter(|line| !line.starts_with('>'))
        .map(|row| {
            let mut position = 0;
            row.bytes()
                .filter_map(|base| {
                    position += u16::from(!base.is_ascii_lowercase());
                    (base != b'-').then_some((base, position))
                })
                .unzip()
        })
}

/// For each k-mer, its *E. coli* position in the first reference gene that has it, or 0 if no gene has it.
static POSITIONS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut table = vec![0; 1 << (2 * K)];
    for (bases, positions) in landmarks() {
        for (at, kmer) in kmers(&bases, K) {
            let slot = &mut table[kmer as usize];
            if *slot == 0 && !bases[at].is_ascii_lowercase() {
                *slot = positions[at];
            }
        }
    }
    table
});

/// Where primers of either strand lie on the 16S gene, and how they read on its plus strand.
pub(super) fn locate(mix: &Mix) -> Option<(Span, Mix)> {
    let site = |primer: &Primer| {
        let matcher = primer.matcher();
        landmarks().find_map(|(bases, positions)| {
            let site = matcher
                .best::<2>(&bases)
                .filter(|site| site.mismatches * 8 < primer.bases().len())?;
            Some(Span {
                start: positions[site.start],
                end: positions[site.end - 1],
            })
        })
    };
    [mix.clone(), mix.reverse_complement()]
        .into_iter()
        .find_map(|mix| Some((mix.all().iter().find_map(site)?, mix)))
}

/// A k-mer that starts at an offset in a sequence and at a position of the gene.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    offset: i32,
    position: i32,
}

/// The best chain of anchors that ends at one anchor.
struct Link {
    anchor: Anchor,
    score: i32,
    previous: Option<usize>,
    /// The highest score of this link and all before it.
    best: i32,
}

/// Where a sequence lies on the 16S gene, and on which strand.
///
/// ```
/// use otulab::{prepare::Placement, span::Span};
/// let start_of_v4 = b"TACGGAGGGTGCAAGCGTTAATCGGAATTACTGGGCGTAAAGCGCACGCAGGCGGTTTGTTAAGTCAGAT";
/// assert_eq!(Placement::of(start_of_v4).unwrap().span(), Span { start: 534, end: 603 });
/// ```
#[derive(Clone, Debug)]
pub struct Placement {
    /// Whether the sequence is on the minus strand. Offsets then refer to its reverse complement.
    pub reversed: bool,
    length: i32,
    /// Never empty, and rising in both offset and position.
    anchors: Vec<Anchor>,
}

impl Placement {
    /// Places a sequence, using only a sample of its k-mers if that is enough. Returns `None` if it is not 16S.
    pub fn of(bases: &[u8]) -> Option<Self> {
        let step = bases.len() / SAMPLES;
        let sampled = |reversed| {
            let (placement, _) = Self::chain(bases, reversed, step);
            (placement.anchors.len() >= SAMPLES / 4).then_some(placement)
        };
        (step > 1)
            .then(|| sampled(false).or_else(|| sampled(true)))
            .flatten()
            .or_else(|| Self::exactly(bases))
    }

    /// The part of the gene from the first shared k-mer to the last, without any noise beyond them.
    pub fn anchored(&self) -> Span {
        let [start, end] = [0, self.anchors.len() - 1].map(|at| self.anchors[at].position as u16);
        Span { start, end }
    }

    /// Places a sequence using all its k-mers, which is precise enough for cutting.
    pub fn exactly(bases: &[u8]) -> Option<Self> {
        // The 18S gene and the flanks of ITS share some k-mers with 16S, but those cover under a sixth of the
        // bases.
        let enough = (bases.len().min(Span::GENE.end.into()) / 6).max(3 * K) as i32;
        [false, true].into_iter().find_map(|reversed| {
            let (placement, score) = Self::chain(bases, reversed, 1);
            (score >= enough).then_some(placement)
        })
    }

    /// Finds the best chain among every `step`th k-mer. Its score is the bases covered, minus a cost for indels.
    fn chain(bases: &[u8], reversed: bool, step: usize) -> (Self, i32) {
        let table = &**POSITIONS;
        let starts = (bases.len() + 1).saturating_sub(K);
        let mut links: Vec<Link> = Vec::with_capacity((starts / step + 1).min(2048));
        let mut best = 0;
        for offset in (0..starts).step_by(step) {
            let position = kmer_at(bases, offset, reversed).map(|kmer| table[kmer]);
            let Some(position @ 1..) = position else {
                continue;
            };
            let anchor = Anchor {
                offset: offset as i32,
                position: position.into(),
            };
            let (mut score, mut previous) = (K as i32, None);
            for (index, earlier) in links.iter().enumerate().rev().take(REACH) {
                // A k-mer adds at most its length, so no link from here back can do better.
                if earlier.best + K as i32 <= score {
                    break;
                }
                let along = anchor.offset - earlier.anchor.offset;
                let on_gene = anchor.position - earlier.anchor.position;
                let shift = (along - on_gene).abs();
                let cost = if shift > 0 { 4 + shift / 2 } else { 0 };
                let total = earlier.score + along.min(K as i32) - cost;
                if on_gene > 0 && total > score {
                    (score, previous) = (total, Some(index));
                }
                // Nearly always a k-mer just continues the best chain.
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
        let placement = Self {
            reversed,
            length: bases.len() as i32,
            anchors,
        };
        (placement, best)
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

    /// How many bases lie before and after `span`; below zero where the sequence falls short.
    /// Each is measured from the nearest k-mer inside, so that what lies outside is ignored.
    pub fn margins(&self, span: Span) -> (i32, i32) {
        let (start, end) = (i32::from(span.start), i32::from(span.end));
        let anchors = &self.anchors;
        let first = anchors.partition_point(|anchor| anchor.position < start);
        let last = anchors.partition_point(|anchor| anchor.position + K as i32 - 1 <= end);
        let first = anchors[first.min(anchors.len() - 1)];
        let last = anchors[last.saturating_sub(1)];
        (
            first.offset - (first.position - start),
            self.length - 1 - (last.offset + end - last.position),
        )
    }
}

/// The k-mer at an offset of either strand, unless it has an ambiguity code.
fn kmer_at(bases: &[u8], offset: usize, reversed: bool) -> Option<usize> {
    let add =
        |(kmer, seen): (usize, u8), code: u8| (kmer << 2 | usize::from(code & 3), seen | code);
    let (kmer, seen) = if reversed {
        let bases = bases[..bases.len() - offset].last_chunk::<K>()?;
        let complements = bases.iter().rev().map(|&base| code(base) ^ 3);
        complements.fold((0, 0), add)
    } else {
        let bases = bases[offset..].first_chunk::<K>()?;
        bases.iter().map(|&base| code(base)).fold((0, 0), add)
    };
    (seen & AMBIGUOUS == 0).then_some(kmer)
}
