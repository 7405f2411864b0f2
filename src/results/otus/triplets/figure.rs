//! Draws adverse triplets as triangles, and the confusion matrices of MCC_SW and MCC_sp.

use crate::{
    cluster::Confusion,
    metrics::Scores,
    plot::*,
    results::{
        otus::methods::{Division, MethodComparison, Network, Panel, grouping, letter},
        otus::subset::{Leaf, SubsetChoice},
        otus::tree::{described, short_names},
        otus::triplets::{Triplet, TripletSample},
        prelude::*,
    },
};

/// Draws the triplets in the range `shown`. A click on a triangle sets the address key `trio` to its ids.
pub fn triangles(triplets: &TripletSample, shown: std::ops::Range<usize>) -> Figure {
    let some = triplets.triplets[shown.clone()].to_vec();
    let threshold = triplets.threshold;
    let of = match triplets.complete {
        true => words::count(triplets.triplets.len() as u64),
        false => format!("a selection of {}", triplets.triplets.len()),
    };
    Figure {
        title: format!("Triplets {} to {} of {of}", shown.start + 1, shown.end),
        description: format!(
            "{}, each with two sides at or above {} and one side below that threshold.",
            words::counted(some.len(), "triangle"),
            words::threshold(threshold)
        ),
        table: triplets.table(),
        drawing: Box::new(move |canvas: &mut Canvas| {
            let draw = |canvas: &mut Canvas, at: usize| triangle(canvas, &some[at], threshold);
            canvas.grid(some.len(), (220.0, 300.0), &draw)
        }),
    }
}

fn triangle(canvas: &mut Canvas, triplet: &Triplet, threshold: Threshold) -> f64 {
    let width = canvas.width();
    let corners = [
        (0.2 * width, 108.0),
        (0.5 * width, 36.0),
        (0.8 * width, 108.0),
    ];
    canvas.line(&corners, Stroke::solid(Ink::Muted, 1.4));
    canvas.edge_label([corners[0], corners[1]], Some(triplet.close[0]), threshold);
    canvas.edge_label([corners[1], corners[2]], Some(triplet.close[1]), threshold);
    canvas.edge_label([corners[0], corners[2]], triplet.distant, threshold);
    let font = Font::SMALL.ink(Ink::Text).centred();
    let name = |leaf: &Leaf| leaf.name().unwrap_or_else(|| leaf.id.clone());
    let rooms = [0.49, 1.0, 0.49].map(|fraction| fraction * width);
    let names = triplet.leaves.iter().map(name).zip(rooms);
    let names = short_names(&names.collect::<Vec<_>>(), font);
    let mut text = "Select to see how each algorithm divides this triplet".to_owned();
    for (at, (leaf, (x, y))) in triplet.leaves.iter().zip(corners).enumerate() {
        let is_earlier = |other: &&Leaf| other.sequence < leaf.sequence;
        let rank = triplet.leaves.iter().filter(is_earlier).count();
        canvas.node((x, y), 10.0, None, letter(rank));
        let y = if at == 1 { y - 22.0 } else { y + 22.0 };
        canvas.text(
            (x, y),
            &names[at],
            leaf.name().map_or(font, |_| font.italic()),
        );
        text += &format!("\n{}: {}", letter(rank), described(leaf));
    }
    let ids = SubsetChoice::list(&triplet.leaves.each_ref().map(|leaf| leaf.id.as_str()));
    let hint = Hint::new(text).selecting(Select::key("trio", ids));
    canvas.target((0.0, 0.0), (width, 142.0), &hint);
    142.0
}

impl MethodComparison {
    /// Every way to divide the subset into OTUs, if it has exactly three sequences.
    pub fn ways(&self) -> Vec<Division> {
        let ways = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, 2]].into_iter();
        ways.filter(|_| self.subset.leaves.len() == 3)
            .map(|labels| self.subset.divide(labels.into(), self.threshold))
            .collect()
    }
}

