//! What was understood of the files, and what became of each record.

use leptos::prelude::*;
use otulab::{
    input::{Choice, Setting},
    plot::Figure,
    prepare::Summary,
    results::{self as draw, Describe},
    settings::Region,
    table::Table,
};

use super::outliers::outliers;
use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "data",
    label: "What was read",
    question: "What was understood of the data?",
    slider: false,
    keys: &[],
    body: Body::Analysis(body),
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
        let is_open = summary.choices.iter().any(|choice| choice.chosen.is_none());
        let link = match summary.notes.len() {
            _ if is_open => "[Pick what names the species](?view=data).".to_owned(),
            0 => "[See what was read](?view=data).".to_owned(),
            notes => format!("[See {}](?view=data).", words::counted(notes, "note")),
        };
        let has = |format| summary.files.iter().any(|it| it.format.starts_with(format));
        let origin = match (has("raw reads"), has("genome")) {
            (true, _) => " They were [made from raw reads](?view=reads).",
            (_, true) => " They were [cut from genomes](?view=genomes).",
            _ => "",
        };
        format!("{}{origin} {link}", draw::contents(summary))
    };
    styled("digest", text.into())
}

fn body(analysis: &Analysis) -> AnyView {
    let (asked, own) = (describe(analysis), analysis.clone());
    stack(vec![
        asked.failure(),
        asked.block(move |summary| described(&own, summary)),
        outliers(analysis),
    ])
}

fn described(analysis: &Analysis, summary: &Summary) -> AnyView {
    let mut blocks = vec![finding(draw::contents(summary))];
    let (open, settled): (Vec<_>, Vec<_>) =
        (summary.choices.iter()).partition(|choice| choice.chosen.is_none());
    if !open.is_empty() {
        blocks.push(section("Which names the species?", pickers(&open)));
    }
    // With predicted names, one of the notes gives the reason already.
    let obstacle = summary.obstacle.iter().filter(|_| !summary.predicted);
    blocks.extend(obstacle.map(|text| match summary.samples {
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
    blocks.push(controls(remedies(analysis, summary)));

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
    blocks.push(columns(charts.into_iter().flatten().collect()));

    let mut files = vec![fixed_table(
        "data-files",
        "What each file gave",
        summary.file_table(),
    )];
    if !settled.is_empty() {
        files.push(folded("Read the names another way", pickers(&settled)));
    }
    blocks.push(section("Files", files));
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
fn remedies(analysis: &Analysis, summary: &Summary) -> Vec<AnyView> {
    let settings = &analysis.run.settings;
    let mut remedies = Vec::new();
    if let Source::Own(_) = analysis.source {
        remedies.push(file_button(
            "button",
            "Add files, such as names or counts",
            data::add,
        ));
    }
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
    if settings.column.is_some() || settings.header != Default::default() {
        let both = COLUMN.select("").with(HEADER.name, "");
        remedies.push(button("Find the names automatically", move || {
            address::go(&both)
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

/// For each file, a card for each way to read its labels, with what that would give.
fn pickers(choices: &[&Choice]) -> Vec<AnyView> {
    /// A setting holds for all files, so a few of them show what it does.
    const SHOWN: usize = 3;
    let picker = |choice: &&Choice| {
        let (key, what) = match choice.setting {
            Setting::Column => (COLUMN, "Columns of"),
            Setting::Header => (HEADER, "Parts of the headers in"),
        };
        let cards = choice.candidates.iter().enumerate().map(|(at, candidate)| {
            let mut card = vec![styled("candidate-title", literal(&candidate.title).into())];
            card.extend(candidate.preview.iter().map(|(text, name)| {
                let name = name.as_ref().map(|name| format!("*{}*", literal(name)));
                aside(format!(
                    "`{}` → {}",
                    literal(text),
                    name.as_deref().unwrap_or("no name")
                ))
            }));
            let value = candidate.value.clone();
            card.push(match choice.chosen == Some(at) {
                true => styled("in-use", "In use".into()),
                false => button("Use this", move || key.set(&value)),
            });
            group("candidate", card)
        });
        stack(vec![
            aside(format!("{what} {}", literal(&choice.file))),
            group("candidates", cards.collect()),
        ])
    };
    choices.iter().take(SHOWN).map(picker).collect()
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
