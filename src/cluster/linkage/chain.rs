//! The nearest-neighbour chain (Murtagh 1983), which finds a linkage's merges in quadratic time.
//!
//! The textbook rule merges the most similar pair of clusters and, among equals, the pair with
//! the smallest lower index, then the smallest higher one. A chain merges any two clusters that
//! are each other's nearest. It builds the same tree if the order of pairs is strict and a merged
//! cluster is never nearer to a third than both its parts were. Both hold with ties too: under
//! average and complete linkage a merged cluster equals the nearer part only if it equals both,
//! and then it has the index, and so the rank, of the first.

use std::cmp::Ordering;

use crate::{Arrange, Result, progress::Progress};

/// The number of merges between two checks for cancellation.
const MERGES_PER_CHECK: usize = 256;

/// What becomes of two clusters that are each other's nearest.
pub(super) enum Verdict {
    Merge,
    /// The distance was only a lower bound and has now risen, so the search must be repeated.
    Again,
    /// The clusters are below the minimum identity, so neither can join anything above it.
    Retire,
}

/// The distances between the clusters of a component. A cluster is identified by the position of its first
/// member.
pub(super) trait Distances {
    /// The distance of two clusters, which stays valid after they merge.
    type Distance: Copy;

    fn distance(&self, i: usize, j: usize) -> Self::Distance;

    /// Orders the nearer first.
    fn compare(&self, x: &Self::Distance, y: &Self::Distance) -> Ordering;

    /// Orders the distances from `i` to `j` and to `k`.
    fn compare_from(&self, i: usize, j: usize, k: usize) -> Ordering {
        self.compare(&self.distance(i, j), &self.distance(i, k))
    }

    fn judge(&mut self, _a: usize, _b: usize) -> Verdict {
        Verdict::Merge
    }

    /// Makes `b` part of `a`. `others` are all remaining clusters but these.
    fn merge(&mut self, a: usize, b: usize, others: impl Iterator<Item = usize>);
}

/// The merges of `len` positions, in the order of the textbook rule.
pub(super) fn merges<D: Distances>(
    distances: &mut D,
    len: usize,
    progress: &dyn Progress,
) -> Result<Vec<(usize, usize, D::Distance)>> {
    let mut active: Vec<usize> = (0..len).collect();
    let mut chain = Vec::with_capacity(len);
    let mut merges = Vec::with_capacity(len - 1);
    while active.len() > 1 {
        let tip = chain.pop().unwrap_or(active[0]);
        // Among equals `min_by` takes the first, as the tie rule does.
        let nearest = (active.iter().copied().filter(|&other| other != tip))
            .min_by(|&j, &k| distances.compare_from(tip, j, k))
            .expect("two clusters are active");
        if chain.pop_if(|previous| *previous == nearest).is_none() {
            chain.extend([tip, nearest]);
            continue;
        }
        let (a, b) = (tip.min(nearest), tip.max(nearest));
        match distances.judge(a, b) {
            Verdict::Merge => (),
            // The earlier links of the chain hold, since no distance fell.
            Verdict::Again => {
                chain.push(nearest);
                progress.advance(0)?;
                continue;
            }
            Verdict::Retire => {
                active.retain(|cluster| ![a, b].contains(cluster));
                continue;
            }
        }
        merges.push((a, b, distances.distance(a, b)));
        active.retain(|&cluster| cluster != b);
        distances.merge(a, b, active.iter().copied().filter(|&other| other != a));
        if merges.len() % MERGES_PER_CHECK == 0 {
            progress.advance(0)?;
        }
    }
    merges.arrange_by(|x, y| (distances.compare(&x.2, &y.2)).then((x.0, x.1).cmp(&(y.0, y.1))));
    Ok(merges)
}
