//! Figures with a row for each of several best thresholds: under resampling, and by genus.

use super::{
    Axis, Bar, Chart, Figure, Hint, Ink, Layer, Marks, Select, Shape, Style,
    order::{both, sorted},
    words,
};
use crate::{
    Threshold,
    analysis::{Bootstrap, Genera, Scatter, Spread},
    metrics::Metric,
};

/// The most genera that are drawn.
const MOST_GENERA: usize = 25;

/// A named range of thresholds with one of them marked.
struct Row {
    name: String,
    range: Option<[Threshold; 2]>,
    marked: Threshold,
    hint: Hint,
}

/// `rows` from the top down. `legend` names the marker and the range.
fn chart(rows: Vec<Row>, legend: [&str; 2], pitch: f64, marks: &Marks) -> Chart {
    let names = rows.iter().rev().map(|row| row.name.clone()).collect();
    let mut chart = marks.chart("Best identity threshold", Axis::categories("", names));
    chart.height = Some(pitch * rows.len() as f64);
    let (mut bars, mut points) = (Vec::new(), Vec::new());
    for (at, row) in rows.into_iter().rev().enumerate() {
        let (y, half) = (at as f64, 3.0 / pitch);
        bars.extend(row.range.map(|[low, high]| Bar {
            from: (low.percent(), y - half),
            to: (high.percent(), y + half),
            hint: None,
        }));
        points.push(((row.marked.percent(), y), Some(row.hint)));
    }
    let range = Style {
        ink: Ink::Gold,
        ..Style::nth(2)
    };
    chart.layers.extend([
        Layer::new(legend[0], Ink::Text, Shape::Scatter(points)).strong(true),
        Layer::new(legend[1], range, Shape::Bars(bars)),
    ]);
    chart
}

/// The middle 95% of a best threshold, such as `99.1–99.6%`.
pub fn interval(scatter: &Scatter) -> String {
    match scatter.interval() {
        Some([low, high]) if low == high => words::threshold(low),
        Some([low, high]) => format!("{low}–{high}%"),
        None => "unknown".to_owned(),
    }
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
        Some(Row {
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
        drawing: Box::new(chart(rows.collect(), ["This data", variants], 36.0, marks)),
    }
}

/// The conspecific probability within its interval.
pub fn conspecific_intervals(bootstrap: &Bootstrap, marks: &Marks) -> Figure {
    let mut chart = marks.chart(
        "Identity of the pair",
        Axis::percent("Pairs of one species", 0.0, 100.0),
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
        title: "How often a pair is of one species, with its 95% interval".to_owned(),
        description: format!(
            "Line chart of the conspecific probability within a band.{description}"
        ),
        table: bootstrap.conspecific_table(),
        drawing: Box::new(chart),
    }
}

/// The best thresholds of the genera with most species, and of the `selected` one.
pub fn genera(genera: &Genera, metric: Metric, selected: Option<&str>, marks: &Marks) -> Figure {
    let is_selected = |name: &str| selected == Some(name);
    let shown: Vec<_> = (genera.by(metric).enumerate())
        .filter(|(at, (genus, _))| *at < MOST_GENERA || is_selected(&genus.name))
        .map(|(_, it)| it)
        .collect();
    let shown = sorted(&shown, |(_, best)| {
        both(best.threshold.tenths(), best.lowest.tenths())
    });
    let rows = shown.iter().map(|(genus, best)| {
        let text = format!(
            "{}\n{}, {}\n{best}%, scoring {:.2}",
            genus.name,
            words::counted(genus.species, "species"),
            words::counted(genus.records, "record"),
            best.value
        );
        Row {
            name: format!(
                "{}{}",
                if is_selected(&genus.name) { "▸ " } else { "" },
                genus.name
            ),
            range: Some([best.lowest, best.threshold]),
            marked: best.threshold,
            hint: Hint::new(text)
                .selecting(Select::species(&genus.name).with("threshold", best.threshold)),
        }
    });
    let legend = ["Best threshold", "Thresholds that tie with it"];
    Figure {
        title: format!("Each genus by itself, judged by {}", metric.symbol()),
        description: format!("Dot chart of the best threshold of {} genera.", shown.len()),
        table: genera.table(&[metric]),
        drawing: Box::new(chart(rows.collect(), legend, 22.0, marks)),
    }
}
