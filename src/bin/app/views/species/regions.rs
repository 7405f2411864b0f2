//! Whether a region of the gene can tell the species of a genus apart.

use leptos::prelude::*;
use otulab::{
    results::{self as draw, CompareRegions, Resolution, Verdict},
    settings::Region,
    table::Table,
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{selection, unlabelled},
    },
};

/// A third region, beside the whole sequences and V4.
const PRIMERS: Key = Key::new("primers").of::<Region>();

pub const VIEW: View = View {
    name: "regions",
    label: "By region",
    question: "Can this region resolve my genus?",
    slider: false,
    keys: &[PRIMERS],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    if analysis.results().triplets.species == 0 {
        return unlabelled::needs_species("Comparisons of regions", analysis);
    }
    let asked = ask(analysis, |analysis| {
        let own = PRIMERS
            .get()
            .unwrap_or(analysis.run.settings.region.clone());
        Some(CompareRegions {
            method: method(),
            regions: vec![Region::V4, own],
            selection: selection::current(),
        })
    });
    let (rank, taxa) = (analysis.rank(), analysis.rank().plural());
    let text = move |say: fn(&Resolution) -> String| move || asked.settled(say).unwrap_or_default();
    // A table with its note, or a sentence that says that it has no rows.
    let list =
        |id, verdict: &'static str, rows: fn(&Resolution) -> Rows, [note, none]: [String; 2]| {
            let is_empty = Signal::derive(move || {
                (asked.get()).is_some_and(|it| {
                    it.answer
                        .regions
                        .iter()
                        .all(|region| region.count(verdict) == 0)
                })
            });
            stack(vec![
                unless(
                    is_empty,
                    data_table(id, move || Some(rows(&asked.get()?.answer))),
                ),
                aside(move || if is_empty.get() { &none } else { &note }.clone()),
            ])
        };
    let result = stack(vec![
        figure("regions-resolution", text(caption), move || {
            Some(draw::resolution(&asked.get()?.answer))
        }),
        list(
            "regions-confused",
            "confused",
            confused,
            [
                format!("Each has a record that is 100% identical to one of another {rank}, so no threshold can part them. Choose one to see that pair."),
                format!("No two {taxa} have an identical sequence in any of these regions."),
            ],
        ),
        list(
            "regions-lost",
            "lost",
            lost,
            [
                "None of their records has both [[primer]] sites within two mismatches, so a survey might miss them altogether.".to_owned(),
                format!("No {rank} is lost to the [[primer|primers]]."),
            ],
        ),
    ]);
    stack(vec![
        awaited_finding(move || asked.settled(headline)),
        controls(vec![
            selection::search(analysis),
            entry(
                "Your primers, or a region",
                PRIMERS,
                "FORWARD,REVERSE or v3-v4",
            ),
        ]),
        asked.failure(),
        notice(text(|it| literal(&it.notes.join(" ")))),
        unless(asked.has_failed(), result),
    ])
}

fn headline(resolution: &Resolution) -> String {
    let told = resolution.regions.iter().map(|result| {
        let count = words::count(result.count("resolved").into());
        match &result.region {
            Region::Whole => format!("the whole sequences tell **{count}** apart"),
            Region::Primers(..) => format!("your primers tell **{count}**"),
            region => format!("{} tells **{count}**", region.title()),
        }
    });
    format!(
        "Of the {} of {}, {}.",
        words::ranked(resolution.species.len() as u32, resolution.rank),
        (resolution.name.as_ref()).map_or("this data".to_owned(), |name| format!(
            "*{}*",
            literal(name)
        )),
        told.collect::<Vec<_>>().join(", and ")
    )
}

fn caption(resolution: &Resolution) -> String {
    let bests = resolution.regions.iter().filter_map(|result| {
        let (best, region) = (result.best?, &result.region);
        let select = Select::view("species")
            .with("region", region)
            .with("threshold", best.threshold);
        Some(select.link(&format!(
            "{} with {} at {}",
            words::percent(best.value),
            if *region == Region::Whole || matches!(region, Region::Primers(..)) {
                region.title().to_lowercase()
            } else {
                region.title()
            },
            words::threshold(best.threshold)
        )))
    });
    let bests = bests.collect::<Vec<_>>().join("; ");
    let clustered = format!(
        " When all the data is clustered by {}, the share of these {} with an OTU to themselves is at best {bests}.",
        words::algorithm(method()),
        resolution.rank.plural()
    );
    let records = words::counted(resolution.records, "record");
    let compared = match resolution.compared == resolution.records {
        true => format!("{records} of known {}", resolution.rank),
        false => format!(
            "the {} of {records} that have every region",
            words::count(resolution.compared.into())
        ),
    };
    format!(
        "Compared on {compared}.{}",
        if bests.is_empty() { "" } else { &clustered }
    )
}

/// Each region with each species and its verdict, the last region first.
fn verdicts(resolution: &Resolution) -> impl Iterator<Item = (&Region, &str, &Verdict)> {
    resolution.regions.iter().rev().flat_map(|result| {
        (resolution.species.iter().zip(&result.verdicts))
            .map(|(name, verdict)| (&result.region, &**name, verdict))
    })
}

fn confused(resolution: &Resolution) -> Rows {
    let (mut rows, mut links) = (Vec::new(), Vec::new());
    for (region, name, verdict) in verdicts(resolution) {
        if let Verdict::Confused { with, ids: [a, b] } = verdict {
            let row = [name.into(), region.title().into(), with.join(", ").into()];
            links.push((row.clone(), Select::pair(a, b).with("region", region)));
            rows.push(row);
        }
    }
    let table = Table::new(
        [&words::capital(resolution.rank), "Region", "Identical to"],
        rows,
    );
    let title = words::capital(resolution.rank.plural()) + " that cannot be told apart";
    Rows::new(&title, table).linked(move |row, column| {
        let (_, select) = links.iter().find(|link| column == 0 && link.0 == row)?;
        Some(select.clone())
    })
}

fn lost(resolution: &Resolution) -> Rows {
    let rows = verdicts(resolution)
        .filter(|(_, _, verdict)| **verdict == Verdict::Lost)
        .map(|(region, name, _)| [name.into(), region.title().into()]);
    Rows::new(
        &(words::capital(resolution.rank.plural()) + " lost to the primers"),
        Table::new([&words::capital(resolution.rank), "Region"], rows),
    )
}
