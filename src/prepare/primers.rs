//! Finds the primers at the ends of a read.

use std::ops::Range;

use crate::{
    primer::{Matcher, Primer},
    settings::PrimerPair,
};

/// How many bases of barcode or spacer may lie outside a primer.
const SPACER: usize = 24;

/// Common 16S primers, in their most degenerate forms. The first primer that matches is used.
const USUAL: [(&str, &str); 12] = [
    ("515F", "GTGYCAGCMGCCGCGGTAA"),
    ("806R", "GGACTACNVGGGTWTCTAAT"),
    ("341F", "CCTACGGGNGGCWGCAG"),
    ("805R", "GACTACHVGGGTATCTAATCC"),
    ("926R", "CCGYCAATTYMTTTRAGTTT"),
    ("27F", "AGRGTTYGATYMTGGCTCAG"),
    ("534R", "ATTACCGCGGCTGCTGG"),
    ("338R", "TGCTGCCTCCCGTAGGAGT"),
    ("799F", "AACMGGATTAGATACCCKG"),
    ("1193R", "ACGTCATCCCCACCTTCC"),
    ("1391R", "GACGGGCGGTGWGTRCA"),
    ("1492R", "RGYTACCTTGTTACGACTT"),
];

/// Indices into [`USUAL`]. 805R binds where 806R does, but is two bases longer. It is the usual partner of 341F.
const F341: usize = 2;
const R806: usize = 1;
const R805: usize = 3;

/// The primers that are looked for.
pub(crate) struct Primers {
    /// Each primer's name, with its matchers for the start and for the end of a read.
    known: Vec<(String, [Matcher; 2])>,
}

impl Primers {
    pub fn new(own: Option<&PrimerPair>) -> Self {
        let entry = |name: String, primer: &Primer| {
            let strands = [primer.matcher(), primer.reverse_complement().matcher()];
            (name, strands)
        };
        let usual = |(name, bases): (&str, &str)| Some(entry(name.into(), &bases.parse().ok()?));
        let known = match own {
            Some(PrimerPair(forward, reverse)) => [forward, reverse]
                .map(|primer| entry(primer.to_string(), primer))
                .into(),
            None => USUAL.into_iter().filter_map(usual).collect(),
        };
        Self { known }
    }

    /// The names of the primers, by the index that [`strip`](Self::strip) gives.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.known.iter().map(|(name, _)| name.as_str())
    }

    /// Returns the range between the primers of a read on either strand, and the primer found at each end.
    pub fn strip(&self, bases: &[u8]) -> (Range<usize>, [Option<usize>; 2]) {
        let any = |end| (0..self.known.len()).find_map(|primer| self.find(bases, primer, end));
        let mut found = [0, 1].map(any);
        for end in [0, 1] {
            let primer = |end: usize| found[end].map(|(primer, _)| primer);
            if (primer(end), primer(1 - end)) == (Some(R806), Some(F341)) {
                found[end] = self.find(bases, R805, end).or(found[end]);
            }
        }
        let start = found[0].map_or(0, |(_, edge)| edge);
        let end = found[1].map_or(bases.len(), |(_, edge)| edge);
        (start..end.max(start), found.map(|site| Some(site?.0)))
    }

    /// Looks for a primer at the start (`end` = 0) or the end (1) of a read. Returns it with its inner edge.
    fn find(&self, bases: &[u8], primer: usize, end: usize) -> Option<(usize, usize)> {
        let matcher = &self.known[primer].1[end];
        let reach = bases.len().min(SPACER + matcher.length());
        let from = end * (bases.len() - reach);
        let site = matcher.best::<2>(&bases[from..from + reach])?;
        Some((primer, from + [site.end, site.start][end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{sequence::Sequence, testing::random};

    fn inside(primers: &Primers, before: &str, after: &str) -> [bool; 2] {
        let gene = Sequence::new(&random(200, 5)).unwrap();
        let read: Sequence = format!("{before}{gene}{after}").parse().unwrap();
        let reversed = (read.reverse_complement(), gene.reverse_complement());
        [(read, gene), reversed]
            .map(|(read, gene)| read.slice(primers.strip(read.bases()).0) == gene)
    }

    #[test]
    fn strips_primers_and_spacers_from_either_strand() {
        let usual = Primers::new(None);
        assert_eq!(usual.names().count(), USUAL.len());
        for (before, after) in [
            ("", ""),
            ("GTGCCAGCAGCCGCGGTAA", "ATTAGATACCCTGGTAGTCC"),
            ("ACTGAGTGTCAGCCGCCGCGCTAA", "ATTAGAAACCCGAGTAGTCCTT"),
            ("GTGCCAGCAGCCGCGGTAA", ""),
            ("CCTACGGGAGGCAGCAG", "GGATTAGATACCCTGGTAGTC"),
            ("TCCTACGGGAGGCAGCAG", "GGATTAGATACCCTGGTAGTCCA"),
        ] {
            assert_eq!(inside(&usual, before, after), [true; 2], "{before} {after}");
        }
    }

    #[test]
    fn takes_the_users_primers_in_place_of_the_usual() {
        let own = Primers::new(Some(&"CTTGGTCATTTAGAGG,GCTGCGTTCTTCATCG".parse().unwrap()));
        assert_eq!(
            inside(&own, "CTTGGTCATTTAGAGG", "CGATGAAGAACGCAGC"),
            [true; 2]
        );
        assert_eq!(inside(&own, "GTGCCAGCAGCCGCGGTAA", ""), [false; 2]);
    }
}
