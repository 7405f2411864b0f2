//! Finds a primer's sites, with IUPAC codes and mismatches.
//!
//! Shift-And with substitutions (Wu and Manber 1992): bit `i` of the state for `k` tells whether
//! the primer's first `i + 1` bases end at this position with at most `k` mismatches.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::sequence::{Sequence, mask};

/// A primer or a motif of 10 to 64 IUPAC codes.
///
/// ```
/// let primer: otulab::primer::Primer = "GTGYCAGCMG".parse().unwrap();
/// let site = primer.matcher().best::<2>(b"AAGTGTCAGCCTAA").unwrap();
/// let tailed = "TCGTCGGCAGCGTCAGATGTGTATAAGAGACAGCCTACGGGNGGCWGCAG".parse::<otulab::primer::Primer>();
/// assert_eq!(tailed, "341f".parse());
/// assert_eq!((site.start, site.end, site.mismatches), (2, 12, 1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Primer(Sequence);

/// Common 16S primers by name.
const NAMED: [(&str, &str); 19] = [
    ("8F", "AGAGTTTGATCCTGGCTCAG"),
    ("27F", "AGAGTTTGATCMTGGCTCAG"),
    ("338F", "ACTCCTACGGGAGGCAGCAG"),
    ("338R", "TGCTGCCTCCCGTAGGAGT"),
    ("341F", "CCTACGGGNGGCWGCAG"),
    ("515F", "GTGCCAGCMGCCGCGGTAA"),
    ("515F-Y", "GTGYCAGCMGCCGCGGTAA"),
    ("519R", "GWATTACCGCGGCKGCTG"),
    ("534R", "ATTACCGCGGCTGCTGG"),
    ("785R", "GACTACHVGGGTATCTAATCC"),
    ("799F", "AACMGGATTAGATACCCKG"),
    ("805R", "GACTACHVGGGTATCTAATCC"),
    ("806R", "GGACTACHVGGGTWTCTAAT"),
    ("806RB", "GGACTACNVGGGTWTCTAAT"),
    ("907R", "CCGTCAATTCMTTTRAGTTT"),
    ("926R", "CCGYCAATTYMTTTRAGTTT"),
    ("969F", "ACGCGHNRAACCTTACC"),
    ("1406R", "ACGGGCRGTGWGTRCAA"),
    ("1492R", "TACGGYTACCTTGTTACGACTT"),
];

/// The last bases of the Nextera, TruSeq and Fluidigm adapters. A primer follows them.
const ADAPTERS: [&str; 4] = [
    "GTGTATAAGAGACAG",
    "GCTCTTCCGATCT",
    "GACATGGTTCTACA",
    "CAGAGACTTGGTCT",
];

/// The part of an oligonucleotide that binds to the gene: what follows any adapter and spacer.
fn without_adapter(oligo: &str) -> &str {
    let known = NAMED
        .iter()
        .map(|named| named.1)
        .find(|bases| oligo.len() > bases.len() + 10 && oligo.ends_with(bases));
    let after = ADAPTERS
        .iter()
        .find_map(|adapter| Some(oligo.rsplit_once(adapter)?.1.trim_start_matches('N')));
    known.or(after).unwrap_or(oligo)
}

/// Where a primer matches: the bases `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub start: usize,
    pub end: usize,
    pub mismatches: usize,
}

impl Primer {
    /// The bases, in ASCII.
    pub fn bases(&self) -> &[u8] {
        self.0.bases()
    }

    /// The primer as it reads on the other strand.
    pub fn reverse_complement(&self) -> Self {
        Self(self.0.reverse_complement())
    }

    /// Prepares the search. Two IUPAC codes match if they allow a common base. However, `N` in a sequence
    /// matches only `N` in the primer, because a run of `N` would otherwise match every primer.
    pub fn matcher(&self) -> Matcher {
        let fits = |base: u8, own: u8| {
            mask(base) & mask(own) != 0 && (mask(base) != 15 || mask(own) == 15)
        };
        Matcher {
            bits: std::array::from_fn(|base| {
                self.bases()
                    .iter()
                    .rev()
                    .fold(0, |bits, &own| bits << 1 | u64::from(fits(base as u8, own)))
            }),
            length: self.0.len(),
        }
    }
}

