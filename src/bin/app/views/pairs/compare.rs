//! Compares two sequences, picked or pasted: their identity, and the probability that they are the same species.

use leptos::prelude::*;
use otulab::{
    align::MIN_OVERLAP_PERCENT,
    plot::KIM,
    results::{Compare, Comparison, Found, GenomeCurves, Side},
    settings::{Definition, Region},
    span::Coverage,
};

use super::nearest::Judgement;
use crate::views::learn::alignment;
use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{
            peaks::{self, PEAKS},
            selection,
        },
    },
};

/// Whether the pair is pasted. The sequences themselves never go into the address.
const PASTE: Key = Key::new("paste").switch();
/// Whether the alignment shows its identical stretches too.
const IDENTICAL: Key = Key::new("identical").switch();

pub const VIEW: View = View {
    name: "compare",
    question: "Are these two sequences the same species?",
    slider: true,
    keys: &[PASTE, IDENTICAL, PEAKS],
    body: Body::Analysis(body),
};

thread_local! {
    /// What was pasted, kept for as long as the tab is open.
    static PASTED: [ArcRwSignal<String>; 2] = Default::default();
}

/// Instructive pairs from the example `genomes`: a label, the two ids, and the region.
const CASES: [(&str, [&str; 2], &str); 4] = [
    (
        "two staphylococci",
        ["GCA_000013425.1", "GCA_000011925.1"],
        "",
    ),
    (
        "the same two in V4",
        ["GCA_000013425.1", "GCA_000011925.1"],
        "v4",
    ),
    (
        "the plague bacterium and a milder relative",
        ["GCA_000018805.1", "GCA_000834415.1"],
        "",
    ),
    (
        "two distant genomes with the same name",
        ["GCA_003017145.1", "GCA_000020285.1"],
        "",
    ),
];

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |analysis| {
        if !PASTE.is_set() {
            let pair = [selection::current(), OTHER.text()];
            return Some(Compare::Records(pair));
        }
        let texts = PASTED.with(|texts| texts.each_ref().map(Get::get));
        let region = analysis.run.settings.region.clone();
        let is_ready = texts.iter().all(|text| !text.trim().is_empty())
            || texts.iter().any(|text| text.matches('>').count() > 1);
        is_ready.then_some(Compare::Texts(texts, region))
    });
    let has_pair = Memo::new(move |had: Option<&bool>| {
        // Pasted text may not be a valid pair, so its result appears only once one has been answered.
        let is_likely = had == Some(&true) || !PASTE.is_set();
        asked.get().is_some() || (asked.is_pending() && is_likely)
    });
    let judgement = Judgement::new(analysis, asked);
    withhold_embeds(|| PASTE.is_set());
    let inputs = analysis.with(move |analysis| {
        let pasting = PASTE.is_set();
        Some(untrack(|| inputs(analysis, asked, pasting)))
    });
    let result = analysis.with(move |analysis| {
        has_pair.get().then(|| {
            untrack(|| {
                let verdict = analysis.with(move |analysis| verdict(analysis, asked));
                let whole = Signal::derive(|| IDENTICAL.is_set());
                stack(vec![
                    finding(move || headline(asked, judgement)),
                    columns(vec![
                        stack(vec![
                            paragraph(verdict),
                            paragraph(move || match asked.get() {
                                Some(reply) if !reply.answer.coverage.is_16s() => "",
                                _ => Comparison::CAVEAT,
                            }),
                        ]),
                        judgement.view(),
                    ]),
                    section(
                        "How the identity is counted",
                        vec![
                            alignment::arithmetic(asked),
                            paragraph(analysis.with(move |analysis| {
                                evidence(analysis, asked).unwrap_or_default()
                            })),
                            switch("Show identical stretches too", IDENTICAL),
                            alignment::shown("compare-alignment", asked, whole),
                            peaks::panel("compare-peaks", analysis, move || {
                                let sides = &asked.get()?.answer.sides;
                                Some(sides.iter().map(|side| side.id.clone()).collect())
                            }),
                        ],
                    ),
                ])
            })
        })
    });
    let cases = CASES.map(|(title, [a, b], region)| {
        let select = Select::pair(a, b).with("example", GenomeCurves::EXAMPLE);
        select
            .with(PASTE.name, "")
            .with("region", region)
            .with("per-species", "")
            .with("sampling", "")
            .link(title)
    });
    stack(vec![
        live(inputs),
        asked.failure(),
        live(result),
        aside(match analysis.results().is_other_marker() {
            true => String::new(),
            false => format!(
                "Pairs to try, from the genomes example: {}.",
                cases.join(", ")
            ),
        }),
    ])
}

