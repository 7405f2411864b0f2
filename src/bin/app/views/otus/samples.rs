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
/// The number of reads to rarefy each sample to.
pub const RAREFY: Key = Key::selection("rarefy").of::<Depth>();
/// The sample whose change is explained. For a pair of samples, the names are on separate lines.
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

/// Asks for the comparison of the samples, and returns it with its headline.
pub fn headline(analysis: &Analysis) -> (Asked<CompareSamples>, AnyView) {
    let asked = ask(analysis, |_| Some(study()));
    let text = analysis.with(move |analysis| {
        asked.settled(|samples| {
            samples
                .finding(analysis.threshold())
                .unwrap_or("This algorithm has no OTUs at this threshold.".to_owned())
        })
    });
    // If rarefying excludes most samples, the headline does not describe the study, so say that.
    let excluded = move || {
        let sample_set = &asked.get()?.answer.sample_set;
        let depths = sample_set.dropped.iter().map(|(_, reads)| *reads);
        let least = depths.filter(|&reads| reads > 0).min()?;
        (sample_set.dropped.len() > sample_set.samples.len()).then(|| {
            paragraph(format!(
                "This result uses only {} of {}, because the others have too few reads. [Rarefy to {}](?rarefy={least}) \
                 to include them.",
                counted(sample_set.samples.len(), "sample"),
                sample_set.samples.len() + sample_set.dropped.len(),
                counted(least, "read"),
            ))
        })
    };
    (
        asked,
        stack(vec![awaited_finding(text), live(excluded), asked.failure()]),
    )
}

/// Makes the closure that draws one figure of the samples.
pub fn chart(
    analysis: &Analysis,
    asked: Asked<CompareSamples>,
    draw: fn(&Samples, &Marks) -> Option<Figure>,
) -> impl Fn() -> Option<Figure> + Send + Sync + use<> {
    analysis.with(move |analysis| {
        let mut marks = analysis.marks();
        marks.full_length = false;
        draw(&asked.get()?.answer, &marks)
    })
}

pub const OF_RICHNESS: &str = "Each thin line is one sample. A thick line is the mean of a group.";
pub const OF_PCOA: &str = "Each point is one sample in a [[PCoA|principal coordinates analysis]]. A line from the \
 point shows where \
    that sample lies without clustering.";

