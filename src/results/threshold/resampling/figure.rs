//! The intervals of the best thresholds and of the conspecific probabilities.

use crate::{
    plot::*,
    results::{
        prelude::*,
        threshold::resampling::{Bootstrap, Scatter, Spread},
    },
};

/// The middle 95% of a best threshold, such as `99.1–99.6%`.
pub fn interval(scatter: &Scatter) -> String {
    let range = |[lowest, threshold]: [Threshold; 2]| {
        Best {
            threshold,
            lowest,
            at_floor: scatter.at_floor,
            is_recommended: false,
        }
        .range()
    };
    scatter.interval().map_or("unknown".to_owned(), range)
}

/// The range of the overall best threshold, and of the chosen algorithm's best threshold by each metric.
/// `variants` names what was varied, for the legend.
pub fn optima_spread(title: &str, variants: &str, spread: &Spread, marks: &Marks) -> Figure {
    let cells = spread.cells.iter().filter(|cell| cell.1 == marks.method);
    let scatters = [("Overall", &spread.overall)]
        .into_iter()
        .chain(cells.map(|cell| (cell.0.symbol(), &cell.2)));
    let rows = scatters.filter_map(|(name, scatter)| {
        let marked = scatter.own?;
        let text = format!(
            "{name}\nThis data: {}\n{variants}: {}",
            words::threshold(marked),
            interval(scatter)
        );
        let hint = Hint::new(text).selecting(Select::key("threshold", marked));
        Some(Range {
            name: name.to_owned(),
            range: scatter.interval(),
            marked,
            hint,
        })
    });
    Figure {
        title: title.to_owned(),
        description: format!(
            "Chart of ranges of the best threshold. {variants} put the overall best threshold at {}.",
            interval(&spread.overall)
        ),
        table: spread.table(),
        drawing: Box::new(range_chart(
            rows.collect(),
            ["This data", variants],
            36.0,
            marks,
        )),
    }
}

/// The conspecific probability within its interval.
pub fn conspecific_intervals(bootstrap: &Bootstrap, rank: Rank, marks: &Marks) -> Figure {
    let mut chart = marks.chart(
        "Identity of the pair",
        Axis::percent(&format!("Same-{rank} pairs"), 0.0, 100.0),
    );
    let (mut band, mut line, mut description) = (Vec::new(), Vec::new(), String::new());
    for (bin, ends) in &bootstrap.bins {
        let x = bin.span.middle();
        band.push((x, ends.map(|[low, high]| (100.0 * low, 100.0 * high))));
        line.push((x, bin.probability().map(|share| 100.0 * share)));
        let summary =
            bin.probability()
                .zip(*ends)
                .map_or("no pairs".to_owned(), |(share, [low, high])| {
                    let [share, low, high] = [share, low, high].map(words::percent);
                    format!("{share}, from {low} to {high}")
                });
        if bin.span.holds(marks.threshold.tenths()) {
            description = format!(" At {}: {summary}.", bin.span);
        }
        let select = Threshold::from_tenths(bin.span.from).map(|at| Select::key("threshold", at));
        let text = format!("Identity {}\n{summary}", bin.span);
        chart.columns.push((x, Hint { text, select }));
    }
    chart.layers.extend([
        Layer::new("", Ink::Gold, Shape::Band(band)),
        Layer::new("", Ink::Text, Shape::Line(line)).strong(true),
    ]);
    Figure {
        title: format!("How often a pair is the same {rank}, with a 95% interval"),
        description: format!(
            "Line chart of the conspecific probability, with a band for its interval.{description}"
        ),
        table: bootstrap.conspecific_table(),
        drawing: Box::new(chart),
    }
}
