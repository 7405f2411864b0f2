//! The barcode gap as a scatter chart.

use super::{Gaps, SpeciesGap};
use crate::{plot::*, results::prelude::*, words::identity};

/// A point for each species with two records. The threshold suits those right of and under its lines.
pub fn gaps(gaps: &Gaps, threshold: Threshold, selected: Option<&str>) -> Figure {
    let (rank, floor) = (gaps.rank, gaps.floor.percent());
    // Whatever is under the floor stands in a margin, so that a few far points squeeze no others.
    let margin = ((100.0 - floor) / 8.0).max(0.1);
    let place = |it: Option<Identity>| {
        it.filter(|it| it.is_close(gaps.floor))
            .map_or(floor - margin / 2.0, Identity::percent)
    };
    let axis = |label: &str| {
        let ticks = Axis::percent("", floor, 100.0)
            .ticks(5.0)
            .into_iter()
            .filter(|it| it.0 > floor + margin / 2.0);
        let under = (
            floor - margin / 2.0,
            format!("<{}", words::threshold(gaps.floor)),
        );
        Axis::percent(label, floor - margin, 100.0)
            .named([under].into_iter().chain(ticks).collect())
    };
    let mut chart = Chart::new(
        axis(&format!("Least identity within the {rank}")),
        axis(&format!("Highest with another {rank}")),
    );
    let (at, line) = (threshold.percent(), Stroke::solid(Ink::Accent, 2.0));
    chart.height = Some(320.0);
    chart
        .rules
        .push(Rule::new(at, words::threshold(threshold)).stroked(line));
    chart.levels.push(Rule::new(at, "").stroked(line));
    let corner = vec![
        (at, Some((floor - margin, at))),
        (100.0, Some((floor - margin, at))),
    ];
    chart
        .layers
        .push(Layer::new("", Ink::Accent, Shape::Band(corner)));
    chart.layers.push(Layer::new(
        "",
        Ink::Muted,
        Shape::Guide(vec![(floor, floor), (100.0, 100.0)]),
    ));
    let point = |it: &SpeciesGap| {
        let shown = |it: Option<Identity>| {
            it.map_or(format!("under {}", words::threshold(gaps.floor)), identity)
        };
        let other = it.nearest.as_ref().map_or("any other", |it| &it.0);
        let text = format!(
            "{}\nWithin: {}\nWith {other}: {}",
            it.name,
            shown(it.least()),
            shown(it.highest())
        );
        (
            (place(it.least()), place(it.highest())),
            Some(Hint::new(text).selecting(Select::species(&it.name))),
        )
    };
    let kind = |it: &SpeciesGap| {
        if it.suits(threshold) {
            0
        } else if it.has_gap(gaps.floor) == Some(true) {
            1
        } else {
            2
        }
    };
    let kinds = [
        ("The threshold is in its gap", 0),
        ("Its gap is elsewhere", 2),
        ("No gap", 1),
    ];
    for (index, (name, style)) in kinds.into_iter().enumerate() {
        let points = Vec::from_iter(gaps.plotted().filter(|it| kind(it) == index).map(point));
        let name = format!("{name} ({})", words::count(points.len() as u64));
        chart
            .layers
            .push(Layer::new(&name, Style::nth(style), Shape::Scatter(points)));
    }
    if let Some(chosen) = gaps.plotted().find(|it| Some(&*it.name) == selected) {
        let style = Style {
            ink: Ink::Text,
            marker: Marker::Cross,
        };
        chart.layers.push(
            Layer::new(&chosen.name, style, Shape::Scatter(vec![point(chosen)])).strong(true),
        );
    }
    Figure {
        title: format!("The barcode gap of each {rank}"),
        description: format!(
            "Scatter chart of the least identity within each {rank} against its highest with another. {} have a gap, and {} lies in {}.",
            gaps.with_gap(),
            words::threshold(threshold),
            gaps.suited(threshold)
        ),
        table: gaps.table(),
        drawing: Box::new(chart),
    }
}
