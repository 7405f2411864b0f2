//! Gives intervals for the best thresholds and the conspecific probabilities, by resampling species.
//!
//! Pairs are not independent, so whole species are resampled. Each resample draws as many species as the data
//! has, with replacement. The OTUs are not recomputed. A species that is drawn `w` times has weight `w`, and
//! so does each pair within it. A pair from two species has the product of their weights.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{
    cluster::Graph,
    metrics::Truth,
    results::{
        bins::{Bin, Conspecific},
        prelude::*,
        threshold::optima::ROUNDING,
        threshold::resampling::Spread,
    },
    sets::pairs_among,
};

pub const RESAMPLES: usize = 400;

type PerResample = [f64; RESAMPLES];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bootstrap {
    /// The distribution of the resamples' best thresholds.
    pub optima: Spread,
    /// Each bin from the floor up, with the middle 95% of its probability if it has any pairs.
    pub bins: Vec<(Bin, Option<[f64; 2]>)>,
}

impl Bootstrap {
    pub fn conspecific_table(&self) -> Table {
        let rows = self.bins.iter().map(|(bin, interval)| {
            let ends = [0, 1].map(|end| Cell::score(interval.map(|ends| ends[end])));
            (bin.cells(), ends)
        });
        Conspecific::table_with(["low", "high"], rows)
    }
}

/// How often each species is drawn in each resample.
fn weights(truth: &Truth, sequences: u32, seed: u64) -> Vec<[u8; RESAMPLES]> {
    let mut species: Vec<u32> = (0..sequences)
        .flat_map(|sequence| truth.species_of(sequence).iter().map(|share| share.0))
        .collect();
    species.sort_unstable();
    species.dedup();
    let mut weights = vec![[0_u8; RESAMPLES]; truth.species_bound()];
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    for resample in (0..RESAMPLES).flat_map(|resample| species.iter().map(move |_| resample)) {
        let drawn = species[random.random_range(0..species.len() as u32) as usize];
        let weight = &mut weights[drawn as usize][resample];
        *weight = weight.saturating_add(1);
    }
    weights
}

fn add(sums: &mut PerResample, weights: &[u8; RESAMPLES], value: f64) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum += f64::from(weight) * value;
    }
}

/// Adds the weighted number of pairs of records from different species, given each species' weights and number
/// of records.
fn add_mixed_pairs<'a>(
    sums: &mut PerResample,
    species: impl Iterator<Item = (&'a [u8; RESAMPLES], u32)>,
) {
    let mut before = [0.0; RESAMPLES];
    for (weights, records) in species {
        for ((sum, before), &weight) in sums.iter_mut().zip(&mut before).zip(weights) {
            let own = f64::from(weight) * f64::from(records);
            *sum += own * *before;
            *before += own;
        }
    }
}

