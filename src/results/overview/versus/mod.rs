//! Two runs side by side.

mod figure;

pub use figure::versus;

use crate::{
    plot::words,
    results::{overview::Results, prelude::*, threshold::Optimum},
};

impl Results {
    /// `measure first second`: the size of each run, its best thresholds, and how `method` does at
    /// `threshold`.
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
            (run.optima.as_ref())
                .and_then(|optima| Some(optima.consensus()?.best.threshold))
                .into()
        });
        for metric in Metric::SPECIES {
            row(&format!("Best threshold by {}", metric.symbol()), &|run| {
                (run.optima.as_ref())
                    .and_then(|_| Some(Optimum::new(&run.sweep, method(run), metric)?.threshold))
                    .into()
            });
        }
        row(&format!("OTUs at {threshold}"), &|run| {
            scores(run).map(|it| it.otus).into()
        });
        for metric in Metric::ALL {
            row(&format!("{} at {threshold}", metric.symbol()), &|run| {
                Cell::score(scores(run).and_then(|it| it.get(metric)))
            });
        }
        row(&format!("Conspecific probability at {threshold}"), &|run| {
            Cell::score((run.conspecific.as_ref()).and_then(|it| {
                it.bin(threshold.tenths())
                    .filter(|bin| !bin.span.is_below_floor())?
                    .probability()
            }))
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
