//! How an identity is counted, on two sequences that the reader can edit.

use leptos::prelude::*;
use otulab::{
    plot::words,
    results::{self as draw, Compare, Run},
    settings::Region,
};

use crate::{
    state::keys::{TYPED, WITHHELD},
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "alignment",
    question: "How is identity calculated?",
    slider: false,
    keys: &TYPED,
    body: Body::Plain(body),
};

/// A pair with a mismatch, a gap and an overhang, so that all four definitions of identity differ.
const START: [&str; 2] = ["TACGGAGGGTGCAAGCGTTAATC", "GGAGGATGCAATTAATC"];

fn body() -> AnyView {
    stack(vec![
        finding(
            "[[Identity]] is the number of matches divided by the number of alignment columns. Programs disagree on \
             **which columns count**.",
        ),
        paragraph(
            "Change a base, delete a few bases or shorten an end, and see which identities change. What you type stays in \
             this tab, and is not included in a link to this page.",
        ),
        sandbox(),
        aside(
            "The [[alignment]] shown is the one with the highest score. A match scores 6. A against G, or C against T, \
             scores 3, and other mismatches score 0. A gap costs 11 for its first column and 2 for each further column. \
             Overhangs cost nothing. To compare real genes, [pick or paste a pair](?view=compare).",
        ),
    ])
}

/// Two editable sequences with their alignment and its arithmetic. It needs no dataset, and what
/// is typed stays out of the address.
fn sandbox() -> AnyView {
    let texts = START.map(|text| ArcRwSignal::new(text.to_owned()));
    for ((key, text), start) in TYPED.into_iter().zip(texts.clone()).zip(START) {
        let typed = text.clone();
        Effect::new(move || match key.text() {
            Some(bases) => text.set(bases),
            // An emptied box clears its key too, and stays empty.
            None if text.read_untracked().is_empty() => {}
            None => text.set(start.to_owned()),
        });
        let keep = move |bases: &String| {
            if *bases != untrack(|| key.text()).unwrap_or(start.to_owned()) {
                key.set(bases);
            }
        };
        Effect::watch(move || typed.get(), move |bases, _, _| keep(bases), false);
    }
    let is_typed = || TYPED.iter().any(|key| key.is_set());
    withhold_embeds(is_typed);
    let lost = move || {
        only_if(
            WITHHELD.is_set() && !is_typed(),
            "The sender of this link typed their own sequences, which a link does not include. **You are seeing the \
             built-in pair instead.**",
        )
    };
    let fields = boxes(&texts, 1);
    let asked = ask_of(move || {
        let query = Compare::Texts(texts.each_ref().map(Get::get), Region::Whole);
        Some((Run::default(), query))
    });
    stack(vec![
        notice(lost),
        fields,
        asked.failure(),
        unless(
            asked.has_failed(),
            stack(vec![
                shown("alignment-sandbox", asked, Signal::stored(true)),
                arithmetic(asked),
            ]),
        ),
    ])
}

/// A box for each sequence of a pair, `rows` lines high.
pub fn boxes(texts: &[ArcRwSignal<String>; 2], rows: u32) -> AnyView {
    let field = |(text, label): (&ArcRwSignal<String>, &'static str)| {
        let (shown, text) = (text.clone(), text.clone());
        view! {
            <label class="field letters">
                <span>{label}</span>
                <textarea
                    rows=rows
                    spellcheck="false"
                    autocapitalize="characters"
                    placeholder="Bases, or FASTA"
                    prop:value=move || shown.get()
                    on:input=move |event| text.set(event_target_value(&event))
                />
            </label>
        }
        .into_any()
    };
    let labels = ["Sequence A", "Sequence B"];
    columns(texts.iter().zip(labels).map(field).collect())
}

/// How each definition counts the identity of a pair.
pub fn arithmetic(asked: Asked<Compare>) -> AnyView {
    // The last sums stay while the next are awaited, so that the page does not jump.
    let sums = Memo::new(move |last: Option<&[[String; 3]; 4]>| match asked.get() {
        Some(answered) => draw::arithmetic(&answered.answer),
        None => last
            .filter(|_| asked.is_pending())
            .cloned()
            .unwrap_or_default(),
    });
    let definition = |at: usize| {
        let part = move |part: usize| move || sums.read()[at][part].clone();
        group(
            "definition",
            vec![paragraph(part(0)), aside(part(1)), aside(part(2))],
        )
    };
    stack(vec![
        group("definitions", (0..4).map(definition).collect()),
        aside(
            "Identities are rounded down, so that a pair just below a threshold never appears to reach it.",
        ),
    ])
}

/// The alignment of a pair, as the figure `id`.
pub fn shown(id: &str, asked: Asked<Compare>, whole: Signal<bool>) -> AnyView {
    let caption = move || {
        let mut notes = Vec::new();
        if let Some(answered) = asked.get() {
            let sides = answered.answer.sides.iter().zip(["A", "B"]);
            let reversed = sides.filter(|(side, _)| side.is_reversed);
            notes.extend(
                reversed.map(|(_, row)| format!("Sequence {row} was reverse-complemented.")),
            );
            if let codes @ 1.. = answered.answer.tally().ambiguous {
                let columns = words::counted(codes, "column");
                notes.push(format!(
                    "Ambiguity codes occur in {columns}. They count as neither matches nor mismatches."
                ));
            }
        }
        notes.join(" ")
    };
    let drawn = move || {
        let pair = &asked.get()?.answer;
        Some(draw::alignment("The alignment", pair, whole.get()))
    };
    figure(id, caption, drawn)
}
