//! Average linkage on the probabilities that pairs are of one species, stopped at one half.

use std::cmp::Ordering;

use super::{
    Triangle,
    chain::{self, Distances, Verdict},
};
use crate::{
    Result, cluster::Clustering, parallel::Parallel, progress::Progress, sets::DisjointSets,
};

/// Probabilities are stored as integers out of this number, so that sums and ties are exact.
const CERTAIN: u64 = 1 << 16;

/// The summed probabilities between the clusters of some sequences.
struct Sums {
    sums: Triangle<u64>,
    sizes: Vec<u64>,
}

impl Distances for Sums {
    /// A sum of probabilities, and the number of pairs in it.
    type Distance = (u64, u64);

    fn distance(&self, i: usize, j: usize) -> (u64, u64) {
        (self.sums.get(i, j), self.sizes[i] * self.sizes[j])
    }

    fn compare(&self, x: &(u64, u64), y: &(u64, u64)) -> Ordering {
        (u128::from(y.0) * u128::from(x.1)).cmp(&(u128::from(x.0) * u128::from(y.1)))
    }

    fn judge(&mut self, a: usize, b: usize) -> Verdict {
        let (sum, pairs) = self.distance(a, b);
        if 2 * sum >= CERTAIN * pairs {
            Verdict::Merge
        } else {
            Verdict::Retire
        }
    }

    fn merge(&mut self, a: usize, b: usize, others: impl Iterator<Item = usize>) {
        for other in others {
            self.sums
                .set(a, other, self.sums.get(a, other) + self.sums.get(b, other));
        }
        self.sizes[a] += self.sizes[b];
    }
}

/// Merges the two likeliest clusters for as long as their mean probability is at least one half. Every
/// sequence counts once, and a pair that is not among `pairs` has the probability 0.
pub fn by_probability(
    sequences: usize,
    pairs: impl Iterator<Item = ([u32; 2], f32)> + Clone,
    progress: &dyn Progress,
) -> Result<Clustering> {
    let pairs =
        pairs.map(|(pair, probability)| (pair, (probability * CERTAIN as f32).round() as u64));
    // Two clusters can merge only if some pair between them reaches one half, so each connected group is
    // clustered separately.
    let mut linked = DisjointSets::new(sequences);
    for ([a, b], _) in pairs.clone().filter(|pair| 2 * pair.1 >= CERTAIN) {
        linked.join(a, b);
    }
    let linked = Clustering::from_labels(
        (0..sequences as u32)
            .map(|sequence| linked.first(sequence))
            .collect(),
    );
    let groups = linked.groups();
    let empty = |group: &Vec<u32>| Sums {
        sums: Triangle(vec![0; group.len() * (group.len() - 1) / 2]),
        sizes: vec![1; group.len()],
    };
    let (mut sums, mut places) = (Vec::from_iter(groups.iter().map(empty)), vec![0; sequences]);
    for (place, &sequence) in groups.iter().flat_map(|group| group.iter().enumerate()) {
        places[sequence as usize] = place;
    }
    for ([a, b], probability) in pairs.filter(|([a, b], _)| linked.otu(*a) == linked.otu(*b)) {
        sums[linked.otu(a) as usize]
            .sums
            .set(places[a as usize], places[b as usize], probability);
    }

    let merge =
        |(mut sums, group): (Sums, &Vec<u32>)| chain::merges(&mut sums, group.len(), progress);
    let merges: Vec<_> = sums.into_iter().zip(&groups).try_par_map(merge)?;
    let mut otus = DisjointSets::new(sequences);
    for (group, merges) in groups.iter().zip(merges) {
        for (a, b, _) in merges {
            otus.join(group[a], group[b]);
        }
    }
    Ok(Clustering::from_labels(
        (0..sequences as u32)
            .map(|sequence| otus.first(sequence))
            .collect(),
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{progress::Unwatched, testing::config};

    proptest! {
        #![proptest_config(config(300))]

        #[test]
        fn it_merges_as_the_textbook_rule_does(eighths in prop::collection::vec(0..=8_u64, 45)) {
            let pairs = Vec::from_iter((0..10_u32).flat_map(|b| (0..b).map(move |a| [a, b])).zip(eighths));
            let mut labels = Vec::from_iter(0..10_u32);
            loop {
                let mean = |[x, y]: [u32; 2]| {
                    let is_between = |pair: &[u32; 2]| [[x, y], [y, x]].contains(&pair.map(|at| labels[at as usize]));
                    let between = Vec::from_iter(pairs.iter().filter(|it| is_between(&it.0)).map(|it| it.1));
                    between.iter().sum::<u64>() as f64 / between.len().max(1) as f64
                };
                let best = pairs.iter().map(|it| it.0).min_by(|&x, &y| mean(y).total_cmp(&mean(x)).then(x.cmp(&y)));
                let Some([x, y]) = best.filter(|&pair| mean(pair) >= 4.0) else { break };
                labels.iter_mut().filter(|label| **label == y).for_each(|label| *label = x);
            }
            let given = pairs.iter().map(|&(pair, eighths)| (pair, eighths as f32 / 8.0));
            prop_assert_eq!(by_probability(10, given, &Unwatched).unwrap(), Clustering::from_labels(labels));
        }
    }
}
