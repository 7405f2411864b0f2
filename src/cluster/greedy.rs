//! Abundance-sorted greedy clustering.

use std::cmp::Reverse;

use super::{Clustering, Graph};
use crate::{Threshold, align::Identities};

/// In canonical order, each sequence joins the first close centroid or becomes one.
///
/// Equivalently, each new centroid claims its partners that are still free. That gives the same
/// OTUs, and reads only the centroids' partners.
fn first_centroids(graph: &Graph, threshold: Threshold) -> Vec<u32> {
    const FREE: u32 = u32::MAX;
    let mut centroids = vec![FREE; graph.sequences() as usize];
    for sequence in 0..graph.sequences() {
        if centroids[sequence as usize] == FREE {
            centroids[sequence as usize] = sequence;
            for partner in graph.partners(sequence, threshold) {
                let centroid = &mut centroids[partner.sequence() as usize];
                *centroid = sequence.min(*centroid);
            }
        }
    }
    centroids
}

/// Abundance greedy: each sequence goes with the first close centroid.
pub(super) fn greedy(graph: &Graph, threshold: Threshold) -> Clustering {
    Clustering::from_labels(first_centroids(graph, threshold))
}

/// Distance greedy, which is UCLUST's rule. The centroids are the same, but each sequence joins the most
/// similar earlier centroid. In a tie, it joins the first.
pub(super) fn distance_greedy(
    graph: &Graph,
    identities: &Identities,
    threshold: Threshold,
) -> Clustering {
    let firsts = first_centroids(graph, threshold);
    let nearest = |sequence: u32| {
        let mut centroids = (graph.partners(sequence, threshold).iter())
            .filter(|partner| {
                partner.sequence() < sequence
                    && firsts[partner.sequence() as usize] == partner.sequence()
            })
            .peekable();
        // Partners are sorted by identity rounded to 0.1%, so exact identities must decide within the top
        // step.
        let level = centroids.peek()?.tenths();
        let best = centroids
            .take_while(|partner| partner.tenths() == level)
            .map(|partner| partner.sequence());
        best.min_by_key(|&centroid| Reverse(identities.get(sequence, centroid)))
    };
    let sequences = 0..graph.sequences();
    Clustering::from_labels(
        sequences
            .map(|sequence| nearest(sequence).unwrap_or(sequence))
            .collect::<Vec<_>>(),
    )
}
