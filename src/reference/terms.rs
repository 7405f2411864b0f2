//! The numbers that describe a pair of sequences to the model. `docs/naming.md` lists them.
//!
//! Every term changes smoothly with the sequences, and depends only on sequences within 97% of the pair.
//! So trimming a few bases, or adding unrelated sequences to a file, barely moves a probability.

use std::{cmp::Ordering, hash::BuildHasher, sync::LazyLock};

use libm::{exp, log, log1p, tanh};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Naming;
use crate::{Arrange, Threshold, align::Identity, cluster::Graph};

/// A kind of evidence. The reason for a probability names the kind that moved it most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    Identity,
    /// Whether the same named species are nearest to both sequences.
    Sharing,
    /// How many named species are about equally near.
    Ties,
    /// How far the sequences are from any named species.
    Novelty,
    /// How many other sequences of the data are near.
    Neighbours,
    /// How well V4 predicts the whole gene in the sequences' order and family.
    Lineage,
}

/// Each term's name, and the evidence that it is part of.
pub(super) const TERMS: [(&str, Evidence); 16] = [
    ("one", Evidence::Identity),
    ("distance", Evidence::Identity),
    ("curve", Evidence::Identity),
    ("shared", Evidence::Sharing),
    ("overlap", Evidence::Sharing),
    ("sharp", Evidence::Sharing),
    ("ties", Evidence::Ties),
    ("candidates", Evidence::Ties),
    ("near", Evidence::Novelty),
    ("named", Evidence::Novelty),
    ("related", Evidence::Novelty),
    ("twins", Evidence::Neighbours),
    ("partners", Evidence::Neighbours),
    ("shell", Evidence::Neighbours),
    ("enclosed", Evidence::Neighbours),
    ("lineage", Evidence::Lineage),
];

/// How far the logit of a V4 pair in a community is shifted in each order and family.
static SHIFTS: LazyLock<FxHashMap<&str, f64>> = LazyLock::new(|| {
    let rows = include_str!("../../assets/reference/lineages.tsv").lines();
    let cells = rows.filter_map(|row| row.split_once('\t'));
    cells
        .filter_map(|(name, shift)| Some((name, shift.parse().ok()?)))
        .collect()
});

/// The values of a pair, in the order of [`Terms::names`].
#[derive(Clone, Copy, Debug)]
pub struct Terms(pub [f64; TERMS.len()]);

/// What is known about one sequence, in the form that is quickest to compare with another sequence.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The percentage of its bases that differ from the nearest named species.
    novelty: f64,
    /// The sum of the [`SHIFTS`] of its predicted names.
    shift: f64,
    /// A hash of each candidate species, in rising order, with a weight that falls from 1 for the
    /// nearest species to 0 at the margin.
    species: Vec<(u64, f64)>,
    /// The sums of those weights, and of their fourth powers.
    weights: [f64; 2],
    /// The sequence's weight as a neighbour. Sequences that differ only at their ends share a weight of 1.
    share: f64,
    /// Its [`nearness`] to all other sequences of the data.
    neighbours: [f64; 3],
}

/// The weights of a neighbour at this identity in three counts: very close neighbours, all neighbours, and
/// neighbours near 98%.
fn nearness(tenths: u16) -> [f64; 3] {
    let distance = f64::from(1000 - tenths) / 10.0;
    let within = |reach: f64| {
        if tenths < 1000 {
            (1.0 - distance / reach).max(0.0)
        } else {
            0.0
        }
    };
    [
        within(1.0),
        within(3.1),
        within(3.1) * (1.0 - within(1.5)) * distance / 3.0,
    ]
}

