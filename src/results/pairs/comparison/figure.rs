//! Draws an alignment base by base, and writes out how its identity is calculated.

use crate::{
    align::{Column, MIN_OVERLAP_PERCENT},
    plot::*,
    results::{isolates::FindPeaks, pairs::comparison::Comparison},
    words::identity,
};

/// The margins for a row's name on the left, and for its position on the right.
const LEFT: f64 = 18.0;
const RIGHT: f64 = 40.0;
/// An alignment with more columns than this gets an overview, and its lines without differences can be folded
/// away.
const LONG: usize = 300;

/// The style and the legend entry of a column, or `None` for a match.
fn look(column: Column) -> Option<(Style, &'static str)> {
    let (ink, marker, name) = match column {
        Column::Match => return None,
        Column::Transition | Column::Transversion => (Ink::Orange, Marker::Triangle, "Mismatch"),
        Column::OnlyA | Column::OnlyB => (Ink::Blue, Marker::Square, "Gap"),
        Column::OverhangA | Column::OverhangB => (Ink::Muted, Marker::Circle, "Overhang"),
        Column::Ambiguous => (Ink::Pink, Marker::Diamond, "Ambiguity code"),
    };
    Some((Style { ink, marker }, name))
}

/// The two rows of bases with their differences marked. Unless `whole` is true, a long alignment hides the
/// lines that have only matches and overhangs.
pub fn alignment(title: &str, pair: &Comparison, whole: bool) -> Figure {
    let columns: Vec<_> = pair.bases().collect();
    let names = pair.sides.each_ref().map(|side| match &side.name {
        Some(name) => format!("{}, {name}", side.id),
        None => side.id.clone(),
    });
    let traced = pair
        .sides
        .each_ref()
        .map(|side| side.is_traced.then(|| side.id.clone()));
    let tally = pair.tally();
    let description = format!(
        "Alignment of {} and {}: {}, {}, {} and {}.",
        names[0],
        names[1],
        words::counted(tally.matches, "matching column"),
        words::counted(tally.mismatches(), "mismatching column"),
        words::counted(tally.gap_columns, "gap column"),
        words::counted(tally.overhang_columns, "overhanging column"),
    );
    let drawing = move |canvas: &mut Canvas| {
        let mut top = 0.0;
        for (row, name) in ["A", "B"]
            .into_iter()
            .zip(&names)
            .filter(|(row, name)| row != name)
        {
            canvas.text((0.0, top + 9.0), row, Font::SMALL.bold());
            let name = Font::LABEL.fit(name, canvas.width() - LEFT);
            canvas.text((LEFT, top + 9.0), &name, Font::LABEL);
            top += 19.0;
        }
        let mut legend: Vec<(Style, &str)> = Vec::new();
        for entry in columns.iter().filter_map(|&(column, _)| look(column)) {
            if !legend.contains(&entry) {
                legend.push(entry);
            }
        }
        top = canvas.legend(top + 2.0, &legend) + 8.0;
        if columns.len() > LONG {
            top = overview(canvas, top, &columns);
        }
        lines(
            canvas,
            top,
            &columns,
            whole || columns.len() <= LONG,
            &traced,
        )
    };
    Figure {
        title: title.to_owned(),
        description,
        table: pair.differences(),
        drawing: Box::new(drawing),
    }
}

/// The whole alignment as one strip, with a stroke for each column that is not a match.
fn overview(canvas: &mut Canvas, top: f64, columns: &[(Column, [u8; 2])]) -> f64 {
    let pitch = (canvas.width() - LEFT - RIGHT) / columns.len() as f64;
    let x = |column: usize| LEFT + pitch * column as f64;
    canvas.rectangle((LEFT, top), (x(columns.len()), top + 16.0), Ink::Grid, 1.0);
    let mut start = 0;
    for run in columns.chunk_by(|a, b| look(a.0) == look(b.0)) {
        if let Some((style, _)) = look(run[0].0) {
            let end = x(start + run.len()).max(x(start) + 1.5);
            canvas.rectangle((x(start), top), (end, top + 16.0), style.ink, 1.0);
        }
        start += run.len();
    }
    let count = words::count(columns.len() as u64);
    canvas.text((canvas.width(), top + 8.0), &count, Font::SMALL.ending());
    top + 30.0
}

