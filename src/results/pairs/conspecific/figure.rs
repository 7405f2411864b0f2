//! The paper's Fig. 1: how often pairs of one identity share a species.

use crate::{
    plot::*,
    results::{
        bins::{Bin, Conspecific, Span},
        names::{Estimate, EstimatedBin},
        prelude::*,
    },
};

const X_LABEL: &str = "Identity of the pair";

/// One dataset's probabilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub name: String,
    pub style: Style,
    pub conspecific: Conspecific,
}

impl Curve {
    fn bin(&self, span: Span) -> Option<Bin> {
        let mut bins = self.conspecific.bins.iter().copied();
        bins.find(|bin| bin.span == span)
    }

    fn layer(&self, name: &str, spans: &[Span]) -> Layer {
        let percent = |span| Some(100.0 * self.bin(span)?.probability()?);
        let points = spans.iter().map(|&span| (span.middle(), percent(span)));
        Layer::new(name, self.style, Shape::Line(points.collect()))
    }

    fn counts(&self, spans: &[Span]) -> (Style, Vec<u64>) {
        let style = match self.style.ink {
            Ink::Text => Ink::Muted.into(),
            _ => self.style,
        };
        let pairs = |&span| self.bin(span).map_or(0, |bin| bin.pairs);
        (style, spans.iter().map(pairs).collect())
    }

    fn describe(&self, span: Span) -> String {
        format!("{}: {}", self.name, describe_bin(self.bin(span)))
    }
}

/// Stacks the tables of several datasets, and adds a first column with each dataset's name. The first table
/// must have every column.
fn joined<'a>(tables: impl Iterator<Item = (&'a str, Table)>) -> Table {
    let mut all = Table::default();
    for (name, Table { columns, rows }) in tables {
        if all.columns.is_empty() {
            all.columns = [vec!["data".to_owned()], columns].concat();
        }
        for mut row in rows {
            row.insert(0, name.into());
            row.resize(all.columns.len(), Cell::Missing);
            all.rows.push(row);
        }
    }
    all
}

/// The probabilities of one or more datasets, with the first highlighted. With `counts`, a second panel shows
/// the number of pairs in each bin.
pub fn conspecific(curves: &[Curve], rank: Rank, marks: &Marks, counts: bool) -> Figure {
    let spans = spans(marks);
    let mut chart = probability_chart(marks, rank);
    for (index, curve) in curves.iter().enumerate() {
        let name = if curves.len() > 1 { &curve.name } else { "" };
        chart
            .layers
            .push(curve.layer(name, &spans).strong(index == 0));
    }
    chart.layers.extend(at_slider(curves, marks));
    chart.columns = columns(&spans, &|span| match curves {
        [only] => describe_bin(only.bin(span)),
        _ => Vec::from_iter(curves.iter().map(|curve| curve.describe(span))).join("\n"),
    });
    let pairs = curves.iter().map(|curve| curve.counts(&spans));
    let at = |threshold: Threshold| {
        let bin = curves.first()?.conspecific.bin(threshold.tenths())?;
        Some(format!(" At {}: {}.", bin.span, describe_bin(Some(*bin))))
    };
    Figure {
        title: format!("How often a pair is the same {rank}"),
        description: format!(
            "Line chart of the percentage of pairs that are the same {rank}, by identity.{}{}",
            at(marks.threshold).unwrap_or_default(),
            at(Threshold::MAX).unwrap_or_default()
        ),
        table: joined(
            curves
                .iter()
                .map(|curve| (&*curve.name, curve.conspecific.table())),
        ),
        drawing: if counts {
            with_counts(chart, &spans, pairs.collect())
        } else {
            Box::new(chart)
        },
    }
}

/// A large point on the bin that contains the slider's threshold. The slider's line alone would mislead,
/// because each bin is drawn at its midpoint.
fn at_slider(curves: &[Curve], marks: &Marks) -> Option<Layer> {
    let bin = curves.first()?.conspecific.bin(marks.threshold.tenths())?;
    let point = (bin.span.middle(), 100.0 * bin.probability()?);
    Some(Layer::new("", Ink::Accent, Shape::Scatter(vec![(point, None)])).strong(true))
}

