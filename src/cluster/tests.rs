//! Each method against its textbook rule, on identities that are full of ties.

use std::{cmp::Reverse, sync::Arc};

use proptest::{collection::vec, prelude::*, sample::select};

use super::*;
use crate::{
    Threshold,
    align::{Identities, Identity, Pair},
    cluster::Confusion,
    limits::Limits,
    metrics::{Metric, Scores, Truth},
    progress::Unwatched,
    results::{Conspecific, Triplets},
    testing::config,
};

/// Every number of columns divides this, so that the textbook can sum in integers.
const SCALE: u64 = 3 * 7 * 1000;

#[derive(Debug)]
struct Case {
    matrix: Vec<Vec<Identity>>,
    abundances: Vec<u64>,
    /// The sequence and the species of each labelled record.
    records: Vec<(u32, u32)>,
}

fn case() -> impl Strategy<Value = Case> {
    let identity = (select(&[100_u32, 100, 150, 175, 250][..]), 0..16_u32)
        .prop_map(|(columns, differences)| Identity::new(columns - differences, columns));
    (1..13_usize).prop_flat_map(move |len| {
        let parts = (
            vec(identity.clone(), len * len),
            vec(select(&[1_u64, 1, 1, 2, 3, 1 << 40][..]), len),
            vec((0..len as u32, 0..5_u32), 0..20),
        );
        parts.prop_map(move |(values, mut abundances, records)| {
            abundances.sort_by_key(|&abundance| Reverse(abundance));
            let value = |a: usize, b: usize| match a == b {
                true => Identity::FULL,
                false => values[a.min(b) * len + a.max(b)],
            };
            let row = |a| (0..len).map(|b| value(a, b)).collect();
            Case {
                matrix: (0..len).map(row).collect(),
                abundances,
                records,
            }
        })
    })
}

fn pairs_of(len: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..len).flat_map(move |a| (a + 1..len).map(move |b| (a, b)))
}

impl Case {
    fn len(&self) -> usize {
        self.matrix.len()
    }

    /// A clusterer that knows the pairs for which `known` holds.
    fn knowing(&self, known: impl Fn(Identity) -> bool + Clone) -> Clusterer {
        let pairs = pairs_of(self.len()).map(|(a, b)| Pair {
            a: a as u32,
            b: b as u32,
            identity: self.matrix[a][b],
        });
        let pairs = pairs.filter(move |pair| known(pair.identity));
        let identities = Identities::from_pairs(self.len(), FLOOR, pairs, &Limits::PAGE);
        Clusterer::new(Arc::new(identities.unwrap()), self.abundances.clone())
    }

    fn clusterer(&self) -> Clusterer {
        self.knowing(|_| true)
    }

    /// The identity between two clusters, as a fraction of `SCALE`.
    fn between(&self, linkage: Linkage, x: &[usize], y: &[usize]) -> [num_bigint::BigUint; 2] {
        let terms = x.iter().flat_map(|&a| {
            y.iter().map(move |&b| {
                let identity = self.matrix[a][b];
                let value = SCALE * u64::from(identity.matches()) / u64::from(identity.columns());
                let weight = u128::from(self.abundances[a]) * u128::from(self.abundances[b]);
                (u128::from(value), weight)
            })
        });
        let (sum, weight) = match linkage {
            Linkage::Single => (terms.max().unwrap().0, 1),
            Linkage::Complete => (terms.min().unwrap().0, 1),
            Linkage::Average => terms.fold((0, 0), |(sum, total), (value, weight)| {
                (sum + value * weight, total + weight)
            }),
        };
        [sum.into(), weight.into()]
    }

    fn agglomerate(&self, linkage: Linkage, threshold: Threshold) -> Clustering {
        let mut clusters: Vec<Vec<usize>> = (0..self.len()).map(|one| vec![one]).collect();
        while let Some(((a, b), [sum, weight])) = pairs_of(clusters.len())
            .map(|(a, b)| ((a, b), self.between(linkage, &clusters[a], &clusters[b])))
            .min_by(|(_, x), (_, y)| (&y[0] * &x[1]).cmp(&(&x[0] * &y[1])))
            && sum * 1000_u32 >= weight * SCALE * threshold.tenths()
        {
            let gone = clusters.remove(b);
            clusters[a].extend(gone);
        }
        let label = |one| clusters.iter().position(|it| it.contains(&one)).unwrap() as u32;
        Clustering::from_labels((0..self.len()).map(label).collect())
    }

