//! Compares two runs. The table is built here, and the chart in `figure.rs`.

mod figure;

pub use figure::versus;

use crate::{
    plot::words,
    results::{
        overview::Results,
        prelude::*,
        threshold::{Optima, Optimum},
    },
};

impl Results {
    /// A table of each run's size, its best thresholds, and the scores of its algorithm at `threshold`.
    pub fn versus(runs: [&Self; 2], methods: [Method; 2], threshold: Threshold) -> Table {
        let mut rows = Vec::new();
        let mut row = |measure: &str, value: &dyn Fn(&Self) -> Cell| {
            rows.push([measure.into(), value(runs[0]), value(runs[1])]);
        };
        let method = |run: &Self| methods[usize::from(!std::ptr::eq(run, runs[0]))];
        let scores = |run: &Self| run.sweep.get(method(run), threshold).copied();
        row("Distinct sequences", &|run| run.triplets.sequences.into());
        let taxa = match runs.map(|run| run.rank) {
            [a, b] if a == b => words::capital(a.plural()),
            [a, b] => format!("Taxa ({}; {})", a.plural(), b.plural()),
        };
        row(&taxa, &|run| {
            Some(run.triplets.species).filter(|&count| count > 0).into()
        });
        row("Best threshold", &|run| {
            let consensus = run.optima.as_ref().and_then(Optima::consensus);
            consensus.map(|all| all.best.threshold).into()
        });
        for metric in Metric::SPECIES {
            row(&format!("Best threshold by {}", metric.symbol()), &|run| {
                let optimum = Optimum::new(&run.sweep, method(run), metric);
                run.optima
                    .as_ref()
                    .and(optimum)
                    .map(|best| best.threshold)
                    .into()
            });
        }
        row(&format!("OTUs at {threshold}"), &|run| {
            scores(run).map(|scores| scores.otus).into()
        });
        for metric in Metric::ALL {
            row(&format!("{} at {threshold}", metric.symbol()), &|run| {
                Cell::score(scores(run).and_then(|scores| scores.get(metric)))
            });
        }
        row(&format!("Conspecific probability at {threshold}"), &|run| {
            let bin = run
                .conspecific
                .as_ref()
                .and_then(|all| all.bin(threshold.tenths()));
            let bin = bin.filter(|bin| !bin.span.is_below_floor());
            Cell::score(bin.and_then(|bin| bin.probability()))
        });
        row(&format!("Adverse triplets at {threshold}"), &|run| {
            run.triplets
                .get(threshold)
                .map(|count| count.triplets)
                .into()
        });
        Table::new(["measure", "first", "second"], rows)
    }
}