/// The mean estimated probability in each bin, with a band for its range, and the curves of `others` for
/// comparison. With `counts`, a second panel shows the number of pairs in each bin.
pub fn estimated(estimate: &Estimate, others: &[Curve], marks: &Marks, counts: bool) -> Figure {
    const OWN: &str = "This data, estimated";
    let spans = spans(marks);
    let bins = || {
        estimate
            .bins
            .iter()
            .filter(|bin| !bin.span.is_below_floor())
    };
    let describe = |span: Span| match estimate.bin(span.from) {
        Some(&EstimatedBin {
            probability: Some(mean),
            pairs,
            confirmed,
            ..
        }) => {
            let confirmed = confirmed
                .map(|share| format!(", of which whole genes confirm {}", words::percent(share)));
            format!(
                "{mean}, the mean of {}{}",
                words::counted(pairs, "pair"),
                confirmed.unwrap_or_default()
            )
        }
        _ => "no pairs".to_owned(),
    };
    // Short sequences leave some bins empty. The line continues across those bins.
    let known = || bins().filter_map(|bin| Some((bin.span.middle(), bin.probability?)));
    let band = known().map(|(x, mean)| (x, Some((100.0 * mean.range[0], 100.0 * mean.range[1]))));
    let line = known().map(|(x, mean)| (x, Some(100.0 * mean.value)));
    let slider = bins().find(|bin| bin.span.holds(marks.threshold.tenths()));
    let point =
        slider.and_then(|bin| Some(((bin.span.middle(), 100.0 * bin.probability?.value), None)));
    let mut chart = probability_chart(marks, Rank::Species);
    let confirmed = Vec::from_iter(
        bins().filter_map(|bin| Some((bin.span.middle(), Some(100.0 * bin.confirmed?)))),
    );
    let name = if others.is_empty() && confirmed.is_empty() {
        ""
    } else {
        OWN
    };
    chart.layers.extend([
        Layer::new("", Ink::Gold, Shape::Band(band.collect())),
        Layer::new(name, Ink::Text, Shape::Line(line.collect())).strong(true),
        Layer::new("", Ink::Accent, Shape::Scatter(Vec::from_iter(point))).strong(true),
    ]);
    if !confirmed.is_empty() {
        let line = Shape::Line(confirmed);
        chart
            .layers
            .push(Layer::new("Confirmed by whole genes", Style::nth(0), line));
    }
    chart
        .layers
        .extend(others.iter().map(|curve| curve.layer(&curve.name, &spans)));
    chart.columns = columns(&spans, &|span| {
        let lines = others
            .iter()
            .map(|curve| format!("\n{}", curve.describe(span)));
        format!("Estimated: {}{}", describe(span), String::from_iter(lines))
    });
    let at = slider.map(|bin| format!(" At {}: {}.", bin.span, describe(bin.span)));
    let pairs = Vec::from_iter(estimate.bins.iter().map(|bin| (bin.span, bin.pairs)));
    let own = Estimate::table(Some(estimate), &pairs);
    let tables = others
        .iter()
        .map(|curve| (&*curve.name, curve.conspecific.table()));
    let bars = [(Ink::Muted.into(), bins().map(|bin| bin.pairs).collect())].into_iter();
    let bars = bars.chain(others.iter().map(|curve| curve.counts(&spans)));
    Figure {
        title: format!(
            "The probability that a pair is the same species, treating the data as {}",
            estimate.assumption.sampling.noun()
        ),
        description: format!(
            "Line chart of the estimated probability by identity, with a band for its range.{}",
            at.unwrap_or_default()
        ),
        table: match others {
            [] => own,
            _ => joined([(OWN, own)].into_iter().chain(tables)),
        },
        drawing: match counts {
            true => with_counts(chart, &spans, bars.collect()),
            false => Box::new(chart),
        },
    }
}

