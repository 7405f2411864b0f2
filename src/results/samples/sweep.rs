//! Compares the samples at every threshold, and without clustering.

pub use super::ordination::Ordination;
use super::{
    Design, SampleSet,
    bray_curtis::{Sums, pairs},
    statistics::{correlation, r_squared, ranks},
    study::Study,
};
use crate::{parallel::both, results::prelude::*};

/// The length of [`Outcome::most_changed_pairs`].
const MOVERS: usize = 5;

/// The diversity and the ordination of the samples under one clustering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub richness: Vec<u32>,
    pub shannon: Vec<f64>,
    /// The mean Bray–Curtis distance, if there are two samples.
    pub distance: Option<f64>,
    pub ordination: Ordination,
    pub r_squared: Option<f64>,
    /// The rank correlation with the unclustered data: of richness, of the Shannon index and of the distances.
    pub agreement: [Option<f64>; 3],
    /// The pairs of samples whose distance decreases most, each with its distance before and after clustering.
    pub most_changed_pairs: Vec<([usize; 2], [f64; 2])>,
}

impl Outcome {
    pub fn mean_richness(&self) -> f64 {
        self.richness
            .iter()
            .map(|&count| f64::from(count))
            .sum::<f64>()
            / self.richness.len() as f64
    }

    pub fn mean_shannon(&self) -> f64 {
        self.shannon.iter().sum::<f64>() / self.shannon.len() as f64
    }
}

/// A study at every threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    pub method: Method,
    pub sample_set: SampleSet,
    /// The outcome when each distinct sequence is its own OTU.
    pub unclustered: Outcome,
    /// In ascending order. Some thresholds may be missing for a sparse distance matrix.
    pub levels: Vec<(Threshold, Outcome)>,
}

impl SampleSet {
    /// A row for each sample at each threshold, given the samples' richness and Shannon index there.
    pub(super) fn table(&self, levels: &[(Threshold, Vec<u32>, Vec<f64>)]) -> Table {
        let rows = self.samples.iter().enumerate().flat_map(|(at, sample)| {
            levels.iter().map(move |(threshold, richness, shannon)| {
                [
                    sample.name.as_str().into(),
                    self.group_of(sample).into(),
                    (*threshold).into(),
                    sample.reads.into(),
                    richness[at].into(),
                    Cell::score(Some(shannon[at])),
                ]
            })
        });
        Table::new(
            [
                "sample",
                "group",
                "threshold",
                "reads",
                "richness",
                "shannon",
            ],
            rows,
        )
    }
}

impl Samples {
    pub fn at(&self, threshold: Threshold) -> Option<&Outcome> {
        Some(&self.levels.iter().find(|level| level.0 == threshold)?.1)
    }

    pub fn table(&self) -> Table {
        let levels = self.levels.iter().map(|(threshold, outcome)| {
            (
                *threshold,
                outcome.richness.clone(),
                outcome.shannon.clone(),
            )
        });
        self.sample_set.table(&Vec::from_iter(levels))
    }

    pub fn summary(&self) -> Table {
        let rows = self.levels.iter().map(|(threshold, outcome)| {
            let means = [Some(outcome.mean_richness()), Some(outcome.mean_shannon())];
            let [richness, shannon] = means.map(Cell::score);
            let [distance, r2] = [outcome.distance, outcome.r_squared].map(Cell::score);
            let [a, b, c] = outcome.agreement.map(Cell::score);
            let threshold = Cell::from(*threshold);
            [threshold, richness, shannon, distance, r2, a, b, c]
        });
        Table::new(
            [
                "threshold",
                "richness",
                "shannon",
                "bray_curtis",
                "r2",
                "rho_richness",
                "rho_shannon",
                "rho_bray_curtis",
            ],
            rows,
        )
    }

    /// A table of the samples' principal coordinates.
    pub fn places(&self, points: &[[f64; 2]]) -> Table {
        let samples = self.sample_set.samples.iter();
        let rows = samples.zip(points).map(|(sample, point)| {
            let [x, y] = point.map(|value| Cell::score(Some(value)));
            [
                sample.name.as_str().into(),
                self.sample_set.group_of(sample).into(),
                x,
                y,
            ]
        });
        Table::new(["sample", "group", "axis1", "axis2"], rows)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareSamples {
    pub method: Method,
    pub design: Design,
}

impl CompareSamples {
    /// The OTUs at each threshold that can be clustered, in ascending order.
    pub(super) fn clusterings(&self, pipeline: &Pipeline) -> Result<Vec<(Threshold, Clustering)>> {
        let all = pipeline.analysis()?.at_each_threshold(
            &[self.method],
            Stage::Clustering,
            pipeline.progress,
            &|otus| otus[0].clone(),
        )?;
        Ok(all
            .into_iter()
            .filter_map(|(threshold, otus)| Some((threshold, otus?)))
            .collect())
    }
}

impl Query for CompareSamples {
    type Answer = Samples;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Samples> {
        let study = Study::of(pipeline, &self.design)?;
        let clusterings = self.clusterings(pipeline)?;
        let (sample_set, mut sums) = (&study.sample_set, Sums::new(&study));
        pipeline
            .progress
            .begin(Stage::Counting, clusterings.len() as u64);
        let values = |sums: &Sums| {
            [
                sums.richness.iter().map(|&count| count.into()).collect(),
                sums.shannon(),
                sums.distances(),
            ]
        };
        sums.change_to(
            (0..study.counts.len() as u32)
                .map(|sequence| vec![sequence])
                .collect(),
        );
        let before = sums.distances();
        let ranked = values(&sums).map(|measure| ranks(&measure));
        let outcome = |sums: &Sums| {
            let (all, count) = (values(sums), sample_set.samples.len());
            let (ordination, agreement) = both(
                || Ordination::new(count, &all[2], all[2] == before),
                || [0, 1, 2].map(|at| correlation(&ranks(&all[at]), &ranked[at])),
            );
            let [_, shannon, distances] = all;
            let mut most_changed_pairs: Vec<([usize; 2], [f64; 2])> = Vec::new();
            for ((a, b), (&was, &is)) in pairs(count)
                .zip(before.iter().zip(&distances))
                .filter(|(_, (was, is))| is < was)
            {
                let place =
                    most_changed_pairs.partition_point(|(_, [from, to])| from - to >= was - is);
                most_changed_pairs.insert(place, ([a, b], [was, is]));
                most_changed_pairs.truncate(MOVERS);
            }
            Outcome {
                richness: sums.richness.clone(),
                shannon,
                distance: (count > 1)
                    .then(|| distances.iter().sum::<f64>() / distances.len() as f64),
                r_squared: r_squared(&sample_set.samples, sample_set.groups.len(), &distances),
                ordination,
                agreement,
                most_changed_pairs,
            }
        };
        let (unclustered, mut levels) = (outcome(&sums), Vec::<(Threshold, Outcome)>::new());
        for (threshold, otus) in clusterings.into_iter().rev() {
            let level = match sums.change_to(otus.groups()) {
                true => outcome(&sums),
                false => levels.last().map_or(&unclustered, |level| &level.1).clone(),
            };
            levels.push((threshold, level));
            pipeline.progress.advance(1)?;
        }
        levels.reverse();
        Ok(Samples {
            method: self.method,
            sample_set: sample_set.clone(),
            unclustered,
            levels,
        })
    }
}
