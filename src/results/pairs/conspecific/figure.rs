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
        (self.conspecific.bins.iter().copied()).find(|bin| bin.span == span)
    }

    fn layer(&self, name: &str, spans: &[Span]) -> Layer {
        let percent = |span| Some(100.0 * self.bin(span)?.probability()?);
        let points = spans.iter().map(|&span| (middle(span), percent(span)));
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

    fn said(&self, span: Span) -> String {
        format!("{}: {}", self.name, share(self.bin(span)))
    }
}

/// The tables of several datasets as one, after a column of their names. The first has every column.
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

/// The probabilities of one or more datasets, the first standing out. With `counts`, a second panel
/// shows how many pairs each rests on.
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
        [only] => share(only.bin(span)),
        _ => Vec::from_iter(curves.iter().map(|it| it.said(span))).join("\n"),
    });
    let pairs = curves.iter().map(|curve| curve.counts(&spans));
    let at = |threshold: Threshold| {
        let bin = curves.first()?.conspecific.bin(threshold.tenths())?;
        Some(format!(" At {}: {}.", bin.span, share(Some(*bin))))
    };
    Figure {
        title: format!("How often a pair is of one {rank}"),
        description: format!(
            "Line chart of the share of pairs that are of one {rank}, by identity.{}{}",
            at(marks.threshold).unwrap_or_default(),
            at(Threshold::MAX).unwrap_or_default()
        ),
        table: joined(curves.iter().map(|it| (&*it.name, it.conspecific.table()))),
        drawing: if counts {
            with_counts(chart, &spans, pairs.collect())
        } else {
            Box::new(chart)
        },
    }
}

/// A large point for the span in which the slider stands, whose line meets the curve elsewhere.
fn at_slider(curves: &[Curve], marks: &Marks) -> Option<Layer> {
    let bin = curves.first()?.conspecific.bin(marks.threshold.tenths())?;
    let point = (middle(bin.span), 100.0 * bin.probability()?);
    Some(Layer::new("", Ink::Accent, Shape::Scatter(vec![(point, None)])).strong(true))
}

