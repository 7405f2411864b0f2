//! The barcode gap as a scatter chart.

use super::{Gaps, SpeciesGap};
use crate::{plot::*, results::prelude::*, words::identity};

/// A point for each species with at least two records. The threshold separates the species in the shaded
/// corner, to the right of its vertical line and below its horizontal line.
pub fn gaps(gaps: &Gaps, threshold: Threshold, selected: Option<&str>) -> Figure {
    let (rank, floor) = (gaps.rank, gaps.floor.percent());
    // Identities below the floor are drawn in a margin, so that a few distant points do not squeeze the others
    // together.
    let margin = ((100.0 - floor) / 8.0).max(0.1);
    let place = |value: Option<Identity>| {
        value
            .filter(|value| value.is_close(gaps.floor))
            .map_or(floor - margin / 2.0, Identity::percent)
    };
    let axis = |label: &str| {
        let ticks = Axis::percent("", floor, 100.0)
            .ticks(5.0)
            .into_iter()
            .filter(|tick| tick.0 > floor + margin / 2.0);
        let under = (
            floor - margin / 2.0,
            format!("<{}", words::threshold(gaps.floor)),
        );
        Axis::percent(label, floor - margin, 100.0)
            .named([under].into_iter().chain(ticks).collect())
    };
    let mut chart = Chart::new(
        axis(&format!("Lowest identity within the {rank}")),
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
    let point = |species: &SpeciesGap| {
        let shown = |value: Option<Identity>| {
            value.map_or(format!("below {}", words::threshold(gaps.floor)), identity)
        };
        let other = species
            .nearest
            .as_ref()
            .map_or("any other", |nearest| &nearest.0);
        let text = format!(
            "{}\nWithin: {}\nWith {other}: {}",
            species.name,
            shown(species.least()),
            shown(species.highest())
        );
        (
            (place(species.least()), place(species.highest())),
            Some(Hint::new(text).selecting(Select::species(&species.name))),
        )
    };
    let kind = |species: &SpeciesGap| {
        if species.suits(threshold) {
            0
        } else if species.has_gap(gaps.floor) == Some(true) {
            1
        } else {
            2
        }
    };
    let kinds = [
        ("Separated at this threshold", 0),
        ("Gap at another threshold", 2),
        ("No gap", 1),
    ];
    for (index, (name, style)) in kinds.into_iter().enumerate() {
        let points = Vec::from_iter(
            gaps.plotted()
                .filter(|species| kind(species) == index)
                .map(point),
        );
        let name = format!("{name} ({})", words::count(points.len() as u64));
        chart
            .layers
            .push(Layer::new(&name, Style::nth(style), Shape::Scatter(points)));
    }
    if let Some(chosen) = gaps
        .plotted()
        .find(|species| Some(&*species.name) == selected)
    {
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
            "Scatter chart of the lowest identity within each {rank} against its highest identity with \
             another {rank}. There is a gap for {}, and {} falls inside {} of the gaps.",
            words::ranked(gaps.with_gap() as u32, rank),
            words::threshold(threshold),
            gaps.suited(threshold)
        ),
        table: gaps.table(),
        drawing: Box::new(chart),
    }
}
