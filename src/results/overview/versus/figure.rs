//! The sweeps of several runs on one chart.

use crate::{
    metrics::Scores,
    plot::*,
    results::{overview::Results, prelude::*, threshold::line_table},
};

/// A line for each run, of its score by `metric`, or of its number of OTUs if `metric` is `None`. The first
/// run is highlighted.
pub fn versus(
    runs: &[(&str, Style, &Results, Method)],
    metric: Option<Metric>,
    marks: &Marks,
) -> Figure {
    let value =
        |scores: &Scores| metric.map_or(Some(scores.otus.into()), |metric| scores.get(metric));
    let lines: Vec<_> = runs
        .iter()
        .enumerate()
        .map(|(at, &(name, style, results, method))| Line {
            name: name.to_owned(),
            style,
            strong: at == 0,
            values: marks
                .floor
                .and_above()
                .map(|threshold| value(results.sweep.get(method, threshold)?))
                .collect(),
        })
        .collect();
    let label = metric.map_or("OTUs", Metric::symbol);
    let (chart, table) = if metric.is_some() {
        let low = (10.0 * Line::defined(&lines).fold(0.9, f64::min)).floor() / 10.0;
        let chart = marks.lines(Axis::linear(label, low, 1.0), &lines, &|score| {
            words::score(Some(score))
        });
        (chart, line_table("Threshold", marks, &lines, &Cell::score))
    } else {
        let y = Axis::counts(label, Line::defined(&lines).fold(0.0, f64::max));
        let chart = marks.lines(y, &lines, &|count| words::count(count as u64));
        (
            chart,
            line_table("Threshold", marks, &lines, &|value| {
                value.map(|count| count as u64).into()
            }),
        )
    };
    Figure {
        title: metric.map_or(label, Metric::label).to_owned(),
        description: format!(
            "Line chart of {label} by threshold for {}.",
            words::counted(runs.len(), "run")
        ),
        table,
        drawing: Box::new(chart),
    }
}
