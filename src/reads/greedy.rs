//! The walk that UNOISE3, UPARSE and plain greedy clustering share.

use super::pool::Unique;
use crate::{
    Result, Threshold,
    align::{Closeness, Hit, Identity, search},
    progress::{Progress, Unwatched},
    sequence::Sequence,
    settings::Definition,
};

/// The most sequences that are looked up at once.
const MAX_BLOCK: usize = 1024;

/// Pairs at or above `floor`, whatever their overhangs.
pub(super) fn within(floor: Threshold) -> Closeness {
    Closeness {
        floor,
        definition: Definition::Overlap,
    }
}

/// Visits `uniques` in order. One that no centroid `absorbs` (given the centroid, itself and their
/// identity, which is at least `floor`) becomes a centroid, if `admits` says so.
///
/// Only the decisions depend on order. So a block is first searched, on all threads, against the
/// centroids before it, and then what is left of it against itself.
pub(super) fn centroids<'a>(
    uniques: &'a [Unique],
    floor: Threshold,
    absorbs: &(dyn Fn(&Unique, &Unique, Identity) -> bool + Sync),
    admits: &mut dyn FnMut(&'a Unique) -> bool,
    progress: &dyn Progress,
) -> Result<Vec<&'a Unique>> {
    let hits = |queries: &[&Unique], targets: &[&Unique]| {
        let [queries, targets] = [queries, targets].map(sequences);
        search(&queries, &targets, within(floor), &Unwatched, |hits| hits)
    };
    let (mut centroids, mut done): (Vec<&Unique>, _) = (Vec::new(), 0);
    while done < uniques.len() {
        let block: Vec<_> = uniques[done..]
            .iter()
            .take(done.clamp(16, MAX_BLOCK))
            .collect();
        let is_absorbed = |unique, hit: &Hit, among: &[&Unique]| {
            absorbs(among[hit.reference as usize], unique, hit.identity)
        };
        let left: Vec<&Unique> = (block.iter().zip(hits(&block, &centroids)?))
            .filter(|(it, hits)| !hits.iter().any(|hit| is_absorbed(it, hit, &centroids)))
            .map(|(&unique, _)| unique)
            .collect();
        progress.advance((block.len() - left.len()) as u64)?;
        let mut is_centroid = vec![false; left.len()];
        for (at, hits) in hits(&left, &left)?.into_iter().enumerate() {
            let mut earlier = hits.iter().filter(|it| is_centroid[it.reference as usize]);
            if !earlier.any(|hit| is_absorbed(left[at], hit, &left)) && admits(left[at]) {
                is_centroid[at] = true;
                centroids.push(left[at]);
            }
            progress.advance(1)?;
        }
        done += block.len();
    }
    Ok(centroids)
}

/// The bases of each.
pub(super) fn sequences<'a>(uniques: &[&'a Unique]) -> Vec<&'a Sequence> {
    uniques.iter().map(|unique| &unique.sequence).collect()
}
