//! The first screen: for each kind of data one sentence, two figures and a next step.

mod isolates;
mod reading;

use leptos::prelude::*;
use otulab::results::{self as draw, Fates, FatesAt, MeasureGaps, ReadFeatures};

use otulab::plot::Marks;

use crate::{
    lessons,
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
    question: "Which {16S }identity threshold matches {taxa}, and what does 97% cost?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

/// What the visitor has brought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The two charts that lessons and embeds may name for any data.
    Plain,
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
    /// Reactive.
    pub fn of(analysis: &Analysis) -> Self {
        let it = analysis.results();
        let is_plain = EMBED
            .text()
            .is_some_and(|id| ["answer-otus", "answer-conspecific"].contains(&&*id));
        match () {
            () if is_plain => Self::Plain,
            () if it.isolates.is_some() => Self::Isolates,
            () if LESSON.is_set() => Self::Plain,
            () if it.has_reads => Self::Reads,
            () if it.optima.is_some() && it.is_other_marker() => Self::Marker,
            () if it.optima.is_none() && it.samples > 3 => Self::Study,
            () if it.is_estimated() => Self::Unlabelled,
            () if it.triplets.species > 0 => Self::Genes,
            () => Self::Plain,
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
    let probability = || conspecific::compact("answer-conspecific", analysis);
    // Where another sentence leads, the one on the threshold follows the figures.
    let (headline, figures) = match kind {
        Kind::Plain => (
            finding(sentence),
            columns(vec![otus(analysis), probability()]),
        ),
        Kind::Genes => (
            finding(sentence),
            columns(vec![fates(analysis), otus(analysis)]),
        ),
        Kind::Marker => (
            finding(sentence),
            columns(vec![fates(analysis), gap(analysis)]),
        ),
        Kind::Unlabelled => (
            finding(sentence),
            columns(vec![merges(analysis), probability(), otus(analysis)]),
        ),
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
            (
                stack(vec![headline, paragraph(analysis.with(recommendation))]),
                figures,
            )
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
    let next = section("What next", vec![paragraph(onward(kind))]);
    stack(vec![
        headline,
        unlabelled::assumption(analysis),
        aside(analysis.with(counts::floor_offer)),
        figures,
        ways_in(analysis),
        unlabelled::why_no_optimum(analysis),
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
        analysis.with(|analysis| {
            // The first screen makes one point, so it shows one algorithm. A lesson chooses for itself.
            let marks = match LESSON.is_set() {
                true => lessons::marks(analysis),
                false => Marks {
                    alone: true,
                    full_length: false,
                    ..analysis.marks()
                },
            };
            Some(draw::otu_counts(
                analysis.results(),
                analysis.rank(),
                &marks,
            ))
        }),
    )
}

/// A mark for each species, which shows whether the slider's OTUs match, lump or split it.
fn fates(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |analysis| {
        let is_ready = analysis.first_fates().is_none();
        is_ready.then(|| FatesAt {
            method: method(),
            threshold: analysis.threshold(),
        })
    });
    let caption = format!(
        "Each mark is one {0}. Drag the slider: a low threshold [[lumped|lumps]] several {1} into one OTU, and a high one [[split|splits]] them. [See which](?view=species).",
        analysis.rank(),
        analysis.rank().plural()
    );
    figure(
        "answer-species",
        caption,
        analysis.with(move |analysis| {
            let draw = |fates: &Fates| draw::species_map(fates, &[], Some("species"));
            analysis
                .first_fates()
                .map(draw)
                .or_else(|| Some(draw(&asked.get()?.answer)))
        }),
    )
}

/// The three ways into the app, for a visitor who has brought no files.
fn ways_in(analysis: &Analysis) -> AnyView {
    if !matches!(analysis.source, Source::Example(_)) || LESSON.is_set() {
        return aside("");
    }
    let data = expect_context::<Data>();
    let way = |action: AnyView, text: &'static str| group("way", vec![action, aside(text)]);
    group(
        "ways",
        vec![
            way(
                paragraph("[Take a lesson](?lesson=otu)"),
                "Learn what an OTU is, in five minutes.",
            ),
            way(
                paragraph("[See the paper](?view=paper)"),
                "Check the claims of Edgar (2018) on real genomes.",
            ),
            way(
                file_button("way-button", "Check your own files", move |files| {
                    super::learn::take(data, files)
                }),
                "They stay on your machine. Or try [a study](?example=fuel-cells) or [Sanger traces](?example=plate).",
            ),
        ],
    )
}

/// What a study should do, and the way to its download.
fn recommendation(analysis: &Analysis) -> String {
    let advice = analysis.estimate().map(|estimate| {
        format!(
            "The sequences come from {}. {} ",
            estimate.advice.expected(),
            estimate.advice.recommendation()
        )
    });
    advice.unwrap_or_default()
        + "**[Export the OTUs](?view=downloads)** for phyloseq, QIIME 2 or mothur."
}

fn gap(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |_| Some(MeasureGaps));
    figure(
        "answer-gap",
        "A point under the diagonal has a gap. [See each one](?view=gap).",
        analysis.with(move |it| Some(draw::gaps(&asked.get()?.answer, it.threshold(), None))),
    )
}

fn merges(analysis: &Analysis) -> AnyView {
    let caption = "Drag the slider. Each dot is one of the commonest sequences, with its predicted name. A percentage \
                   is the probability that the last merge, by [[an|average neighbour]], joined one species.";
    figure(
        "answer-merges",
        caption,
        analysis.with(|analysis| {
            let estimate = analysis
                .estimate()
                .filter(|estimate| !estimate.merges.is_empty())?;
            Some(draw::merging(&estimate.merges, &analysis.marks()))
        }),
    )
}

/// What most readers want next.
fn onward(kind: Kind) -> &'static str {
    match kind {
        Kind::Study => {
            "[Compare the groups of samples](?view=diversity), and get a figure for a reviewer."
        }
        Kind::Isolates => {
            "[Download the isolates](?view=downloads), with their names and a report."
        }
        _ => "[Export the OTUs](?view=downloads), with their counts and a methods paragraph.",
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
