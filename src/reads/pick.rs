//! Picks OTUs from the distinct sequences: UNOISE3 (Edgar 2016) and UPARSE (Edgar 2013).

use serde::{Deserialize, Serialize};

use super::{chimera::Parents, greedy::centroids, pool::Unique};
use crate::{
    Result, Threshold,
    align::{Identity, MIN_OVERLAP_PERCENT},
    parallel::Parallel,
    progress::{Progress, Stage},
    sequence::Sequence,
    settings::Picker,
};

/// How many times as abundant as a chimera its parents are, in UNOISE3.
const PARENT_SKEW: u64 = 16;

/// What became of the distinct sequences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picking {
    /// The sequences that are too rare to be considered.
    pub rare: u64,
    /// The sequences that were treated as errors of a more abundant sequence, or lie within 97% of it.
    pub absorbed: u64,
    pub chimeras: u64,
}

/// The OTUs among `uniques`, which are in canonical order, and how many chimeras there were.
pub(super) fn pick<'a>(
    picker: Picker,
    uniques: &'a [Unique],
    progress: &dyn Progress,
) -> Result<(Vec<&'a Unique>, usize)> {
    progress.begin(Stage::Denoising, uniques.len() as u64);
    match picker {
        Picker::Unoise => unoise(uniques, progress),
        Picker::Uparse => uparse(uniques, progress),
    }
}

/// UNOISE3's chimera test on finished ASVs, which are in order of falling size. For each ASV it gives the
/// two parents, if the ASV is an exact chimera of much more abundant ones.
pub fn chimeras(asvs: &[Sequence], sizes: &[u64]) -> Vec<Option<[usize; 2]>> {
    let abundant = |size: u64| sizes.partition_point(|parent| parent / PARENT_SKEW >= size.max(1));
    let mut parents = Parents::default();
    let smallest = sizes.last().copied().unwrap_or(0);
    for asv in &asvs[..abundant(smallest)] {
        parents.push(asv);
    }
    let test =
        |(asv, &size)| parents.exact_pair(asv, Some(abundant(size)).filter(|count| *count > 1)?);
    asvs.iter().zip(sizes).par_map(test)
}

/// The most differences at which a sequence of size `rare` counts as an error of a sequence of size `common`.
/// For d differences, the ratio of their sizes must be at least 2^(αd + 1), with α = 2.
fn reach(common: u64, rare: u64) -> u32 {
    (common / rare).max(1).ilog2().saturating_sub(1) / 2
}

fn unoise<'a>(uniques: &'a [Unique], progress: &dyn Progress) -> Result<(Vec<&'a Unique>, usize)> {
    let (Some(first), Some(last)) = (uniques.first(), uniques.last()) else {
        return Ok((Vec::new(), 0));
    };
    // The lowest identity at which any of these sequences could absorb another.
    let lengths = uniques.iter().map(|unique| unique.sequence.len());
    let columns = lengths.min().unwrap_or(0) as u32 * MIN_OVERLAP_PERCENT / 100;
    let matches = columns.saturating_sub(reach(first.size, last.size));
    let lowest = Identity::new(matches, columns);
    let floor = Threshold::from_tenths(lowest.tenths()).unwrap_or(Threshold::MIN);
    let absorbs = |centroid: &Unique, unique: &Unique, identity: Identity| {
        identity.differences() <= reach(centroid.size, unique.size)
    };

    let (mut parents, mut zotus) = (Parents::default(), Vec::<&Unique>::new());
    let mut admits = |unique: &'a Unique| {
        let abundant = zotus.partition_point(|zotu| zotu.size / PARENT_SKEW >= unique.size);
        if parents.exact_pair(&unique.sequence, abundant).is_none() {
            parents.push(&unique.sequence);
            zotus.push(unique);
        }
        true
    };
    let chimeras = centroids(uniques, floor, &absorbs, &mut admits, progress)?.len() - zotus.len();
    Ok((zotus, chimeras))
}

fn uparse<'a>(uniques: &'a [Unique], progress: &dyn Progress) -> Result<(Vec<&'a Unique>, usize)> {
    let (mut parents, mut otus, mut chimeras) = (Parents::default(), Vec::new(), 0);
    // An exact chimera stays as a centroid, to take in its own erroneous reads.
    let mut admits = |unique: &'a Unique| match parents.chimeric_path(&unique.sequence) {
        Some(path) => {
            chimeras += 1;
            path.differences() == 0
        }
        None => {
            parents.push(&unique.sequence);
            otus.push(unique);
            true
        }
    };
    let floor = Threshold::CONVENTIONAL;
    centroids(uniques, floor, &|_, _, _| true, &mut admits, progress)?;
    Ok((otus, chimeras))
}
