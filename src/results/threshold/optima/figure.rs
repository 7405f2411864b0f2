//! Draws the best thresholds, and tabulates them beside the paper's Table 1.

use crate::{
    plot::*,
    results::{
        prelude::*,
        threshold::optima::{Optima, Optimum, Published},
    },
};

/// A row for each metric, with a marker at each algorithm's best threshold and a line over its ties.
pub fn optima(title: &str, optima: &Optima, marks: &Marks) -> Figure {
    let rows = Metric::SPECIES.into_iter().rev();
    let names = rows
        .clone()
        .map(|metric| metric.symbol().to_owned())
        .collect();
    let mut chart = marks.chart("Best identity threshold", Axis::categories("", names));
    chart.height = Some(230.0);
    for (place, method) in Method::ALL.into_iter().enumerate() {
        let (mut points, mut ties) = (Vec::new(), Vec::new());
        for (row, metric) in rows.clone().enumerate() {
            let Some(best) = optima.get(method, metric) else {
                continue;
            };
            let x = best.threshold.percent();
            let y = row as f64 + 0.26 - 0.13 * place as f64;
            let text = format!(
                "{} by {}\n{best}, scoring {:.2}",
                method.label(),
                metric.symbol(),
                best.value
            );
            let select = Select::key("threshold", best.threshold).with("method", method);
            points.push(((x, y), Some(Hint::new(text).selecting(select))));
            ties.push(Bar {
                from: (best.lowest.percent(), y - 0.015),
                to: (x, y + 0.015),
                hint: None,
            });
        }
        chart.layers.push(Layer::new("", method, Shape::Bars(ties)));
        chart.layers.push(
            Layer::new(method.label(), method, Shape::Scatter(points))
                .strong(method == marks.method),
        );
    }
    let range = optima.consensus().map(|all| {
        format!(
            " The thresholds range from {}% to {}%, with a median of {}%.",
            all.lowest, all.highest, all.median
        )
    });
    Figure {
        title: title.to_owned(),
        description: format!(
            "Dot chart of the best threshold of each algorithm by each metric.{}",
            range.unwrap_or_default()
        ),
        table: optima.table(),
        drawing: Box::new(chart),
    }
}

/// A row for each metric and algorithm: the data's own optimum, then the paper's.
pub fn optima_beside(own: &Optima, published: Published) -> Table {
    let paper = published.optima();
    let cells = |optimum: Option<Optimum>, decimals| -> [Cell; 2] {
        [
            optimum.map(|best| best.to_string()).into(),
            optimum
                .map(|best| Cell::Number {
                    value: best.value,
                    decimals,
                })
                .into(),
        ]
    };
    let rows = Metric::SPECIES.into_iter().flat_map(|metric| {
        Method::ALL.map(|method| {
            let [threshold, score] = cells(own.get(method, metric), 3);
            let [paper_threshold, paper_score] = cells(paper.get(method, metric), 2);
            [
                metric.symbol().into(),
                method.label().into(),
                threshold,
                score,
                paper_threshold,
                paper_score,
            ]
        })
    });
    Table::new(
        [
            "Score",
            "Algorithm",
            "Best threshold (%)",
            "Value",
            "Paper’s threshold (%)",
            "Paper’s value",
        ],
        rows,
    )
}
