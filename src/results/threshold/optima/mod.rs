//! Finds the best threshold of each algorithm by each metric, as in the paper's Table 1.
//!
//! Start with [`Optima`]. `published.rs` has the paper's own values, and `figure.rs` draws the table.

mod figure;
mod published;

pub use figure::{optima, optima_beside};
pub use published::Published;

use std::fmt;

use crate::{
    plot::Best,
    results::{prelude::*, threshold::sweep::Sweep},
};

/// Scores that differ by no more than this are equal, apart from rounding errors.
pub(crate) const ROUNDING: f64 = 1e-14;

/// The threshold at which one algorithm scores highest by one metric. It is displayed like a [`Best`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optimum {
    pub value: f64,
    /// The highest threshold with that score. This is the threshold that is reported.
    pub threshold: Threshold,
    /// The lowest threshold with that score.
    pub lowest: Threshold,
    /// Whether `lowest` is the floor. If so, the true optimum may be lower.
    pub at_floor: bool,
}

impl fmt::Display for Optimum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let best = Best {
            threshold: self.threshold,
            lowest: self.lowest,
            at_floor: self.at_floor,
            is_recommended: false,
        };
        formatter.write_str(&best.range())
    }
}

impl Optimum {
    /// Returns `None` if the metric is never defined, or if some scores are missing and might be higher.
    pub(crate) fn new(sweep: &Sweep, method: Method, metric: Metric) -> Option<Self> {
        sweep.get(method, sweep.floor)?;
        Self::of_curve(&Vec::from_iter(sweep.curve(method, metric)), sweep.floor)
    }

    /// The optimum of a curve whose thresholds ascend. Returns `None` if no value is defined.
    pub(crate) fn of_curve(curve: &[(Threshold, Option<f64>)], floor: Threshold) -> Option<Self> {
        let values = || curve.iter().filter_map(|&(at, value)| Some((at, value?)));
        let value = values().map(|(_, value)| value).reduce(f64::max)?;
        let best = || values().filter(|&(_, other)| value - other <= ROUNDING);
        let lowest = best().next()?.0;
        Some(Self {
            value,
            threshold: best().next_back()?.0,
            lowest,
            at_floor: lowest == floor,
        })
    }
}

/// A summary of all the optima in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consensus {
    /// With an even number of optima, this is the higher of the middle two.
    pub median: Threshold,
    pub lowest: Threshold,
    pub highest: Threshold,
    /// The median, unless other thresholds do as well or better by every algorithm and metric.
    pub best: Best,
}

/// An optimum for each species metric and method.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optima {
    pub(crate) cells: Vec<(Metric, Method, Option<Optimum>)>,
    /// The overall best threshold with its ties. It is `None` for the paper's tables, whose full scores are
    /// unknown.
    plateau: Option<Best>,
}

impl Optima {
    /// The table of data that has no optimum.
    pub fn unknown() -> Self {
        let row = |metric| Method::ALL.map(|method| (metric, method, None));
        Self::listed(Metric::SPECIES.into_iter().flat_map(row).collect())
    }

    fn listed(cells: Vec<(Metric, Method, Option<Optimum>)>) -> Self {
        Self {
            cells,
            plateau: None,
        }
    }

    /// The optima of the paper's five algorithms. They are meaningless if the data [has no best
    /// threshold](Dataset::why_no_optimum).
    pub fn new(sweep: &Sweep) -> Self {
        let methods = sweep.series.iter().map(|series| series.method);
        let papers = Vec::from_iter(methods.filter(|method| method.extra().is_none()));
        Self::of(sweep, &papers)
    }

    /// The optima of `methods` only.
    pub(crate) fn of(sweep: &Sweep, methods: &[Method]) -> Self {
        let cells = Metric::SPECIES.into_iter().flat_map(|metric| {
            methods
                .iter()
                .map(move |&method| (metric, method, Optimum::new(sweep, method, metric)))
        });
        let mut optima = Self::listed(cells.collect());
        optima.plateau = optima
            .consensus()
            .map(|all| optima.plateau(sweep, all.median));
        optima
    }

