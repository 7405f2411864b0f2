//! Richness, Shannon's index and Bray–Curtis distances of one clustering after another.
//!
//! All three are sums over OTUs, and most OTUs stay the same from one threshold to the next. So only those
//! that go or come are taken away or added, and a whole sweep costs about as much as three thresholds.

use rustc_hash::FxHashSet;

use super::study::Study;

/// The sums of some OTUs.
pub(super) struct Sums<'a> {
    study: &'a Study,
    otus: FxHashSet<Vec<u32>>,
    pub richness: Vec<u32>,
    shannon: Vec<f64>,
    /// For each pair of samples, as the rows of a lower triangle: the sum of the smaller of their shares.
    /// It is empty if no distances are wanted.
    shared: Vec<f64>,
}

/// Each pair of so many samples, in the order of a lower triangle's rows.
pub(super) fn pairs(samples: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..samples).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// Without the rounding that adding and taking away leave, so that equal values tie.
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

    /// Its time grows with the number of samples, and not with their square.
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

    /// Becomes the sums of other OTUs, each a list of sequences. Returns whether any differ.
    pub fn change_to(&mut self, otus: Vec<Vec<u32>>) -> bool {
        let (new, old) = (FxHashSet::from_iter(otus), std::mem::take(&mut self.otus));
        old.difference(&new).for_each(|it| self.add(it, -1));
        new.difference(&old).for_each(|it| self.add(it, 1));
        self.otus = new;
        self.otus != old
    }

    fn add(&mut self, otu: &[u32], sign: i32) {
        let shares = Vec::from_iter(
            self.study
                .sum(otu)
                .into_iter()
                .map(|it| (it.0 as usize, self.study.share(it))),
        );
        // Whole rows run on vectors, which pays if a quarter of the samples have the OTU.
        let mut dense = vec![
            0.0;
            if 4 * shares.len() > self.richness.len() {
                self.richness.len()
            } else {
                0
            }
        ];
        let (factor, smaller) = (f64::from(sign), |a: f64, b: f64| if a < b { a } else { b });
        for (before, &(b, share)) in shares.iter().enumerate() {
            self.richness[b] = self.richness[b].wrapping_add_signed(sign);
            self.shannon[b] -= factor * share * libm::log(share);
            if self.shared.is_empty() {
                continue;
            }
            let row = &mut self.shared[b * b.saturating_sub(1) / 2..][..b];
            if dense.is_empty() {
                shares[..before]
                    .iter()
                    .for_each(|&(a, other)| row[a] += factor * smaller(share, other));
            } else {
                row.iter_mut()
                    .zip(&dense)
                    .for_each(|(sum, &other)| *sum += factor * smaller(share, other));
                dense[b] = share;
            }
        }
    }

    /// In nats.
    pub fn shannon(&self) -> Vec<f64> {
        self.shannon.iter().copied().map(tidy).collect()
    }

    /// For each of the [`pairs`].
    pub fn distances(&self) -> Vec<f64> {
        self.shared.iter().map(|it| tidy(1.0 - it)).collect()
    }
}
