//! Pairs, counted by whether they belong together and whether they were put together.

use serde::{Deserialize, Serialize};

use super::{Clustering, Graph};
use crate::{Threshold, sets::pairs_among};

/// The confusion matrix of a clustering over pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// All pairs.
    pub pairs: u64,
    /// The pairs that belong together. They are conspecific for MCC_sp, and close for MCC_SW.
    pub alike: u64,
    /// The pairs that are in one OTU.
    pub together: u64,
    /// The pairs that belong together and are in one OTU, which are the true positives.
    pub both: u64,
}

impl Confusion {
    /// Compares being close at `threshold` with sharing an OTU, over all pairs of distinct sequences.
    pub fn of_close_pairs(clustering: &Clustering, graph: &Graph, threshold: Threshold) -> Self {
        let (otus, sizes) = (clustering.otus(), clustering.sizes());
        let ends = (0..).zip(otus).map(|(sequence, &otu)| {
            if sizes[otu as usize] == 1 {
                return 0;
            }
            let partners = graph.partners(sequence, threshold).iter();
            if sizes.len() == 1 {
                return partners.len() as u64;
            }
            (partners.filter(|partner| otus[partner.sequence() as usize] == otu)).count() as u64
        });
        Self {
            pairs: pairs_among(otus.len() as u64),
            alike: graph.close_pairs(threshold),
            together: sizes.iter().map(|&size| pairs_among(size.into())).sum(),
            both: ends.sum::<u64>() / 2,
        }
    }

    /// Pairs in one OTU that do not belong together.
    pub fn false_positives(&self) -> u64 {
        self.together - self.both
    }

    /// Pairs that belong together but are in different OTUs.
    pub fn false_negatives(&self) -> u64 {
        self.alike - self.both
    }

    /// Pairs that are rightly apart.
    pub fn true_negatives(&self) -> u64 {
        self.pairs - self.alike - self.false_positives()
    }

    /// Matthews' correlation coefficient, unless it is 0/0.
    pub fn mcc(&self) -> Option<f64> {
        let spread = |part: u64| part as f64 * (self.pairs - part) as f64;
        let scale = (spread(self.alike) * spread(self.together)).sqrt();
        let right = self.both as f64 * self.true_negatives() as f64;
        let wrong = self.false_positives() as f64 * self.false_negatives() as f64;
        (scale > 0.0).then(|| (right - wrong) / scale)
    }
}