pub fn ways(comparison: &MethodComparison) -> Figure {
    let ways = comparison.ways();
    let score = |way: &Division| format!("MCC_SW {}", words::score(way.pairs.mcc()));
    let summary = |way: &Division| format!("{}: {}", grouping(&way.otus), score(way));
    let rows = ways.iter().map(|way| {
        [
            grouping(&way.otus).into(),
            way.pairs.false_negatives().into(),
            way.pairs.false_positives().into(),
            Cell::score(way.pairs.mcc()),
        ]
    });
    Figure {
        title: "Every way to divide three sequences".to_owned(),
        description: format!(
            "{}.",
            ways.iter().map(summary).collect::<Vec<_>>().join(". ")
        ),
        table: Table::new(
            ["otus", "close_pairs_cut", "distant_pairs_joined", "mcc_sw"],
            rows,
        ),
        drawing: Network::new(comparison)
            .drawing(ways.iter().map(|way| Panel::new(score(way), way)).collect()),
    }
}

/// The confusion matrix of MCC_SW beside that of MCC_sp, for the same OTUs.
pub fn confusion(scores: &Scores, rank: Rank) -> Figure {
    let matrices = scores.matrices();
    let summary = matrices.iter().map(|&(metric, pairs)| {
        format!(
            "{} is {}, with {} wrongly together and {} wrongly apart",
            metric.symbol(),
            words::score(pairs.mcc()),
            words::counted(pairs.false_positives(), "pair"),
            words::count(pairs.false_negatives())
        )
    });
    Figure {
        title: format!("Scoring the {}", words::counted(scores.otus, "OTU")),
        description: format!(
            "Confusion matrices. {}.",
            summary.collect::<Vec<_>>().join(". ")
        ),
        table: scores.confusion(),
        drawing: Box::new(move |canvas: &mut Canvas| {
            let draw = |canvas: &mut Canvas, at: usize| matrix(canvas, matrices[at], rank);
            canvas.grid(matrices.len(), (290.0, 400.0), &draw)
        }),
    }
}

fn matrix(canvas: &mut Canvas, (metric, pairs): (Metric, Confusion), rank: Rank) -> f64 {
    const ROW: f64 = 54.0;
    let (against, of, rows) = match metric {
        Metric::MccSw => {
            let rows = ["Close".to_owned(), "Not close".to_owned()];
            ("the threshold".to_owned(), "distinct sequences", rows)
        }
        _ => {
            let rows = [format!("One {rank}"), format!("Two {}", rank.plural())];
            (rank.plural().to_owned(), "records", rows)
        }
    };
    let title = format!(
        "Against {against}: {} {}",
        metric.symbol(),
        words::score(pairs.mcc())
    );
    let top = canvas.paragraph((0.0, 0.0), &title, Font::LABEL.bold()) + 28.0;
    let left = Font::LABEL.widest(&rows) + 8.0;
    let column = (canvas.width() - left) / 2.0;
    let cells = [
        (pairs.both, "correctly together", "True positives"),
        (pairs.false_negatives(), "wrongly apart", "False negatives"),
        (
            pairs.false_positives(),
            "wrongly together",
            "False positives",
        ),
        (pairs.true_negatives(), "correctly apart", "True negatives"),
    ];
    for (at, name) in ["One OTU", "Two OTUs"].into_iter().enumerate() {
        let at_centre = at as f64 + 0.5;
        canvas.text(
            (left + column * at_centre, top - 11.0),
            name,
            Font::LABEL.centred(),
        );
        canvas.text(
            (left - 8.0, top + ROW * at_centre),
            &rows[at],
            Font::LABEL.ending(),
        );
    }
    for (at, (count, plain, term)) in cells.into_iter().enumerate() {
        let (x, y) = (left + column * (at % 2) as f64, top + ROW * (at / 2) as f64);
        // The errors are the two cells off the diagonal.
        let is_error = matches!(at, 1 | 2) && count > 0;
        let (ink, opacity) = if is_error {
            (Ink::Orange, 0.18)
        } else {
            (Ink::Muted, 0.08)
        };
        let hint = Hint::new(format!("{term}\n{} of {of}", words::counted(count, "pair")));
        canvas.mark(&hint, |canvas| {
            canvas.rectangle(
                (x + 1.0, y + 1.0),
                (x + column - 1.0, y + ROW - 1.0),
                ink,
                opacity,
            );
            let (centre, large) = (x + column / 2.0, Font::LABEL.size(16.0).bold().centred());
            canvas.text((centre, y + 20.0), &words::count(count), large);
            canvas.text((centre, y + 38.0), plain, Font::SMALL.centred());
        });
    }
    canvas.paragraph(
        (left, top + 2.0 * ROW + 4.0),
        &format!("Pairs of {of}"),
        Font::SMALL,
    )
}
