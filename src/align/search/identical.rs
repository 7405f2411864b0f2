//! Finds the sequences that are identical to a target, without aligning.
//!
//! Two sequences are identical if they agree wherever both have a known base, over a gapless stretch that
//! covers 80% of the shorter sequence and the middle of the target. Every k-mer from the middle of the target
//! must therefore occur in the query, and its position shows how the two line up. Nearly every target is
//! ruled out by its first look-up.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::sequence::{AMBIGUOUS, Sequence, code, kmers};
use crate::{
    Arrange,
    align::{MIN_OVERLAP_PERCENT, codes::spell},
};

const K: usize = 16;
/// The most k-mers of a target that are looked up.
const SEEDS: usize = 8;

/// Some sequences, indexed by k-mer.
pub struct Identical<'a> {
    queries: &'a [&'a Sequence],
    /// For each k-mer, each query that has it and where.
    places: FxHashMap<u32, Vec<(u16, u16)>>,
    /// The same index for the queries that have so many ambiguity codes that some of their k-mers are
    /// missing.
    patchy: FxHashMap<u32, Vec<(u16, u16)>>,
}

impl<'a> Identical<'a> {
    /// How many queries suit one index.
    pub const BATCH: usize = 1024;

    pub fn new(queries: &'a [&'a Sequence]) -> Self {
        let (mut places, mut patchy) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (query, sequence) in (0..).zip(queries) {
            let is_patchy =
                sequence.ambiguities() > 0 && spell::<K>(sequence, |_, _, _| ()).disjoint > 0;
            let index = if is_patchy { &mut patchy } else { &mut places };
            spell::<K>(sequence, |at, kmer, _| {
                index.entry(kmer).or_default().push((query, at as u16))
            });
        }
        Self {
            queries,
            places,
            patchy,
        }
    }

    /// The queries whose `part` is identical to `target`, rising.
    pub fn find(&self, target: &[u8], part: impl Fn(usize) -> Option<Range<usize>>) -> Vec<usize> {
        let (from, count) = (2 * target.len() / 5, (target.len() / 5 / K).clamp(1, SEEDS));
        let from = from.min(target.len().saturating_sub(K));
        let seeds = (from..target.len()).step_by((target.len() / 5 / count).max(K));
        // Past the middle only if that is all unknown bases.
        let seeds = seeds
            .filter_map(|at| Some((at, kmers(target.get(at..at + K)?, K).next()?.1)))
            .take(count);
        let (mut rarest, mut lists) = (None::<(usize, &[(u16, u16)])>, Vec::new());
        for (at, kmer) in seeds {
            let places = self.places.get(&kmer).map_or(&[][..], Vec::as_slice);
            rarest = rarest
                .filter(|(_, found)| found.len() <= places.len())
                .or(Some((at, places)));
            lists.extend(self.patchy.get(&kmer).map(|found| (at, found.as_slice())));
            if places.is_empty() && self.patchy.is_empty() {
                break;
            }
        }
        let mut found = Vec::new();
        for (at, places) in lists.into_iter().chain(rarest) {
            for (query, place) in places
                .iter()
                .map(|&(query, place)| (usize::from(query), usize::from(place)))
            {
                if let Some(part) = part(query).filter(|part| part.contains(&place))
                    && agree(
                        (
                            &self.queries[query].bases()[part.clone()],
                            place - part.start,
                        ),
                        (target, at),
                    )
                {
                    found.push(query);
                }
            }
        }
        found.arrange();
        found.dedup();
        found
    }
}

/// Whether two sequences, laid together at these places, agree in all of a long enough overlap.
fn agree((a, i): (&[u8], usize), (b, j): (&[u8], usize)) -> bool {
    let (x, y) = (&a[i - i.min(j)..], &b[j - i.min(j)..]);
    let (length, fits) = (x.len().min(y.len()), |(&x, &y): (&u8, &u8)| {
        x == y || (code(x) | code(y)) & AMBIGUOUS != 0
    });
    let ((blocks, tail), (others, end)) =
        (x[..length].as_chunks::<8>(), y[..length].as_chunks::<8>());
    100 * length >= MIN_OVERLAP_PERCENT as usize * a.len().min(b.len())
        && blocks
            .iter()
            .zip(others)
            .all(|(x, y)| x == y || x.iter().zip(y).all(fits))
        && tail.iter().zip(end).all(fits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, random};

    proptest! {
        #![proptest_config(config(300))]

        #[test]
        fn it_finds_what_a_comparison_of_every_pair_finds(
            variants in prop::collection::vec((0..30_usize, 0..30_usize, prop::collection::vec((0..300_usize, 0..8_usize), 0..4)), 1..12),
        ) {
            let vary = |(start, end, changes): &(usize, usize, Vec<(usize, usize)>)| {
                let mut bases = random(304, 1);
                for &(at, kind) in changes {
                    bases[at..at + [1, 1, 1, 1, 1, 1, 2, 4][kind]].fill(b"ACNRNYNN"[kind]);
                }
                (*start..304 - end, bases)
            };
            let all = Vec::from_iter(variants.iter().map(vary));
            let sequences = Vec::from_iter(all.iter().map(|(part, bases)| Sequence::new(&bases[part.clone()]).unwrap()));
            let queries = Vec::from_iter(&sequences);
            let index = Identical::new(&queries);
            for ((own, target), sequence) in all.iter().zip(&sequences) {
                let is_same = |&at: &usize| {
                    let (part, bases) = &all[at];
                    let mut shared = own.start.max(part.start)..own.end.min(part.end);
                    shared.all(|at| bases[at] == target[at] || [bases[at], target[at]].iter().any(|it| !b"ACGT".contains(it)))
                };
                let found = index.find(sequence.bases(), |at| Some(0..sequences[at].len()));
                prop_assert_eq!(found, Vec::from_iter((0..all.len()).filter(is_same)));
            }
        }
    }
}
