//! Draws how similar each isolate is to its nearest named species.

use crate::{plot::*, results::isolates::list::Isolates, words::identity};

/// With more isolates than this, the points get no tooltips.
const MOST_HINTS: usize = 500;

/// Each isolate's identity with its nearest named species, from the highest down.
pub fn nearest_identities(isolates: &Isolates) -> Figure {
    let matched = isolates
        .0
        .iter()
        .filter_map(|row| Some((row, row.naming.identity?)));
    let matched = sorted(&Vec::from_iter(matched), |hit| {
        u32::MAX - (1e4 * hit.1.percent()) as u32
    });
    let lowest = matched
        .last()
        .map_or(100.0, |(_, value)| value.percent())
        .min(96.5);
    let mut chart = Chart::new(
        Axis::linear(
            "Isolates, highest identity first",
            0.0,
            matched.len() as f64 + 1.0,
        )
        .whole(),
        Axis::percent("Identity", (lowest - 0.5).floor(), 100.0),
    );
    chart.levels.push(Rule::new(KIM, ""));
    for (is_new, name) in [
        (false, "Matches a named species"),
        (true, "May be new: below 98.65%"),
    ] {
        let own = (1_u32..)
            .zip(&matched)
            .filter(|(_, hit)| hit.0.may_be_new() == is_new);
        let points = own.map(|(rank, (row, value))| {
            let nearest = prose::plain(&row.naming.group());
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
    let new = isolates.0.iter().filter(|row| row.may_be_new()).count();
    Figure {
        title: "How near each isolate is to a named species".to_owned(),
        description: format!(
            "Dot chart of the identity of {} with their nearest named species. The identity is below \
             {KIM}% for {new} of them.",
            words::counted(matched.len(), "isolate")
        ),
        table: isolates.table(),
        drawing: Box::new(chart),
    }
}
