//! SEARCH_16S (Edgar 2017): a 16S gene is a stretch that is rich in the k-mers of known genes,
//! between two conserved motifs.

use std::{cmp::Reverse, ops::Range};

use crate::{
    primer::{Matcher, Primer, Site},
    sequence::{KmerSet, kmers},
};

const K: usize = 13;
const WINDOW: usize = 1_000;
/// How many known k-mers make a window part of a gene.
const MIN_KNOWN: usize = 350;
/// How far beyond such windows the motifs are looked for.
const MARGIN: usize = 500;
const START: &str = "GNTTGATCNTGNC";
const END: &str = "AGTCNNAACAAGGTANCNNTA";
const MISMATCHES: usize = 4;
/// A start motif costs two extra mismatches unless 10 k-mers in the next 50 bases are known. The true motif of
/// Chlamydiae has two mismatches, and one flanking region in six holds an equally good match by accident.
const SUPPORT: (usize, usize) = (10, 50);
const UNSUPPORTED: usize = 2;
const SHORTEST: usize = 1_200;
pub(super) const LONGEST: usize = 2_000;

/// Finds 16S genes.
pub struct Finder {
    /// The k-mers of the known genes.
    known: KmerSet<K>,
    motifs: [Matcher; 2],
}

impl Finder {
    /// Indexes the k-mers of these genes, which must be on the plus strand.
    pub fn new<'a>(genes: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let matcher = |motif: &str| motif.parse::<Primer>().expect("a motif").matcher();
        Self {
            known: KmerSet::of(genes),
            motifs: [START, END].map(matcher),
        }
    }

    /// The genes on one strand, and the stretches that are like 16S but hold no whole gene.
    pub(super) fn search(&self, bases: &[u8]) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        let is_known = |&(_, kmer): &(usize, u32)| self.known.has(kmer);
        let hits: Vec<usize> = kmers(bases, K).filter(is_known).map(|(at, _)| at).collect();
        let (mut genes, mut fragments) = (Vec::new(), Vec::new());
        for stretch in stretches(&hits, bases.len()) {
            let before = genes.len();
            let mut open = vec![stretch.clone()];
            // Genes that follow one another closely share a stretch.
            while let Some(part) = open.pop() {
                if let Some(gene) = self.best_gene(bases, &hits, part.clone()) {
                    open.extend([part.start..gene.start, gene.end..part.end]);
                    genes.extend(Some(gene).filter(|gene| known_in(&hits, gene) >= MIN_KNOWN));
                }
            }
            if genes.len() == before {
                fragments.push(stretch);
            }
        }
        (genes, fragments)
    }

    /// Finds the pair of motifs with the fewest mismatches. A tie goes to the longest gene, and then to the
    /// first.
    fn best_gene(&self, bases: &[u8], hits: &[usize], part: Range<usize>) -> Option<Range<usize>> {
        let [starts, ends] = self.motifs.each_ref().map(|motif| -> Vec<Site> {
            motif.sites::<MISMATCHES>(&bases[part.clone()]).collect()
        });
        let pairs = starts.iter().flat_map(|start| {
            let after = part.start + start.end..part.start + start.end + SUPPORT.1;
            let cost =
                start.mismatches + UNSUPPORTED * usize::from(known_in(hits, &after) < SUPPORT.0);
            let from = ends.partition_point(|end| end.end < start.start + SHORTEST);
            let fitting = ends[from..]
                .iter()
                .take_while(|end| end.end <= start.start + LONGEST);
            fitting.map(move |end| {
                let length = end.end - start.start;
                (cost + end.mismatches, Reverse(length), start.start)
            })
        });
        let (_, Reverse(length), start) = pairs.min()?;
        Some(part.start + start..part.start + start + length)
    }
}

/// How many of the k-mers at `hits` lie in `part`, which is longer than a k-mer.
fn known_in(hits: &[usize], part: &Range<usize>) -> usize {
    hits.partition_point(|&at| at + K <= part.end) - hits.partition_point(|&at| at < part.start)
}

/// The union of the windows that hold enough of the k-mers at `hits`, each with its margins.
fn stretches(hits: &[usize], length: usize) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for run in hits.windows(MIN_KNOWN) {
        let (start, end) = (run[0], run[MIN_KNOWN - 1] + K);
        if end - start <= WINDOW {
            let wide = end.saturating_sub(WINDOW + MARGIN)..length.min(start + WINDOW + MARGIN);
            match stretches.last_mut() {
                Some(last) if wide.start <= last.end => last.end = wide.end,
                _ => stretches.push(wide),
            }
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::config;

    proptest! {
        #![proptest_config(config(24))]

        #[test]
        fn stretches_are_the_windows_that_counting_each_finds(
            runs in prop::collection::vec((0..2_500_usize, 1..5_usize, 0..500_usize), 1..5),
        ) {
            let mut hits = vec![];
            for (gap, step, count) in runs {
                let start = hits.last().map_or(0, |last| last + 1) + gap;
                hits.extend((start..).step_by(step).take(count));
            }
            let length = hits.last().unwrap_or(&0) + K + WINDOW;
            let mut expected = vec![false; length];
            for start in 0..=length - WINDOW {
                let inside = hits.iter().filter(|&&at| at >= start && at + K <= start + WINDOW);
                if inside.count() >= MIN_KNOWN {
                    expected[start.saturating_sub(MARGIN)..length.min(start + WINDOW + MARGIN)].fill(true);
                }
            }
            let mut found = vec![false; length];
            stretches(&hits, length).into_iter().for_each(|stretch| found[stretch].fill(true));
            prop_assert!(found == expected);
        }
    }
}
