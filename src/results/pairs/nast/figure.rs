//! The paper's Fig. 2: identity by NAST against identity by pairwise alignment.

use crate::{
    plot::*,
    results::pairs::nast::{NastPair, NastTrial},
    words::identity,
};

/// A scatterplot of the pairs. Pairs with the same two identities share a point, and a click selects the first
/// of them.
pub fn nast(trial: &NastTrial, selected: Option<&[String; 2]>) -> Figure {
    let place = |pair: &NastPair| (pair.pairwise.percent(), pair.nast.percent());
    let identities = trial.pairs.iter().map(|pair| pair.nast.percent());
    let lowest = identities.fold(90.0, f64::min);
    let mut chart = Chart::new(
        Axis::percent("Identity by pairwise alignment", 90.0, 100.0),
        Axis::percent("Identity by NAST", lowest.floor(), 100.0),
    );
    chart.height = Some(320.0);
    chart.layers.push(Layer::new(
        "",
        Ink::Muted,
        Shape::Guide(vec![(90.0, 90.0), (100.0, 100.0)]),
    ));
    let all = trial.points();
    for (is_lower, name, style) in [
        (false, "Not lower", Style::nth(0)),
        (true, "Lower by NAST", Style::nth(1)),
    ] {
        let points = all
            .iter()
            .filter(|alike| (alike[0].nast < alike[0].pairwise) == is_lower);
        let points = points.map(|alike| {
            let NastPair {
                ids: [a, b],
                pairwise,
                nast,
            } = alike[0];
            let mut text = format!(
                "{a} and {b}\nPairwise: {}\nNAST: {}",
                identity(*pairwise),
                identity(*nast)
            );
            if alike.len() > 1 {
                text += &format!("\n{} here", words::counted(alike.len(), "pair"));
            }
            (
                place(alike[0]),
                Some(Hint::new(text).selecting(Select::records(a, b))),
            )
        });
        chart
            .layers
            .push(Layer::new(name, style, Shape::Scatter(points.collect())));
    }
    if let Some(pair) = trial.pairs.iter().find(|pair| Some(&pair.ids) == selected) {
        let point = Shape::Scatter(vec![(place(pair), None)]);
        let style = Style {
            ink: Ink::Text,
            ..Style::nth(3)
        };
        let layer = Layer::new("Shown below", style, point);
        chart.layers.push(layer.strong(true));
    }
    let [lower, higher] = trial.lower_and_higher();
    Figure {
        title: "The same pairs, aligned two ways".to_owned(),
        description: format!(
            "Scatterplot of {}. NAST gives a lower identity for {lower}, and a higher for {higher}.",
            words::counted(trial.pairs.len(), "pair")
        ),
        table: trial.table(),
        drawing: Box::new(chart),
    }
}
