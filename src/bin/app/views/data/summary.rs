//! How the files were read, and what happened to each sequence.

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
    question: "How were the files read?",
    slider: false,
    keys: &[],
    body: Body::Plain(body),
};

fn describe(analysis: &Analysis) -> Asked<Describe> {
    ask(analysis, |_| Some(Describe))
}

/// One line about the user's own data, shown above every other view: what was read, and how many notes there are.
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
        let has = |format| {
            summary
                .files
                .iter()
                .any(|file| file.format.starts_with(format))
        };
        let origin = match (has("raw reads"), has("genome")) {
            (true, _) => " The sequences were [made from raw reads](?view=reads).",
            (_, true) => " The sequences were [extracted from genomes](?view=genomes).",
            _ => "",
        };
        format!("{}{origin} {link}", line(summary))
    };
    styled("digest", text.into())
}

fn line(summary: &Summary) -> String {
    let line = literal(summary.line.trim_end_matches('.'));
    match summary.records - summary.kept {
        0 => format!("**Loaded:** {line}."),
        _ => format!(
            "**Loaded:** {line}. The analysis uses {} of {}.",
            words::count(summary.kept as u64),
            words::counted(summary.records, "record")
        ),
    }
}

/// The plan is shown separately from the analysis, because refused files have a plan but no analysis.
fn body() -> AnyView {
    let data = expect_context::<Data>();
    let asked = ask_of(move || Some((data.last.get()?.run.clone(), Describe)));
    let result = move |block: AnyView| {
        view! { <div class="result stack" inert=move || !data.is_current()>{block}</div> }
            .into_any()
    };
    let of_summary = move |build: fn(&Analysis, &Summary) -> AnyView| {
        asked.block(move |summary| {
            let block = data.last.get().map(|analysis| build(&analysis, summary));
            stack(Vec::from_iter(block))
        })
    };
    let is_refused = Signal::derive(move || data.refused.read().is_some());
    let still = move || match data.last.get().filter(|_| is_refused.get()) {
        Some(last) => format!(
            "The rest of this page describes the previous data: **{}**.",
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
            data.last
                .get()
                .map(|analysis| untrack(|| outliers(&analysis)))
        })),
    ])
}

fn overview(analysis: &Analysis, summary: &Summary) -> AnyView {
    let mut blocks = vec![finding(draw::contents(summary)), aside(line(summary))];
    // With predicted names, one of the notes gives the reason already.
    let why_no_optimum = summary.why_no_optimum.iter().filter(|_| !summary.predicted);
    blocks.extend(why_no_optimum.map(|text| match summary.samples {
        0 => notice(literal(text)),
        // Data with samples is a survey, where unknown species are normal, so small print is enough.
        _ => aside(literal(text)),
    }));
    let floor_note = analysis.results().floor_note.iter().map(|note| &note.text);
    let notes = summary.notes.iter().chain(floor_note);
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
            "Lengths are measured after any cutting to a [[region]].",
            draw::lengths,
        ),
        chart(
            "data-positions",
            "Each sequence is located on the gene by the k-mers that it shares with known [[16S gene|16S genes]]. \
             Positions are from before any cutting.",
            draw::depths,
        ),
    ];
    let mut blocks = vec![
        fixed_table(
            "data-files",
            "What was read from each file",
            summary.file_table(),
        ),
        columns(charts.into_iter().flatten().collect()),
    ];
    if !summary.remarks.is_empty() {
        let mut remarks = vec![fixed_table(
            "data-records",
            "What happened to each sequence, and why",
            remarks(summary),
        )];
        if !summary.lost_species.is_empty() {
            let rows = summary
                .lost_species
                .iter()
                .map(|name| [name.as_str().into()]);
            let lost = fixed_table(
                "data-lost",
                "Species with no remaining sequence",
                Table::new(["Species"], rows),
            );
            remarks.push(folded("Species that were excluded entirely", vec![lost]));
        }
        blocks.push(section(
            "Excluded, reverse-complemented or unlabelled sequences",
            remarks,
        ));
    }
    stack(blocks)
}

/// Buttons and fields that fix what the notes report.
fn remedies(summary: &Summary) -> Vec<AnyView> {
    let mut remedies = Vec::new();
    if summary.common.is_some() {
        remedies.push(button("Cut all sequences to their common region", || {
            REGION.set(Region::Common)
        }));
    }
    if summary
        .excluded
        .iter()
        .any(|(reason, _)| reason.is_optional())
    {
        remedies.push(button("Keep all sequences as they are", || KEEP_ALL.set(1)));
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
            format!("{:#}", remark.status).into(),
            summary.files[remark.file as usize].name.as_str().into(),
            remark.line.into(),
        ]
    });
    Table::new(["Sequence", "Name", "What happened", "File", "Line"], rows)
}
