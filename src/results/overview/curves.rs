//! Figures of the sweep: OTU counts, scores and adverse triplets by threshold.

use crate::{
    metrics::Scores,
    plot::*,
    results::{names::Estimate, otus::Triplets, overview::Results, prelude::*, threshold::Sweep},
};

/// Each algorithm's number of OTUs, against the number of species.
pub fn otu_counts(results: &Results, rank: Rank, marks: &Marks) -> Figure {
    let (sweep, species) = (&results.sweep, results.triplets.species);
    let lines = lines(sweep, marks, &|scores| Some(scores.otus.into()));
    let most = Line::defined(&lines).fold(species.into(), f64::max);
    let mut chart = marks.lines(Axis::counts("OTUs", most), &lines, &|count| {
        words::count(count as u64)
    });
    if species > 0 {
        let rule = Rule::new(species.into(), words::ranked(species, rank));
        chart
            .levels
            .push(rule.stroked(Stroke::solid(Ink::Text, 1.2)));
    }
    let at = |threshold| {
        let otus = sweep
            .get(marks.method, threshold)
            .map(|scores| words::counted(scores.otus, "OTU"));
        format!(
            "{} at {}",
            otus.as_deref().unwrap_or("no answer"),
            words::threshold(threshold)
        )
    };
    Figure {
        description: format!(
            "Line chart of OTUs by threshold. {} gives {}, {} and {}.",
            marks.method.label(),
            at(marks.floor),
            at(marks.threshold),
            at(Threshold::MAX)
        ),
        title: "How many OTUs each threshold makes".to_owned(),
        table: table(marks, &lines, &|count| {
            (count.map(|count| count as u64)).into()
        }),
        drawing: Box::new(chart),
    }
}

/// Each algorithm's score by one metric. A large marker shows where the chosen one peaks. With an
/// `estimate`, a level line shows the score of the species-level OTUs.
pub fn scores(
    results: &Results,
    metric: Metric,
    estimate: Option<&Estimate>,
    marks: &Marks,
) -> Figure {
    let mut lines = lines(&results.sweep, marks, &|scores| scores.get(metric));
    let level = estimate
        .filter(|_| metric != Metric::MccSw && marks.method != Method::Conspecific)
        .map(|estimate| estimate.scores.get(metric));
    lines.extend(level.map(|score| {
        marks.line_of(
            Method::Conspecific,
            vec![score; marks.floor.and_above().len()],
        )
    }));
    // Whole tenths that hold every value: on an axis from 0, the algorithms could not be told apart.
    let low = (10.0 * Line::defined(&lines).fold(0.9, f64::min)).floor() / 10.0;
    let high = (10.0 * Line::defined(&lines).fold(low + 0.1, f64::max) - 1e-9).ceil() / 10.0;
    let mut chart = marks.lines(Axis::linear(metric.symbol(), low, high), &lines, &|value| {
        words::score(Some(value))
    });
    let peak = results
        .optima
        .as_ref()
        .and_then(|optima| optima.get(marks.method, metric));
    if let Some(peak) = peak {
        let point = (peak.threshold.percent(), peak.value);
        chart
            .layers
            .push(Layer::new("", marks.method, Shape::Scatter(vec![(point, None)])).strong(true));
    }
    let now = results
        .sweep
        .get(marks.method, marks.threshold)
        .and_then(|scores| scores.get(metric));
    Figure {
        title: format!("{} ({})", metric.label(), metric.symbol()),
        description: format!(
            "Line chart of {} by threshold. {} scores {} at {}{}.",
            metric.symbol(),
            marks.method.label(),
            words::score(now),
            words::threshold(marks.threshold),
            peak.map(|peak| format!(" and peaks at {peak} with {:.3}", peak.value))
                .unwrap_or_default()
        ),
        table: table(marks, &lines, &Cell::score),
        drawing: Box::new(chart),
    }
}

/// The number of adverse triplets.
pub fn triplet_counts(triplets: &Triplets, marks: &Marks) -> Figure {
    let values = triplets
        .counts
        .iter()
        .map(|count| Some(count.triplets as f64))
        .collect();
    let lines = [Line {
        name: "Adverse triplets".to_owned(),
        style: Ink::Text.into(),
        strong: true,
        values,
    }];
    let most = Line::defined(&lines).fold(0.0, f64::max);
    let mut chart = marks.lines(Axis::counts("Adverse triplets", most), &lines, &|count| {
        words::count(count as u64)
    });
    chart.layers[0].name.clear();
    let now = triplets.get(marks.threshold).unwrap_or_default().triplets;
    Figure {
        title: "Adverse triplets at each threshold".to_owned(),
        description: format!(
            "Line chart of adverse triplets by threshold: {} at {}, and at most {}.",
            words::count(now),
            words::threshold(marks.threshold),
            words::count(most as u64)
        ),
        table: triplets.table(),
        drawing: Box::new(chart),
    }
}

fn lines(sweep: &Sweep, marks: &Marks, value: &dyn Fn(&Scores) -> Option<f64>) -> Vec<Line> {
    let values = |scores: &[Option<Scores>]| {
        scores
            .iter()
            .map(|scores| value(scores.as_ref()?))
            .collect()
    };
    sweep
        .series
        .iter()
        .filter(|series| !marks.alone || series.method == marks.method)
        .map(|series| marks.line_of(series.method, values(&series.scores)))
        .collect()
}

/// A row a threshold and a column a line.
pub(crate) fn table(marks: &Marks, lines: &[Line], cell: &dyn Fn(Option<f64>) -> Cell) -> Table {
    let row = |(step, threshold): (usize, Threshold)| {
        [threshold.into()]
            .into_iter()
            .chain(lines.iter().map(|line| cell(line.values[step])))
            .collect()
    };
    Table {
        columns: ["Threshold".to_owned()]
            .into_iter()
            .chain(lines.iter().map(|line| line.name.clone()))
            .collect(),
        rows: marks.floor.and_above().enumerate().map(row).collect(),
    }
}
