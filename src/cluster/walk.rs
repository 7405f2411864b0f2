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
    /// Which close centroids are offered a sequence. Under `Best` the most identical takes it, and else the first.
    pub wanted: Wanted,
}

impl Walk<'_> {
    /// The centroid of each sequence. One that is not absorbed is its own, if `admits` says so.
    ///
    /// Only the decisions depend on order. So a block is first searched, on all threads, against the
    /// centroids before it, and then against what is left of itself.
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
                let is_centroid = |it: u32| fates.get(it as usize) == Some(&Some(it));
                let taker = (hits.iter().filter(|it| is_centroid(it.reference)))
                    .min_by_key(|it| (by_identity.then_some(Reverse(it.identity)), it.reference));
                let fate = taker.map(|it| it.reference).or_else(|| {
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
        let [own, others] =
            [queries, targets].map(|it| Vec::from_iter(it.iter().map(|&at| self.sequences[at])));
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

/// The OTUs of a greedy method, as a [`Clusterer`](super::Clusterer) would give them; `None` of another method.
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
