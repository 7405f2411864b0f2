//! Updates richness, the Shannon index and Bray–Curtis distances from one clustering to the next.
//!
//! All three are sums over OTUs, and most OTUs stay the same from one threshold to the next. So only the OTUs
//! that disappear are subtracted, and only the new ones are added. A whole sweep then costs about as much as
//! three thresholds.

use rustc_hash::FxHashSet;

use super::study::Study;

/// The running sums for the current OTUs.
pub(super) struct Sums<'a> {
    study: &'a Study,
    otus: FxHashSet<Vec<u32>>,
    pub richness: Vec<u32>,
    shannon: Vec<f64>,
    /// For each of the [`pairs`] of samples, the sum over OTUs of the smaller relative abundance. This is 1
    /// minus the Bray–Curtis distance. It is empty if no distances are wanted.
    shared: Vec<f64>,
}

/// Every pair of sample indices, in the order of the rows of a lower triangular matrix.
pub(super) fn pairs(samples: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..samples).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// Removes the rounding errors of repeated adding and subtracting, so that equal values tie.
fn tidy(value: f64) -> f64 {
    ((value * 1e10).round() / 1e10).max(0.0) + 0.0
}

impl<'a> Sums<'a> {
    pub fn new(study: &'a Study) -> Self {
        let samples = study.sample_set.samples.len();
        Self {
            shared: vec![0.0; samples * (samples - 1) / 2],
            ..Self::without_distances(study)
        }
    }

    /// Skips the distances, so that the time is linear in the number of samples instead of quadratic.
    pub fn without_distances(study: &'a Study) -> Self {
        let samples = study.sample_set.samples.len();
        Self {
            study,
            otus: FxHashSet::default(),
            richness: vec![0; samples],
            shannon: vec![0.0; samples],
            shared: Vec::new(),
        }
    }

    /// Updates the sums to new OTUs, each a list of sequences. Returns whether any OTU changed.
    pub fn change_to(&mut self, otus: Vec<Vec<u32>>) -> bool {
        let (new, old) = (FxHashSet::from_iter(otus), std::mem::take(&mut self.otus));
        old.difference(&new).for_each(|otu| self.add(otu, -1));
        new.difference(&old).for_each(|otu| self.add(otu, 1));
        self.otus = new;
        self.otus != old
    }

    fn add(&mut self, otu: &[u32], sign: i32) {
        let counts = self.study.sum(otu).into_iter();
        let shares =
            Vec::from_iter(counts.map(|count| (count.0 as usize, self.study.share(count))));
        // A dense row can use vector instructions. That is faster once a quarter of the samples have the OTU.
        let samples = self.richness.len();
        let is_common = 4 * shares.len() > samples;
        let mut dense = vec![0.0; if is_common { samples } else { 0 }];
        let (factor, smaller) = (f64::from(sign), |a: f64, b: f64| if a < b { a } else { b });
        for (before, &(b, share)) in shares.iter().enumerate() {
            self.richness[b] = self.richness[b].wrapping_add_signed(sign);
            self.shannon[b] -= factor * share * libm::log(share);
            if self.shared.is_empty() {
                continue;
            }
            let row = &mut self.shared[b * b.saturating_sub(1) / 2..][..b];
            if dense.is_empty() {
                for &(a, other) in &shares[..before] {
                    row[a] += factor * smaller(share, other);
                }
            } else {
                for (sum, &other) in row.iter_mut().zip(&dense) {
                    *sum += factor * smaller(share, other);
                }
                dense[b] = share;
            }
        }
    }

    /// Each sample's Shannon index, with natural logarithms.
    pub fn shannon(&self) -> Vec<f64> {
        self.shannon.iter().copied().map(tidy).collect()
    }

    /// The Bray–Curtis distance of each of the [`pairs`].
    pub fn distances(&self) -> Vec<f64> {
        self.shared
            .iter()
            .map(|shared| tidy(1.0 - shared))
            .collect()
    }
}