pub fn body(analysis: &Analysis) -> AnyView {
    let (asked, finding) = headline(analysis);
    let chart = |draw| chart(analysis, asked, draw);
    // The controls stay while the next answer comes, and after one that fails.
    let sample_set = asked.most_recent(|samples| samples.sample_set.clone());
    let has_metadata = Memo::new(move |_| sample_set.get().map(|set| !set.columns.is_empty()));
    let grouping = move || {
        let columns = Signal::derive(move || {
            let columns = sample_set
                .get()
                .into_iter()
                .flat_map(|set| set.columns)
                .map(|column| (column.clone(), column));
            columns.chain(choices(&[("none", "Nothing")])).collect()
        });
        let column = Signal::derive(move || {
            sample_set
                .get()
                .and_then(|set| set.column)
                .unwrap_or("none".to_owned())
        });
        has_metadata.get()?.then(|| {
            menu_with(
                "Group by",
                column,
                columns,
                Callback::new(|column| GROUP.set(column)),
            )
        })
    };
    let notes = move || {
        let notes = sample_set.get().map(|set| set.notes().join(" "));
        let notes = literal(&notes.unwrap_or_default());
        match has_metadata.get() {
            Some(false) => {
                notes
                    + " To compare groups, drop a metadata table on this page, with one row for each sample."
            }
            _ => notes,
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
                format!("The OTUs that make {a} and {b} more similar"),
                "Decrease in distance",
            ),
            _ => (
                format!("The OTUs that merge sequences in {}", WHY.text()?),
                "Decrease in Shannon index",
            ),
        };
        Some(otus(&title, effect, &answered.answer))
    };
    let hidden = move || {
        let title = "The OTUs that lump sequences typical of different groups";
        let causes = &lumps.get()?.answer;
        Some(otus(title, "Fraction hidden", causes))
    };
    let has_no_groups =
        Signal::derive(move || sample_set.get().is_none_or(|set| set.groups.len() < 2));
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
                self::chart(&analysis_of_reply, asked, |samples, marks| {
                    Some(draw::reply(samples, marks))
                }),
            )
        })
    };
    let save = move || {
        _ = asked
            .get()
            .inspect(|reply| download::save_table("samples", &reply.answer.table()))
    };
    stack(vec![
        finding,
        controls(vec![
            live(grouping),
            entry(
                "Rarefy to (a number of reads, or “all”)",
                RAREFY,
                "Automatic",
            ),
        ]),
        aside(notes),
        columns(vec![
            figure(
                "diversity-samples",
                OF_RICHNESS,
                chart(|samples, marks| Some(draw::sample_richness(samples, marks))),
            ),
            figure(
                "diversity-pcoa",
                format!("{OF_PCOA} Choose a sample to see why it moves."),
                chart(draw::pcoa),
            ),
            figure(
                "diversity-evenness",
                "The [[Shannon index]] weighs each OTU by its reads, so rare OTUs count for little.",
                chart(|samples, marks| Some(draw::sample_shannon(samples, marks))),
            ),
            figure(
                "diversity-order",
                "A value of 1 means that clustering does not change how the samples rank by diversity, or how pairs \
                 of samples rank by distance.",
                chart(draw::rank_correlations),
            ),
            unless(
                has_no_groups,
                figure(
                    "diversity-groups",
                    format!(
                        "The dashed line is the value without clustering. {}",
                        Samples::CAVEAT
                    ),
                    chart(draw::separation),
                ),
            ),
        ]),
        section(
            "What causes the changes?",
            vec![
                columns(vec![
                    data_table("diversity-moved", moved(richness_losses)),
                    data_table("diversity-pairs", moved(distance_changes)),
                ]),
                detail("The OTUs behind a change", WHY, move || {
                    vec![why.failure(), data_table("diversity-why", explanation)]
                }),
                unless(
                    has_no_groups,
                    stack(vec![
                        data_table("diversity-lumps", hidden),
                        aside(
                            "These OTUs hide differences between the groups. A sequence is typical of a group if it \
                             is in two or more of the group’s samples, and is at least four times as abundant there as \
                             in the other groups together. Each OTU here mixes sequences that are typical of two \
                             groups. “Fraction hidden” is the share of the second group’s reads that is mixed in.",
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
        paragraph("[See all samples pooled](?pooled=1), and how well the algorithms agree."),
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
    let name = only_if(causes.0.iter().any(|cause| cause.name.is_some()), "Name");
    let ids = causes.clone();
    let table = headed(causes.table(), &["OTU", "", name, effect, "Sequences"]);
    let link = move |row: &[Cell], column| {
        let cause = ids.0.iter().find(|cause| {
            column == 0 && row[0] == otulab::cluster::Clustering::name(cause.otu).into()
        })?;
        Some(Select::record(&cause.id).in_view("otus"))
    };
    Rows::new(title, table)
        .saved_as(causes.table())
        .linked(link)
}

/// The five samples that lose the largest fraction of their richness.
fn richness_losses(samples: &Samples, threshold: Threshold) -> Option<Rows> {
    let before = &samples.unclustered.richness;
    let now = &samples.at(threshold)?.richness;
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
        "The samples that lose the most richness",
        Table::new(["Sample", "Unclustered", "Clustered"], rows),
    );
    Some(rows.linked(|row, column| (column == 0).then(|| WHY.select(&row[0]))))
}

fn distance_changes(samples: &Samples, threshold: Threshold) -> Option<Rows> {
    let rows = samples
        .at(threshold)?
        .most_changed_pairs
        .iter()
        .map(|(pair, distances)| {
            let [a, b] = pair.map(|at| samples.sample_set.samples[at].name.as_str().into());
            let [was, is] = distances.map(|value| Cell::Number { value, decimals: 2 });
            [a, b, was, is]
        });
    let rows = Rows::new(
        "The pairs of samples whose distance decreases most",
        Table::new(["Sample A", "Sample B", "Unclustered", "Clustered"], rows),
    );
    let pair = |row: &[Cell]| WHY.select(format!("{}\n{}", row[0], row[1]));
    Some(rows.linked(move |row, column| (column < 2).then(|| pair(row))))
}
