//! Figures of lumping and splitting across the sweep.

use crate::{
    plot::*,
    results::{
        bins::Span,
        species::fates::{Fate, fate_title},
        species::lumping::Lumping,
    },
};

/// How many species are matched, lumped, split or both at each threshold.
pub fn fate_counts(lumping: &Lumping, marks: &Marks) -> Figure {
    let taxa = lumping.rank.plural();
    let lines = Fate::ALL.map(|fate| Line {
        name: fate_title(fate).to_owned(),
        style: fate.into(),
        strong: fate == Fate::Matched,
        values: lumping
            .counts
            .iter()
            .map(|(_, count)| Some((*count)?.fates[fate as usize].into()))
            .collect(),
    });
    let most = Line::defined(&lines).fold(0.0, f64::max);
    let chart = marks.lines(
        Axis::counts(&words::capital(taxa), most),
        &lines,
        &|count| words::count(count as u64),
    );
    let [matched, lumped, split, both] = lumping.at(marks.threshold).unwrap_or_default().fates;
    Figure {
        title: format!("Matched, lumped and split {taxa} at each threshold"),
        description: format!(
            "Line chart of {taxa} by threshold. The counts at {} are {matched} matched, {lumped} \
             lumped, {split} split, and {both} both lumped and split.",
            words::threshold(marks.threshold)
        ),
        table: lumping.table(),
        drawing: Box::new(chart),
    }
}

/// How alike two copies in one genome are, beside two copies from different genomes of a species.
pub fn paralogs(lumping: &Lumping, marks: &Marks) -> Figure {
    const NAMES: [&str; 2] = ["Within a genome (paralogs)", "Between genomes (strains)"];
    const WIDTH: f64 = 0.1;
    let rank = lumping.rank;
    let totals = [0, 1].map(|kind| lumping.variation.iter().map(|bin| bin.1[kind]).sum::<u64>());
    let share = |pairs: [u64; 2], kind: usize| pairs[kind] as f64 / totals[kind].max(1) as f64;
    let bins = || {
        lumping
            .variation
            .iter()
            .filter(|(span, _)| !span.is_below_floor())
    };

    let taller = |&(_, pairs): &(Span, [u64; 2])| share(pairs, 0).max(share(pairs, 1));
    let most = bins().map(taller).fold(0.05, f64::max);
    let y = Axis::percent("Pairs of that kind", 0.0, (10.0 * most).ceil() * 10.0);
    let mut chart = marks.chart("Identity of the pair", y);
    chart.x.high += WIDTH;
    for kind in (0..2).filter(|&kind| totals[kind] > 0) {
        let shift = WIDTH * (kind as f64 - 0.5);
        let bars = bins().map(|&(span, pairs)| {
            Bar::upright(span.middle() + shift, WIDTH, 100.0 * share(pairs, kind))
        });
        chart.layers.push(Layer::new(
            NAMES[kind],
            Style::nth([3, 0][kind]),
            Shape::Bars(bars.collect()),
        ));
    }
    let column = |&(span, pairs): &(Span, [u64; 2])| {
        let [paralogs, strains] = [0, 1].map(|kind| {
            let count = words::counted(pairs[kind], "pair");
            let share = words::percent(share(pairs, kind));
            format!("{}: {count}, {share}", NAMES[kind])
        });
        (
            span.middle(),
            Hint::new(format!("Identity {span}\n{paralogs}\n{strains}")),
        )
    };
    chart.columns = bins().map(column).collect();
    Figure {
        title: format!("How similar two genes from the same {rank} are"),
        description: format!(
            "Bar chart by identity of {} within a genome and {} between genomes of one {rank}.",
            words::counted(totals[0], "pair"),
            words::counted(totals[1], "pair")
        ),
        table: lumping.variation_table(),
        drawing: Box::new(chart),
    }
}
