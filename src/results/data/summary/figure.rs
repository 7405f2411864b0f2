//! What the data is like: how long its records are, and where on the gene they lie.

use crate::{plot::*, prepare::Summary, results::prelude::*, span::Span};

const HEIGHT: f64 = 170.0;
/// The least height of a bar of records that were set aside, as a share of the tallest. Two among
/// thousands would not show.
const LEAST: f64 = 0.012;
/// How many positions of the gene a bar stands for.
const STEP: usize = 6;

/// Records of a range of lengths or positions.
struct Stack {
    from: u32,
    to: u32,
    kept: u64,
    set_aside: u64,
}

/// Kept records, with those that were set aside on top of them. `gap` is the share of a bar's room
/// that stays empty.
fn stacked(x: Axis, stacks: &[Stack], gap: f64, unit: &str) -> (Chart, Table) {
    let tallest = stacks.iter().map(|it| it.kept + it.set_aside).max();
    let tallest = tallest.unwrap_or(0) as f64;
    let mut chart = Chart::new(x, Axis::counts("Records", tallest));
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
    let (kept, set_aside) = (
        bars(|it| [0, it.kept], 0.0),
        bars(|it| [it.kept, it.kept + it.set_aside], LEAST),
    );
    let has_legend = !set_aside.is_empty();
    for (name, ink, bars) in [
        ("Kept", Ink::Blue, kept),
        ("Set aside", Ink::Orange, set_aside),
    ] {
        let (name, marker) = (if has_legend { name } else { "" }, Marker::Square);
        (chart.layers).push(Layer::new(name, Style { ink, marker }, Shape::Bars(bars)));
    }
    let hint = |stack: &Stack| {
        let range = match stack.to - stack.from {
            0 => stack.from.to_string(),
            _ => format!("{}–{}", stack.from, stack.to),
        };
        let [kept, set_aside] = [stack.kept, stack.set_aside].map(words::count);
        let text = format!("{unit} {range}\n{kept} kept, {set_aside} set aside");
        (f64::from(stack.from + stack.to) / 2.0, Hint::new(text))
    };
    chart.columns = stacks.iter().map(hint).collect();
    let rows = (stacks.iter()).map(|it| {
        [
            it.from.into(),
            it.to.into(),
            it.kept.into(),
            it.set_aside.into(),
        ]
    });
    (chart, Table::new(["from", "to", "kept", "set_aside"], rows))
}

/// The histogram of lengths. `None` for a distance matrix.
pub fn lengths(summary: &Summary) -> Option<Figure> {
    let stacks: Vec<Stack> = (summary.lengths.iter())
        .map(|bin| Stack {
            from: bin.from,
            to: bin.to,
            kept: bin.kept as u64,
            set_aside: bin.set_aside as u64,
        })
        .collect();
    let (shortest, longest) = (stacks.first()?.from, stacks.last()?.to);
    // A few bars alone would each fill the chart.
    let room =
        f64::from((longest - shortest) / 40).max(5.0 - f64::from(longest - shortest) / 2.0) + 0.5;
    let (low, high) = (
        (f64::from(shortest) - room).max(0.0),
        f64::from(longest) + room,
    );
    let axis = Axis::linear("Length in nucleotides", low, high).whole();
    let (chart, table) = stacked(axis, &stacks, 0.12, "Length");
    let commonest = stacks.iter().max_by_key(|stack| stack.kept)?;
    Some(Figure {
        title: "How long the records are".to_owned(),
        description: format!(
            "Histogram of lengths from {shortest} to {longest} nucleotides. The tallest bar starts at {}.",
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
        let (kept, set_aside) = depths[depths.len() / 2];
        Stack {
            from: start,
            to: start + depths.len() as u32 - 1,
            kept: kept.into(),
            set_aside: set_aside.into(),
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
        title: "Where on the gene they lie".to_owned(),
        description: format!(
            "Chart of how many records cover each position of the 16S gene. What is analysed is {}.",
            summary.coverage
        ),
        table,
        drawing: Box::new(chart),
    })
}

/// What the data holds, in a sentence of [prose](super::prose).
pub fn contents(summary: &Summary) -> String {
    let counted = |count: usize, noun| words::counted(count, noun);
    let records = match summary.records - summary.kept {
        0 => format!("**{}**", counted(summary.kept, "record")),
        _ => format!(
            "**{} of {}**",
            words::count(summary.kept as u64),
            counted(summary.records, "record")
        ),
    };
    let labels = match (summary.labels, summary.predicted) {
        (0, true) => "only [[predicted]] names".to_owned(),
        (0, false) => format!("no known {}", summary.rank.plural()),
        (labels, _) => format!("**{}**", words::ranked(labels as u32, summary.rank)),
    };
    let mut sentence = format!(
        "{records} of {}, with {} [[distinct]] {} and {labels}",
        summary.coverage,
        words::count(summary.distinct as u64),
        if summary.distinct == 1 {
            "sequence"
        } else {
            "sequences"
        }
    );
    if summary.reads != summary.kept as u64 || summary.samples > 0 {
        sentence += &format!("; {}", words::counted(summary.reads, "read"));
    }
    if summary.samples > 0 {
        sentence += &format!(" in {}", counted(summary.samples, "sample"));
    }
    sentence + "."
}