    fn close_against(&self, otus: &[u32], threshold: Threshold) -> Confusion {
        confusion(pairs_of(self.len()).map(|(a, b)| {
            let close = self.matrix[a][b].is_close(threshold);
            (close, otus[a] == otus[b])
        }))
    }
}

const FLOOR: Threshold = Threshold::DEFAULT_FLOOR;

fn cut(clusterer: &Clusterer, method: Method, threshold: Threshold) -> Clustering {
    clusterer.cluster(method, threshold, 0, &Unwatched).unwrap()
}

fn confusion(pairs: impl Iterator<Item = (bool, bool)>) -> Confusion {
    pairs.fold(Confusion::default(), |sum, (alike, together)| Confusion {
        pairs: sum.pairs + 1,
        alike: sum.alike + u64::from(alike),
        together: sum.together + u64::from(together),
        both: sum.both + u64::from(alike && together),
    })
}

/// The entropy of some values, and how many distinct ones there are.
fn entropy<T: Ord>(values: impl Iterator<Item = T>) -> (f64, usize) {
    let mut values: Vec<_> = values.collect();
    values.sort();
    let shares = (values.chunk_by(T::eq)).map(|same| same.len() as f64 / values.len() as f64);
    shares.fold((0.0, 0), |(sum, count), p| (sum - p * p.ln(), count + 1))
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn linkages_follow_the_textbook_and_its_tie_rule(case in case()) {
        let clusterer = case.clusterer();
        for method in [Method::Nearest, Method::Average, Method::Furthest] {
            for threshold in FLOOR.and_above().step_by(5) {
                let naive = case.agglomerate(method.linkage().unwrap(), threshold);
                prop_assert_eq!(cut(&clusterer, method, threshold), naive, "{} {}", method, threshold);
            }
        }
    }

    #[test]
    fn a_sparse_matrix_gives_the_right_otus_or_none(case in case()) {
        let (full, sparse) = (case.clusterer(), case.knowing(|identity| identity.is_close(FLOOR)));
        for method in Method::ALL {
            for threshold in FLOOR.and_above() {
                match sparse.cluster(method, threshold, 0, &Unwatched) {
                    Ok(otus) => prop_assert_eq!(otus, cut(&full, method, threshold)),
                    Err(_) => prop_assert_eq!(method, Method::Average),
                }
            }
        }
    }

    #[test]
    fn greedy_joins_the_first_close_centroid(case in case()) {
        let clusterer = case.clusterer();
        for threshold in FLOOR.and_above() {
            let mut labels: Vec<u32> = Vec::new();
            for (one, row) in case.matrix.iter().enumerate() {
                let fits = |&other: &usize| labels[other] == other as u32 && row[other].is_close(threshold);
                labels.push((0..one).find(fits).unwrap_or(one) as u32);
            }
            prop_assert_eq!(cut(&clusterer, Method::Greedy, threshold), Clustering::from_labels(labels));
        }
    }

    #[test]
    fn distance_greedy_joins_the_most_identical_centroid(case in case()) {
        let clusterer = case.clusterer();
        for threshold in FLOOR.and_above() {
            let mut labels: Vec<u32> = Vec::new();
            for (one, row) in case.matrix.iter().enumerate() {
                let fits = |&other: &usize| labels[other] == other as u32 && row[other].is_close(threshold);
                labels.push((0..one).rev().filter(fits).max_by_key(|&other| row[other]).unwrap_or(one) as u32);
            }
            prop_assert_eq!(cut(&clusterer, Method::DistanceGreedy, threshold), Clustering::from_labels(labels));
        }
    }

    #[test]
    fn every_move_of_opticlust_raises_the_true_mcc(case in case(), seed in 0..9_u64) {
        let (clusterer, threshold) = (case.clusterer(), Threshold::CONVENTIONAL);
        let mut labels: Vec<u32> = (0..case.len() as u32).collect();
        let (mut mcc, mut unused) = (0.0, case.len() as u32..);
        let otus = opticlust(clusterer.graph(), threshold, seed, &mut |step| {
            labels[step.sequence as usize] = step.joins.map_or_else(|| unused.next().unwrap(), |other| labels[other as usize]);
            assert_eq!(case.close_against(&labels, threshold).mcc(), Some(step.mcc));
            assert!(step.mcc > mcc);
            mcc = step.mcc;
        });
        let last = case.close_against(otus.otus(), threshold);
        if last.alike == last.pairs {
            prop_assert_eq!(otus.count(), 1);
        } else {
            prop_assert_eq!(last, case.close_against(&labels, threshold));
        }
    }

    #[test]
    fn metrics_follow_their_definitions(case in case(), method in select(&Method::ALL[..])) {
        let (clusterer, threshold) = (case.clusterer(), Threshold::CONVENTIONAL);
        let otus = cut(&clusterer, method, threshold);
        let truth = Truth::new(case.len(), case.records.iter().copied());
        let scores = Scores::new(&otus, &truth, clusterer.graph(), threshold);
        prop_assert_eq!(scores.close, case.close_against(otus.otus(), threshold));

        let cells: Vec<_> = case.records.iter().map(|&(sequence, species)| (otus.otu(sequence), species)).collect();
        let (by_otu, n) = entropy(cells.iter().map(|cell| cell.0));
        let (by_species, s) = entropy(cells.iter().map(|cell| cell.1));
        let information = by_otu + by_species - entropy(cells.iter()).0;
        let matched = cells.iter().filter(|x| cells.iter().all(|y| (x.0 == y.0) == (x.1 == y.1)));
        let pairs = confusion(pairs_of(cells.len()).map(|(a, b)| (cells[a].1 == cells[b].1, cells[a].0 == cells[b].0)));
        let [tp, fp, fn_, tn] = [pairs.both, pairs.false_positives(), pairs.false_negatives(), pairs.true_negatives()].map(|count| count as f64);
        for (metric, naive) in [
            (Metric::Rr, s.min(n) as f64 / s.max(n) as f64),
            (Metric::Nmi, 2.0 * information / (by_otu + by_species)),
            (Metric::Bij, entropy(matched).1 as f64 / s as f64),
            (Metric::MccSp, (tp * tn - fp * fn_) / ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt()),
        ] {
            match scores.get(metric) {
                Some(value) => prop_assert!((value - naive).abs() < 1e-8, "{}: {} {}", metric, value, naive),
                None => prop_assert!(naive.is_nan(), "{}: {}", metric, naive),
            }
        }
    }

    #[test]
    fn conspecific_bins_hold_each_pair_of_records(case in case()) {
        let truth = Truth::new(case.len(), case.records.iter().copied());
        for bin in Conspecific::new(case.clusterer().graph(), &truth).bins {
            let held: Vec<_> = pairs_of(case.records.len())
                .map(|(a, b)| (case.records[a], case.records[b]))
                .filter(|(x, y)| bin.span.holds(case.matrix[x.0 as usize][y.0 as usize].tenths()))
                .collect();
            let conspecific = held.iter().filter(|(x, y)| x.1 == y.1).count();
            prop_assert_eq!((bin.pairs, bin.conspecific), (held.len() as u64, conspecific as u64));
        }
    }

    #[test]
    fn triplets_have_exactly_two_close_pairs(case in case()) {
        let clusterer = case.clusterer();
        let truth = Truth::new(case.len(), case.records.iter().copied());
        let counts = Triplets::new(&clusterer, &truth, &Unwatched).unwrap();
        for threshold in FLOOR.and_above() {
            let close = |a: usize, b: usize| a != b && case.matrix[a][b].is_close(threshold);
            let naive: Vec<_> = pairs_of(case.len())
                .flat_map(|(a, c)| (0..case.len()).map(move |b| [a, b, c]))
                .filter(|&[a, b, c]| close(a, b) && close(b, c) && !close(a, c))
                .map(|triplet| triplet.map(|one| one as u32))
                .collect();
            let mut listed = Vec::new();
            Triplets::list(&clusterer, threshold, &mut |triplet| {
                listed.push(triplet);
                Ok::<_, ()>(())
            })
            .unwrap();
            listed.sort_by_key(|&[a, b, c]| (a, c, b));
            prop_assert_eq!(&listed, &naive);

            let (count, members) = (counts.get(threshold).unwrap(), naive.as_flattened());
            let species = case.records.iter().filter(|record| members.contains(&record.0)).map(|record| record.1);
            prop_assert_eq!(count.triplets as usize, naive.len());
            prop_assert_eq!(count.sequences as usize, entropy(members.iter()).1);
            prop_assert_eq!(count.species as usize, entropy(species).1);
        }
    }
}

#[test]
fn the_mean_of_98_and_96_percent_is_close_at_97() {
    let percents = [[100, 99, 98], [99, 100, 96], [98, 96, 100]];
    let row = |row: [u32; 3]| row.map(|matches| Identity::new(matches, 100)).to_vec();
    let case = Case {
        matrix: percents.map(row).into(),
        abundances: vec![1; 3],
        records: Vec::new(),
    };
    let count = |at: &str| cut(&case.clusterer(), Method::Average, at.parse().unwrap()).count();
    assert_eq!((count("97"), count("97.1")), (1, 2));
}
