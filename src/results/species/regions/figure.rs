//! Draws how many species each region tells apart.

use crate::{plot::*, results::species::regions::Resolution};

/// A bar for each region, divided into the species that it tells apart and the others. A click
/// chooses the region.
pub fn resolution(resolution: &Resolution) -> Figure {
    let rank = resolution.rank;
    let taxa = resolution.rank.plural();
    let all = resolution.compared();
    let regions = || resolution.regions.iter().rev();
    let names = regions().map(|result| {
        format!(
            "{}{}: {}",
            result.region.title().replace(" sequences", ""),
            if result.failing_primer.is_some() {
                " (missed)"
            } else {
                ""
            },
            words::count(result.count("resolved").into())
        )
    });
    let x = Axis::linear(&words::capital(taxa), 0.0, all.max(1).into()).whole();
    let mut chart = Chart::new(x, Axis::categories("", names.collect()));
    chart.height = Some(34.0 * resolution.regions.len() as f64);
    let confused = format!("Identical to another {rank}");
    let kinds = [
        ("resolved", "Told apart", Style::nth(0)),
        ("confused", &confused, Style::nth(1)),
        ("unknown", "Unknown", Ink::Muted.into()),
    ];
    for (at, (status, name, style)) in kinds.into_iter().enumerate() {
        if status == "unknown" && regions().all(|result| result.count(status) == 0) {
            continue;
        }
        let bars = (0_u32..).zip(regions()).map(|(row, result)| {
            let from: u32 = kinds[..at].iter().map(|kind| result.count(kind.0)).sum();
            // The bars differ in thickness as well as in colour.
            let (to, half) = (from + result.count(status), [0.3, 0.12, 0.05][at]);
            let share = words::percent(f64::from(to - from) / f64::from(all.max(1)));
            let text = format!(
                "{}\n{name}: {} ({share})",
                result.region.title(),
                words::ranked(to - from, rank)
            );
            Bar {
                from: (from.into(), f64::from(row) - half),
                to: (to.into(), f64::from(row) + half),
                hint: Some(Hint::new(text).selecting(Select::key("confused", &result.region))),
            }
        });
        chart.layers.push(Layer::new(
            name,
            style,
            Shape::Bars(bars.filter(|bar| bar.from.0 < bar.to.0).collect()),
        ));
    }
    let counts = resolution
        .regions
        .iter()
        .map(|result| format!("{}: {}", result.region.title(), result.count("resolved")));
    Figure {
        title: format!(
            "The {taxa} of {} that each region tells apart",
            resolution.name.as_deref().unwrap_or("this data")
        ),
        description: format!(
            "Bar chart of how many of the {all} {taxa} each region tells apart. {}.",
            Vec::from_iter(counts).join(". ")
        ),
        table: resolution.summary(),
        drawing: Box::new(chart),
    }
}
