//! A division of the distinct sequences into OTUs.

use serde::{Deserialize, Serialize};

/// The OTU of each distinct sequence. OTUs are numbered from 0, by their first sequence.
///
/// ```
/// let clustering = otulab::cluster::Clustering::from_labels(vec![2, 0, 2]);
/// assert_eq!(clustering.groups(), [vec![0, 2], vec![1]]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clustering {
    otus: Vec<u32>,
    sizes: Vec<u32>,
}

impl Clustering {
    /// Groups the sequences that share a label. Labels must be below the number of sequences.
    pub fn from_labels(mut labels: Vec<u32>) -> Self {
        let mut numbers = vec![u32::MAX; labels.len()];
        let mut sizes = Vec::with_capacity(labels.len());
        for label in &mut labels {
            let number = &mut numbers[*label as usize];
            if *number == u32::MAX {
                *number = sizes.len() as u32;
                sizes.push(0);
            }
            *label = *number;
            sizes[*number as usize] += 1;
        }
        Self {
            otus: labels,
            sizes,
        }
    }

    /// The number of OTUs.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The OTU of a sequence.
    pub fn otu(&self, sequence: u32) -> u32 {
        self.otus[sequence as usize]
    }

    /// The OTU of each sequence.
    pub fn otus(&self) -> &[u32] {
        &self.otus
    }

    /// The number of distinct sequences in each OTU.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The sequences of each OTU, in canonical order, so the most abundant comes first.
    pub fn groups(&self) -> Vec<Vec<u32>> {
        let mut groups = vec![Vec::new(); self.count()];
        for (sequence, &otu) in (0..).zip(&self.otus) {
            groups[otu as usize].push(sequence);
        }
        groups
    }

    /// The name that users see for an OTU, such as `Otu1` for the first.
    pub fn name(otu: u32) -> String {
        format!("Otu{}", otu + 1)
    }
}
