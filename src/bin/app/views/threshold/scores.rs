//! The sweep: every algorithm by every metric at every threshold.

use leptos::prelude::*;
use otulab::{
    metrics::Metric,
    results::{self as draw, Series},
};

use crate::{
    lessons,
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{counts, unlabelled},
    },
};

pub const VIEW: View = View {
    name: "scores",
    label: "Scores",
    question: "How well does each threshold do?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let results = analysis.results();
    let metrics = if results.optima.is_some() {
        &Metric::SPECIES[..]
    } else {
        &[]
    };
    let mut figures: Vec<_> = metrics
        .iter()
        .map(|&metric| chart(analysis, metric))
        .collect();
    figures.push(figure(
        "scores-otus",
        analysis.with(|analysis| {
            draw::ragged_ends(analysis.results(), &analysis.marks()).unwrap_or_default()
        }),
        analysis.with(counts::otu_counts),
    ));
    figures.push(chart(analysis, Metric::MccSw));

    let mut blocks = vec![
        finding(analysis.with(summary)),
        unlabelled::obstacle(analysis),
    ];
    blocks.extend(
        results
            .sweep
            .series
            .iter()
            .filter_map(|series| Some(notice(literal(series.gap.as_ref()?)))),
    );
    let save =
        analysis.with(|analysis| download::save_table("sweep", &analysis.results().sweep.table()));
    let rule = |series: &Series| {
        paragraph(format!(
            "**{}.** {}",
            series.method.label(),
            series.method.description()
        ))
    };
    blocks.extend([
        columns(figures),
        folded(
            "How the algorithms differ",
            results.sweep.series.iter().map(rule).collect(),
        ),
        controls(vec![button("Download the sweep", save)]),
    ]);
    stack(blocks)
}

fn summary(analysis: &Analysis) -> String {
    let (method, threshold) = (method(), analysis.threshold());
    let at = format!(
        "At {}, {}",
        words::threshold(threshold),
        words::algorithm_term(method)
    );
    let Some(scores) = analysis.results().sweep.get(method, threshold) else {
        return format!("{at} has no answer.");
    };
    let otus = words::counted(scores.otus, "OTU");
    match scores.species {
        Some(species) => format!(
            "{at} makes [{otus}](?view=otus), and **[{} of {}](?view=species)** get one to themselves.",
            words::count(species.matched.into()),
            words::ranked(species.species, analysis.rank())
        ),
        None => format!("{at} makes **[{otus}](?view=otus)**."),
    }
}

fn chart(analysis: &Analysis, metric: Metric) -> AnyView {
    let caption = analysis.with(move |analysis| {
        let (results, method, threshold) = (analysis.results(), method(), analysis.threshold());
        let now = words::score(
            results
                .sweep
                .get(method, threshold)
                .and_then(|scores| scores.get(metric)),
        );
        let peak = match results
            .optima
            .as_ref()
            .and_then(|optima| optima.get(method, metric))
        {
            Some(peak) => format!(
                ", and peaks with {:.3} at [{peak}%](?threshold={}).",
                peak.value, peak.threshold
            ),
            None if metric == Metric::MccSw => {
                ". It uses no names, so it cannot pick a threshold.".to_owned()
            }
            None => ".".to_owned(),
        };
        let behind = if metric == Metric::MccSw {
            "triplets"
        } else {
            "species"
        };
        format!(
            "{} [[{metric}|{}]] is **[{now}](?view={behind})** at {}{peak}",
            metric.description(analysis.rank()),
            metric.symbol(),
            words::threshold(threshold)
        )
    });
    let chart = analysis.with(move |analysis| {
        Some(draw::scores(
            analysis.results(),
            metric,
            &lessons::marks(analysis),
        ))
    });
    figure(&format!("scores-{metric}"), caption, chart)
}