/// The mean probability of the data's own pairs of each identity, within their range and under the curves
/// of any `others`. With `counts`, a second panel shows how many pairs each rests on.
pub fn estimated(estimate: &Estimate, others: &[Curve], marks: &Marks, counts: bool) -> Figure {
    const OWN: &str = "This data, estimated";
    let spans = spans(marks);
    let bins = || estimate.bins.iter().filter(|it| !it.span.is_below_floor());
    let said = |span: Span| match estimate.bin(span.from) {
        Some(&EstimatedBin {
            probability: Some(mean),
            pairs,
            confirmed,
            ..
        }) => {
            let confirmed = confirmed
                .map(|share| format!(", of which whole genes confirm {}", words::percent(share)));
            format!(
                "{mean}, over {}{}",
                words::counted(pairs, "pair"),
                confirmed.unwrap_or_default()
            )
        }
        _ => "no pairs".to_owned(),
    };
    // Short sequences leave some bins empty, and the line goes on across them.
    let known = || bins().filter_map(|bin| Some((middle(bin.span), bin.probability?)));
    let band = known().map(|(x, mean)| (x, Some((100.0 * mean.range[0], 100.0 * mean.range[1]))));
    let line = known().map(|(x, mean)| (x, Some(100.0 * mean.value)));
    let slider = bins().find(|it| it.span.holds(marks.threshold.tenths()));
    let point =
        slider.and_then(|bin| Some(((middle(bin.span), 100.0 * bin.probability?.value), None)));
    let mut chart = probability_chart(marks, Rank::Species);
    let confirmed = Vec::from_iter(
        bins().filter_map(|bin| Some((middle(bin.span), Some(100.0 * bin.confirmed?)))),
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
    (chart.layers).extend((!confirmed.is_empty()).then(|| {
        Layer::new(
            "Confirmed by whole genes",
            Style::nth(0),
            Shape::Line(confirmed),
        )
    }));
    (chart.layers).extend(others.iter().map(|it| it.layer(&it.name, &spans)));
    chart.columns = columns(&spans, &|span| {
        let lines = others.iter().map(|it| format!("\n{}", it.said(span)));
        format!("Estimated: {}{}", said(span), String::from_iter(lines))
    });
    let at = slider.map(|bin| format!(" At {}: {}.", bin.span, said(bin.span)));
    let pairs = Vec::from_iter(estimate.bins.iter().map(|it| (it.span, it.pairs)));
    let own = Estimate::table(Some(estimate), &pairs);
    let tables = others.iter().map(|it| (&*it.name, it.conspecific.table()));
    let bars = [(Ink::Muted.into(), bins().map(|it| it.pairs).collect())].into_iter();
    let bars = bars.chain(others.iter().map(|it| it.counts(&spans)));
    Figure {
        title: format!(
            "How likely a pair is one species, as {}",
            estimate.assumption.sampling.noun()
        ),
        description: format!(
            "Line chart of the estimated probability by identity, within its range.{}",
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

/// How many of the data's `pairs` have each identity, for data that has no probabilities at all.
pub fn pair_counts(pairs: &[(Span, u64)], marks: &Marks) -> Figure {
    let (spans, counts): (Vec<_>, Vec<_>) = pairs
        .iter()
        .copied()
        .filter(|pair| !pair.0.is_below_floor())
        .unzip();
    let all = words::counted(counts.iter().sum::<u64>(), "pair");
    let mut chart = count_chart(
        marks.chart(X_LABEL, Axis::linear("", 0.0, 1.0)),
        &spans,
        vec![(Ink::Muted.into(), counts)],
    );
    chart.columns = columns(&spans, &|span| {
        words::counted(
            pairs
                .iter()
                .find(|pair| pair.0 == span)
                .map_or(0, |pair| pair.1),
            "pair",
        )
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

fn middle(span: Span) -> f64 {
    let [from, to] = span.percent();
    (from + to) / 2.0
}

fn share(bin: Option<Bin>) -> String {
    match bin.and_then(|bin| Some((bin.probability()?, bin))) {
        Some((share, bin)) => {
            format!(
                "{} ({} of {})",
                words::percent(share),
                words::count(bin.conspecific),
                words::counted(bin.pairs, "pair")
            )
        }
        None if bin.is_some_and(|it| it.is_withheld) => {
            "unknown, as the source lacks most such pairs".to_owned()
        }
        None => "no pairs".to_owned(),
    }
}

fn probability_chart(marks: &Marks, rank: Rank) -> Chart {
    marks.chart(
        X_LABEL,
        Axis::percent(&format!("Pairs of one {rank}"), 0.0, 100.0),
    )
}

fn columns(spans: &[Span], text: &dyn Fn(Span) -> String) -> Vec<(f64, Hint)> {
    let column = |&span: &Span| {
        let select =
            Threshold::from_tenths(span.from).map(|threshold| Select::key("threshold", threshold));
        (
            middle(span),
            Hint {
                text: format!("Identity {span}\n{}", text(span)),
                select,
            },
        )
    };
    spans.iter().map(column).collect()
}

/// `chart` with a bar for each span and dataset, on a logarithmic axis.
fn count_chart(mut chart: Chart, spans: &[Span], pairs: Vec<(Style, Vec<u64>)>) -> Chart {
    let most = pairs
        .iter()
        .flat_map(|(_, counts)| counts)
        .max()
        .copied()
        .unwrap_or(0);
    chart.y = Axis::logarithmic("Pairs", most as f64);
    // The bar of 100% stands on the end of the axis, which needs room for its other half.
    const GROUP: f64 = 0.2;
    chart.x.high += GROUP / 2.0;
    let width = GROUP / pairs.len() as f64;
    for (index, (style, counts)) in pairs.into_iter().enumerate() {
        let shift = (index as f64 + 0.5) * width - GROUP / 2.0;
        let bars = spans
            .iter()
            .zip(counts)
            .map(|(&span, count)| Bar::upright(middle(span) + shift, width, count as f64));
        chart
            .layers
            .push(Layer::new("", style, Shape::Bars(bars.collect())));
    }
    chart
}

/// `chart`, over a low panel of pair counts that has the same identities.
fn with_counts(chart: Chart, spans: &[Span], pairs: Vec<(Style, Vec<u64>)>) -> Box<dyn Drawing> {
    let below = count_chart(Chart::new(chart.x.clone(), chart.y.clone()), spans, pairs);
    chart.over(below)
}
