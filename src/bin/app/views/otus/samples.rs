//! What the threshold does to each sample of a study, and to the differences between them.

use leptos::prelude::*;
use otulab::{
    plot::{Figure, Marks, words::counted},
    results::{self as draw, Causes, CompareSamples, Depth, Design, FindCauses, Samples, Subject},
    table::{Cell, Table},
};

use crate::{state::*, ui::*};

/// The column of the metadata that groups the samples.
pub const GROUP: Key = Key::selection("group");
/// The reads that each sample keeps.
pub const RAREFY: Key = Key::selection("rarefy").of::<Depth>();
/// The sample whose change is explained, or two on a line each.
pub const WHY: Key = Key::selection("why");

/// The comparison that the address asks for. Reactive.
pub fn study() -> CompareSamples {
    CompareSamples {
        method: method(),
        design: Design {
            depth: RAREFY.get(),
            group: GROUP.text(),
        },
    }
}

/// The samples of an analysis, with their finding.
pub fn headline(analysis: &Analysis) -> (Asked<CompareSamples>, AnyView) {
    let asked = ask(analysis, |_| Some(study()));
    let text = analysis.with(move |analysis| {
        asked.settled(|it| {
            it.finding(analysis.threshold())
                .unwrap_or("This algorithm has no OTUs at this threshold.".to_owned())
        })
    });
    // Where the depth leaves out most samples, the finding is not of the study.
    let left_out = move || {
        let sample_set = &asked.get()?.answer.sample_set;
        let least = sample_set
            .dropped
            .iter()
            .map(|it| it.1)
            .filter(|&it| it > 0)
            .min()?;
        (sample_set.dropped.len() > sample_set.samples.len()).then(|| {
            paragraph(format!(
                "That is of only {} in {}: the rest have too few reads. [Rarefy to {}](?rarefy={least}) to compare them too.",
                counted(sample_set.samples.len(), "sample"),
                sample_set.samples.len() + sample_set.dropped.len(),
                counted(least, "read"),
            ))
        })
    };
    (
        asked,
        stack(vec![awaited_finding(text), live(left_out), asked.failure()]),
    )
}

/// What a figure of the samples needs.
pub fn chart(
    analysis: &Analysis,
    asked: Asked<CompareSamples>,
    draw: fn(&Samples, &Marks) -> Option<Figure>,
) -> impl Fn() -> Option<Figure> + Send + Sync + use<> {
    analysis.with(move |analysis| {
        draw(
            &asked.get()?.answer,
            &Marks {
                full_length: false,
                ..analysis.marks()
            },
        )
    })
}

pub const OF_RICHNESS: &str = "A thin line is a sample, and a thick one the mean of a group.";
pub const OF_PCOA: &str = "[[PCoA|Principal coordinates]], fitted onto those of the unclustered data. A tail leads to where the sample lies there.";

