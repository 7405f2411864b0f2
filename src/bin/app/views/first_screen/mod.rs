//! The first screen: one sentence and two charts.

use leptos::prelude::*;
use otulab::results as draw;

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        pairs::conspecific,
        shared::{counts, isolates, unlabelled},
    },
};

pub const VIEW: View = View {
    name: "answer",
    label: "Answer",
    question: "Which {16S }identity threshold matches {taxa}, and what does 97% cost?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let otus = figure(
        "answer-otus",
        analysis.with(counts_caption),
        analysis.with(counts::otu_counts),
    );
    let odds = conspecific::compact("answer-conspecific", analysis);
    let charts = match analysis
        .results()
        .isolates
        .map(|_| isolates::parts(analysis))
    {
        // The odds stay for those who embed them.
        Some(_) if EMBED.text().as_deref() == Some("answer-conspecific") => odds,
        Some([list, nearness]) => stack(vec![list, columns(vec![nearness, otus])]),
        None => columns(vec![otus, odds]),
    };
    stack(vec![
        finding(analysis.with(|analysis| {
            draw::finding(
                analysis.results(),
                analysis.estimate().as_deref(),
                &analysis.marks(),
                true,
            )
        })),
        unlabelled::assumption(analysis),
        charts,
        unlabelled::obstacle(analysis),
        notice(analysis.with(counts::ragged_ends)),
        columns(vec![
            reading(analysis),
            stack(vec![
                about(analysis),
                live(analysis.with(|it| Some(onward(it)))),
            ]),
        ]),
    ])
}

fn counts_caption(analysis: &Analysis) -> String {
    let threshold = analysis.threshold();
    let Some(scores) = analysis.results().sweep.get(method(), threshold) else {
        return String::new();
    };
    let made = format!(
        "At {}, {} makes [{}](?view=otus)",
        words::threshold(threshold),
        words::algorithm_term(method()),
        words::counted(scores.otus, "OTU")
    );
    match scores.species {
        Some(_) => format!(
            "{made}. With fewer OTUs than {}, some are [[lumped]]; with more, some are [[split]]. [See which](?view=species).",
            analysis.rank().plural()
        ),
        None => format!("{made}."),
    }
}

/// How to read the answer, and where to go from it.
fn reading(analysis: &Analysis) -> AnyView {
    let Some(all) = analysis
        .results()
        .optima
        .as_ref()
        .and_then(|optima| optima.consensus())
    else {
        return unlabelled::advice(analysis);
    };
    let [median, lowest, highest] = [all.median, all.lowest, all.highest].map(words::threshold);
    let basis = match all.best.range() {
        range if range == median => format!("The answer above, {median}, is their median"),
        range => format!(
            "Their median is {median}, and by every one of them {range} does as well or better"
        ),
    };
    let spread = if all.lowest == all.highest {
        format!("all at {median}")
    } else {
        format!("from {lowest} to {highest}")
    };
    let (surveys, onward) = match analysis.results().is_other_marker() {
        true => (
            "read a marker gene",
            "See [why no one threshold may suit all](?view=gap).",
        ),
        false => (
            "of microbes read the [[16S gene]]",
            "It depends on the data: compare [the V4 region](?region=v4) with [the whole sequences](?region=).",
        ),
    };
    section(
        "What this means",
        vec![
            paragraph(format!(
                "Surveys {surveys}, group similar sequences into [[OTU|OTUs]], and count each as one \
                 {}. Where the {} are known, as here, that can be checked. New to this? [Take a short lesson](?view=lessons).",
                analysis.rank(),
                analysis.rank().plural()
            )),
            paragraph(
                analysis.with(move |analysis| {
                    matched(analysis, all.best.threshold).unwrap_or_default()
                }),
            ),
            paragraph(format!(
                "Five algorithms, each judged by [four scores](?view=scores), give [twenty best thresholds](?view=optima), \
                 {spread}. {basis} ([how sure is it?](?view=certainty)). {onward}"
            )),
        ],
    )
}

/// How many species get an OTU to themselves at the `best` threshold, and how many at 97%.
fn matched(analysis: &Analysis, best: Threshold) -> Option<String> {
    let count = |threshold| {
        let species = analysis.results().sweep.get(method(), threshold)?.species?;
        let select = Select::view("species").with("threshold", threshold);
        Some(select.link(&words::count(species.matched.into())))
    };
    let customary = count(Threshold::CONVENTIONAL)
        .filter(|_| best != Threshold::CONVENTIONAL)
        .map(|count| format!(", against {count} at 97%"));
    Some(format!(
        "At {}, {} of the {} get an OTU to themselves{}.",
        words::threshold(best),
        count(best)?,
        words::ranked(analysis.results().triplets.species, analysis.rank()),
        customary.unwrap_or_default()
    ))
}

/// What most readers want next.
fn onward(analysis: &Analysis) -> AnyView {
    let threshold = (analysis.best())
        .map_or(Threshold::CONVENTIONAL.max(analysis.floor()), |best| {
            best.threshold
        });
    let downloads = Select::view("downloads").with("threshold", threshold);
    let label = format!("Download the OTUs at {}", words::threshold(threshold));
    section(
        "What next",
        vec![paragraph(format!(
            "{}, with their counts and a report. Or ask [whether two sequences are one species](?view=compare).",
            downloads.link(&label)
        ))],
    )
}

/// What the data is, and where it comes from.
fn about(analysis: &Analysis) -> AnyView {
    let mut blocks = match analysis.source {
        Source::Example(example) => vec![
            paragraph(literal(example.about)),
            aside(literal(example.source)),
        ],
        own => vec![paragraph(format!(
            "{}, analysed in this tab. [Check what was read](?view=data).",
            literal(&own.title())
        ))],
    };
    blocks
        .extend((analysis.results().floor_note.iter()).map(|it| remedied(&it.text, &it.remedies)));
    section("About this data", blocks)
}