/// The choice between picking and pasting, with two search boxes or two text boxes.
fn inputs(analysis: &Analysis, asked: Asked<Compare>, pasting: bool) -> AnyView {
    let ways = choices(&[("", "This data"), ("1", "Paste")]);
    let way = segments("Sequences from", PASTE, "", ways);
    if pasting {
        return stack(vec![
            way,
            PASTED.with(|texts| alignment::boxes(texts, 4)),
            aside(
                "Pasted sequences stay in this tab. A link to this page will open with empty boxes.",
            ),
            notice(analysis.with(move |analysis| cut(&analysis.run.settings.region, asked))),
        ]);
    }
    fn text(found: Option<&Found>) -> &str {
        match found {
            Some(Found::Record { id: text, .. } | Found::Taxon { name: text, .. }) => text,
            None => "",
        }
    }
    let shown = move |side: usize, chosen: fn() -> Option<String>| {
        Signal::derive(move || {
            chosen().or_else(|| Some(asked.get()?.answer.sides[side].id.clone()))
        })
    };
    let first = |found: Option<&Found>| match found {
        Some(Found::Record { id, .. }) => RECORD.select(id).with(SPECIES.name, ""),
        _ => SPECIES.select(text(found)).with(RECORD.name, ""),
    };
    let second = |found: Option<&Found>| OTHER.select(text(found));
    let run = selection::named(analysis);
    controls(vec![
        way,
        selection::search_with(run, "A: species or id", shown(0, selection::current), first),
        selection::search_with(run, "B: species or id", shown(1, || OTHER.text()), second),
    ])
}

/// Warns that the Region menu also cuts pasted sequences, and says how many bases remain.
fn cut(region: &Region, asked: Asked<Compare>) -> String {
    if *region == Region::Whole {
        return String::new();
    }
    let left = asked.get().map(|pair| {
        let sides = pair.answer.sides.each_ref();
        let [a, b] = sides.map(|side| words::counted(side.sequence.len(), "base"));
        format!(" That leaves {a} of A and {b} of B.")
    });
    format!(
        "The Region menu is set to “{}”, so **the pasted sequences are cut** to that region.{} {}.",
        region.title(),
        left.unwrap_or_default(),
        REGION.select("").link("Compare the whole sequences")
    )
}

fn headline(asked: Asked<Compare>, judgement: Judgement) -> String {
    let Some(answered) = asked.get() else {
        return "Aligning…".to_owned();
    };
    let (pair, tally) = (&answered.answer, answered.answer.tally());
    if !pair.is_comparable {
        return format!(
            "These two sequences **cannot be compared**. Less than {MIN_OVERLAP_PERCENT}% of the shorter sequence \
             overlaps the longer one."
        );
    }
    let identity = tally.identity(Definition::Overlap);
    let probability = judgement.probability().unwrap_or_default();
    format!(
        "The sequences are **{} identical**, with {} in {}. {probability}",
        words::identity(identity),
        words::counted(identity.differences(), "difference"),
        words::counted(identity.columns(), "compared column"),
    )
}

/// Says how many of this data's pairs at the same identity are the same species.
fn evidence(analysis: &Analysis, asked: Asked<Compare>) -> Option<String> {
    let answered = asked.get().filter(|reply| {
        reply.answer.is_comparable && matches!(reply.query, Compare::Records(..))
    })?;
    let definition = analysis.run.settings.identity;
    let identity = answered.answer.tally().identity(definition);
    let conspecific = analysis.results().conspecific.as_ref()?;
    let bin = conspecific.bin(identity.tenths())?;
    let share = format!(
        "{} of {} ({})",
        words::count(bin.conspecific),
        words::counted(bin.pairs, "pair"),
        words::percent(bin.probability()?)
    );
    let range = match bin.span.percent() {
        [from, to] if 0.0 < from && from < to => format!("from {from}% to under {to}%"),
        _ => bin.span.to_string(),
    };
    Some(format!(
        "In this data, {} {} the same {} when the identity is {range}.",
        Select::view("conspecific")
            .with("threshold", Threshold::from_tenths(bin.span.from)?)
            .link(&share),
        agreeing(bin.conspecific, "is", "are"),
        analysis.rank()
    ))
}

/// Gives the names of the two sequences, and says whether they are a close pair at the slider's threshold.
fn verdict(analysis: &Analysis, asked: Asked<Compare>) -> String {
    let Some(answered) = asked.get().filter(|reply| reply.answer.is_comparable) else {
        return String::new();
    };
    let name = |side: &Side| {
        let name = side.name.as_ref().filter(|_| !side.is_predicted)?;
        Some(Select::species(name).in_view("species").link(name))
    };
    let names = match answered.answer.sides.each_ref().map(name) {
        [Some(a), Some(b)] if a == b => format!("Both sequences are labelled *{a}*. "),
        [Some(a), Some(b)] => format!("The sequences are labelled *{a}* and *{b}*. "),
        _ => String::new(),
    };
    let (definition, threshold) = (analysis.run.settings.identity, analysis.threshold());
    let identity = answered.answer.tally().identity(definition);
    let counted = match definition {
        Definition::Overlap => String::new(),
        other => format!(
            ", with their identity counted as `{other}` ({})",
            words::identity(identity)
        ),
    };
    let kim = if answered.answer.coverage == Coverage::FullLength {
        let side = if identity.percent() < KIM {
            "below"
        } else {
            "above"
        };
        format!(
            " Their identity is {side} {KIM}%, the species boundary of [[Kim et al. (2014)|Kim et al.]] (2014)."
        )
    } else {
        String::new()
    };
    format!(
        "{names}At a threshold of {}{counted}, they are **{}a [[close pair]]**.{kim}",
        words::threshold(threshold),
        only_if(!identity.is_close(threshold), "not ")
    )
}
