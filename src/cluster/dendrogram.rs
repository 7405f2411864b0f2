//! The trees of a linkage, which are built once and cut at any threshold.

use serde::{Deserialize, Serialize};

use super::Clustering;
use crate::{Error, Result, Threshold};

/// Two clusters become one. Each is named by its first sequence, and `a < b`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    pub a: u32,
    pub b: u32,
    /// The identity between the clusters as a percentage, for drawing.
    pub percent: f64,
    /// The identity in tenths of a percent, rounded down exactly. Cuts use this value, and never `percent`.
    pub tenths: u16,
}

/// A tree for each component. Sequences of different trees are apart at every threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dendrogram {
    pub(super) leaves: u32,
    pub(super) trees: Vec<Vec<Merge>>,
    /// The highest identity, in tenths of a percent, at which a merge may depend on an unknown pair.
    pub(super) doubt: Option<u16>,
}

impl Dendrogram {
    /// Each component's merges, from the most similar down. Merges below the minimum identity consider only
    /// that component's stored pairs.
    pub fn trees(&self) -> &[Vec<Merge>] {
        &self.trees
    }

    /// Fails if the OTUs at `threshold` depend on pairs that a sparse distance matrix left out.
    pub fn check(&self, threshold: Threshold) -> Result<()> {
        match self.doubt.and_then(Threshold::from_tenths) {
            Some(doubt) if threshold <= doubt => Err(Error::unsuitable(format!(
                "At {doubt}% and below, average neighbour needs distances that are missing from this \
                 matrix. Give the sequences or a matrix of all pairs, or use another method."
            ))),
            _ => Ok(()),
        }
    }

    /// The OTUs at `threshold`, which must not be below the floor.
    pub fn cut(&self, threshold: Threshold) -> Result<Clustering> {
        self.check(threshold)?;
        let mut labels: Vec<u32> = (0..self.leaves).collect();
        for tree in &self.trees {
            let made = tree.partition_point(|merge| merge.tenths >= threshold.tenths());
            // From the root down, so that `a` already has its final label.
            for merge in tree[..made].iter().rev() {
                labels[merge.b as usize] = labels[merge.a as usize];
            }
        }
        Ok(Clustering::from_labels(labels))
    }
}
