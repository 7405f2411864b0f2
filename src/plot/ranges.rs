//! Charts with a row for each of several ranges of thresholds.

use super::{Axis, Bar, Chart, Hint, Ink, Layer, Marks, Shape, Style};
use crate::Threshold;

/// A named range of thresholds with one of them marked.
pub struct Range {
    pub name: String,
    pub range: Option<[Threshold; 2]>,
    pub marked: Threshold,
    pub hint: Hint,
}

/// `rows` from the top down. `legend` names the marker and the range.
pub fn range_chart(rows: Vec<Range>, legend: [&str; 2], pitch: f64, marks: &Marks) -> Chart {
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
