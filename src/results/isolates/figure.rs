//! How near each isolate is to a named species.

use crate::{plot::*, results::isolates::list::Isolates, words::identity};

/// The most isolates that can be pointed at.
const MOST_HINTS: usize = 500;

/// Each isolate's identity with its nearest named species, from the highest down.
pub fn nearness(isolates: &Isolates) -> Figure {
    let matched = Vec::from_iter(
        isolates
            .0
            .iter()
            .filter_map(|it| Some((it, it.naming.identity?))),
    );
    let matched = sorted(&matched, |it| u32::MAX - (1e4 * it.1.percent()) as u32);
    let lowest = matched.last().map_or(100.0, |it| it.1.percent()).min(96.5);
    let mut chart = Chart::new(
        Axis::linear(
            "Isolates, from the nearest down",
            0.0,
            matched.len() as f64 + 1.0,
        )
        .whole(),
        Axis::percent("Identity", (lowest - 0.5).floor(), 100.0),
    );
    chart.levels.push(Rule::new(KIM, ""));
    for (is_new, name) in [
        (false, "Of a named species"),
        (true, "May be new: under 98.65%"),
    ] {
        let own = (1_u32..)
            .zip(&matched)
            .filter(|(_, it)| it.0.may_be_new() == is_new);
        let points = own.map(|(rank, (row, value))| {
            let nearest = row.naming.group();
            let hint = Hint::new(format!("{}\n{} with {nearest}", row.id, identity(*value)));
            let hint = hint.selecting(Select::record(&row.id).in_view("names"));
            (
                (rank.into(), value.percent()),
                (matched.len() <= MOST_HINTS).then_some(hint),
            )
        });
        chart.layers.push(Layer::new(
            name,
            Style::nth(is_new.into()),
            Shape::Scatter(points.collect()),
        ));
    }
    let new = isolates.0.iter().filter(|it| it.may_be_new()).count();
    Figure {
        title: "How near each isolate is to a named species".to_owned(),
        description: format!(
            "Dot chart of the identity of {} with their nearest named species. It is under {KIM}% for {new}.",
            words::counted(matched.len(), "isolate")
        ),
        table: isolates.table(),
        drawing: Box::new(chart),
    }
}