/// The scores of a clustering in every resample, in the order of [`Metric::SPECIES`].
fn scores(
    truth: &Truth,
    clustering: &Clustering,
    weights: &[[u8; RESAMPLES]],
) -> Vec<[Option<f64>; 4]> {
    let mut cells = BTreeMap::<(u32, u32), u32>::new();
    let (mut in_species, mut in_otu) = (vec![0; weights.len()], vec![0; clustering.count()]);
    for (sequence, &otu) in (0..).zip(clustering.otus()) {
        for &(species, records) in truth.species_of(sequence) {
            *cells.entry((otu, species)).or_default() += records;
            in_species[species as usize] += records;
            in_otu[otu as usize] += records;
        }
    }
    let surprise = |part: u32| libm::log(f64::from(truth.records()) / f64::from(part));
    // Each species contributes seven terms: (0) a count of 1, (1) its fractions of OTUs, (2) whether it is
    // matched, (3) its pairs, (4) its pairs that share an OTU, (5) its part of the mutual information, and (6)
    // its part of the two entropies.
    let mut parts = vec![[0.0; 7]; weights.len()];
    for (&(otu, species), &records) in &cells {
        let (own, total) = (in_species[species as usize], in_otu[otu as usize]);
        let part = &mut parts[species as usize];
        let entropies = f64::from(records) * (surprise(own) + surprise(total));
        part[0] = 1.0;
        part[1] += f64::from(records) / f64::from(total);
        part[2] = f64::from(records == own && records == total);
        part[3] = pairs_among(own.into()) as f64;
        part[4] += pairs_among(records.into()) as f64;
        part[5] += entropies - f64::from(records) * surprise(records);
        part[6] += entropies;
    }
    let mut sums = vec![[0.0; RESAMPLES]; 7];
    for (part, weights) in parts.iter().zip(weights) {
        for (sums, &value) in sums.iter_mut().zip(part) {
            add(sums, weights, value);
        }
    }
    let (mut mixed, mut lumped) = ([0.0; RESAMPLES], [0.0; RESAMPLES]);
    add_mixed_pairs(&mut mixed, weights.iter().zip(in_species));
    let cells: Vec<_> = cells.into_iter().collect();
    for otu in cells
        .chunk_by(|a, b| a.0.0 == b.0.0)
        .filter(|otu| otu.len() > 1)
    {
        let species = otu
            .iter()
            .map(|&((_, species), records)| (&weights[species as usize], records));
        add_mixed_pairs(&mut lumped, species);
    }
    let ratio = |top: f64, bottom: f64| (bottom > 0.0).then(|| top / bottom);
    let resample = |at: usize| {
        let [species, otus, matched, alike, both, information, entropies] =
            std::array::from_fn(|part| sums[part][at]);
        let (mixed, lumped) = (mixed[at], lumped[at]);
        let (together, apart) = (both + lumped, alike - both + mixed - lumped);
        [
            ratio(species.min(otus), species.max(otus)),
            ratio(
                both * mixed - lumped * alike,
                (alike * mixed * together * apart).sqrt(),
            ),
            ratio(matched, species),
            ratio(2.0 * information, entropies),
        ]
    };
    (0..RESAMPLES).map(resample).collect()
}

/// The middle 95% of the probability of each of `bins`.
fn intervals(
    graph: &Graph,
    truth: &Truth,
    bins: &[Bin],
    weights: &[[u8; RESAMPLES]],
) -> Vec<Option<[f64; 2]>> {
    let interval = |bin: &Bin| {
        let mut pairs = BTreeMap::<(u32, u32), u64>::new();
        let mut count =
            |x: u32, y: u32, more: u64| *pairs.entry((x.min(y), x.max(y))).or_default() += more;
        for a in 0..graph.sequences() {
            let own = truth.species_of(a);
            let partners = graph
                .partners(a, graph.floor())
                .iter()
                .filter(|b| b.sequence() < a && bin.span.holds(b.tenths()));
            for (at, &(x, records)) in own.iter().enumerate() {
                let others = partners
                    .clone()
                    .flat_map(|b| truth.species_of(b.sequence()));
                let mut identical = &own[..0];
                if bin.span.holds(Threshold::MAX.tenths()) {
                    count(x, x, pairs_among(records.into()));
                    identical = &own[..at];
                }
                for &(y, others) in others.chain(identical) {
                    count(x, y, u64::from(records) * u64::from(others));
                }
            }
        }
        let (mut alike, mut mixed) = ([0.0; RESAMPLES], [0.0; RESAMPLES]);
        for ((x, y), count) in pairs {
            let (these, those) = (&weights[x as usize], &weights[y as usize]);
            if x == y {
                add(&mut alike, these, count as f64);
                continue;
            }
            for ((sum, &this), &that) in mixed.iter_mut().zip(these).zip(those) {
                *sum += f64::from(this) * f64::from(that) * count as f64;
            }
        }
        let mut shares: Vec<f64> = alike
            .iter()
            .zip(mixed)
            .filter(|&(alike, mixed)| alike + mixed > 0.0)
            .map(|(alike, mixed)| alike / (alike + mixed))
            .collect();
        shares.sort_unstable_by(f64::total_cmp);
        Spread::middle(&shares)
    };
    bins.iter().map(interval).collect()
}

