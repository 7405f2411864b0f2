//! Finds the best threshold of each genus separately (paper §4.3). Start with [`JudgeGenera`].

mod figure;

pub use figure::genera;

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    parallel::Parallel,
    progress::Quiet,
    results::{
        prelude::*,
        threshold::{Optima, Optimum},
    },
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
    /// Sorted by descending number of species, and then by name.
    pub genera: Vec<Genus>,
    /// The number of genera that were excluded, because they have one species or no species with two records.
    pub excluded: u32,
}

impl Genera {
    /// Each genus that has an optimum by `metric`, with that optimum.
    pub fn by(&self, metric: Metric) -> impl Iterator<Item = (&Genus, Optimum)> + Clone {
        self.genera
            .iter()
            .filter_map(move |genus| Some((genus, genus.optima.get(self.method, metric)?)))
    }

    /// A row for each genus and metric. All thresholds from `lowest` to `threshold` tie.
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

/// Find the best thresholds of each genus separately
///
/// Columns: genus species records metric maximum threshold lowest.
///
/// If several thresholds tie, `threshold` is the highest and `lowest` is the lowest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct JudgeGenera {
    /// The clustering algorithm
    #[cfg_attr(
        feature = "cli",
        arg(long, default_value_t, ignore_case = true, value_enum)
    )]
    pub method: Method,
}

impl Query for JudgeGenera {
    type Answer = Genera;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Genera> {
        let (dataset, method) = (pipeline.dataset()?, self.method);
        if dataset.rank != Rank::Species {
            return Err(Error::unsuitable(format!(
                "Each genus is scored against its species, but the rank is set to {}. Set the rank to species.",
                dataset.rank
            )));
        }
        dataset.check_optimum()?;
        let analysis = pipeline.analysis()?;
        let mut all = BTreeMap::<&str, Vec<&Member>>::new();
        for member in &dataset.members {
            if let Some(genus) = member.taxonomy.name(Rank::Genus) {
                all.entry(genus).or_default().push(member);
            }
        }
        all.retain(|_, members| members.iter().any(|member| member.label.is_some()));
        let all = Vec::from_iter(all);
        pipeline.progress.begin(Stage::Clustering, all.len() as u64);
        let genus = |(name, members): &(&str, Vec<&Member>)| {
            let part = analysis.part(members);
            let sweep = part
                .why_no_optimum()
                .is_none()
                .then(|| part.sweep(&[method], &Quiet(pipeline.progress)));
            let genus = sweep.transpose()?.map(|sweep| Genus {
                name: (*name).to_owned(),
                species: part.truth().species(),
                records: part.truth().records(),
                optima: Optima::of(&sweep, &[method]),
            });
            pipeline.progress.advance(1).map(|()| genus)
        };
        let judged = all.iter().try_par_map(genus)?;
        let mut genera: Vec<Genus> = judged.into_iter().flatten().collect();
        genera.arrange_by_key(|genus| Reverse(genus.species));
        let excluded = (all.len() - genera.len()) as u32;
        Ok(Genera {
            method,
            genera,
            excluded,
        })
    }
}

#[cfg(feature = "cli")]
impl Command for JudgeGenera {
    const EXAMPLES: &[&str] = &[
        "otulab genera --example familiar",
        "otulab genera --example genomes --region v4 --method nn",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let genera = self.answer(&terminal.load()?)?;
        if let count @ 1.. = genera.excluded {
            terminal.note(format!(
                "Excluded {}. A genus needs at least two species, and one of them needs two \
                 sequences.",
                crate::plot::words::ranked(count, Rank::Genus)
            ));
        }
        terminal.print(&genera.table(&Metric::SPECIES))
    }
}
