//! The first screen. For each kind of data it shows one finding, two or three figures and a next step.
//! Start with [`screen`].

mod isolates;
mod reading;

use leptos::prelude::*;
use otulab::{
    plot::Marks,
    results::{self as draw, Fates, FatesAt, MeasureGaps, ReadFeatures},
};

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
    question: "Which {16S }identity threshold matches {taxa}, and what is lost at 97%?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

/// The kind of data that is open, which decides the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The two general charts, which lessons and embeds can ask for with any data.
    Plain,
    Genes,
    /// Labelled sequences of a gene other than 16S.
    Marker,
    Unlabelled,
    /// Unlabelled sequences with counts in enough samples to compare.
    Study,
    Isolates,
    Reads,
}

impl Kind {
    /// Reactive.
    pub fn of(analysis: &Analysis) -> Self {
        let results = analysis.results();
        let is_plain = EMBED
            .text()
            .is_some_and(|id| ["answer-otus", "answer-conspecific"].contains(&&*id));
        match () {
            () if is_plain => Self::Plain,
            () if results.isolates.is_some() => Self::Isolates,
            () if LESSON.is_set() => Self::Plain,
            () if results.has_reads => Self::Reads,
            () if results.optima.is_some() && results.is_other_marker() => Self::Marker,
            () if results.optima.is_none() && results.samples > 3 => Self::Study,
            () if results.is_estimated() => Self::Unlabelled,
            () if results.triplets.species > 0 => Self::Genes,
            () => Self::Plain,
        }
    }

    /// The heading for this kind of data, if it differs from the paper's question.
    pub fn question(self) -> Option<&'static str> {
        match self {
            Self::Study => Some("Would this study’s conclusions change with the threshold?"),
            Self::Isolates => Some("What are these isolates, and how many species are there?"),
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
    let sentence = analysis.with(|analysis| {
        draw::finding(
            analysis.results(),
            analysis.estimate().as_deref(),
            &analysis.marks(),
            true,
        )
    });
    let probability = || conspecific::compact("answer-conspecific", analysis);
    // Where the headline is about something else, the sentence on the threshold comes after it.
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
            let [list, nearest_identities] = isolates::parts(analysis);
            let nearest_identities =
                (!analysis.results().is_other_marker()).then_some(nearest_identities);
            let figures = columns(
                nearest_identities
                    .into_iter()
                    .chain([otus(analysis)])
                    .collect(),
            );
            (finding(sentence), stack(vec![list, figures]))
        }
        Kind::Study => {
            let (asked, headline) = samples::headline(analysis);
            let richness = samples::chart(analysis, asked, |samples, marks| {
                Some(draw::sample_richness(samples, marks))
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
            let headline = move || {
                asked.settled(|features| features.as_ref().map(reads::sentence).unwrap_or_default())
            };
            let left = figure("answer-reads", "[See each step](?view=reads).", move || {
                Some(draw::filter_stats(asked.get()?.answer.as_ref()?))
            });
            (
                awaited_finding(headline),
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
        notice(analysis.with(counts::ragged_ends_note)),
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
            let (results, rank) = (analysis.results(), analysis.rank());
            Some(draw::otu_counts(results, rank, &marks))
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
        "Each mark is one {0}. A low threshold [[lumped|lumps]] several {1} into one OTU. A high threshold \
         [[split|splits]] one {0} into several OTUs. Drag the slider, or [see what happens to each {0}](?view=species).",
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

/// Three starting points, for a visitor who has opened no files.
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
                "Your files stay on your machine. You can also try [a study](?example=fuel-cells) or [Sanger \
                 traces](?example=plate).",
            ),
        ],
    )
}

/// The recommended threshold for a study, and a link to its export.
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
        "A point below the diagonal has a [[barcode gap]]. [See the gaps](?view=gap).",
        analysis.with(move |analysis| {
            let threshold = analysis.threshold();
            Some(draw::gaps(&asked.get()?.answer, threshold, None))
        }),
    )
}

fn merges(analysis: &Analysis) -> AnyView {
    let caption = "Each branch tip is one of the most abundant sequences, with its predicted name. Drag the slider to \
                   merge them by [[an|average neighbour]]. “3 ×” marks an OTU of three sequences. The \
                   percentage beside an OTU describes only its last merge. It is the mean probability that two \
                   sequences, one from each branch, are the same species.";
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
            "[Compare the groups of samples](?view=diversity), and get a figure to show a reviewer."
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
        "With {}, the sequences form [{}](?view=otus)",
        words::clustering(method(), threshold),
        words::counted(scores.otus, "OTU")
    );
    match scores.species {
        Some(_) => format!(
            "{made}. Fewer OTUs than {0} means that some {0} are [[lumped]]. More OTUs means that some {0} are \
             [[split]]. [List those {0}](?view=species).",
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
            "The data comes from {}, and was analysed in this tab. [Check what was read](?view=data).",
            literal(&own.title())
        ))],
    };
    let notes = analysis.results().floor_note.iter();
    blocks.extend(notes.map(|note| remedied(&note.text, &note.remedies)));
    section("About this data", blocks)
}