/// Draws the alignment in lines. `traced` has the id of each side that has Sanger reads, so that a difference
/// can link to its peaks.
fn lines(
    canvas: &mut Canvas,
    mut top: f64,
    columns: &[(Column, [u8; 2])],
    whole: bool,
    traced: &[Option<String>; 2],
) -> f64 {
    let room = canvas.width() - LEFT - RIGHT;
    let roomy = (room / columns.len() as f64).min(24.0);
    let pitch = if roomy >= 11.0 { roomy } else { 11.5 };
    let across = match (room / pitch + 1e-6) as usize {
        fit if fit >= columns.len() => columns.len().max(1),
        fit => (fit / 5 * 5).max(5),
    };
    let font = Font::LABEL.size((pitch * 1.1).floor().min(18.0)).centred();
    let height = (pitch * 1.4).min(24.0);
    let is_folded = |line: &[(Column, _)]| {
        let is_plain = |column| {
            matches!(
                column,
                Column::Match | Column::OverhangA | Column::OverhangB
            )
        };
        !whole && line.iter().all(|&(column, _)| is_plain(column))
    };
    let lines: Vec<_> = columns.chunks(across).collect();
    let (mut positions, mut number) = ([0_u64; 2], 0);
    for run in lines.chunk_by(|a, b| is_folded(a) && is_folded(b)) {
        if is_folded(run[0]) {
            let count = |is_one: fn(Column) -> bool| {
                run.iter()
                    .copied()
                    .flatten()
                    .filter(|column| is_one(column.0))
                    .count() as u64
            };
            let (all, same) = (count(|_| true), count(|column| column == Column::Match));
            let text = folded(same, all - same);
            let from = LEFT + Font::SMALL.width(&text) + 4.0;
            let to = LEFT + pitch * across as f64;
            let end = canvas.paragraph((LEFT, top - 3.0), &text, Font::SMALL);
            if from < to {
                let y = top + 5.0;
                canvas.line(&[(from, y), (to, y)], Stroke::solid(Ink::Grid, 1.0));
            }
            positions[0] += count(Column::has_a);
            positions[1] += count(Column::has_b);
            number += all;
            top = end + 9.0;
            continue;
        }
        let y = |row: usize| top + height * (row as f64 + 0.5);
        for (at, &(column, letters)) in run[0].iter().enumerate() {
            let x = LEFT + pitch * (at as f64 + 0.5);
            let draw_bases = |canvas: &mut Canvas, font: Font| {
                for (row, letter) in letters.into_iter().enumerate() {
                    let letter = if letter == b'-' { '–' } else { letter.into() };
                    canvas.text((x, y(row)), letter.encode_utf8(&mut [0; 4]), font);
                }
            };
            number += 1;
            positions[0] += u64::from(column.has_a());
            positions[1] += u64::from(column.has_b());
            let Some(((style, _), kind)) = look(column).zip(Comparison::kind(column)) else {
                draw_bases(canvas, font.ink(Ink::Muted));
                continue;
            };
            let [a, b] = letters.map(char::from);
            let mut hint = Hint::new(format!(
                "Column {}\n{a} against {b}: {kind}",
                words::count(number)
            ));
            let places = positions.iter().zip(traced);
            let places = Vec::from_iter(
                places.filter_map(|(&at, id)| Some((at.checked_sub(1)? as usize, id.clone()?))),
            );
            if !places.is_empty() && kind != "overhang" {
                hint.text += "\nSelect to see the peaks";
                hint.select = Some(Select::key("peaks", FindPeaks(places)));
            }
            canvas.mark(&hint, |canvas| {
                let bottom = top + 2.0 * height;
                canvas.rectangle(
                    (x - pitch / 2.0, top),
                    (x + pitch / 2.0, bottom),
                    style.ink,
                    0.2,
                );
                canvas.marker((x, bottom + 6.0), style, 3.0);
                draw_bases(canvas, font.bold());
            });
        }
        let end = LEFT + pitch * across as f64 + RIGHT;
        for (row, name) in ["A", "B"].into_iter().enumerate() {
            canvas.text((0.0, y(row)), name, Font::SMALL.bold());
            canvas.text(
                (end, y(row)),
                &words::count(positions[row]),
                Font::SMALL.ending(),
            );
        }
        top += 2.0 * height + 16.0;
    }
    top
}

/// The text that replaces the folded lines.
fn folded(identical: u64, overhanging: u64) -> String {
    let overhang = words::counted(overhanging, "overhanging column");
    match (identical, overhanging) {
        (_, 0) => words::counted(identical, "identical column"),
        (0, _) => overhang,
        _ => format!("{} identical and {overhang}", words::count(identical)),
    }
}

/// For each definition of identity, three texts in [prose](crate::plot::prose): the name with the result, the
/// rule, and the calculation for this pair.
pub fn arithmetic(pair: &Comparison) -> [[String; 3]; 4] {
    let tally = pair.tally();
    let term = |count: u32, one: &str, many: &str| {
        let noun = if count == 1 { one } else { many };
        format!("{} {noun}", words::count(count.into()))
    };
    let matches = term(tally.matches, "match", "matches");
    let mismatches = term(tally.mismatches(), "mismatch", "mismatches");
    let gaps = term(tally.gap_columns, "gap column", "gap columns");
    let overhangs = term(tally.overhang_columns, "overhanging", "overhanging");
    let runs = term(
        tally.gap_runs + tally.overhang_runs,
        "run of gaps",
        "runs of gaps",
    );
    let paired = format!("{matches} + {mismatches}");
    let all = format!("{paired} + {gaps} + {overhangs}");
    let overlap = if tally.is_comparable() {
        (
            "The default definition of identity. Overhanging ends are excluded.".to_owned(),
            format!("{paired} + {gaps}"),
        )
    } else {
        let rule = format!(
            "Not comparable. Less than {MIN_OVERLAP_PERCENT}% of the shorter sequence aligns with the \
             other, so overhangs count as differences."
        );
        (rule, all.clone())
    };
    let parts = [
        overlap,
        (
            "The paper’s definition. Every column counts.".to_owned(),
            all,
        ),
        (
            "mothur’s definition. A run of gaps counts as one difference, even at an end."
                .to_owned(),
            format!("{paired} + {runs}"),
        ),
        (
            "CD-HIT’s definition. Extra bases in the longer sequence are ignored.".to_owned(),
            "the length of the shorter sequence".to_owned(),
        ),
    ];
    let identities = pair.identities();
    std::array::from_fn(|at| {
        let ((name, value), (rule, sum)) = (identities[at], &parts[at]);
        let columns = words::count(value.columns().into());
        [
            format!("`{name}` **{}**", identity(value)),
            rule.clone(),
            format!(
                "{matches} ÷ ({sum}) =\u{a0}{}\u{a0}÷\u{a0}{columns}",
                words::count(tally.matches.into())
            ),
        ]
    })
}
