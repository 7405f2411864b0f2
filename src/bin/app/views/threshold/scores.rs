//! The sweep: how every algorithm scores by every metric at every threshold.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    metrics::Metric,
    results::{self as draw, Estimate, Series},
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
    let is_wanted = results.optima.is_some() && results.coverage.is_16s() && !LESSON.is_set();
    let species_otus = analysis.estimate_if(is_wanted && analysis.rank() == otulab::Rank::Species);
    let mut figures: Vec<_> = metrics
        .iter()
        .map(|&metric| chart(analysis, metric, species_otus))
        .collect();
    figures.push(figure(
        "scores-otus",
        analysis.with(|analysis| {
            draw::ragged_ends_note(analysis.results(), &analysis.marks()).unwrap_or_default()
        }),
        analysis.with(counts::otu_counts),
    ));
    figures.push(chart(analysis, Metric::MccSw, species_otus));

    let mut blocks = vec![
        finding(analysis.with(summary)),
        unlabelled::why_no_optimum(analysis),
    ];
    let gap_notice = |series: &Series| Some(notice(literal(series.gap.as_ref()?)));
    blocks.extend(results.sweep.series.iter().filter_map(gap_notice));
    let save =
        analysis.with(|analysis| download::save_table("sweep", &analysis.results().sweep.table()));
    let rule = |series: &Series| {
        let method = series.method;
        paragraph(format!("**{}.** {}", method.label(), method.description()))
    };
    blocks.extend([
        paragraph(move || {
            species_otus
                .get()
                .map(|estimate| level(&estimate))
                .unwrap_or_default()
        }),
        columns(figures),
        folded(
            "How the algorithms differ",
            results.sweep.series.iter().map(rule).collect(),
        ),
        controls(vec![button("Download all scores", save)]),
    ]);
    stack(blocks)
}

fn summary(analysis: &Analysis) -> String {
    let (method, threshold) = (method(), analysis.threshold());
    let at = format!("With {}", words::clustering(method, threshold));
    let Some(scores) = analysis.results().sweep.get(method, threshold) else {
        return format!("{at}, this data gives no OTUs.");
    };
    let otus = words::counted(scores.otus, "OTU");
    match scores.species {
        Some(species) => format!(
            "{at}, the sequences form [{otus}](?view=otus). **[{} of {}](?view=species)** {}.",
            words::count(species.matched.into()),
            words::ranked(species.species, analysis.rank()),
            counts::are_matched(species.matched)
        ),
        None => format!("{at}, the sequences form **[{otus}](?view=otus)**."),
    }
}

/// Explains the horizontal line in the charts.
fn level(estimate: &Estimate) -> String {
    format!(
        "The horizontal line shows the [species-level OTUs](?method=conspecific), which a model makes without \
         a threshold or species names. The model gives {}. {}",
        words::counted(estimate.scores.otus, "OTU"),
        only_if(estimate.is_fitted, Estimate::FITTED_NOTE)
    )
}

fn chart(analysis: &Analysis, metric: Metric, estimate: Signal<Option<Arc<Estimate>>>) -> AnyView {
    let caption = analysis.with(move |analysis| {
        let (results, method, threshold) = (analysis.results(), method(), analysis.threshold());
        let scores = results.sweep.get(method, threshold);
        let now = words::score(scores.and_then(|scores| scores.get(metric)));
        // A lesson may ask the student to find the maximum.
        let optima = results
            .optima
            .as_ref()
            .filter(|_| lessons::marks(analysis).best.is_some());
        let peak = match optima.and_then(|optima| optima.get(method, metric)) {
            Some(peak) => format!(
                " Its maximum is {:.3}, at [{peak}](?threshold={}).",
                peak.value, peak.threshold
            ),
            None if metric == Metric::MccSw => {
                " It does not use the names, so it cannot pick a threshold.".to_owned()
            }
            None => String::new(),
        };
        let behind = if metric == Metric::MccSw {
            "triplets"
        } else {
            "species"
        };
        format!(
            "{} [[{metric}|{}]] is **[{now}](?view={behind})** at {}.{peak}",
            metric.description(analysis.rank()),
            metric.symbol(),
            words::threshold(threshold)
        )
    });
    let chart = analysis.with(move |analysis| {
        let (results, estimate) = (analysis.results(), estimate.get());
        let marks = lessons::marks(analysis);
        Some(draw::scores(results, metric, estimate.as_deref(), &marks))
    });
    figure(&format!("scores-{metric}"), caption, chart)
}
