//! Average linkage (UPGMA), weighted by abundance. Rounding errors never affect the result.
//!
//! Two means are compared in three steps. Floating point settles those that differ by more than
//! its error. Of the rest nearly all are ties, which 16S data is full of; their [`Residue`]s show
//! that in constant time. The few that remain are summed again as [`Fraction`]s.

use std::{cmp::Ordering, iter};

use rustc_hash::FxHashMap;

use super::{
    Triangle,
    chain::{self, Distances, Verdict},
    exact::{Fraction, Residue},
};
use crate::{
    Arrange, Result,
    align::{Component, Identities, Identity},
    cluster::Merge,
    parallel::Parallel,
    progress::Progress,
};

/// At least this many pairs are aligned before the distance of two clusters is checked again.
const ROUND: usize = 64;

/// Returns the merges of a component. If they stop at a merge that needs an unknown pair, it also returns
/// that merge's identity in tenths of a percent.
///
/// An unknown pair is assumed to be at the minimum identity, which is above its true identity. Every merge
/// before the first one that uses such a pair would therefore also happen with the true values. If the
/// sequences are available, the unknown pairs between two clusters are aligned before the clusters merge, and
/// the tree ends at the minimum identity.
pub(super) fn tree(
    component: &Component,
    identities: &Identities,
    abundances: &[u64],
    progress: &dyn Progress,
) -> Result<(Vec<Merge>, Option<u16>)> {
    let members = component.members();
    let mut means = Means::new(component, identities, abundances);
    let sparse = !identities.can_align() && !component.is_complete();
    let mut tree = Vec::with_capacity(members.len() - 1);
    for (a, b, mean) in chain::merges(&mut means, members.len(), progress)? {
        let tenths = means.tenths(&mean);
        if sparse && (means.pairs(&mean)).any(|(i, j)| component.get(i, j).is_none()) {
            return Ok((tree, Some(tenths)));
        }
        tree.push(Merge {
            a: members[a],
            b: members[b],
            percent: 100.0 * (1.0 - mean.distance),
            tenths,
        });
    }
    Ok((tree, None))
}

/// A snapshot of a cluster. Merging only appends to the list of members, so the snapshot stays valid.
#[derive(Clone, Copy)]
struct Cluster {
    first: usize,
    len: usize,
    weight: u64,
}

/// The mean distance, or one minus identity, of two clusters.
#[derive(Clone, Copy)]
struct Mean {
    distance: f64,
    /// The weighted sum, not yet divided by the clusters' weights.
    sum: Residue,
    between: [Cluster; 2],
}

impl Mean {
    fn weight(&self) -> Residue {
        Residue::new(self.between[0].weight) * Residue::new(self.between[1].weight)
    }
}

struct Means<'a> {
    component: &'a Component,
    identities: &'a Identities,
    /// The identity assumed for a pair that is neither stored nor in `aligned`.
    unknown: Identity,
    aligned: FxHashMap<usize, Identity>,
    inverses: FxHashMap<u32, Residue>,
    weights: Vec<u64>,
    distances: Triangle<f64>,
    sums: Triangle<Residue>,
    clusters: Vec<Cluster>,
    /// The members of each cluster as a linked list, and each list's end.
    next: Vec<usize>,
    last: Vec<usize>,
    /// If the ratio of two distances exceeds this margin, rounding cannot have changed their order.
    margin: f64,
}

/// One minus an identity, as numerator and denominator.
fn distance_of(identity: Identity) -> (u32, u32) {
    let columns = identity.columns().max(1);
    (columns - identity.matches(), columns)
}

/// A pair's part of a weighted sum of distances.
fn term([a, b]: [u64; 2], identity: Identity, inverses: &mut FxHashMap<u32, Residue>) -> Residue {
    let (differences, columns) = distance_of(identity);
    let inverse = inverses
        .entry(columns)
        .or_insert_with(|| Residue::new(columns.into()).inverse());
    ([a, b, differences.into()]
        .into_iter()
        .filter(|&factor| factor != 1))
    .fold(*inverse, |product, factor| product * Residue::new(factor))
}

