//! What views say of data without known species, whose probabilities are estimated.

use leptos::prelude::*;
use otulab::{
    cluster::Method,
    results::{self as draw, Estimate},
    settings::Sampling,
};

use crate::{lessons, state::*, ui::*};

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
    let other = match sampling {
        Sampling::Community => Sampling::Isolates,
        Sampling::Isolates => Sampling::Community,
    };
    format!(
        "The sequences are [[sampling|taken as]] {}. {}.",
        sampling.label(),
        Select::key("sampling", other).link(&format!("Take them as {}", other.noun()))
    )
}

/// That, once the estimate has come; until then, that it is awaited or why it has failed.
pub fn assumption(analysis: &Analysis) -> AnyView {
    if !analysis.results().is_estimated() {
        return aside("");
    }
    let data = expect_context::<Data>();
    live(analysis.with(move |analysis| {
        Some(match (analysis.estimate(), analysis.estimate_failure()) {
            (Some(estimate), _) => styled("aside sampling", sampling(estimate.sampling).into()),
            (_, Some(failure)) => {
                let cause = match failure {
                    Failure::Download(_) => "The [[reference]] could not be loaded",
                    _ => "The comparison with the [[reference]] did not finish",
                };
                stack(vec![
                    notice(format!(
                        "{cause}, so there are **no probabilities and no advice**. The OTUs do not depend on it. {}",
                        literal(&failure.to_string())
                    )),
                    controls(vec![button("Try again", move || data.retry())]),
                ])
            }
            _ => view! { <p class="aside" aria-busy="true">"Comparing the sequences with named species…"</p> }.into_any(),
        })
    }))
}

/// The advice with its range and its doubt, as a headline.
pub fn advised(estimate: &Estimate) -> String {
    let threshold = words::threshold(estimate.advice.threshold);
    let others = match estimate.advice.range() {
        _ if estimate.is_clustered => return estimate.advice(),
        Some(range) => format!("**{range}** is about as good"),
        None => "no other is about as good".to_owned(),
    };
    let doubt = match estimate.is_foreign() {
        true => format!(" That is a rough guess: {}.", estimate.relatives()),
        false => String::new(),
    };
    format!("The advised threshold is **{threshold}**, and {others}.{doubt}")
}

/// Where the advice for this data comes from, and how far to trust it.
pub fn advice(analysis: &Analysis) -> AnyView {
    live(analysis.with(|analysis| {
        let estimate = analysis.estimate()?;
        let texts = [
            "Each sequence is compared with a [[reference]] of named species, which gives each pair a \
             [[conspecific probability]]. New to this? [Take a short lesson](?lesson=one-letter)."
                .to_owned(),
            gain(analysis, &estimate).unwrap_or_default(),
            format!(
                "Here {}: [see their names](?view=names). {} [How sure is it?](?view=certainty)",
                estimate.relatives(),
                Estimate::CAVEAT
            ),
        ];
        Some(section("What this means", texts.map(paragraph).into()))
    }))
}

/// What the advised threshold gains over 97%, and why its OTUs may outnumber the species.
fn gain(analysis: &Analysis, estimate: &Estimate) -> Option<String> {
    let advice = Some(&estimate.advice).filter(|_| !estimate.is_clustered)?;
    let otus = analysis
        .results()
        .sweep
        .get(Method::Average, advice.threshold)?
        .otus;
    let customary = (advice.matched_at(Threshold::CONVENTIONAL))
        .filter(|_| advice.threshold != Threshold::CONVENTIONAL)
        .map(|count| format!(", against {} at 97%", words::count(count)));
    let surplus = (otus > advice.species).then(|| {
        format!(
            " The advised threshold makes {}, more than there are species, for it leans high: a [[split]] can be merged \
             later, and a [[lumped|lump]] cannot be undone.",
            words::counted(otus, "OTU")
        )
    });
    let matched = match advice.matched_at(advice.threshold)? {
        all if all == u64::from(advice.species) => "all".to_owned(),
        some => words::count(some),
    };
    Some(format!(
        "At {}, up to {matched} of the {} can expect an OTU to themselves{}.{}",
        words::threshold(advice.threshold),
        words::counted(advice.species, "species"),
        customary.unwrap_or_default(),
        surplus.unwrap_or_default()
    ))
}

/// The chart behind the advice.
pub fn advice_figure(id: &str, analysis: &Analysis) -> AnyView {
    figure(
        id,
        "Expected from the probabilities of the pairs, for [[an|average neighbour]]. Species that share one sequence \
         count as one.",
        analysis.with(|analysis| {
            let estimate = analysis.estimate().filter(|it| !it.is_clustered)?;
            Some(draw::advice(&estimate.advice, &lessons::marks(analysis)))
        }),
    )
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
             that it is nearest to, and in a community from how many sequences lie near it. Its range is its spread over \
             other kinds of community and other genera. {}",
            Estimate::CAVEAT
        )),
    }
}

/// What a view shows instead of `what`, which this data has too few known species for.
pub fn needs_species(what: &str, analysis: &Analysis) -> AnyView {
    let reason = analysis.results().obstacle.as_deref().unwrap_or_default();
    let pairs = match analysis.results().is_estimated() {
        true => "how likely a pair is to be one species",
        false => "how similar the pairs are",
    };
    stack(vec![
        finding(format!("{what} need known species. {}", literal(reason))),
        paragraph(format!(
            "Without them you can still see [{pairs}](?view=conspecific) and \
             [how diversity depends on the threshold](?view=diversity). Or see this page for \
             [an example that has species](?example=familiar&per-species=).",
        )),
    ])
}
