//! Greedy clustering by search: a sequence is compared with the centroids alone, and no pair is stored.

use std::cmp::Reverse;

use super::{Clustering, Method};
use crate::{
    Result,
    align::{Closeness, Hit, Identity, Wanted, search},
    progress::{Progress, Unwatched},
    sequence::Sequence,
};

/// The most sequences that are looked up at once.
const MAX_BLOCK: usize = 1024;

/// Visits sequences in order. One that no centroid absorbs may become a centroid.
pub struct Walk<'a> {
    pub sequences: &'a [&'a Sequence],
    pub closeness: Closeness,
    /// Whether a centroid takes in a close sequence, given both positions and their identity.
    pub absorbs: &'a (dyn Fn(usize, usize, Identity) -> bool + Sync),
    /// Which close centroid takes a sequence: the most similar one under `Best`, and otherwise the first.
    pub wanted: Wanted,
}

impl Walk<'_> {
    /// Returns the centroid of each sequence. A sequence that is not absorbed becomes a centroid if `admits`
    /// allows it.
    ///
    /// Only the decisions depend on order, and the searches do not. Each block of sequences is therefore
    /// searched in parallel, first against the earlier centroids and then against its own unabsorbed
    /// sequences.
    pub fn run(
        &self,
        admits: &mut dyn FnMut(usize) -> bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<u32>>> {
        let (mut centroids, mut fates) = (Vec::new(), Vec::new());
        let by_identity = self.wanted == Wanted::Best;
        while fates.len() < self.sequences.len() {
            let size = (fates.len() / 4).clamp(16, MAX_BLOCK);
            let block = Vec::from_iter((fates.len()..self.sequences.len()).take(size));
            let mut hits = self.hits(&block, &centroids, self.wanted)?;
            let is_left = |at: &usize| hits[at - block[0]].is_empty();
            let left = Vec::from_iter(block.iter().copied().filter(is_left));
            let open = if by_identity { &block } else { &left };
            for (at, more) in open.iter().zip(self.hits(open, &left, Wanted::All)?) {
                hits[at - block[0]].extend(more);
            }
            for (at, hits) in block.into_iter().zip(hits) {
                let is_centroid =
                    |position: u32| fates.get(position as usize) == Some(&Some(position));
                let taker =
                    (hits.iter().filter(|hit| is_centroid(hit.reference))).min_by_key(|hit| {
                        (by_identity.then_some(Reverse(hit.identity)), hit.reference)
                    });
                let fate = taker.map(|hit| hit.reference).or_else(|| {
                    admits(at).then(|| centroids.push(at))?;
                    Some(at as u32)
                });
                fates.push(fate);
                progress.advance(1)?;
            }
        }
        Ok(fates)
    }

    /// For each of `queries`, the earlier ones of `targets` that would absorb it.
    fn hits(&self, queries: &[usize], targets: &[usize], wanted: Wanted) -> Result<Vec<Vec<Hit>>> {
        let [own, others] = [queries, targets]
            .map(|positions| Vec::from_iter(positions.iter().map(|&at| self.sequences[at])));
        let mut found = search(&own, &others, self.closeness, wanted, &Unwatched, |hits| {
            hits
        })?;
        for (&at, hits) in queries.iter().zip(&mut found) {
            hits.retain_mut(|hit| {
                let target = targets[hit.reference as usize];
                hit.reference = target as u32;
                target < at && (self.absorbs)(target, at, hit.identity)
            });
        }
        Ok(found)
    }
}

/// The OTUs of a greedy method, exactly as a [`Clusterer`](super::Clusterer) would give them. Returns `None`
/// for any other method.
pub fn by_search(
    sequences: &[Sequence],
    method: Method,
    closeness: Closeness,
    progress: &dyn Progress,
) -> Result<Option<Clustering>> {
    let wanted = match method {
        Method::Greedy => Wanted::First,
        Method::DistanceGreedy => Wanted::Best,
        _ => return Ok(None),
    };
    let walk = Walk {
        sequences: &Vec::from_iter(sequences),
        closeness,
        absorbs: &|_, _, _| true,
        wanted,
    };
    let centroids = walk.run(&mut |_| true, progress)?.into_iter().flatten();
    Ok(Some(Clustering::from_labels(Vec::from_iter(centroids))))
}