    /// Finds the best threshold among those that do at least as well as `median` on every score. The result
    /// includes the thresholds just below it that tie with it.
    fn plateau(&self, sweep: &Sweep, median: Threshold) -> Best {
        let scores = |at: Threshold| {
            let cells = self.cells.iter().filter(|cell| cell.2.is_some());
            cells.map(move |&(metric, method, _)| {
                let score = sweep.get(method, at).and_then(|scores| scores.get(metric));
                score.unwrap_or(-1.0)
            })
        };
        let is_no_worse = |a, b| scores(a).zip(scores(b)).all(|(a, b)| a >= b - ROUNDING);
        let thresholds = Vec::from_iter(sweep.floor.and_above());
        let better = |best, &at| {
            if is_no_worse(at, best) && (at > best || !is_no_worse(best, at)) {
                at
            } else {
                best
            }
        };
        let threshold = thresholds.iter().fold(median, better);
        let under = thresholds.into_iter().rev().filter(|&at| at <= threshold);
        let lowest = under.take_while(|&at| is_no_worse(at, threshold)).last();
        let best = Best::new(lowest.unwrap_or(threshold), threshold, sweep.floor);
        // A score that peaks at the floor may keep rising below the floor.
        let mut optima = self.cells.iter().filter_map(|(_, _, optimum)| *optimum);
        let is_cut_off = optima.any(|optimum| optimum.threshold == sweep.floor);
        Best {
            at_floor: best.at_floor || is_cut_off,
            ..best
        }
    }

    /// One cell of the table. MCC_SW has no cell, because it is never used to choose a threshold.
    pub fn get(&self, method: Method, metric: Metric) -> Option<Optimum> {
        self.cells
            .iter()
            .find(|cell| (cell.0, cell.1) == (metric, method))?
            .2
    }

    /// The median and the range of the optimal thresholds.
    pub fn consensus(&self) -> Option<Consensus> {
        let optima = self.cells.iter().filter_map(|(_, _, optimum)| *optimum);
        let mut thresholds = Vec::from_iter(optima.map(|best| best.threshold));
        thresholds.arrange();
        let median = *thresholds.get(thresholds.len() / 2)?;
        Some(Consensus {
            best: self
                .plateau
                .unwrap_or(Best::new(median, median, Threshold::MIN)),
            lowest: *thresholds.first()?,
            median,
            highest: *thresholds.last()?,
        })
    }

    pub fn table(&self) -> Table {
        let rows = self.cells.iter().map(|&(metric, method, optimum)| {
            let note = optimum.and_then(|optimum| {
                match (optimum.at_floor, optimum.lowest == optimum.threshold) {
                    (true, true) => Some("at or below the floor"),
                    (true, false) => Some("tied, to at or below the floor"),
                    (false, false) => Some("tied"),
                    (false, true) => None,
                }
            });
            [
                metric.name().into(),
                method.name().into(),
                Cell::score(optimum.map(|optimum| optimum.value)),
                optimum.map(|optimum| optimum.threshold).into(),
                optimum.map(|optimum| optimum.lowest).into(),
                note.into(),
            ]
        });
        Table::new(
            ["metric", "method", "maximum", "threshold", "lowest", "note"],
            rows,
        )
    }
}

/// Find the best threshold for every combination of algorithm and score, as in Table 1 of Edgar (2018)
///
/// Columns: metric method maximum threshold lowest note.
///
/// If several thresholds tie, `threshold` is the highest and `lowest` is the lowest.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct OptimumCommand;

#[cfg(feature = "cli")]
impl Command for OptimumCommand {
    const EXAMPLES: &[&str] = &[
        "otulab optimum --example genomes",
        "otulab optimum isolates.fasta --region v4 --per-species 2",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let optima = match terminal.load()?.dataset()?.why_no_optimum() {
            Some(why_no_optimum) => {
                terminal.note(why_no_optimum);
                terminal.estimate()?;
                Optima::unknown()
            }
            None => Optima::new(&terminal.sweep(&Method::ALL)?),
        };
        terminal.print(&optima.table())
    }
}
