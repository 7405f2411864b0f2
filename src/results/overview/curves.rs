//! Figures of the sweep: OTU counts, scores and adverse triplets by threshold.

use crate::{
    metrics::Scores,
    plot::*,
    results::{
        names::Estimate,
        otus::Triplets,
        overview::Results,
        prelude::*,
        threshold::{Sweep, line_table},
    },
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
            otus.as_deref().unwrap_or("no result"),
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
        table: line_table("Threshold", marks, &lines, &|count| {
            count.map(|count| count as u64).into()
        }),
        drawing: Box::new(chart),
    }
}

/// Each algorithm's score by one metric. A large marker shows the peak of the chosen algorithm. With an
/// `estimate`, a horizontal line shows the score of the species-level OTUs.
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
    // Fit the axis to the values, in whole tenths. On an axis from 0 the algorithms' lines would overlap.
    let low = (10.0 * Line::defined(&lines).fold(0.9, f64::min)).floor() / 10.0;
    let high = (10.0 * Line::defined(&lines).fold(low + 0.1, f64::max) - 1e-9).ceil() / 10.0;
    let mut chart = marks.lines(Axis::linear(metric.symbol(), low, high), &lines, &|value| {
        words::score(Some(value))
    });
    let optima = results.optima.as_ref();
    let peak = optima.and_then(|optima| optima.get(marks.method, metric));
    if let Some(peak) = peak {
        let point = (peak.threshold.percent(), peak.value);
        chart
            .layers
            .push(Layer::new("", marks.method, Shape::Scatter(vec![(point, None)])).strong(true));
    }
    let scores = results.sweep.get(marks.method, marks.threshold);
    let now = scores.and_then(|scores| scores.get(metric));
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
        table: line_table("Threshold", marks, &lines, &Cell::score),
        drawing: Box::new(chart),
    }
}

pub fn triplet_counts(triplets: &Triplets, marks: &Marks) -> Figure {
    let counts = triplets.counts.iter();
    let values = counts.map(|count| Some(count.triplets as f64)).collect();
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
            "Line chart of adverse triplets by threshold. The count at {1} is {0}, and the highest count is {2}.",
            words::count(now),
            words::threshold(marks.threshold),
            words::count(most as u64)
        ),
        table: triplets.table(),
        drawing: Box::new(chart),
    }
}

fn lines(sweep: &Sweep, marks: &Marks, value: &dyn Fn(&Scores) -> Option<f64>) -> Vec<Line> {
    let at_step = |scores: &Option<Scores>| value(scores.as_ref()?);
    let values = |all: &[Option<Scores>]| all.iter().map(at_step).collect();
    sweep
        .series
        .iter()
        .filter(|series| !marks.alone || series.method == marks.method)
        .map(|series| marks.line_of(series.method, values(&series.scores)))
        .collect()
}
