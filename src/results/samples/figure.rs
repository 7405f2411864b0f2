//! Figures of a study's samples.

use super::{Outcome, Samples};
use crate::{plot::*, results::prelude::*};

/// With more groups than this, the legend would be larger than the chart.
const MOST_NAMED: usize = 12;

/// Each group's name and style, and its samples. Those in none come last.
fn groups(samples: &Samples) -> Vec<(&str, Style, Vec<usize>)> {
    let sample_set = &samples.sample_set;
    let members = |group| {
        Vec::from_iter(
            (0..sample_set.samples.len()).filter(|&at| sample_set.samples[at].group == group),
        )
    };
    let style = |at: usize| Style {
        marker: Style::nth(at + at / 6).marker,
        ..Style::nth(at)
    };
    let named = sample_set
        .groups
        .iter()
        .enumerate()
        .map(|(at, name)| (name.as_str(), style(at), members(Some(at))));
    let rest = match sample_set.groups.is_empty() {
        true => ("All samples", style(0), members(None)),
        false => ("No group", Ink::Muted.into(), members(None)),
    };
    named.chain([rest]).filter(|it| !it.2.is_empty()).collect()
}

/// A value at each threshold of the chart's axis.
fn along(
    samples: &Samples,
    marks: &Marks,
    value: impl Fn(&Outcome) -> Option<f64>,
) -> Vec<Option<f64>> {
    marks
        .floor
        .and_above()
        .map(|at| value(samples.at(at)?))
        .collect()
}

/// The values of some lines as a table.
fn table(lines: &[Line], marks: &Marks) -> Table {
    let row = |(at, threshold): (usize, Threshold)| {
        [threshold.into()]
            .into_iter()
            .chain(lines.iter().map(|it| Cell::score(it.values[at])))
            .collect()
    };
    Table {
        columns: ["threshold".to_owned()]
            .into_iter()
            .chain(lines.iter().map(|it| it.name.clone()))
            .collect(),
        rows: marks.floor.and_above().enumerate().map(row).collect(),
    }
}

/// A thin line for each sample, and a thick one for the mean of each group.
fn by_sample(
    samples: &Samples,
    marks: &Marks,
    what: &str,
    value: fn(&Outcome, usize) -> f64,
) -> Figure {
    let groups = groups(samples);
    let mean = |(name, style, members): &(&str, Style, Vec<usize>)| Line {
        name: (*name).to_owned(),
        style: *style,
        strong: true,
        values: along(samples, marks, |it| {
            Some(members.iter().map(|&at| value(it, at)).sum::<f64>() / members.len() as f64)
        }),
    };
    let means = Vec::from_iter(
        groups
            .iter()
            .filter(|_| groups.len() <= MOST_NAMED)
            .map(mean),
    );
    let all = samples
        .levels
        .iter()
        .flat_map(|it| (0..samples.sample_set.samples.len()).map(|at| value(&it.1, at)));
    let (low, high) = all.fold((f64::MAX, 0.0), |(low, high), it| {
        (it.min(low), it.max(high))
    });
    let axis = if high > 12.0 {
        Axis::counts(what, high)
    } else {
        Axis::linear(what, low.min(high).floor(), high.ceil())
    };
    let mut chart = marks.lines(axis, &means, &|it| format!("{it:.2}"));
    for (_, style, members) in &groups {
        let thread = |&at: &usize| {
            Vec::from_iter(
                samples
                    .levels
                    .iter()
                    .map(|it| (it.0.percent(), value(&it.1, at))),
            )
        };
        chart.layers.push(Layer::new(
            "",
            *style,
            Shape::Threads(members.iter().map(thread).collect()),
        ));
    }
    Figure {
        title: format!("{what} of each sample"),
        description: format!(
            "Line chart, by threshold, of {} and the means of their groups.",
            words::counted(samples.sample_set.samples.len(), "sample")
        ),
        table: table(&means, marks),
        drawing: Box::new(chart),
    }
}

/// Each sample's number of OTUs across thresholds.
pub fn sample_richness(samples: &Samples, marks: &Marks) -> Figure {
    by_sample(samples, marks, "Richness", |it, at| it.richness[at].into())
}

/// Each sample's Shannon index across thresholds.
pub fn sample_shannon(samples: &Samples, marks: &Marks) -> Figure {
    by_sample(samples, marks, "Shannon index", |it, at| it.shannon[at])
}

/// The samples at the slider's threshold, each with a tail to where it lies unclustered. The axes are the
/// same at every threshold, so that only the points move.
pub fn pcoa(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let (before, now) = (
        &samples.unclustered.ordination,
        &samples.at(marks.threshold)?.ordination,
    );
    let points = now.fitted_onto(before);
    let all = Vec::from_iter(
        samples
            .levels
            .iter()
            .flat_map(|it| it.1.ordination.fitted_onto(before))
            .chain(before.points.iter().copied()),
    );
    let axis = |at: usize| {
        let (low, high) = all.iter().fold((-0.01, 0.01), |(low, high), it| {
            (it[at].min(low), it[at].max(high))
        });
        let share = before
            .explained
            .map(|shares| format!(" ({} unclustered)", words::percent(shares[at])));
        let label = format!("Axis {}{}", at + 1, share.unwrap_or_default());
        Axis::linear(
            &label,
            low - 0.05 * (high - low),
            high + 0.05 * (high - low),
        )
    };
    let (mut chart, groups) = (Chart::new(axis(0), axis(1)), groups(samples));
    let tails = before
        .points
        .iter()
        .zip(&points)
        .map(|(&from, &to)| vec![from.into(), to.into()]);
    chart
        .layers
        .push(Layer::new("", Ink::Text, Shape::Threads(tails.collect())));
    for (name, style, members) in &groups {
        let point = |&at: &usize| {
            let sample = &samples.sample_set.samples[at].name;
            (
                points[at].into(),
                Some(Hint::new(format!("{sample}\n{name}")).selecting(Select::key("why", sample))),
            )
        };
        let name = if (2..=MOST_NAMED).contains(&groups.len()) {
            name
        } else {
            ""
        };
        chart.layers.push(Layer::new(
            name,
            *style,
            Shape::Scatter(members.iter().map(point).collect()),
        ));
    }
    Some(Figure {
        title: format!(
            "The samples at {}, by Bray–Curtis distance",
            words::threshold(marks.threshold)
        ),
        description: "Scatter chart of the first two principal coordinates of each sample."
            .to_owned(),
        table: samples.places(&points),
        drawing: Box::new(chart),
    })
}