/// A histogram of the pairs' identities, for data that has no probabilities at all.
pub fn pair_counts(pairs: &[(Span, u64)], marks: &Marks) -> Figure {
    let drawn = pairs.iter().filter(|(span, _)| !span.is_below_floor());
    let (spans, counts): (Vec<_>, Vec<_>) = drawn.copied().unzip();
    let all = words::counted(counts.iter().sum::<u64>(), "pair");
    let mut chart = count_chart(
        marks.chart(X_LABEL, Axis::linear("", 0.0, 1.0)),
        &spans,
        vec![(Ink::Muted.into(), counts)],
    );
    chart.columns = columns(&spans, &|span| {
        let bin = pairs.iter().find(|(other, _)| *other == span);
        words::counted(bin.map_or(0, |(_, count)| *count), "pair")
    });
    Figure {
        title: "How similar the pairs are".to_owned(),
        description: format!(
            "Bar chart of pairs by identity: {all} at or above {}.",
            words::threshold(marks.floor)
        ),
        table: Estimate::table(None, pairs),
        drawing: Box::new(chart),
    }
}

fn spans(marks: &Marks) -> Vec<Span> {
    Span::all(marks.floor)
        .into_iter()
        .filter(|span| !span.is_below_floor())
        .collect()
}

fn describe_bin(bin: Option<Bin>) -> String {
    match bin.and_then(|bin| Some((bin.probability()?, bin))) {
        Some((share, bin)) => {
            format!(
                "{} ({} of {})",
                words::percent(share),
                words::count(bin.conspecific),
                words::counted(bin.pairs, "pair")
            )
        }
        None if bin.is_some_and(|bin| bin.is_withheld) => {
            "unknown, because the source removed duplicates".to_owned()
        }
        None => "no pairs".to_owned(),
    }
}

fn probability_chart(marks: &Marks, rank: Rank) -> Chart {
    marks.chart(
        X_LABEL,
        Axis::percent(&format!("Same-{rank} pairs"), 0.0, 100.0),
    )
}

fn columns(spans: &[Span], text: &dyn Fn(Span) -> String) -> Vec<(f64, Hint)> {
    let column = |&span: &Span| {
        let select =
            Threshold::from_tenths(span.from).map(|threshold| Select::key("threshold", threshold));
        let text = format!("Identity {span}\n{}", text(span));
        (span.middle(), Hint { text, select })
    };
    spans.iter().map(column).collect()
}

/// `chart` with a bar for each span and dataset, on a logarithmic axis.
fn count_chart(mut chart: Chart, spans: &[Span], pairs: Vec<(Style, Vec<u64>)>) -> Chart {
    let all = pairs.iter().flat_map(|(_, counts)| counts);
    let most = all.max().copied().unwrap_or(0);
    chart.y = Axis::logarithmic("Pairs", most as f64);
    // The bar for 100% is centred on the end of the axis, so the axis is extended to fit the bar's right half.
    const GROUP: f64 = 0.2;
    chart.x.high += GROUP / 2.0;
    let width = GROUP / pairs.len() as f64;
    for (index, (style, counts)) in pairs.into_iter().enumerate() {
        let shift = (index as f64 + 0.5) * width - GROUP / 2.0;
        let bars = spans
            .iter()
            .zip(counts)
            .map(|(&span, count)| Bar::upright(span.middle() + shift, width, count as f64));
        chart
            .layers
            .push(Layer::new("", style, Shape::Bars(bars.collect())));
    }
    chart
}

/// Puts `chart` above a short panel of pair counts with the same x axis.
fn with_counts(chart: Chart, spans: &[Span], pairs: Vec<(Style, Vec<u64>)>) -> Box<dyn Drawing> {
    let below = count_chart(Chart::new(chart.x.clone(), chart.y.clone()), spans, pairs);
    chart.over(below)
}