pub fn body(analysis: &Analysis) -> AnyView {
    let (asked, finding) = headline(analysis);
    let chart = |draw| chart(analysis, asked, draw);
    // The controls stay while the next answer comes, and after one that fails.
    let sample_set = Memo::new(move |last: Option<&Option<_>>| {
        asked
            .get()
            .map(|it| it.answer.sample_set.clone())
            .or(last.cloned().flatten())
    });
    let has_metadata = Memo::new(move |_| sample_set.get().map(|it| !it.columns.is_empty()));
    let grouping = move || {
        let columns = Signal::derive(move || {
            let columns = sample_set
                .get()
                .into_iter()
                .flat_map(|it| it.columns)
                .map(|it| (it.clone(), it));
            columns.chain(choices(&[("none", "Nothing")])).collect()
        });
        let column = Signal::derive(move || {
            sample_set
                .get()
                .and_then(|it| it.column)
                .unwrap_or("none".to_owned())
        });
        has_metadata.get()?.then(|| {
            menu_with(
                "Group by",
                column,
                columns,
                Callback::new(|it| GROUP.set(it)),
            )
        })
    };
    let notes = move || {
        let told = literal(
            &sample_set
                .get()
                .map(|it| it.notes().join(" "))
                .unwrap_or_default(),
        );
        match has_metadata.get() {
            Some(false) => {
                told + " To compare groups, drop a sheet with a row for each sample on this page."
            }
            _ => told,
        }
    };
    let causes = |subject: fn() -> Option<Subject>| {
        ask(analysis, move |analysis| {
            Some(FindCauses {
                subject: subject().filter(|_| asked.get().is_some())?,
                study: study(),
                threshold: analysis.threshold(),
            })
        })
    };
    let (why, lumps) = (causes(subject), causes(|| Some(Subject::Groups)));
    let explanation = move || {
        let answered = why.get()?;
        let (title, effect) = match &answered.query.subject {
            Subject::Pair([a, b]) => (
                format!("The OTUs that bring {a} and {b} together"),
                "Fall of the distance",
            ),
            _ => (
                format!("The OTUs that merge sequences of {}", WHY.text()?),
                "Fall of the Shannon index",
            ),
        };
        Some(otus(&title, effect, &answered.answer))
    };
    let hidden = move || {
        Some(otus(
            "The OTUs that lump sequences typical of different groups",
            "Share that is hidden",
            &lumps.get()?.answer,
        ))
    };
    let has_no_groups =
        Signal::derive(move || sample_set.get().is_none_or(|it| it.groups.len() < 2));
    let moved = |make: fn(&Samples, Threshold) -> Option<Rows>| {
        analysis.with(move |analysis| make(&asked.get()?.answer, analysis.threshold()))
    };
    let (is_shown, analysis_of_reply) = (RwSignal::new(false), analysis.clone());
    let reply = move || {
        let is_shown = is_shown.get() || EMBED.text().as_deref() == Some("diversity-reply");
        is_shown.then(|| {
            figure(
                "diversity-reply",
                "",
                self::chart(&analysis_of_reply, asked, |it, marks| {
                    Some(draw::reply(it, marks))
                }),
            )
        })
    };
    let save = move || {
        _ = asked
            .get()
            .inspect(|it| download::save_table("samples", &it.answer.table()))
    };
    stack(vec![
        finding,
        controls(vec![
            live(grouping),
            entry("Rarefy to: reads, or all", RAREFY, "Automatic"),
        ]),
        aside(notes),
        columns(vec![
            figure(
                "diversity-samples",
                OF_RICHNESS,
                chart(|it, marks| Some(draw::sample_richness(it, marks))),
            ),
            figure(
                "diversity-pcoa",
                format!("{OF_PCOA} Choose one to see why it moves."),
                chart(draw::pcoa),
            ),
            figure(
                "diversity-evenness",
                "The [[Shannon index]] weighs each OTU by its reads, so rare ones count for little.",
                chart(|it, marks| Some(draw::sample_shannon(it, marks))),
            ),
            figure(
                "diversity-order",
                "At 1, samples and pairs are in the very order that they have unclustered.",
                chart(draw::steadiness),
            ),
            unless(
                has_no_groups,
                figure(
                    "diversity-groups",
                    format!("The dashes are the unclustered value. {}", Samples::CAVEAT),
                    chart(draw::separation),
                ),
            ),
        ]),
        section(
            "Why?",
            vec![
                columns(vec![
                    data_table("diversity-moved", moved(losers)),
                    data_table("diversity-pairs", moved(movers)),
                ]),
                detail("The OTUs behind a change", WHY, move || {
                    vec![why.failure(), data_table("diversity-why", explanation)]
                }),
                unless(
                    has_no_groups,
                    stack(vec![
                        data_table("diversity-lumps", hidden),
                        aside(
                            "This is what the threshold hides in this study. A sequence is typical of a group that has four fifths of its mean share, in two or more samples.",
                        ),
                    ]),
                ),
            ],
        ),
        controls(vec![
            toggle("A figure for a reviewer", is_shown),
            button("Download every sample at every threshold", save),
        ]),
        live(reply),
        paragraph("[See all samples pooled](?pooled=1), with how far the algorithms agree."),
    ])
}

fn subject() -> Option<Subject> {
    let text = WHY.text()?;
    Some(match text.split_once('\n') {
        Some((a, b)) => Subject::Pair([a, b].map(str::to_owned)),
        None => Subject::Sample(text),
    })
}

fn otus(title: &str, effect: &str, causes: &Causes) -> Rows {
    let name = if causes.0.iter().any(|it| it.name.is_some()) {
        "Name"
    } else {
        ""
    };
    let (ids, table) = (
        causes.clone(),
        headed(causes.table(), &["OTU", "", name, effect, "Its sequences"]),
    );
    let link = move |row: &[Cell], column| {
        let cause = ids
            .0
            .iter()
            .find(|it| column == 0 && row[0] == otulab::cluster::Clustering::name(it.otu).into())?;
        Some(Select::record(&cause.id).in_view("otus"))
    };
    Rows::new(title, table)
        .saved_as(causes.table())
        .linked(link)
}

/// The five samples that lose the largest share of their richness.
fn losers(samples: &Samples, threshold: Threshold) -> Option<Rows> {
    let (before, now) = (
        &samples.unclustered.richness,
        &samples.at(threshold)?.richness,
    );
    let mut order = Vec::from_iter((0..now.len()).filter(|&at| now[at] < before[at]));
    order.sort_by_key(|&at| 1_000_000 * u64::from(now[at]) / u64::from(before[at]));
    let rows = order.into_iter().take(5).map(|at| {
        [
            samples.sample_set.samples[at].name.as_str().into(),
            before[at].into(),
            now[at].into(),
        ]
    });
    let rows = Rows::new(
        "The samples that lose most richness",
        Table::new(["Sample", "Unclustered", "Now"], rows),
    );
    Some(rows.linked(|row, column| (column == 0).then(|| WHY.select(&row[0]))))
}

fn movers(samples: &Samples, threshold: Threshold) -> Option<Rows> {
    let rows = samples
        .at(threshold)?
        .movers
        .iter()
        .map(|(pair, distances)| {
            let ([a, b], [was, is]) = (
                pair.map(|at| samples.sample_set.samples[at].name.as_str().into()),
                distances.map(|value| Cell::Number { value, decimals: 2 }),
            );
            [a, b, was, is]
        });
    let rows = Rows::new(
        "The pairs whose distance falls most",
        Table::new(["Sample", "And", "Unclustered", "Now"], rows),
    );
    Some(
        rows.linked(|row, column| {
            (column < 2).then(|| WHY.select(format!("{}\n{}", row[0], row[1])))
        }),
    )
}
