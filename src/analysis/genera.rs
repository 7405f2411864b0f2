//! The best threshold of each genus by itself (paper §4.3).

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Analysis, Optima, Optimum};
use crate::{
    Error, Result,
    cluster::Method,
    input::Rank,
    metrics::Metric,
    prepare::{Dataset, Member},
    progress::{Progress, Quiet, Stage},
    table::{Cell, Table},
};

/// A genus with at least two species, of which one has two records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genus {
    pub name: String,
    pub species: u32,
    pub records: u32,
    pub optima: Optima,
}

/// Every genus that has an optimum of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genera {
    pub method: Method,
    /// By falling number of species, then by name.
    pub genera: Vec<Genus>,
    /// The genera that have one species, or no species with two records.
    pub left_out: u32,
}

impl Genera {
    /// Fails if no genus of a dataset can be judged by its species.
    pub fn check(dataset: &Dataset) -> Result<()> {
        if dataset.rank != Rank::Species {
            return Err(Error::Unsuitable(format!(
                "A genus is judged by its species, and the truth here is the {}. Set the rank to \
                 species.",
                dataset.rank
            )));
        }
        dataset.check_optimum()
    }

    /// Each genus that has an optimum by `metric`, with that optimum.
    pub fn by(&self, metric: Metric) -> impl Iterator<Item = (&Genus, Optimum)> + Clone {
        (self.genera.iter())
            .filter_map(move |genus| Some((genus, genus.optima.get(self.method, metric)?)))
    }

    /// `genus species records metric maximum threshold lowest`, where thresholds tie from `lowest`.
    pub fn table(&self, metrics: &[Metric]) -> Table {
        let rows = self.genera.iter().flat_map(|genus| {
            metrics.iter().map(move |&metric| {
                let best = genus.optima.get(self.method, metric);
                [
                    genus.name.as_str().into(),
                    genus.species.into(),
                    genus.records.into(),
                    metric.name().into(),
                    Cell::score(best.map(|best| best.value)),
                    best.map(|best| best.threshold).into(),
                    best.map(|best| best.lowest).into(),
                ]
            })
        });
        let columns = [
            "genus",
            "species",
            "records",
            "metric",
            "maximum",
            "threshold",
            "lowest",
        ];
        Table::new(columns, rows)
    }
}

impl Analysis {
    /// Clusters and scores the records of each genus alone. Nothing is aligned again.
    pub fn genera(&self, method: Method, progress: &dyn Progress) -> Result<Genera> {
        let dataset = self.dataset();
        Genera::check(dataset)?;
        let mut all = BTreeMap::<&str, Vec<&Member>>::new();
        for member in &dataset.members {
            if let Some(genus) = member.taxonomy.name(Rank::Genus) {
                all.entry(genus).or_default().push(member);
            }
        }
        let all: Vec<_> = (all.into_iter())
            .filter(|(_, members)| members.iter().any(|member| member.label.is_some()))
            .collect();
        progress.begin(Stage::Clustering, all.len() as u64);
        let genus = |(name, members): &(&str, Vec<&Member>)| {
            let part = self.part(members);
            let sweep =
                (part.obstacle().is_none()).then(|| part.sweep(&[method], &Quiet(progress)));
            let genus = sweep.transpose()?.map(|sweep| Genus {
                name: (*name).to_owned(),
                species: part.truth().species(),
                records: part.truth().records(),
                optima: Optima::of(&sweep, &[method]),
            });
            progress.advance(1).map(|()| genus)
        };
        let judged = all.par_iter().map(genus).collect::<Result<Vec<_>>>()?;
        let mut genera: Vec<Genus> = judged.into_iter().flatten().collect();
        genera.sort_by_key(|genus| Reverse(genus.species));
        let left_out = (all.len() - genera.len()) as u32;
        Ok(Genera {
            method,
            genera,
            left_out,
        })
    }
}
