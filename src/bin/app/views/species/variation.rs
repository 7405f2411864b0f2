//! Where along the gene the sequences of a species or genus differ.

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
    question: "Where along the gene do the sequences differ?",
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
            .and_then(|selected| selected.genus.filter(|genus| *genus != selected.name));
        genus.map_or(String::new(), |genus| {
            format!(
                "See the whole genus *{}*.",
                Select::species(&genus).link(&genus)
            )
        })
    };
    let caption = move || {
        let anchor = asked
            .get()
            .map(|reply| literal(&reply.answer.anchor))
            .unwrap_or_default();
        format!(
            "The chart shows the mean number of differences between two sequences. Each sequence was aligned to \
             {anchor}, and an insertion counts as one difference. The peaks are the variable regions, and \
             [[primer|primers]] bind in the conserved stretches between them."
        )
    };
    stack(vec![
        awaited_finding(move || asked.settled(|variation| headline(variation, coverage))),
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
    let count = words::count(variation.records.into());
    let who = match &variation.name {
        Some(name) => format!("the {count} sequences of {}", selection::name(name)),
        None => format!("these {count} sequences"),
    };
    let total = variation.total();
    if total == 0.0 {
        return format!(
            "There are no differences among {who}, apart from where they start and end."
        );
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
                " [[V4]] contains **{}** of the differences, and makes up {} of the gene.",
                words::percent(in_v4 / total),
                words::percent(f64::from(Span::V4.length()) / f64::from(length))
            )
        });
    format!(
        "Among {who}, the average pair differs at **{total:.1} positions**.{}",
        v4.unwrap_or_default()
    )
}