impl<'a> Means<'a> {
    fn new(component: &'a Component, identities: &'a Identities, abundances: &[u64]) -> Self {
        let len = component.members().len();
        let floor = u32::from(identities.certain().tenths());
        let unknown = match identities.can_align() {
            // This is closer to the minimum identity, from below, than any real alignment can be.
            true => Identity::new(floor * 100_000 - 1, 100_000_000),
            false => Identity::new(floor, 1000),
        };
        let weights: Vec<u64> = (component.members().iter())
            .map(|&member| abundances[member as usize].max(1))
            .collect();
        let mut inverses = FxHashMap::default();
        Self {
            component,
            identities,
            unknown,
            aligned: FxHashMap::default(),
            distances: Triangle::new(component, |_, _, identity| {
                let (differences, columns) = distance_of(identity.unwrap_or(unknown));
                f64::from(differences) / f64::from(columns)
            }),
            sums: Triangle::new(component, |i, j, identity| {
                term(
                    [weights[i], weights[j]],
                    identity.unwrap_or(unknown),
                    &mut inverses,
                )
            }),
            inverses,
            clusters: (weights.iter().enumerate())
                .map(|(first, &weight)| Cluster {
                    first,
                    len: 1,
                    weight,
                })
                .collect(),
            weights,
            next: vec![0; len],
            last: (0..len).collect(),
            // No term is negative, so each of at most `len` merges adds under four epsilons of
            // relative error to each of two distances.
            margin: 1.0 + 8.0 * len as f64 * f64::EPSILON,
        }
    }

    fn members(&self, cluster: Cluster) -> impl Iterator<Item = usize> {
        iter::successors(Some(cluster.first), |&member| Some(self.next[member])).take(cluster.len)
    }

    fn pairs(&self, mean: &Mean) -> impl Iterator<Item = (usize, usize)> {
        let [a, b] = mean.between;
        (self.members(a)).flat_map(move |i| self.members(b).map(move |j| (i, j)))
    }

    fn known(&self, i: usize, j: usize) -> Option<Identity> {
        (self.component.get(i, j)).or_else(|| self.aligned.get(&Component::slot(i, j)).copied())
    }

    /// Aligns some unknown pairs between the members of two clusters, and tells whether there were any.
    fn align_some(&mut self, [few, many]: &[Vec<usize>; 2]) -> bool {
        let members = self.component.members();
        let (mut rows, mut wanted) = (Vec::new(), ROUND.max(few.len() * many.len() / 8));
        for &i in few {
            let open = Vec::from_iter(many.iter().copied().filter(|&j| self.known(i, j).is_none()));
            wanted = wanted.saturating_sub(open.len());
            rows.extend((!open.is_empty()).then_some((i, open)));
            if wanted == 0 {
                break;
            }
        }
        let align = |(i, open): &(usize, Vec<usize>)| {
            let others = Vec::from_iter(open.iter().map(|&j| members[j]));
            let row = self
                .identities
                .row(members[*i], &others)
                .into_iter()
                .flatten();
            Vec::from_iter(open.iter().map(|&j| Component::slot(*i, j)).zip(row))
        };
        let aligned: Vec<_> = rows.iter().par_map(align);
        self.aligned.extend(aligned.into_iter().flatten());
        !rows.is_empty()
    }