/// The share of variation between groups across thresholds, if there are groups.
pub fn separation(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let (column, before) = (
        samples.sample_set.column.as_ref()?,
        samples.unclustered.r_squared?,
    );
    let lines = [Line {
        name: "R²".to_owned(),
        style: Ink::Text.into(),
        strong: true,
        values: along(samples, marks, |it| it.r_squared),
    }];
    let top = (Line::defined(&lines).fold(before, f64::max) * 10.0 + 0.5)
        .ceil()
        .min(10.0)
        / 10.0;
    let mut chart = marks.lines(Axis::linear("PERMANOVA’s R²", 0.0, top), &lines, &|it| {
        words::score(Some(it))
    });
    chart.layers[0].name = "Clustered".to_owned();
    chart.layers.push(Layer::new(
        "",
        Ink::Muted,
        Shape::Guide(vec![(marks.floor.percent(), before), (100.0, before)]),
    ));
    Some(Figure {
        title: format!("The variation that {column} explains"),
        description: format!(
            "Line chart of R² by threshold. Unclustered, it is {}.",
            words::score(Some(before))
        ),
        table: samples.summary(),
        drawing: Box::new(chart),
    })
}

/// The rank correlations with the unclustered data across thresholds, if there are enough samples.
pub fn steadiness(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let line = |(at, name): (usize, &str)| Line {
        name: name.to_owned(),
        // The colours of series belong to the groups.
        style: Style {
            ink: [Ink::Accent, Ink::Muted, Ink::Text][at],
            ..Style::nth(at)
        },
        strong: false,
        values: along(samples, marks, |it| it.agreement[at]),
    };
    let lines = Vec::from_iter(
        ["Richness", "Shannon index", "Distances"]
            .into_iter()
            .enumerate()
            .map(line),
    );
    let least = Line::defined(&lines).reduce(f64::min)?;
    let axis = Axis::linear(
        "Rank correlation",
        (least.min(0.9) * 10.0).floor() / 10.0,
        1.0,
    );
    Some(Figure {
        title: "How far the order of samples stays that of the unclustered data".to_owned(),
        description: format!(
            "Line chart of Spearman’s correlation by threshold. Its lowest value is {}.",
            words::score(Some(least))
        ),
        table: samples.summary(),
        drawing: Box::new(marks.lines(axis, &lines, &|it| words::score(Some(it)))),
    })
}

/// The figures as lettered panels of one, with the finding and the method, to stand alone in a reply to a reviewer.
pub fn reply(samples: &Samples, marks: &Marks) -> Figure {
    let marks = &Marks {
        best: None,
        full_length: false,
        ..*marks
    };
    let third = separation(samples, marks).unwrap_or_else(|| sample_shannon(samples, marks));
    let panels = Vec::from_iter(
        [
            Some(sample_richness(samples, marks)),
            pcoa(samples, marks),
            Some(third),
            steadiness(samples, marks),
        ]
        .into_iter()
        .flatten(),
    );
    let finding = samples
        .finding(marks.threshold)
        .unwrap_or_default()
        .replace("**", "")
        .replace('\\', "");
    let legend = format!(
        "{finding} OTUs are by {}. Thick lines are the means of groups; tails lead to each sample’s unclustered place. {}",
        words::algorithm(marks.method),
        samples.sample_set.notes().join(" ")
    );
    let drawing = move |canvas: &mut Canvas| {
        let across = if canvas.width() >= 600.0 { 2 } else { 1 };
        let (pitch, mut top) = ((canvas.width() + 16.0) / across as f64, 0.0);
        for (row, letters) in panels
            .chunks(across)
            .zip(["A", "B", "C", "D"].chunks(across))
        {
            let heights = row
                .iter()
                .zip(letters)
                .enumerate()
                .map(|(column, (panel, letter))| {
                    canvas.panel((pitch * column as f64, top), pitch - 16.0, |canvas| {
                        let top = canvas.paragraph(
                            (0.0, 0.0),
                            &format!("{letter}  {}", panel.title),
                            Font::LABEL.bold(),
                        ) + 4.0;
                        top + canvas.panel((0.0, top), canvas.width(), |canvas| {
                            panel.drawing.draw(canvas)
                        })
                    })
                });
            top += heights.fold(0.0, f64::max) + 16.0;
        }
        canvas.paragraph((0.0, top), &legend, Font::SMALL)
    };
    Figure {
        title: "How the results depend on the identity threshold".to_owned(),
        description: finding,
        table: samples.summary(),
        drawing: Box::new(drawing),
    }
}
