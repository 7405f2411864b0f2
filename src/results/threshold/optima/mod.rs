//! The best threshold of each method by each metric: the paper's Table 1.

mod figure;
mod published;

pub use figure::{optima, optima_beside};
pub use published::Published;

use std::fmt;

use crate::{
    plot::Best,
    results::{prelude::*, threshold::sweep::Sweep},
};

/// Values this near are one value that was reached by different arithmetic.
pub(crate) const ROUNDING: f64 = 1e-14;

/// Where one method scores highest by one metric. It displays as a [`Best`] does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optimum {
    pub value: f64,
    /// The highest threshold with that value, which is the one to name.
    pub threshold: Threshold,
    /// The lowest threshold with that value.
    pub lowest: Threshold,
    /// Whether `lowest` is the floor, so that the optimum may lie below what was swept.
    pub at_floor: bool,
}

impl fmt::Display for Optimum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            threshold,
            lowest,
            at_floor,
            ..
        } = *self;
        formatter.write_str(
            &Best {
                threshold,
                lowest,
                at_floor,
                is_advised: false,
            }
            .range(),
        )
    }
}

impl Optimum {
    /// None if the metric is never defined, or if the method lacks scores that might be higher.
    pub(crate) fn new(sweep: &Sweep, method: Method, metric: Metric) -> Option<Self> {
        sweep.get(method, sweep.floor)?;
        Self::of_curve(&Vec::from_iter(sweep.curve(method, metric)), sweep.floor)
    }

    /// That of any values by rising threshold. None if none is defined.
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

/// What all the optima of a table say together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consensus {
    /// The middle one; of two, the higher.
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
    /// None where the sweep is not at hand, as for the paper's.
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

    /// The optima of the paper's methods in a sweep. They mean nothing if its dataset has an obstacle.
    pub fn new(sweep: &Sweep) -> Self {
        let methods = sweep.series.iter().map(|series| series.method);
        Self::of(
            sweep,
            &methods
                .filter(|it| it.extra().is_none())
                .collect::<Vec<_>>(),
        )
    }

    /// The same of these methods.
    pub(crate) fn of(sweep: &Sweep, methods: &[Method]) -> Self {
        let cells = Metric::SPECIES.into_iter().flat_map(|metric| {
            (methods.iter())
                .map(move |&method| (metric, method, Optimum::new(sweep, method, metric)))
        });
        let mut optima = Self::listed(cells.collect());
        optima.plateau = optima
            .consensus()
            .map(|all| optima.plateau(sweep, all.median));
        optima
    }

    /// Of the thresholds that are worse than `median` by no score, the best; with those next under
    /// it that tie with it.
    fn plateau(&self, sweep: &Sweep, median: Threshold) -> Best {
        let scores = |at: Threshold| {
            let cells = self.cells.iter().filter(|cell| cell.2.is_some());
            cells.map(move |&(metric, method, _)| {
                (sweep.get(method, at).and_then(|it| it.get(metric))).unwrap_or(-1.0)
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
        // A score that peaks on the floor may well go on rising under it.
        let is_cut_off = self.cells.iter().any(|cell| {
            cell.2
                .is_some_and(|optimum| optimum.threshold == sweep.floor)
        });
        Best {
            at_floor: best.at_floor || is_cut_off,
            ..best
        }
    }

    /// One cell. MCC_SW has none, since it is never used to pick a threshold.
    pub fn get(&self, method: Method, metric: Metric) -> Option<Optimum> {
        (self.cells.iter())
            .find(|cell| (cell.0, cell.1) == (metric, method))?
            .2
    }

    /// The median and the range of the optimal thresholds.
    pub fn consensus(&self) -> Option<Consensus> {
        let mut thresholds: Vec<_> = (self.cells.iter())
            .filter_map(|cell| Some(cell.2?.threshold))
            .collect();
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

    /// `metric method maximum threshold lowest note`.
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

/// Find each method's best threshold by each metric: the paper's Table 1 for this data
///
/// Columns: metric method maximum threshold lowest note. Where thresholds tie, `threshold` is the
/// highest of them and `lowest` the lowest.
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