/// Resamples the species [`RESAMPLES`] times, using the run's seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResampleSpecies;

impl Query for ResampleSpecies {
    type Answer = Bootstrap;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Bootstrap> {
        pipeline.dataset()?.check_optimum()?;
        let analysis = pipeline.analysis()?;
        let optima = analysis.optima(pipeline.progress)?;

        let (graph, truth) = (analysis.clusterer().graph(), analysis.truth());
        let weights = weights(truth, graph.sequences(), analysis.seed());
        let scored = analysis.at_each_threshold(
            &Method::ALL,
            Stage::Resampling,
            pipeline.progress,
            &|clusterings| {
                let score =
                    |otus: &Option<Clustering>| Some(scores(truth, otus.as_ref()?, &weights));
                clusterings.iter().map(score).collect::<Vec<_>>()
            },
        )?;
        let best = |resample: usize, method: Method, metric: Metric| {
            let method = Method::ALL.iter().position(|&other| other == method)?;
            let metric = Metric::SPECIES.iter().position(|&other| other == metric)?;
            let values = || {
                scored.iter().filter_map(|(at, scores)| {
                    Some((*at, scores[method].as_ref()?[resample][metric]?))
                })
            };
            let most = values().map(|step| step.1).reduce(f64::max)?;
            Some(values().rfind(|step| most - step.1 <= ROUNDING)?.0)
        };
        let mut bins = analysis.conspecific().map_or_else(Vec::new, |all| all.bins);
        bins.retain(|bin| !bin.span.is_below_floor() && !bin.is_withheld);
        let intervals = intervals(graph, truth, &bins, &weights);
        Ok(Bootstrap {
            optima: Spread::new(optima, RESAMPLES, &best),
            bins: bins.into_iter().zip(intervals).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cluster::Confusion;

    fn records() -> impl Strategy<Value = (Vec<(u32, u32)>, Vec<u32>)> {
        let records = prop::collection::vec((0..8_u32, 0..5_u32), 2..30);
        (records, prop::collection::vec(0..4_u32, 8))
    }

    fn is_near(ours: Option<f64>, theirs: Option<f64>) -> bool {
        ours.zip(theirs)
            .map_or(ours == theirs, |(a, b)| (a - b).abs() < 1e-8)
    }

    proptest! {
        #![proptest_config(crate::testing::config(64))]

        #[test]
        fn each_species_drawn_once_gives_the_plain_scores((records, otus) in records()) {
            let (truth, clustering) = (Truth::new(8, records), Clustering::from_labels(otus));
            let plain = truth.agreement(&clustering).unwrap();
            let expected = [Some(plain.rr()), plain.pairs.mcc(), Some(plain.bij()), plain.nmi];
            let found = scores(&truth, &clustering, &[[1; RESAMPLES]; 5])[0];
            prop_assert!((0..4).all(|at| is_near(found[at], expected[at])), "{found:?} {expected:?}");
        }

        #[test]
        fn weighted_pairs_equal_a_count_of_every_pair((records, otus) in records(), seed: u64) {
            let truth = Truth::new(8, records.clone());
            let (clustering, weights) = (Clustering::from_labels(otus), weights(&truth, 8, seed));
            let mut plain = Confusion::default();
            for (at, &(a, x)) in records.iter().enumerate() {
                for &(b, y) in &records[..at] {
                    let [this, that] = [x, y].map(|species| u64::from(weights[species as usize][3]));
                    let weight = if x == y { this } else { this * that };
                    let together = clustering.otu(a) == clustering.otu(b);
                    plain.pairs += weight;
                    plain.alike += weight * u64::from(x == y);
                    plain.together += weight * u64::from(together);
                    plain.both += weight * u64::from(together && x == y);
                }
            }
            prop_assert!(is_near(scores(&truth, &clustering, &weights)[3][1], plain.mcc()));
        }
    }
}
