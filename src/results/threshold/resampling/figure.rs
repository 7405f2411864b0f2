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
            is_advised: false,
        }
        .range()
    };
    scatter.interval().map_or("unknown".to_owned(), range)
}

/// Where the overall best threshold lies among `variants`, and the chosen algorithm's by each metric.
pub fn optima_spread(title: &str, variants: &str, spread: &Spread, marks: &Marks) -> Figure {
    let cells = spread.cells.iter().filter(|cell| cell.1 == marks.method);
    let scatters = [("Overall", &spread.overall)]
        .into_iter()
        .chain(cells.map(|it| (it.0.symbol(), &it.2)));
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
            "Chart of ranges of the best threshold. {variants} put the overall one at {}.",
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
        Axis::percent(&format!("Pairs of one {rank}"), 0.0, 100.0),
    );
    let (mut band, mut line, mut description) = (Vec::new(), Vec::new(), String::new());
    for (bin, ends) in &bootstrap.bins {
        let x = bin.span.percent().iter().sum::<f64>() / 2.0;
        band.push((x, ends.map(|[low, high]| (100.0 * low, 100.0 * high))));
        line.push((x, bin.probability().map(|share| 100.0 * share)));
        let said =
            bin.probability()
                .zip(*ends)
                .map_or("no pairs".to_owned(), |(share, [low, high])| {
                    let [share, low, high] = [share, low, high].map(words::percent);
                    format!("{share}, from {low} to {high}")
                });
        if bin.span.holds(marks.threshold.tenths()) {
            description = format!(" At {}: {said}.", bin.span);
        }
        let select = Threshold::from_tenths(bin.span.from).map(|at| Select::key("threshold", at));
        chart.columns.push((
            x,
            Hint {
                text: format!("Identity {}\n{said}", bin.span),
                select,
            },
        ));
    }
    chart.layers.extend([
        Layer::new("", Ink::Gold, Shape::Band(band)),
        Layer::new("", Ink::Text, Shape::Line(line)).strong(true),
    ]);
    Figure {
        title: format!("How often a pair is of one {rank}, with its 95% interval"),
        description: format!(
            "Line chart of the conspecific probability within a band.{description}"
        ),
        table: bootstrap.conspecific_table(),
        drawing: Box::new(chart),
    }
}
