//! What views say of data without known species, whose probabilities are estimated.

use leptos::prelude::*;
use otulab::{results::Estimate, settings::Sampling};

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

/// How the sequences are taken to be sampled, with a link to the other way.
pub fn sampling(sampling: Sampling) -> String {
    let (other, label) = match sampling {
        Sampling::Community => (Sampling::Isolates, "They are isolates"),
        Sampling::Isolates => (Sampling::Community, "They are a community"),
    };
    format!(
        "The sequences are taken as {}. {}.",
        sampling.label(),
        Select::key("sampling", other).link(label)
    )
}

/// That, once the estimate has come; until then, that it is awaited or why it has failed.
pub fn assumption(analysis: &Analysis) -> AnyView {
    let data = expect_context::<Data>();
    live(analysis.with(move |analysis| {
        analysis.results().is_estimated().then(|| match (analysis.estimate(), analysis.estimate_failure()) {
            (Some(estimate), _) => aside(sampling(estimate.sampling)),
            (_, Some(failure)) => stack(vec![
                notice(format!(
                    "**There are no probabilities and no advice without the reference.** {}",
                    literal(&failure.to_string())
                )),
                controls(vec![button("Try again", move || data.retry())]),
            ]),
            _ => view! { <p class="aside" aria-busy="true">"Comparing the sequences with named species…"</p> }.into_any(),
        })
    }))
}

/// The advice for this data, and how far to trust it.
pub fn advice(analysis: &Analysis) -> AnyView {
    live(analysis.with(|analysis| {
        let estimate = analysis.estimate()?;
        let texts = [
            format!(
                "{} That follows from the [[conspecific probability]] of each pair. Where in doubt it leans to the higher \
                 threshold: a [[split]] can be merged later, and a [[lumped|lump]] cannot be undone.",
                estimate.advice()
            ),
            format!("Here {}: [see their names](?view=names). {} [How sure is it?](?view=certainty)", estimate.relatives(), Estimate::CAVEAT),
        ];
        Some(section("What this means", texts.map(paragraph).into()))
    }))
}

/// Where estimated probabilities come from, or why there are none.
pub fn explanation(analysis: &Analysis) -> AnyView {
    match (
        &analysis.results().obstacle,
        analysis.results().coverage.check_16s(),
    ) {
        (None, _) => paragraph(""),
        (_, Err(reason)) => notice(literal(&reason.to_string())),
        _ => paragraph(format!(
            "The [[conspecific probability]] of a pair is estimated from its identity, from the [named species](?view=names) \
             that it is nearest to, and in a community from how many sequences lie near it. Its range is the spread over \
             the kinds of community and the genera that the estimate was fitted on. {}",
            Estimate::CAVEAT
        )),
    }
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
