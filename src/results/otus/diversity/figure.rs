//! Figures of diversity, and of the agreement between algorithms.

use crate::{
    plot::*,
    results::{
        otus::diversity::{Diversity, Level, RankAbundance},
        prelude::*,
    },
};

/// At most this many ranks get a tooltip.
const MOST_HINTS: usize = 200;

/// A line for each method, by its place in [`Method::ALL`].
fn lines(
    diversity: &Diversity,
    marks: &Marks,
    value: &dyn Fn(&Level, usize) -> Option<f64>,
) -> Vec<Line> {
    let values = |at| {
        diversity
            .levels
            .iter()
            .map(|(_, level)| value(level, at))
            .collect()
    };
    Method::ALL
        .into_iter()
        .enumerate()
        .map(|(at, method)| marks.line_of(method, values(at)))
        .collect()
}

/// The value of the highlighted line at the slider's threshold.
fn at_slider(lines: &[Line], marks: &Marks) -> Option<f64> {
    let step = marks
        .floor
        .and_above()
        .position(|at| at == marks.threshold)?;
    *lines.iter().find(|line| line.strong)?.values.get(step)?
}

/// An axis that covers every value of `lines`, and starts and ends on a multiple of 0.1.
fn axis(label: &str, lines: &[Line], least_high: f64) -> Axis {
    let high = (10.0 * Line::defined(lines).fold(least_high, f64::max) - 1e-9).ceil() / 10.0;
    Axis::linear(
        label,
        (10.0 * Line::defined(lines).fold(high - 0.09, f64::min)).floor() / 10.0,
        high,
    )
}

pub fn shannon(diversity: &Diversity, marks: &Marks) -> Figure {
    let lines = lines(diversity, marks, &|level, at| {
        Some(level.alphas[at]?.shannon)
    });
    let chart = marks.lines(axis("Shannon index", &lines, 0.1), &lines, &|value| {
        words::score(Some(value))
    });
    Figure {
        title: "Shannon diversity at each threshold".to_owned(),
        description: format!(
            "Line chart of the Shannon index by threshold for each algorithm. {} gives {} at {}.",
            marks.method.label(),
            words::score(at_slider(&lines, marks)),
            words::threshold(marks.threshold)
        ),
        table: diversity.table(),
        drawing: Box::new(chart),
    }
}

/// How far each other algorithm agrees with the chosen one.
pub fn agreement(diversity: &Diversity, marks: &Marks) -> Figure {
    let chosen = Method::ALL
        .iter()
        .position(|&method| method == marks.method);
    let mut lines = lines(diversity, marks, &|level, at| level.agreement[chosen?][at]);
    lines.retain(|line| !line.strong);
    let chart = marks.lines(axis("Adjusted Rand index", &lines, 1.0), &lines, &|value| {
        words::score(Some(value))
    });
    Figure {
        title: format!(
            "How well the other algorithms agree with {}",
            words::algorithm(marks.method)
        ),
        description: format!(
            "Line chart of the adjusted Rand index by threshold. Its lowest value is {}.",
            words::score(Line::defined(&lines).reduce(f64::min))
        ),
        table: diversity.agreement_table(),
        drawing: Box::new(chart),
    }
}

/// The OTUs' abundances from the largest down, on a logarithmic axis. The first curve is highlighted.
pub fn rank_abundance(curves: &[RankAbundance]) -> Figure {
    let ranks = curves.iter().map(|curve| curve.otus.len());
    let sizes = curves
        .iter()
        .filter_map(|curve| Some(curve.otus.first()?.2));
    let (ranks, most) = (ranks.max().unwrap_or(1), sizes.max().unwrap_or(1));
    let mut chart = Chart::new(
        Axis::counts("Rank of the OTU", ranks as f64),
        Axis::logarithmic("Abundance", most as f64),
    );
    let mut description = "Line chart of abundance by rank.".to_owned();
    for (at, curve) in curves.iter().enumerate() {
        // Where neighbouring OTUs have the same abundance, only the two ends of the flat stretch are drawn.
        let size = |index: Option<usize>| Some(curve.otus.get(index?)?.2);
        let points = curve
            .otus
            .iter()
            .enumerate()
            .filter(|&(at, otu)| [at.checked_sub(1), Some(at + 1)].map(size) != [Some(otu.2); 2])
            .map(|(at, otu)| (at as f64 + 1.0, Some(otu.2 as f64)));
        // Avoid the usual series colours, which stand for the algorithms.
        let (ink, marker) = [
            (Ink::Accent, Marker::Circle),
            (Ink::Muted, Marker::Square),
            (Ink::Text, Marker::Cross),
        ][at.min(2)];
        let style = Style { ink, marker };
        let name = words::threshold(curve.threshold);
        let otus = words::counted(curve.otus.len(), "OTU");
        description += &format!(" {otus} at {name}.");
        chart
            .layers
            .push(Layer::new(&name, style, Shape::Line(points.collect())).strong(at == 0));
    }
    let otus = curves.first().map_or(&[][..], |curve| &curve.otus);
    chart.columns = ((1_u32..).zip(otus).step_by(otus.len() / MOST_HINTS + 1))
        .map(|(rank, (otu, id, size))| {
            let text = format!(
                "Rank {rank}: {}\nAbundance {}",
                Clustering::name(*otu),
                words::count(*size)
            );
            (
                rank.into(),
                Hint::new(text).selecting(Select::record(id).in_view("otus")),
            )
        })
        .collect();
    Figure {
        title: "Rank abundance".to_owned(),
        description,
        table: RankAbundance::table(curves),
        drawing: Box::new(chart),
    }
}
