//! Each fast path against a naive implementation that aligns every pair.

use std::cmp::Reverse;

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{
    Threshold,
    align::{Identity, align},
    progress::Unwatched,
    reads::{chimera::Parents, pick::pick, pool::Unique, *},
    sequence::Sequence,
    settings::{Definition, Picker, Settings},
    testing::{config, random},
};

/// Relatives of one gene, their erroneous reads and their chimeras. Sizes span five orders of magnitude.
fn uniques(seed: u64, count: usize) -> Vec<Unique> {
    let mut dice = Pcg64::seed_from_u64(seed);
    let mut all = vec![random(dice.random_range(60..140), seed)];
    while all.len() < count {
        let mut bases = all[dice.random_range(0..all.len())].clone();
        for _ in 0..[0, 0, 1, 1, 2][dice.random_range(0..5)] {
            let other = &all[dice.random_range(0..all.len())];
            let at = dice.random_range(0..bases.len().min(other.len()));
            bases.splice(at.., other[at..].iter().copied());
        }
        for _ in 0..[0, 0, 1, 2, 4, 16][dice.random_range(0..6)] {
            let (at, base) = (
                dice.random_range(0..bases.len()),
                b"ACGT"[dice.random_range(0..4)],
            );
            match dice.random_range(0..12) {
                0 => drop(bases.remove(at)),
                1 => bases.insert(at, base),
                2 => bases.push(base),
                _ => bases[at] = base,
            }
        }
        if !all.contains(&bases) {
            all.push(bases);
        }
    }
    let unique = |(age, bases): (usize, Vec<u8>)| {
        let size = 1 + (dice.random_range(1..100_000_u64) >> (age * 16 / count));
        Unique {
            sequence: Sequence::new(&bases).unwrap(),
            size,
            counts: vec![(0, size)],
        }
    };
    let mut uniques: Vec<_> = all.into_iter().enumerate().map(unique).collect();
    uniques.sort_by_key(|unique| (Reverse(unique.size), unique.sequence.clone()));
    uniques
}

fn identity(a: &Unique, b: &Unique) -> Identity {
    align(&a.sequence, &b.sequence)
        .tally()
        .identity(Definition::Overlap)
}

fn unoise_plainly(uniques: &[Unique]) -> (Vec<&Unique>, usize) {
    let mut centroids: Vec<&Unique> = vec![];
    for unique in uniques {
        let absorbs = |centroid: &&Unique| match identity(centroid, unique).differences() {
            0 => true,
            d => unique.size as f64 / centroid.size as f64 <= 0.5_f64.powi(2 * d as i32 + 1),
        };
        if !centroids.iter().any(absorbs) {
            centroids.push(unique);
        }
    }
    let (mut parents, mut zotus) = (Parents::default(), Vec::<&Unique>::new());
    for &centroid in &centroids {
        let abundant: Vec<_> = (0..zotus.len())
            .filter(|&at| zotus[at].size >= 16 * centroid.size)
            .collect();
        if parents
            .exact_pair_among(&centroid.sequence, &abundant)
            .is_none()
        {
            parents.push(&centroid.sequence);
            zotus.push(centroid);
        }
    }
    let chimeras = centroids.len() - zotus.len();
    (zotus, chimeras)
}

fn uparse_plainly(uniques: &[Unique]) -> (Vec<&Unique>, usize) {
    let (mut parents, mut otus, mut targets, mut chimeras) =
        (Parents::default(), vec![], vec![], 0);
    for unique in uniques {
        if targets
            .iter()
            .any(|target| identity(target, unique).is_close(Threshold::CONVENTIONAL))
        {
            continue;
        }
        let path = parents.chimeric_path_by_aligning(&unique.sequence);
        if path.is_none_or(|path| path.differences() == 0) {
            targets.push(unique.clone());
        }
        if path.is_some() {
            chimeras += 1;
        } else {
            parents.push(&unique.sequence);
            otus.push(unique);
        }
    }
    (otus, chimeras)
}

#[test]
fn the_cases_hold_chimeras_for_both_methods() {
    for picker in Picker::ALL {
        let chimeras = |seed| pick(picker, &uniques(seed, 60), &Unwatched).unwrap().1;
        assert!((0..10).map(chimeras).sum::<usize>() >= 5, "{picker}");
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn unoise_equals_the_naive_implementation(seed: u64) {
        let uniques = uniques(seed, 60);
        prop_assert_eq!(pick(Picker::Unoise, &uniques, &Unwatched).unwrap(), unoise_plainly(&uniques));
    }

    #[test]
    fn uparse_equals_the_naive_implementation(seed: u64) {
        let uniques = uniques(seed, 60);
        prop_assert_eq!(pick(Picker::Uparse, &uniques, &Unwatched).unwrap(), uparse_plainly(&uniques));
    }

    #[test]
    fn counting_kmers_loses_no_chimera(seed: u64) {
        let (uniques, mut parents) = (uniques(seed, 60), Parents::default());
        uniques[..15].iter().for_each(|unique| parents.push(&unique.sequence));
        let all: Vec<_> = (0..15).collect();
        for Unique { sequence, .. } in &uniques {
            prop_assert_eq!(parents.exact_pair(sequence, 15), parents.exact_pair_among(sequence, &all));
            prop_assert_eq!(parents.chimeric_path(sequence), parents.chimeric_path_by_aligning(sequence));
        }
    }

    #[test]
    fn a_read_goes_to_the_first_of_its_most_identical_otus(seed: u64) {
        let uniques = uniques(seed, 60);
        let mut expected = [0; 20];
        for unique in &uniques {
            let (Reverse(best), at) = (0..20).map(|at| (Reverse(identity(&uniques[at], unique)), at)).min().unwrap();
            expected[at] += unique.size * u64::from(best.is_close(Threshold::CONVENTIONAL));
        }
        let named = |unique: &Unique| NamedSequence { name: String::new(), sequence: unique.sequence.clone() };
        let otus = uniques[..20].iter().map(named).collect();
        let samples = vec![FilterStats::default()];
        let pool = Pool { uniques, samples, is_paired: false, is_scored: false, primers: vec![], notes: vec![] };
        let feature_table = pool.assign(otus, &Settings::default(), &Unwatched).unwrap();
        prop_assert_eq!(feature_table.features.iter().map(Feature::size).collect::<Vec<_>>(), expected);
    }
}
