//! The greedy pass over the sequences that UNOISE3, UPARSE and plain greedy clustering all use.

use super::pool::Unique;
use crate::{
    Result, Threshold,
    align::{Closeness, Identity, Wanted},
    cluster::Walk,
    progress::Progress,
    settings::Definition,
};

/// Pairs at or above `floor`, whatever their overhangs.
pub(super) fn within(floor: Threshold) -> Closeness {
    Closeness {
        floor,
        definition: Definition::Overlap,
    }
}

/// Visits `uniques` in order, and returns the centroids. `absorbs` says whether a centroid takes in a sequence,
/// given their identity, which is at least `floor`. A sequence that is not absorbed becomes a centroid if
/// `admits` returns true.
pub(super) fn centroids<'a>(
    uniques: &'a [Unique],
    floor: Threshold,
    absorbs: &(dyn Fn(&Unique, &Unique, Identity) -> bool + Sync),
    admits: &mut dyn FnMut(&'a Unique) -> bool,
    progress: &dyn Progress,
) -> Result<Vec<&'a Unique>> {
    let walk = Walk {
        sequences: &Vec::from_iter(uniques.iter().map(|unique| &unique.sequence)),
        closeness: within(floor),
        absorbs: &|centroid, at, identity| absorbs(&uniques[centroid], &uniques[at], identity),
        wanted: Wanted::All,
    };
    let fates = walk.run(&mut |at| admits(&uniques[at]), progress)?;
    let is_centroid = |&at: &usize| fates[at] == Some(at as u32);
    let centroids = (0..uniques.len()).filter(is_centroid);
    Ok(centroids.map(|at| &uniques[at]).collect())
}