    /// Sums the distance of two clusters again, row by row, which keeps the error within the margin.
    fn sum_again(&mut self, a: usize, b: usize, [few, many]: &[Vec<usize>; 2]) {
        let (mut total, mut sum) = (0.0, Residue::new(0));
        for &i in few {
            let mut row = 0.0;
            for &j in many {
                let identity = self.known(i, j).unwrap_or(self.unknown);
                let (differences, columns) = distance_of(identity);
                row += self.weights[j] as f64 * f64::from(differences) / f64::from(columns);
                sum = sum
                    + term(
                        [self.weights[i], self.weights[j]],
                        identity,
                        &mut self.inverses,
                    );
            }
            total += self.weights[i] as f64 * row;
        }
        let weight = self.clusters[a].weight as f64 * self.clusters[b].weight as f64;
        self.distances.set(a, b, total / weight);
        self.sums.set(a, b, sum);
    }

    fn fraction(&self, mean: &Mean) -> Fraction {
        Fraction::mean(&mut self.pairs(mean).map(|(i, j)| {
            let identity = self.known(i, j).unwrap_or(self.unknown);
            let (differences, columns) = distance_of(identity);
            let weight = u128::from(self.weights[i]) * u128::from(self.weights[j]);
            (weight, differences, columns)
        }))
    }

    fn plain_order(&self, x: f64, y: f64) -> Option<Ordering> {
        if x * self.margin < y {
            Some(Ordering::Less)
        } else {
            (y * self.margin < x).then_some(Ordering::Greater)
        }
    }

    /// The mean identity in tenths of a percent, rounded down.
    fn tenths(&self, mean: &Mean) -> u16 {
        let steps = (1000.0 * mean.distance).round() as u16;
        let order =
            (self.plain_order(mean.distance, f64::from(steps) / 1000.0)).unwrap_or_else(|| {
                let step = Fraction::mean(&mut iter::once((1, steps.into(), 1000)));
                self.fraction(mean).compare(&step)
            });
        1000 - steps - u16::from(order.is_gt())
    }
}

impl Distances for Means<'_> {
    type Distance = Mean;

    fn distance(&self, i: usize, j: usize) -> Mean {
        Mean {
            distance: self.distances.get(i, j),
            sum: self.sums.get(i, j),
            between: [self.clusters[i], self.clusters[j]],
        }
    }

    fn compare(&self, x: &Mean, y: &Mean) -> Ordering {
        self.plain_order(x.distance, y.distance).unwrap_or_else(|| {
            if x.sum * y.weight() == y.sum * x.weight() {
                Ordering::Equal
            } else {
                self.fraction(x).compare(&self.fraction(y))
            }
        })
    }

    #[inline]
    fn compare_from(&self, i: usize, j: usize, k: usize) -> Ordering {
        self.plain_order(self.distances.get(i, j), self.distances.get(i, k))
            .unwrap_or_else(|| self.compare(&self.distance(i, j), &self.distance(i, k)))
    }

    fn judge(&mut self, a: usize, b: usize) -> Verdict {
        if !self.identities.can_align() {
            return Verdict::Merge;
        } else if self.tenths(&self.distance(a, b)) < self.identities.floor().tenths() {
            return Verdict::Retire;
        }
        let mut sides = [a, b].map(|cluster| Vec::from_iter(self.members(self.clusters[cluster])));
        sides.arrange_by_key(Vec::len);
        if !self.align_some(&sides) {
            return Verdict::Merge;
        }
        self.sum_again(a, b, &sides);
        Verdict::Again
    }

    fn merge(&mut self, a: usize, b: usize, others: impl Iterator<Item = usize>) {
        let (kept, gone) = (self.clusters[a], self.clusters[b]);
        let weight = kept.weight + gone.weight;
        let [share_a, share_b] = [kept, gone].map(|part| part.weight as f64 / weight as f64);
        for other in others {
            let distance =
                share_a * self.distances.get(a, other) + share_b * self.distances.get(b, other);
            self.distances.set(a, other, distance);
            (self.sums).set(a, other, self.sums.get(a, other) + self.sums.get(b, other));
        }
        self.clusters[a] = Cluster {
            first: a,
            len: kept.len + gone.len,
            weight,
        };
        self.next[self.last[a]] = b;
        self.last[a] = self.last[b];
    }
}
