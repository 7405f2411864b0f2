//! Summarises the best thresholds over many variants of a dataset, such as random draws of a few assemblies
//! per species.

use std::num::NonZeroU32;

use crate::{
    prepare::prepare,
    progress::Quiet,
    results::{prelude::*, threshold::optima::Optima},
    settings::Settings,
};

pub const DRAWS: usize = 20;

/// One best threshold, in the data and in its variants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scatter {
    /// The best threshold of the full data.
    pub own: Option<Threshold>,
    /// The best threshold of each variant that has one, in ascending order.
    pub variants: Vec<Threshold>,
    /// Whether the full data's best threshold may be below the floor. If so, the variants' thresholds may be
    /// too.
    pub at_floor: bool,
}

impl Scatter {
    /// The ends of the middle 95% of the variants.
    pub fn interval(&self) -> Option<[Threshold; 2]> {
        Spread::middle(&self.variants)
    }

    /// With an even number of variants, this is the higher of the middle two.
    pub fn median(&self) -> Option<Threshold> {
        self.variants.get(self.variants.len() / 2).copied()
    }
}

/// The optima of variants of a dataset. Where thresholds tie, the highest counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    /// The median of the optima of all methods and metrics.
    pub overall: Scatter,
    pub cells: Vec<(Metric, Method, Scatter)>,
}

impl Spread {
    /// `best` returns the best threshold of the variant with a given index.
    pub(crate) fn new(
        own: &Optima,
        variants: usize,
        best: &dyn Fn(usize, Method, Metric) -> Option<Threshold>,
    ) -> Self {
        let scatter = |own: Option<Threshold>, at_floor, mut variants: Vec<Threshold>| {
            variants.arrange();
            Scatter {
                own,
                variants,
                at_floor,
            }
        };
        let (mut by_variant, mut cells) = (vec![Vec::new(); variants], Vec::new());
        for metric in Metric::SPECIES {
            for method in Method::ALL {
                let Some(optimum) = own.get(method, metric) else {
                    continue;
                };
                let found = by_variant
                    .iter_mut()
                    .enumerate()
                    .filter_map(|(variant, all)| {
                        best(variant, method, metric).inspect(|&threshold| all.push(threshold))
                    });
                cells.push((
                    metric,
                    method,
                    scatter(Some(optimum.threshold), optimum.at_floor, found.collect()),
                ));
            }
        }
        let medians = by_variant
            .into_iter()
            .filter_map(|all| scatter(None, false, all).median());
        let overall = scatter(
            own.consensus().map(|all| all.best.threshold),
            own.consensus().is_some_and(|all| all.best.at_floor),
            medians.collect(),
        );
        Self { overall, cells }
    }

    /// The ends of the middle 95% of sorted values.
    pub(crate) fn middle<T: Copy>(sorted: &[T]) -> Option<[T; 2]> {
        let outside = sorted.len() / 40;
        Some([*sorted.get(outside)?, sorted[sorted.len() - 1 - outside]])
    }

    /// The first row, `all`, is the median of the other rows.
    pub fn table(&self) -> Table {
        let cells = self
            .cells
            .iter()
            .map(|(metric, method, scatter)| (metric.name(), method.name(), scatter));
        let rows = [("all", "all", &self.overall)].into_iter().chain(cells);
        let rows = rows.map(|(metric, method, scatter)| {
            let [low, high] = [0, 1].map(|end| scatter.interval().map(|ends| ends[end]).into());
            [
                metric.into(),
                method.into(),
                scatter.own.into(),
                low,
                scatter.median().into(),
                high,
            ]
        });
        Table::new(
            ["metric", "method", "threshold", "low", "median", "high"],
            rows,
        )
    }
}

/// Finds the best thresholds in [`DRAWS`] random draws of at most `most` assemblies per species. It draws from
/// all assemblies in the files, with consecutive seeds that start at the run's seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawAssemblies {
    pub most: NonZeroU32,
}

impl Query for DrawAssemblies {
    type Answer = Spread;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Spread> {
        let pipeline = pipeline.with(|settings| settings.per_species = None);
        let most = self.most;
        pipeline.dataset()?.check_optimum()?;
        let (collection, analysis) = (pipeline.collection()?, pipeline.analysis()?);
        let optima = analysis.optima(pipeline.progress)?;

        pipeline.progress.begin(Stage::Resampling, DRAWS as u64);
        let draw = |number: usize| {
            let settings = Settings {
                per_species: Some(most),
                seed: pipeline.settings.seed.wrapping_add(number as u64),
                ..pipeline.settings.clone()
            };
            let drawn = prepare(&collection, &settings, &Quiet(pipeline.progress))?.statuses;
            let part =
                analysis.filtered(&|member| drawn[member.record as usize].excluded.is_none());
            if let Some(why_no_optimum) = part.why_no_optimum() {
                return Err(Error::unsuitable(format!(
                    "Drawing at most {most} per species leaves too little data. {why_no_optimum}"
                )));
            }
            let optima = Optima::new(&part.sweep(&Method::ALL, &Quiet(pipeline.progress))?);
            pipeline.progress.advance(1).map(|()| optima)
        };
        let draws = (0..DRAWS).map(draw).collect::<Result<Vec<_>>>()?;
        Ok(Spread::new(optima, DRAWS, &|draw, method, metric| {
            Some(draws[draw].get(method, metric)?.threshold)
        }))
    }
}
