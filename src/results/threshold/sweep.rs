//! Scores every algorithm at every threshold (paper §2.4).

use crate::{
    cluster::Clusterer,
    metrics::{Scores, Truth},
    parallel::Parallel,
    plot::{Line, Marks},
    results::prelude::*,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub method: Method,
    /// The scores at each threshold, from the floor up.
    pub scores: Vec<Option<Scores>>,
    /// The reason why some scores are missing, if any are.
    pub gap: Option<String>,
}

/// Scores by method and threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub floor: Threshold,
    pub series: Vec<Series>,
}

impl Sweep {
    /// Clusters and scores. `progress` advances once for each method and threshold.
    pub fn new(
        clusterer: &Clusterer,
        truth: &Truth,
        methods: &[Method],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let series: Vec<_> = methods
            .iter()
            .par_map(|&method| Series::new(clusterer, truth, method, seed, progress));
        Ok(Self {
            floor: clusterer.graph().floor(),
            series: series.into_iter().collect::<Result<_>>()?,
        })
    }

    pub fn get(&self, method: Method, threshold: Threshold) -> Option<&Scores> {
        let series = self.series.iter().find(|series| series.method == method)?;
        series.scores[threshold.tenths().checked_sub(self.floor.tenths())? as usize].as_ref()
    }

    /// The metric's value at each threshold, in ascending order.
    pub fn curve(
        &self,
        method: Method,
        metric: Metric,
    ) -> impl Iterator<Item = (Threshold, Option<f64>)> {
        self.floor.and_above().map(move |threshold| {
            let scores = self.get(method, threshold);
            (threshold, scores.and_then(|scores| scores.get(metric)))
        })
    }

    pub fn table(&self) -> Table {
        let [rr, nmi, mcc_sp, bij, mcc_sw] = Metric::ALL.map(Metric::name);
        let rows = self.series.iter().flat_map(|series| {
            self.floor
                .and_above()
                .zip(&series.scores)
                .map(|(threshold, scores)| {
                    let [rr, nmi, mcc_sp, bij, mcc_sw] =
                        Metric::ALL.map(|metric| Cell::score(scores.and_then(|s| s.get(metric))));
                    let (method, otus) =
                        (series.method.name().into(), scores.map(|s| s.otus).into());
                    [method, threshold.into(), otus, rr, nmi, mcc_sp, bij, mcc_sw]
                })
        });
        Table::new(
            ["method", "threshold", "otus", rr, nmi, mcc_sp, bij, mcc_sw],
            rows,
        )
    }
}

impl Series {
    fn new(
        clusterer: &Clusterer,
        truth: &Truth,
        method: Method,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let graph = clusterer.graph();
        let mut gap = None;
        if let Some(linkage) = method.linkage() {
            let dendrogram = clusterer.dendrogram(linkage, progress)?;
            gap = dendrogram
                .check(graph.floor())
                .err()
                .map(|reason| reason.to_string());
        }
        // Thresholds with the same close pairs give the same OTUs, so each run of them is clustered once.
        // Average neighbour is the exception, because a mean identity can fall between two such thresholds.
        let runs = match method {
            Method::Average => graph.floor().and_above().map(|one| vec![one]).collect(),
            _ => graph.runs(),
        };
        let scored: Vec<_> = runs.iter().par_map(|run| {
            progress.advance(0)?;
            let scores = match clusterer.cluster(method, run[0], seed, progress) {
                Ok(clustering) => Some(Scores::new(&clustering, truth, graph, run[0])),
                Err(Error::Unsuitable(_)) => None,
                Err(error) => return Err(error),
            };
            progress.advance(run.len() as u64).map(|()| scores)
        });
        let mut scores = Vec::new();
        for (run, scored) in runs.iter().zip(scored) {
            scores.resize(scores.len() + run.len(), scored?);
        }
        Ok(Self {
            method,
            scores,
            gap,
        })
    }
}

/// The table of a line chart. Its first column, named `heading`, has the thresholds.
pub(crate) fn line_table(
    heading: &str,
    marks: &Marks,
    lines: &[Line],
    cell: &dyn Fn(Option<f64>) -> Cell,
) -> Table {
    let row = |(step, threshold): (usize, Threshold)| {
        let values = lines.iter().map(|line| cell(line.values[step]));
        [threshold.into()].into_iter().chain(values).collect()
    };
    let names = lines.iter().map(|line| line.name.clone());
    Table {
        columns: [heading.to_owned()].into_iter().chain(names).collect(),
        rows: marks.floor.and_above().enumerate().map(row).collect(),
    }
}

/// Score every algorithm at every threshold
///
/// Columns: method threshold otus rr nmi mcc_sp bij mcc_sw
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct SweepCommand {
    /// The clustering algorithms, separated by commas [default: the five of Edgar (2018)]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_enum)]
    method: Vec<Method>,
}

#[cfg(feature = "cli")]
impl Command for SweepCommand {
    const EXAMPLES: &[&str] = &[
        "otulab sweep --example familiar",
        "otulab sweep genes.fasta --region v4 --method nn,an",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        let methods = if self.method.is_empty() {
            &Method::ALL[..]
        } else {
            &self.method
        };
        let sweep = terminal.sweep(methods)?;
        if let Some(reason) = pipeline.dataset()?.why_no_optimum() {
            terminal.note(reason);
        }
        terminal.print(&sweep.table())
    }
}

#[cfg(feature = "cli")]
impl Terminal<'_> {
    /// Scores `methods`, and says why any scores are missing.
    pub fn sweep(&self, methods: &[Method]) -> Result<Sweep> {
        let analysis = self.pipeline.analysis()?;
        let sweep = analysis.sweep(methods, self.pipeline.progress)?;
        let gaps = sweep.series.iter().filter_map(|series| series.gap.as_ref());
        gaps.for_each(|gap| self.note(gap));
        Ok(sweep)
    }
}
