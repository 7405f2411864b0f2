//! Where along the gene a group's differences fall.

use leptos::prelude::*;
use otulab::{
    plot::{Select, prose::literal, words},
    results::{self as draw, LocateDifferences, Variation},
    span::{Coverage, Span},
};

use crate::{
    state::Analysis,
    ui::*,
    views::{Body, View, shared::selection},
};

pub const VIEW: View = View {
    name: "variation",
    question: "Where along the gene do they differ?",
    slider: false,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |_| {
        Some(LocateDifferences {
            selection: selection::current(),
        })
    });
    let coverage = analysis.results().coverage;
    let (selected, _) = selection::selected(analysis);
    let wider = move || {
        let genus = selected
            .get()
            .and_then(|it| it.genus.filter(|genus| *genus != it.name));
        genus.map_or(String::new(), |genus| {
            format!(
                "Widen this to the genus *{}*.",
                Select::species(&genus).link(&genus)
            )
        })
    };
    let caption = move || {
        let anchor = asked
            .get()
            .map(|it| literal(&it.answer.anchor))
            .unwrap_or_default();
        format!(
            "The mean for a pair of records, with each aligned to the commonest, {anchor}. An insertion counts once. The \
             peaks are the variable regions, and [[primer|primers]] sit in the valleys between them."
        )
    };
    stack(vec![
        awaited_finding(move || asked.settled(|it| headline(it, coverage))),
        controls(vec![selection::search(analysis)]),
        asked.failure(),
        aside(wider),
        unless(
            asked.has_failed(),
            figure("variation-gene", caption, move || {
                Some(draw::variation(&asked.get()?.answer))
            }),
        ),
    ])
}

fn headline(variation: &Variation, coverage: Coverage) -> String {
    let who = match &variation.name {
        Some(name) => format!(
            "the {} records of {}",
            words::count(variation.records.into()),
            selection::name(name)
        ),
        None => format!("these {} records", words::count(variation.records.into())),
    };
    let total = variation.total();
    if total == 0.0 {
        return format!("Nothing differs among {who}, but for where they start and end.");
    }
    let length: u16 = variation
        .windows
        .iter()
        .map(|window| window.span.length())
        .sum();
    let v4 = variation
        .in_v4
        .filter(|_| coverage == Coverage::FullLength)
        .map(|in_v4| {
            format!(
                " [[V4]] holds **{}** of the differences, in {} of the length.",
                words::percent(in_v4 / total),
                words::percent(f64::from(Span::V4.length()) / f64::from(length))
            )
        });
    format!(
        "On average, a pair among {who} differs in **{total:.1} places**.{}",
        v4.unwrap_or_default()
    )
}
