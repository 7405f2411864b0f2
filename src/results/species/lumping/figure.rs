//! Figures of lumping and splitting across the sweep.

use crate::{
    plot::*,
    results::{Fate, FateCount, Lumping, fate_title, prelude::*},
};

fn count_at(lumping: &Lumping, threshold: Threshold) -> Option<FateCount> {
    lumping.counts.iter().find(|it| it.0 == threshold)?.1
}

/// How many species are matched, lumped, split or both at each threshold.
pub fn fate_counts(lumping: &Lumping, marks: &Marks) -> Figure {
    let taxa = lumping.rank.plural();
    let lines = Fate::ALL.map(|fate| Line {
        name: fate_title(fate).to_owned(),
        style: fate.into(),
        strong: fate == Fate::Matched,
        values: (lumping.counts.iter())
            .map(|(_, count)| Some(count.as_ref()?.fates[fate as usize].into()))
            .collect(),
    });
    let most = Line::defined(&lines).fold(0.0, f64::max);
    let chart = marks.lines(
        Axis::counts(&words::capital(taxa), most),
        &lines,
        &|count| words::count(count as u64),
    );
    let [matched, lumped, split, both] =
        count_at(lumping, marks.threshold).unwrap_or_default().fates;
    Figure {
        title: format!("What becomes of the {taxa} at each threshold"),
        description: format!(
            "Line chart of {taxa} by threshold. At {}, {matched} are matched, {lumped} lumped, \
             {split} split and {both} both.",
            words::threshold(marks.threshold)
        ),
        table: lumping.table(),
        drawing: Box::new(chart),
    }
}

/// The share of genomes, and of species, that are split against the share of species lumped.
pub fn tradeoff(lumping: &Lumping, marks: &Marks) -> Figure {
    let taxa = lumping.rank.plural();
    let counts: Vec<_> = (lumping.counts.iter())
        .filter_map(|&(at, count)| Some((at, count?)))
        .collect();
    let splits = |count: &FateCount| [count.genome_share(), count.share(Fate::Split)];
    let axis = |label: &str, share: &dyn Fn(&FateCount) -> f64| {
        let most = counts
            .iter()
            .map(|(_, count)| share(count))
            .fold(0.05, f64::max);
        Axis::percent(label, 0.0, (10.0 * most).ceil() * 10.0)
    };
    let mut chart = Chart::new(
        axis(&words::capital(format!("{taxa} lumped")), &|count| {
            count.share(Fate::Lumped)
        }),
        axis("Split across OTUs", &|count| {
            splits(count)[0].max(splits(count)[1])
        }),
    );
    let says = |count: &FateCount| {
        let [genomes, species] = splits(count).map(words::percent);
        let lumped = words::percent(count.share(Fate::Lumped));
        format!("{lumped} of {taxa} lumped\n{species} of {taxa} split\n{genomes} of genomes split")
    };
    let series = [
        ("Genomes split".to_owned(), Style::nth(3)),
        (words::capital(format!("{taxa} split")), Fate::Split.into()),
    ];
    let mut now = Vec::new();
    for (kind, (name, style)) in series
        .into_iter()
        .enumerate()
        .skip(usize::from(!lumping.has_paralogs()))
    {
        let place = |count: &FateCount| {
            (
                100.0 * count.share(Fate::Lumped),
                100.0 * splits(count)[kind],
            )
        };
        let points = counts.iter().map(|(at, count)| {
            let hint = Hint::new(format!("At {}\n{}", words::threshold(*at), says(count)));
            (
                place(count),
                Some(hint.selecting(Select::key("threshold", at))),
            )
        });
        chart.layers.extend([
            Layer::new(
                "",
                style,
                Shape::Guide(counts.iter().map(|it| place(&it.1)).collect()),
            ),
            Layer::new(&name, style, Shape::Scatter(points.collect())),
        ]);
        now.extend(count_at(lumping, marks.threshold).map(|count| (place(&count), None)));
    }
    let slider = format!("At {}", words::threshold(marks.threshold));
    chart
        .layers
        .push(Layer::new(&slider, Ink::Accent, Shape::Scatter(now)).strong(true));
    let at = |threshold| {
        let said = says(&count_at(lumping, threshold)?).replace('\n', ", ");
        Some(format!(" At {}: {said}.", words::threshold(threshold)))
    };
    Figure {
        title: "Less lumping costs more splitting".to_owned(),
        description: format!(
            "Chart of splitting against lumping, with a point for each threshold.{}{}",
            at(marks.threshold).unwrap_or_default(),
            at(Threshold::MAX).unwrap_or_default()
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
    let totals = [0, 1].map(|kind| lumping.variation.iter().map(|it| it.1[kind]).sum::<u64>());
    let share = |pairs: [u64; 2], kind: usize| pairs[kind] as f64 / totals[kind].max(1) as f64;
    let bins = || (lumping.variation.iter()).filter(|(span, _)| !span.is_below_floor());
    let middle = |span: crate::results::Span| span.percent().iter().sum::<f64>() / 2.0;
    let most = bins()
        .map(|it| share(it.1, 0).max(share(it.1, 1)))
        .fold(0.05, f64::max);
    let y = Axis::percent("Pairs of that kind", 0.0, (10.0 * most).ceil() * 10.0);
    let mut chart = marks.chart("Identity of the pair", y);
    chart.x.high += WIDTH;
    for kind in (0..2).filter(|&kind| totals[kind] > 0) {
        let shift = WIDTH * (kind as f64 - 0.5);
        let bars = bins().map(|&(span, pairs)| {
            Bar::upright(middle(span) + shift, WIDTH, 100.0 * share(pairs, kind))
        });
        chart.layers.push(Layer::new(
            NAMES[kind],
            Style::nth([3, 0][kind]),
            Shape::Bars(bars.collect()),
        ));
    }
    let column = |&(span, pairs): &(_, [u64; 2])| {
        let [paralogs, strains] = [0, 1].map(|kind| {
            let (count, share) = (
                words::counted(pairs[kind], "pair"),
                words::percent(share(pairs, kind)),
            );
            format!("{}: {count}, {share}", NAMES[kind])
        });
        (
            middle(span),
            Hint::new(format!("Identity {span}\n{paralogs}\n{strains}")),
        )
    };
    chart.columns = bins().map(column).collect();
    Figure {
        title: format!("How alike two genes of one {rank} are"),
        description: format!(
            "Bar chart by identity of {} within a genome and {} between genomes of one {rank}.",
            words::counted(totals[0], "pair"),
            words::counted(totals[1], "pair")
        ),
        table: lumping.variation_table(),
        drawing: Box::new(chart),
    }
}
