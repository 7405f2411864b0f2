//! The best threshold of each genus, as a chart.

use super::Genera;
use crate::{plot::*, results::prelude::*};

const MOST_GENERA: usize = 25;

/// The best thresholds of the genera with most species, and of the `selected` one.
pub fn genera(genera: &Genera, metric: Metric, selected: Option<&str>, marks: &Marks) -> Figure {
    let is_selected = |name: &str| selected == Some(name);
    let shown: Vec<_> = genera
        .by(metric)
        .enumerate()
        .filter(|(at, (genus, _))| *at < MOST_GENERA || is_selected(&genus.name))
        .map(|(_, genus)| genus)
        .collect();
    let shown = sorted(&shown, |(_, best)| {
        (best.threshold.tenths(), best.lowest.tenths())
    });
    let rows = shown.iter().map(|(genus, best)| {
        let text = format!(
            "{}\n{}, {}\n{best}, scoring {:.2}",
            genus.name,
            words::counted(genus.species, "species"),
            words::counted(genus.records, "sequence"),
            best.value
        );
        Range {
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
        title: format!("The best threshold of each genus, by {}", metric.symbol()),
        description: format!(
            "Dot chart of the best threshold of {}.",
            words::ranked(shown.len() as u32, Rank::Genus)
        ),
        table: genera.table(&[metric]),
        drawing: Box::new(range_chart(rows.collect(), legend, 22.0, marks)),
    }
}
