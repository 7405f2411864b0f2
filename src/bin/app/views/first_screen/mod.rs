//! The first screen: for each kind of data one sentence, two figures and a next step.

mod isolates;
mod reading;

use leptos::prelude::*;
use otulab::results::{self as draw, MeasureGaps, ReadFeatures};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        data::reads,
        otus::samples,
        pairs::conspecific,
        shared::{counts, unlabelled},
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

/// What the visitor has brought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Genes,
    /// Labelled sequences of another gene than 16S.
    Marker,
    Unlabelled,
    /// The same, with counts in enough samples to compare.
    Study,
    Isolates,
    Reads,
}

impl Kind {
    /// Lessons and embeds may name the two figures of genes for any data. Reactive.
    pub fn of(analysis: &Analysis) -> Self {
        let it = analysis.results();
        let is_plain = EMBED
            .text()
            .is_some_and(|it| ["answer-otus", "answer-conspecific"].contains(&&*it));
        match () {
            () if is_plain => Self::Genes,
            () if it.isolates.is_some() => Self::Isolates,
            () if LESSON.is_set() => Self::Genes,
            () if it.has_reads => Self::Reads,
            () if it.optima.is_some() && it.is_other_marker() => Self::Marker,
            () if it.optima.is_none() && it.samples > 3 => Self::Study,
            () if it.is_estimated() => Self::Unlabelled,
            () => Self::Genes,
        }
    }

    /// Its question, where that is not the paper's.
    pub fn question(self) -> Option<&'static str> {
        match self {
            Self::Study => Some("Would this study’s conclusions change with the threshold?"),
            Self::Isolates => Some("What are these isolates, and how many species?"),
            Self::Reads => Some("Which sequences are in these reads?"),
            _ => None,
        }
    }
}

fn body(analysis: &Analysis) -> AnyView {
    let kind = analysis.with(Kind::of);
    let kind = Memo::new(move |_| kind());
    live(analysis.with(move |analysis| {
        let kind = kind.get();
        Some(untrack(|| screen(analysis, kind)))
    }))
}

fn screen(analysis: &Analysis, kind: Kind) -> AnyView {
    let sentence = analysis
        .with(|it| draw::finding(it.results(), it.estimate().as_deref(), &it.marks(), true));
    let odds = || conspecific::compact("answer-conspecific", analysis);
    // Where another sentence leads, the one on the threshold follows the figures.
    let (headline, figures) = match kind {
        Kind::Genes => (finding(sentence), columns(vec![otus(analysis), odds()])),
        Kind::Marker => (
            finding(sentence),
            columns(vec![otus(analysis), gap(analysis)]),
        ),
        Kind::Unlabelled => (finding(sentence), columns(vec![merges(analysis), odds()])),
        Kind::Isolates => {
            let [list, nearness] = isolates::parts(analysis);
            let nearness = (!analysis.results().is_other_marker()).then_some(nearness);
            let figures = columns(nearness.into_iter().chain([otus(analysis)]).collect());
            (finding(sentence), stack(vec![list, figures]))
        }
        Kind::Study => {
            let (asked, headline) = samples::headline(analysis);
            let richness = samples::chart(analysis, asked, |it, marks| {
                Some(draw::sample_richness(it, marks))
            });
            let figures = columns(vec![
                figure("answer-samples", samples::OF_RICHNESS, richness),
                otus(analysis),
            ]);
            (headline, stack(vec![figures, paragraph(sentence)]))
        }
        Kind::Reads => {
            let asked = ask(analysis, |_| Some(ReadFeatures));
            let told =
                move || asked.settled(|it| it.as_ref().map(reads::sentence).unwrap_or_default());
            let left = figure("answer-reads", "[See each step](?view=reads).", move || {
                Some(draw::filter_stats(asked.get()?.answer.as_ref()?))
            });
            (
                awaited_finding(told),
                stack(vec![
                    columns(vec![left, otus(analysis)]),
                    paragraph(sentence),
                ]),
            )
        }
    };
    let next = section(
        "What next",
        vec![paragraph(analysis.with(move |it| onward(it, kind)))],
    );
    stack(vec![
        headline,
        unlabelled::assumption(analysis),
        figures,
        unlabelled::obstacle(analysis),
        notice(analysis.with(counts::ragged_ends)),
        columns(vec![
            reading::reading(analysis),
            stack(vec![about(analysis), next]),
        ]),
    ])
}

fn otus(analysis: &Analysis) -> AnyView {
    figure(
        "answer-otus",
        analysis.with(counts_caption),
        analysis.with(counts::otu_counts),
    )
}

fn gap(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |_| Some(MeasureGaps));
    figure(
        "answer-gap",
        "A point under the diagonal has a gap. [See each one](?view=gap).",
        analysis.with(move |it| Some(draw::gaps(&asked.get()?.answer, it.threshold(), None))),
    )
}

/// The merges, or the number of OTUs while there are none to show.
fn merges(analysis: &Analysis) -> AnyView {
    let has_merges = analysis.with(|it| it.estimate().is_some_and(|it| !it.merges.is_empty()));
    let has_merges = Memo::new(move |_| has_merges());
    live(analysis.with(move |analysis| {
        let caption = "Drag the slider. Each dot is one of the commonest sequences, with its predicted name. A percentage \
                       is the probability that the last merge, by [[an|average neighbour]], joined one species.";
        let trees = analysis.with(|it| Some(draw::merging(&it.estimate()?.merges, &it.marks())));
        Some(match has_merges.get() {
            true => untrack(|| figure("answer-merges", caption, trees)),
            false => untrack(|| otus(analysis)),
        })
    }))
}

/// What most readers want next.
fn onward(analysis: &Analysis, kind: Kind) -> String {
    let customary = Threshold::CONVENTIONAL.max(analysis.floor());
    let threshold = analysis.best().map_or(customary, |best| best.threshold);
    let downloads = Select::view("downloads").with("threshold", threshold);
    match kind {
        Kind::Study => {
            "[Compare the groups of samples](?view=diversity), and get a figure for your reply."
                .to_owned()
        }
        Kind::Isolates => {
            "[Download the isolates](?view=downloads), with their names and a report.".to_owned()
        }
        _ => format!(
            "{}, with their counts and a report.",
            downloads.link(&format!(
                "Download the OTUs at {}",
                words::threshold(threshold)
            ))
        ),
    }
}

fn counts_caption(analysis: &Analysis) -> String {
    let threshold = analysis.threshold();
    let Some(scores) = analysis.results().sweep.get(method(), threshold) else {
        return String::new();
    };
    let made = format!(
        "With {}, there are [{}](?view=otus)",
        words::clustering(method(), threshold),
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
