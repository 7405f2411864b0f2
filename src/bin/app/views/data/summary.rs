//! What was understood of the files, and what became of each record.

use leptos::prelude::*;
use otulab::{
    plot::Figure,
    prepare::Summary,
    results::{self as draw, Describe},
    settings::Region,
    table::Table,
};

use super::{outliers::outliers, plan};
use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "data",
    question: "What was understood of the data?",
    slider: false,
    keys: &[],
    body: Body::Plain(body),
};

fn describe(analysis: &Analysis) -> Asked<Describe> {
    ask(analysis, |_| Some(Describe))
}

/// One line on the user's own data, for every other view: what was read, and what needs a look.
pub fn digest(analysis: &Analysis) -> AnyView {
    let asked = describe(analysis);
    let text = move || {
        let Some(answered) = asked.get() else {
            return String::new();
        };
        let summary = &answered.answer;
        let link = match summary.notes.len() {
            0 => "[See what was read](?view=data).".to_owned(),
            notes => format!("[See {}](?view=data).", words::counted(notes, "note")),
        };
        let has = |format| summary.files.iter().any(|it| it.format.starts_with(format));
        let origin = match (has("raw reads"), has("genome")) {
            (true, _) => " They were [made from raw reads](?view=reads).",
            (_, true) => " They were [cut from genomes](?view=genomes).",
            _ => "",
        };
        format!("{}{origin} {link}", line(summary))
    };
    styled("digest", text.into())
}

fn line(summary: &Summary) -> String {
    let line = literal(summary.line.trim_end_matches('.'));
    match summary.records - summary.kept {
        0 => format!("**Read:** {line}."),
        _ => format!(
            "**Read:** {line}. {} of {} are analysed.",
            words::count(summary.kept as u64),
            words::counted(summary.records, "record")
        ),
    }
}

/// The plan stands apart from the analysis, since refused files have none.
fn body() -> AnyView {
    let data = expect_context::<Data>();
    let asked = ask_of(move || Some((data.last.get()?.run.clone(), Describe)));
    let result = move |block: AnyView| {
        view! { <div class="result stack" inert=move || !data.is_current()>{block}</div> }
            .into_any()
    };
    let of_summary = move |build: fn(&Analysis, &Summary) -> AnyView| {
        asked.block(move |summary| {
            stack(
                data.last
                    .get()
                    .iter()
                    .map(|it| build(it, summary))
                    .collect(),
            )
        })
    };
    let is_refused = Signal::derive(move || data.refused.read().is_some());
    let still = move || match data.last.get().filter(|_| is_refused.get()) {
        Some(last) => format!(
            "What follows is of the previous result: **{}**.",
            literal(&last.source.title())
        ),
        None => String::new(),
    };
    stack(vec![
        asked.failure(),
        unless(is_refused, result(of_summary(overview))),
        plan::editor(data),
        paragraph(still),
        result(of_summary(details)),
        result(live(move || {
            data.last.get().map(|it| untrack(|| outliers(&it)))
        })),
    ])
}

fn overview(analysis: &Analysis, summary: &Summary) -> AnyView {
    let mut blocks = vec![finding(draw::contents(summary)), aside(line(summary))];
    // With predicted names, one of the notes gives the reason already.
    let why_no_optimum = summary.why_no_optimum.iter().filter(|_| !summary.predicted);
    blocks.extend(why_no_optimum.map(|text| match summary.samples {
        0 => notice(literal(text)),
        // Data with samples is a survey, where unknown species are normal: small print will do.
        _ => aside(literal(text)),
    }));
    let notes =
        (summary.notes.iter()).chain(analysis.results().floor_note.iter().map(|it| &it.text));
    blocks.push(group(
        "notes",
        notes.map(|note| paragraph(literal(note))).collect(),
    ));
    blocks.push(controls(remedies(summary)));
    stack(blocks)
}

fn details(_: &Analysis, summary: &Summary) -> AnyView {
    let shared = std::sync::Arc::new(summary.clone());
    let chart = |id, caption: &'static str, make: fn(&Summary) -> Option<Figure>| {
        let summary = shared.clone();
        make(&summary).map(|_| figure(id, caption, move || make(&summary)))
    };
    let charts = [
        chart(
            "data-lengths",
            "Lengths are after any cut to a [[region]].",
            draw::lengths,
        ),
        chart(
            "data-positions",
            "Each [[record]] is placed by the words that it shares with known [[16S gene|16S genes]], before any cut.",
            draw::depths,
        ),
    ];
    let mut blocks = vec![
        fixed_table("data-files", "What each file gave", summary.file_table()),
        columns(charts.into_iter().flatten().collect()),
    ];
    if !summary.remarks.is_empty() {
        let mut remarks = vec![fixed_table(
            "data-records",
            "Each record, with the reason",
            remarks(summary),
        )];
        if !summary.lost_species.is_empty() {
            let rows = summary
                .lost_species
                .iter()
                .map(|name| [name.as_str().into()]);
            let lost = fixed_table(
                "data-lost",
                "Species without a kept record",
                Table::new(["Species"], rows),
            );
            remarks.push(folded("The species that were lost", vec![lost]));
        }
        blocks.push(section("Set aside, turned or unlabelled", remarks));
    }
    stack(blocks)
}

/// Buttons and fields that fix what the notes report.
fn remedies(summary: &Summary) -> Vec<AnyView> {
    let mut remedies = Vec::new();
    if summary.common.is_some() {
        remedies.push(button("Cut all to their common region", || {
            REGION.set(Region::Common)
        }));
    }
    if summary
        .set_aside
        .iter()
        .any(|(reason, _)| reason.is_optional())
    {
        remedies.push(button("Keep all records as they are", || KEEP_ALL.set(1)));
    }
    if summary.predicted {
        remedies.push(button("These names are known, not predicted", || {
            LABELS.set("known")
        }));
    }
    if summary.is_sparse {
        remedies.push(entry(
            "The matrix lists every pair down to this identity",
            CUTOFF,
            "97",
        ));
    }
    remedies
}

fn remarks(summary: &Summary) -> Table {
    let rows = summary.remarks.iter().map(|remark| {
        [
            remark.id.as_str().into(),
            remark.name.as_deref().unwrap_or_default().into(),
            remark.status.to_string().into(),
            summary.files[remark.file as usize].name.as_str().into(),
            remark.line.into(),
        ]
    });
    Table::new(
        ["Record", "Name", "What became of it", "File", "Line"],
        rows,
    )
}
