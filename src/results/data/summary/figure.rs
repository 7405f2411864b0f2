//! Describes the data: how long its records are, and which part of the gene they cover.

use crate::{
    plot::*,
    prepare::Summary,
    results::prelude::*,
    span::{Coverage, Span},
};

const HEIGHT: f64 = 170.0;
/// The minimum height of a bar of excluded records, as a fraction of the tallest bar. Without it, two excluded
/// records among thousands would be invisible.
const LEAST: f64 = 0.012;
/// How many positions of the gene a bar stands for.
const STEP: usize = 6;
/// A record with fewer bases than this is only part of the 16S gene.
const SHORTEST_WHOLE_GENE: u32 = 1100;

/// Records of a range of lengths or positions.
struct Stack {
    from: u32,
    to: u32,
    kept: u64,
    excluded: u64,
}

/// Bars of kept records, with the excluded records stacked on top. `gap` is the fraction of each bar's width
/// that is left empty.
fn stacked(x: Axis, stacks: &[Stack], gap: f64, unit: &str) -> (Chart, Table) {
    let tallest = stacks.iter().map(|stack| stack.kept + stack.excluded).max();
    let tallest = tallest.unwrap_or(0) as f64;
    let mut chart = Chart::new(x, Axis::counts("Sequences", tallest));
    chart.height = Some(HEIGHT);
    let bars = |heights: fn(&Stack) -> [u64; 2], least: f64| -> Vec<Bar> {
        let bar = |stack: &Stack| {
            let margin = 0.5 - gap * f64::from(stack.to + 1 - stack.from) / 2.0;
            let [low, high] = heights(stack).map(|height| height as f64);
            (high > low).then_some(Bar {
                from: (f64::from(stack.from) - margin, low),
                to: (
                    f64::from(stack.to) + margin,
                    high.max(low + least * tallest),
                ),
                hint: None,
            })
        };
        stacks.iter().filter_map(bar).collect()
    };
    let kept = bars(|stack| [0, stack.kept], 0.0);
    let excluded = bars(|stack| [stack.kept, stack.kept + stack.excluded], LEAST);
    let has_legend = !excluded.is_empty();
    for (name, ink, bars) in [
        ("Kept", Ink::Blue, kept),
        ("Excluded", Ink::Orange, excluded),
    ] {
        let (name, marker) = (if has_legend { name } else { "" }, Marker::Square);
        chart
            .layers
            .push(Layer::new(name, Style { ink, marker }, Shape::Bars(bars)));
    }
    let hint = |stack: &Stack| {
        let range = match stack.to - stack.from {
            0 => stack.from.to_string(),
            _ => format!("{}–{}", stack.from, stack.to),
        };
        let [kept, excluded] = [stack.kept, stack.excluded].map(words::count);
        let text = format!("{unit} {range}\n{kept} kept, {excluded} excluded");
        (f64::from(stack.from + stack.to) / 2.0, Hint::new(text))
    };
    chart.columns = stacks.iter().map(hint).collect();
    let rows = stacks.iter().map(|stack| {
        [
            stack.from.into(),
            stack.to.into(),
            stack.kept.into(),
            stack.excluded.into(),
        ]
    });
    (chart, Table::new(["from", "to", "kept", "set_aside"], rows))
}

/// The histogram of lengths. `None` for a distance matrix.
pub fn lengths(summary: &Summary) -> Option<Figure> {
    let stacks: Vec<Stack> = summary
        .lengths
        .iter()
        .map(|bin| Stack {
            from: bin.from,
            to: bin.to,
            kept: bin.kept as u64,
            excluded: bin.excluded as u64,
        })
        .collect();
    let (shortest, longest) = (stacks.first()?.from, stacks.last()?.to);
    // Pad the axis, so that a few bars do not each fill the chart.
    let room =
        f64::from((longest - shortest) / 40).max(5.0 - f64::from(longest - shortest) / 2.0) + 0.5;
    let low = (f64::from(shortest) - room).max(0.0);
    let high = f64::from(longest) + room;
    let axis = Axis::linear("Length in bases", low, high).whole();
    let (chart, table) = stacked(axis, &stacks, 0.12, "Length");
    let commonest = stacks.iter().max_by_key(|stack| stack.kept)?;
    Some(Figure {
        title: "How long the sequences are".to_owned(),
        description: format!(
            "Histogram of lengths from {shortest} to {longest} bases. The tallest bar starts at {}.",
            commonest.from
        ),
        table,
        drawing: Box::new(chart),
    })
}

/// How many records cover each part of the 16S gene. `None` unless the data is 16S.
pub fn depths(summary: &Summary) -> Option<Figure> {
    summary.span?;
    let stack = |(start, depths): (u32, &[(u32, u32)])| {
        let (kept, excluded) = depths[depths.len() / 2];
        Stack {
            from: start,
            to: start + depths.len() as u32 - 1,
            kept: kept.into(),
            excluded: excluded.into(),
        }
    };
    let stacks: Vec<Stack> = (1..)
        .step_by(STEP)
        .zip(summary.depth.chunks(STEP))
        .map(stack)
        .collect();
    let axis = Axis::linear(
        "Position on the 16S gene of E. coli",
        0.0,
        Span::GENE.end.into(),
    );
    // Bars overlap a little, so that no seams show between them.
    let (chart, table) = stacked(axis.whole(), &stacks, -1.0, "Positions");
    Some(Figure {
        title: "Which part of the gene the sequences cover".to_owned(),
        description: format!(
            "Chart of how many sequences cover each position of the 16S gene. The analysis uses {}.",
            summary.coverage
        ),
        table,
        drawing: Box::new(chart),
    })
}

/// Says what the data holds, in [prose](crate::plot::prose).
pub fn contents(summary: &Summary) -> String {
    let all = words::counted(summary.records, "record");
    let records = match summary.records - summary.kept {
        0 => format!("This data has **{all}**"),
        _ => format!(
            "The analysis uses **{} of {all}**",
            words::count(summary.kept as u64)
        ),
    };
    let labels = match (summary.labels, summary.predicted) {
        (0, true) => "only [[predicted]] names".to_owned(),
        (0, false) => format!("no {} labels", summary.rank),
        (labels, _) => format!("**{}**", words::ranked(labels as u32, summary.rank)),
    };
    // The coverage is that of a typical record, so some records may be much shorter.
    let shortest = summary.lengths.iter().find(|bin| bin.kept > 0);
    let has_partial_genes = summary.coverage == Coverage::FullLength
        && shortest.is_some_and(|bin| bin.to < SHORTEST_WHOLE_GENE);
    let mostly = if has_partial_genes { "mostly " } else { "" };
    let mut text = format!(
        "{records} of {mostly}{}, with {} [[distinct]] sequence{} and {labels}.",
        summary.coverage,
        words::count(summary.distinct as u64),
        if summary.distinct == 1 { "" } else { "s" }
    );
    let reads = words::counted(summary.reads, "read");
    if summary.samples > 0 {
        let samples = words::counted(summary.samples, "sample");
        text += &format!(" The counts add up to {reads} in {samples}.");
    } else if summary.reads != summary.kept as u64 {
        text += &format!(" The counts add up to {reads}.");
    }
    text
}