impl fmt::Display for Primer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Primer {
    type Err = String;

    /// Reads a primer as suppliers print it: `5′-GTG YCA GCM-3′`, with inosine as `I` and with
    /// any adapter in front. A common primer may be given by its name.
    fn from_str(text: &str) -> Result<Self, String> {
        let bases = text.replace(
            |character: char| character.is_whitespace() || "53'′’-".contains(character),
            "",
        );
        let bases = bases.to_ascii_uppercase().replace('I', "N");
        let named = NAMED
            .iter()
            .find(|named| named.0.eq_ignore_ascii_case(text.trim()));
        match named
            .map_or(without_adapter(&bases), |named| named.1)
            .parse::<Sequence>()
        {
            Ok(sequence) if (10..=64).contains(&sequence.len()) => Ok(Self(sequence)),
            _ => Err(format!(
                "“{}” is not a primer. Write 10 to 64 nucleotides or IUPAC codes, or a common name such as 515F",
                text.trim()
            )),
        }
    }
}

/// The primers at one end of a region, of which any may bind. It is written with `+` between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mix(Vec<Primer>);

impl Mix {
    /// The primers. There is at least one.
    pub fn all(&self) -> &[Primer] {
        &self.0
    }

    /// The first primer, which stands for the mix when the binding position is looked up.
    pub fn first(&self) -> &Primer {
        &self.0[0]
    }

    /// The mix as it reads on the other strand.
    pub fn reverse_complement(&self) -> Self {
        Self(self.0.iter().map(Primer::reverse_complement).collect())
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.0.iter().map(Primer::to_string)).join("+"))
    }
}

impl FromStr for Mix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // An address turns a `+` into a space, and suppliers put spaces between triplets.
        let are_whole = text
            .split_whitespace()
            .all(|word| word.len() >= 15 || word == "+");
        let primers = text.split(|character: char| {
            "+|".contains(character) || (are_whole && character.is_whitespace())
        });
        let primers = primers
            .filter(|primer| !primer.is_empty())
            .map(str::parse)
            .collect::<Result<Vec<_>, _>>()?;
        match primers.len() {
            0 => text.parse().map(|primer| Self(vec![primer])),
            1..=16 => Ok(Self(primers)),
            _ => Err("A mix may have up to 16 primers".to_owned()),
        }
    }
}

/// A primer, ready to be searched for.
#[derive(Clone, Debug)]
pub struct Matcher {
    /// For each base, the positions of the primer that it matches.
    bits: [u64; 256],
    length: usize,
}

impl Matcher {
    /// The number of bases in a site.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Every site with at most `K` mismatches, from left to right.
    pub fn sites<'a, const K: usize>(&'a self, bases: &'a [u8]) -> impl Iterator<Item = Site> + 'a {
        let last = 1 << (self.length - 1);
        let (mut exact, mut inexact) = (0_u64, [0_u64; K]);
        bases.iter().enumerate().filter_map(move |(at, &base)| {
            let bits = self.bits[usize::from(base)];
            let mut fewer = exact << 1 | 1;
            exact = fewer & bits;
            for state in &mut inexact {
                let grown = *state << 1 | 1;
                (*state, fewer) = (grown & bits | fewer, grown);
            }
            (inexact.last().unwrap_or(&exact) & last != 0).then(|| Site {
                start: at + 1 - self.length,
                end: at + 1,
                mismatches: usize::from(exact & last == 0)
                    + inexact.iter().filter(|&state| state & last == 0).count(),
            })
        })
    }

    /// The first of the sites with the fewest mismatches, at most `K`.
    pub fn best<const K: usize>(&self, bases: &[u8]) -> Option<Site> {
        let mut best: Option<Site> = None;
        for site in self.sites::<K>(bases) {
            if site.mismatches == 0 {
                return Some(site);
            } else if best.is_none_or(|best| site.mismatches < best.mismatches) {
                best = Some(site);
            }
        }
        best
    }
}
