//! The walk that UNOISE3, UPARSE and plain greedy clustering share.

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

/// Visits `uniques` in order. One that no centroid `absorbs` (given the centroid, itself and their
/// identity, which is at least `floor`) becomes a centroid, if `admits` says so.
pub(super) fn centroids<'a>(
    uniques: &'a [Unique],
    floor: Threshold,
    absorbs: &(dyn Fn(&Unique, &Unique, Identity) -> bool + Sync),
    admits: &mut dyn FnMut(&'a Unique) -> bool,
    progress: &dyn Progress,
) -> Result<Vec<&'a Unique>> {
    let walk = Walk {
        sequences: &Vec::from_iter(uniques.iter().map(|it| &it.sequence)),
        closeness: within(floor),
        absorbs: &|centroid, at, identity| absorbs(&uniques[centroid], &uniques[at], identity),
        wanted: Wanted::All,
    };
    let fates = walk.run(&mut |at| admits(&uniques[at]), progress)?;
    let own = (uniques.iter().zip(0..).zip(fates)).filter(|((_, at), fate)| *fate == Some(*at));
    Ok(own.map(|it| it.0.0).collect())
}
