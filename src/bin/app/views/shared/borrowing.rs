//! What views say of data without known species, for which they show the reference genomes instead.

use leptos::prelude::*;
use otulab::results::{CountReferenceHits, Reference};

use crate::{state::*, ui::*};

/// Why the data has no optimum of its own, if it has none.
pub fn obstacle(analysis: &Analysis) -> AnyView {
    let reason = analysis.results().obstacle.as_deref().map(literal);
    aside(
        reason
            .map(|reason| format!("This data has no [[best threshold]] of its own. {reason}"))
            .unwrap_or_default(),
    )
}

/// The reference's advice and why it may not carry over, or why there is none.
pub fn advice(analysis: &Analysis) -> AnyView {
    let texts = match &analysis.borrowed {
        Some(Ok(reference)) => vec![
            literal(
                &reference
                    .advice(analysis.results().is_clustered)
                    .unwrap_or_default(),
            ),
            format!(
                "**That may not carry over.** {} [See the reference itself](?example={}&region={}&per-species=&view=answer).",
                Reference::CAVEAT,
                Reference::EXAMPLE,
                reference.region
            ),
        ],
        Some(Err(reason)) => vec![literal(reason)],
        None => Vec::new(),
    };
    section(
        "What the reference advises",
        (texts
            .into_iter()
            .map(paragraph)
            .chain([reference_hits(analysis)]))
        .collect(),
    )
}

/// Why a borrowed probability is a range, or why there is none.
pub fn explanation(analysis: &Analysis) -> AnyView {
    match &analysis.borrowed {
        Some(Ok(reference)) => stack(vec![
            reference_hits(analysis),
            paragraph(format!(
                "The [[conspecific probability]] is borrowed from {} genomes of {} species, over the same part of the gene. It is a \
             range because it largely reflects which species were sequenced often: one edge counts every [[assembly]], and the \
             other at most two a species.",
                words::count(reference.records.into()),
                words::count(reference.species.into())
            )),
        ]),
        Some(Err(reason)) => notice(literal(reason)),
        None => paragraph(""),
    }
}

/// How many of the data's sequences have a reference within 97%. That takes the genomes themselves,
/// which are not downloaded before the result is on screen.
fn reference_hits(analysis: &Analysis) -> AnyView {
    if analysis.reference().is_none() {
        return paragraph("");
    }
    let phase = expect_context::<Data>().phase;
    let ready = example_ready(
        Reference::EXAMPLE,
        Signal::derive(move || phase.get() == Phase::Done),
    );
    let asked = ask(analysis, move |_| ready.get().map(|()| CountReferenceHits));
    let count = move || match asked.get() {
        Some(answered) => format!(
            "**{} of {}** here have a reference within 97%. The fewer do, the less the reference says about this data.",
            words::count(answered.answer.within.into()),
            words::counted(answered.answer.sequences, "distinct sequence")
        ),
        None if ready.is_pending() || asked.is_pending() => {
            "Counting the sequences that have a reference within 97%…".to_owned()
        }
        None => String::new(),
    };
    group("nearest", vec![paragraph(count), asked.failure()])
}

/// What a view shows instead of `what`, which this data has too few known species for.
pub fn needs_species(what: &str, analysis: &Analysis) -> AnyView {
    let reason = analysis.results().obstacle.as_deref().unwrap_or_default();
    stack(vec![
        finding(format!("{what} need known species. {}", literal(reason))),
        paragraph(
            "Without them you can still see [how likely a pair is to be one species](?view=conspecific) and \
             [how diversity depends on the threshold](?view=diversity). Or see this page for \
             [an example that has species](?example=familiar&per-species=).",
        ),
    ])
}