impl Profile {
    /// The profile of a sequence without neighbours.
    pub fn new(naming: &Naming) -> Self {
        let best = naming.identity.map_or(75.0, Identity::percent);
        let weight =
            |identity: &Identity| (1.0 - (best - identity.percent()) / Naming::MARGIN).max(0.0);
        let hashes = naming
            .candidates
            .iter()
            .map(|name| FxBuildHasher.hash_one(name));
        let mut species = Vec::from_iter(hashes.zip(naming.identities.iter().map(weight)));
        let sum = |power| {
            species
                .iter()
                .map(|candidate| candidate.1.powi(power))
                .sum::<f64>()
                .max(1.0)
        };
        let weights = [sum(1), sum(4)];
        species.arrange_by_key(|candidate| candidate.0);
        Self {
            novelty: 100.0 - best,
            shift: naming
                .taxonomy
                .lineage()
                .filter_map(|(_, name)| SHIFTS.get(name))
                .sum(),
            species,
            weights,
            share: 1.0,
            neighbours: [0.0; 3],
        }
    }

    /// The profile of a sequence in a dataset. The graph must reach down to 97%.
    pub fn among(naming: &Naming, graph: &Graph, sequence: u32) -> Self {
        let share = |sequence| 1.0 / (1 + graph.partners(sequence, Threshold::MAX).len()) as f64;
        let mut neighbours = [0.0; 3];
        for partner in graph.partners(sequence, Threshold::CONVENTIONAL) {
            let share = share(partner.sequence());
            for (sum, nearness) in neighbours.iter_mut().zip(nearness(partner.tenths())) {
                *sum += share * nearness;
            }
        }
        Self {
            share: share(sequence),
            neighbours,
            ..Self::new(naming)
        }
    }

    /// The two weights of each species that is a candidate for both sequences.
    fn common<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [f64; 2]> + 'a {
        let (mut a, mut b) = (0, 0);
        std::iter::from_fn(move || {
            loop {
                let (x, y) = (self.species.get(a)?, other.species.get(b)?);
                let order = x.0.cmp(&y.0);
                (a, b) = (
                    a + usize::from(order.is_le()),
                    b + usize::from(order.is_ge()),
                );
                if order == Ordering::Equal {
                    return Some([x.1, y.1]);
                }
            }
        })
    }
}

impl Terms {
    pub fn names() -> [&'static str; TERMS.len()] {
        TERMS.map(|term| term.0)
    }

    pub fn new(identity: Identity, [a, b]: [&Profile; 2]) -> Self {
        // A logarithm that stays finite at zero, and is steepest over the first few differences.
        let curve = |percent: f64| log1p(percent / 0.3);
        let distance = 100.0 - identity.percent();
        let (mut shared, mut both) = (0.0_f64, [0.0; 2]);
        for [x, y] in a.common(b) {
            shared = shared.max(x * y);
            both = [both[0] + x.min(y), both[1] + x.min(y).powi(4)];
        }
        let [overlap, sharp] =
            [0, 1].map(|at| both[at] / (a.weights[at] + b.weights[at] - both[at]));
        let [candidates, ties] = [0, 1].map(|at| log(a.weights[at] * b.weights[at]) / 2.0);
        let own = nearness(identity.tenths());
        let [twins, partners, shell] = [0, 1, 2].map(|at| {
            let others = |one: &Profile, mate: &Profile| {
                (one.neighbours[at] - mate.share * own[at]).max(0.0)
            };
            log((1.0 + others(a, b)) * (1.0 + others(b, a))) / 2.0
        });
        let near = a.novelty.min(b.novelty);
        let (named, enclosed, lineage) = (exp(-near), tanh(4.0 * shell), (a.shift + b.shift) / 2.0);
        // Far from every named species, chance decides which is nearest. The fit multiplies the terms about
        // the nearest species by this one, which falls from 1 at 94.5% identity to 0 at 86.5%.
        let related = ((13.5 - near) / 8.0).clamp(0.0, 1.0);
        Self([
            1.0,
            distance,
            curve(distance),
            shared,
            overlap,
            sharp,
            ties,
            candidates,
            curve(near),
            named,
            related,
            twins,
            partners,
            shell,
            enclosed,
            lineage,
        ])
    }
}
