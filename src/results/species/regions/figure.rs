//! What each region can tell apart.

use crate::{plot::*, results::Resolution};

/// A bar for each region, divided by what becomes of the species.
pub fn resolution(resolution: &Resolution) -> Figure {
    let (rank, taxa) = (resolution.rank, resolution.rank.plural());
    let confused = format!("Identical to another {rank}");
    let parts = [
        ("resolved", "Told apart", Ink::Green),
        ("confused", &confused, Ink::Orange),
        ("lost", "Lost to the primers", Ink::Violet),
        ("not compared", "Lacks another region", Ink::Muted),
    ];
    let regions = || resolution.regions.iter().rev();
    let names = regions().map(|result| result.region.title()).collect();
    let x = Axis::linear(&words::capital(taxa), 0.0, resolution.species.len() as f64).whole();
    let mut chart = Chart::new(x, Axis::categories("", names));
    chart.height = Some(44.0 * resolution.regions.len() as f64);
    let mut ends = vec![0.0; resolution.regions.len()];
    for (verdict, name, ink) in parts {
        let mut bars = Vec::new();
        for (row, result) in regions().enumerate().filter(|it| it.1.count(verdict) > 0) {
            let (count, from) = (result.count(verdict), ends[row]);
            ends[row] += f64::from(count);
            let species = words::ranked(count, rank);
            bars.push(Bar {
                from: (from, row as f64 - 0.28),
                to: (ends[row], row as f64 + 0.28),
                hint: Some(Hint::new(format!(
                    "{}\n{name}: {species}",
                    result.region.title()
                ))),
            });
        }
        if !bars.is_empty() {
            chart.layers.push(Layer::new(
                name,
                Style {
                    ink,
                    ..Style::nth(2)
                },
                Shape::Bars(bars),
            ));
        }
    }
    let told: Vec<_> = (resolution.regions.iter())
        .map(|result| format!("{}: {}", result.region.title(), result.count("resolved")))
        .collect();
    Figure {
        title: format!(
            "The {taxa} of {}, by region",
            resolution.name.as_deref().unwrap_or("this data")
        ),
        description: format!(
            "Bar chart of the {taxa} that are told apart. {}.",
            told.join(". ")
        ),
        table: resolution.summary(),
        drawing: Box::new(chart),
    }
}
