//! Figures of a study's samples.

use super::{Outcome, Samples};
use crate::{
    plot::*,
    results::{prelude::*, threshold::line_table},
};

/// With more groups than this, the legend would be larger than the chart.
const MOST_NAMED: usize = 12;

/// Each group's name, style and samples. The samples without a group come last.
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
    named
        .chain([rest])
        .filter(|group| !group.2.is_empty())
        .collect()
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
        values: along(samples, marks, |outcome| {
            Some(members.iter().map(|&at| value(outcome, at)).sum::<f64>() / members.len() as f64)
        }),
    };
    let named = groups.iter().filter(|_| groups.len() <= MOST_NAMED);
    let means = Vec::from_iter(named.map(mean));
    let all = samples
        .levels
        .iter()
        .flat_map(|level| (0..samples.sample_set.samples.len()).map(|at| value(&level.1, at)));
    let (low, high) = all.fold((f64::MAX, 0.0), |(low, high), value| {
        (value.min(low), value.max(high))
    });
    let axis = if high > 12.0 {
        Axis::counts(what, high)
    } else {
        Axis::linear(what, low.min(high).floor(), high.ceil())
    };
    let mut chart = marks.lines(axis, &means, &|mean| format!("{mean:.2}"));
    for (_, style, members) in &groups {
        let thread = |&at: &usize| {
            let levels = samples.levels.iter();
            Vec::from_iter(
                levels.map(|(threshold, outcome)| (threshold.percent(), value(outcome, at))),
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
        table: line_table("threshold", marks, &means, &Cell::score),
        drawing: Box::new(chart),
    }
}

pub fn sample_richness(samples: &Samples, marks: &Marks) -> Figure {
    by_sample(samples, marks, "Richness", |outcome, at| {
        outcome.richness[at].into()
    })
}

pub fn sample_shannon(samples: &Samples, marks: &Marks) -> Figure {
    by_sample(samples, marks, "Shannon index", |outcome, at| {
        outcome.shannon[at]
    })
}

/// The samples at the slider's threshold, each with a line to its position without clustering. The axes are
/// the same at every threshold, so that only the points move.
pub fn pcoa(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let before = &samples.unclustered.ordination;
    let now = &samples.at(marks.threshold)?.ordination;
    let points = now.fitted_onto(before);
    let levels = samples.levels.iter();
    let clustered = levels.flat_map(|(_, outcome)| outcome.ordination.fitted_onto(before));
    let all = Vec::from_iter(clustered.chain(before.points.iter().copied()));
    let axis = |at: usize| {
        let (low, high) = all.iter().fold((-0.01, 0.01), |(low, high), point| {
            (point[at].min(low), point[at].max(high))
        });
        let share = before.explained.map(|shares| {
            format!(
                " ({} of variation before clustering)",
                words::percent(shares[at])
            )
        });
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

/// PERMANOVA's R² at each threshold, or `None` if the samples have no groups.
pub fn separation(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let column = samples.sample_set.column.as_ref()?;
    let before = samples.unclustered.r_squared?;
    let lines = [Line {
        name: "R²".to_owned(),
        style: Ink::Text.into(),
        strong: true,
        values: along(samples, marks, |outcome| outcome.r_squared),
    }];
    let top = (Line::defined(&lines).fold(before, f64::max) * 10.0 + 0.5)
        .ceil()
        .min(10.0)
        / 10.0;
    let mut chart = marks.lines(
        Axis::linear("PERMANOVA’s R²", 0.0, top),
        &lines,
        &|value| words::score(Some(value)),
    );
    chart.layers[0].name = "Clustered".to_owned();
    chart.layers.push(Layer::new(
        "",
        Ink::Muted,
        Shape::Guide(vec![(marks.floor.percent(), before), (100.0, before)]),
    ));
    Some(Figure {
        title: format!("The variation that {column} explains"),
        description: format!(
            "Line chart of R² by threshold. Without clustering, R² is {}.",
            words::score(Some(before))
        ),
        table: samples.summary(),
        drawing: Box::new(chart),
    })
}

/// The rank correlations with the unclustered data across thresholds, if there are enough samples.
pub fn rank_correlations(samples: &Samples, marks: &Marks) -> Option<Figure> {
    let line = |(at, name): (usize, &str)| Line {
        name: name.to_owned(),
        // Avoid the usual series colours, which stand for the groups in the neighbouring figures.
        style: Style {
            ink: [Ink::Accent, Ink::Muted, Ink::Text][at],
            ..Style::nth(at)
        },
        strong: false,
        values: along(samples, marks, |outcome| outcome.agreement[at]),
    };
    let names = ["Richness", "Shannon index", "Distances"];
    let lines = Vec::from_iter(names.into_iter().enumerate().map(line));
    let least = Line::defined(&lines).reduce(f64::min)?;
    let axis = Axis::linear(
        "Rank correlation",
        (least.min(0.9) * 10.0).floor() / 10.0,
        1.0,
    );
    Some(Figure {
        title: "How well the samples keep their ranks after clustering".to_owned(),
        description: format!(
            "Line chart of Spearman’s correlation by threshold. Its lowest value is {}.",
            words::score(Some(least))
        ),
        table: samples.summary(),
        drawing: Box::new(marks.lines(axis, &lines, &|value| words::score(Some(value)))),
    })
}

/// Combines the figures as panels A to D, with a legend that gives the finding and the method. The result can
/// stand alone in a reply to a reviewer.
pub fn reply(samples: &Samples, marks: &Marks) -> Figure {
    let marks = &Marks {
        best: None,
        full_length: false,
        ..*marks
    };
    let third = separation(samples, marks).unwrap_or_else(|| sample_shannon(samples, marks));
    let mut panels = vec![sample_richness(samples, marks)];
    panels.extend(pcoa(samples, marks));
    panels.push(third);
    panels.extend(rank_correlations(samples, marks));
    let finding = prose::plain(&samples.finding(marks.threshold).unwrap_or_default());
    let legend = format!(
        "{finding} The OTUs were made by {}. Thick lines are group means. In the ordination, a thin line leads to \
         each sample’s position without clustering. {}",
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
            let mut tallest = 0.0_f64;
            for (column, (panel, letter)) in row.iter().zip(letters).enumerate() {
                let title = format!("{letter}  {}", panel.title);
                let height = canvas.panel((pitch * column as f64, top), pitch - 16.0, |canvas| {
                    let top = canvas.paragraph((0.0, 0.0), &title, Font::LABEL.bold()) + 4.0;
                    top + canvas.panel((0.0, top), canvas.width(), |canvas| {
                        panel.drawing.draw(canvas)
                    })
                });
                tallest = tallest.max(height);
            }
            top += tallest + 16.0;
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
