//! What views say of data without known species, whose probabilities are estimated.

use leptos::prelude::*;
use otulab::{
    results::{self as draw, WholeGenes},
    settings::Sampling,
};

use crate::{lessons, state::*, ui::*};

/// Why the data has no optimum of its own, if it has none.
pub fn why_no_optimum(analysis: &Analysis) -> AnyView {
    let reason = analysis.results().why_no_optimum.as_deref().map(literal);
    aside(
        reason
            .map(|reason| format!("This data has no [[best threshold]] of its own. {reason}"))
            .unwrap_or_default(),
    )
}

/// How the sequences are taken to be sampled, with a link to the other way.
pub fn sampling(sampling: Sampling) -> String {
    let other = sampling.other();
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
            (Some(estimate), _) => styled("aside sampling", format!("{} {}", estimate.caveats(), sampling(estimate.assumption.sampling)).into()),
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

/// Where the advice for this data comes from.
pub fn advice(analysis: &Analysis) -> AnyView {
    live(analysis.with(|analysis| {
        analysis.estimate()?;
        let texts = [
            "Each sequence is compared with [named species](?view=names), which gives each pair a probability of being one \
             species. Clustering on those probabilities gives [[species-level OTU|species-level OTUs]], and their number is the estimate.",
            "The recommended threshold is the one whose OTUs agree best with the species-level OTUs. You can also \
             [use those OTUs themselves](?view=otus&method=conspecific), or [take a short lesson](?lesson=one-letter).",
        ];
        Some(section("What this means", texts.map(paragraph).into()))
    }))
}

/// What the whole genes say, if the data was cut from such, or else an offer to cut them.
pub fn check(analysis: &Analysis) -> String {
    let Some(estimate) = analysis
        .estimate()
        .filter(|estimate| !estimate.assumption.is_weak)
    else {
        return String::new();
    };
    if estimate.bins.iter().any(|bin| bin.confirmed.is_some()) {
        WholeGenes::MEANING.to_owned()
    } else if analysis.results().coverage == otulab::span::Coverage::FullLength {
        "[Cut these genes to V4](?view=conspecific&region=v4) to check the estimate for that region against the whole genes.".to_owned()
    } else {
        "[See the estimate checked against whole genes](?example=grassland&view=conspecific&region=v4).".to_owned()
    }
}

/// The chart behind the advice.
pub fn advice_figure(id: &str, analysis: &Analysis) -> AnyView {
    figure(
        id,
        "Agreement is the share of the OTUs of [[an|average neighbour]] and of the [[species-level OTU|species-level OTUs]] that are the same in both.",
        analysis.with(|analysis| {
            let estimate = analysis
                .estimate()
                .filter(|it| it.advice.unfamiliar.is_none())?;
            Some(draw::advice(&estimate.advice, &lessons::marks(analysis)))
        }),
    )
}

/// Where estimated probabilities come from, or why there are none.
pub fn explanation(analysis: &Analysis) -> AnyView {
    match (
        &analysis.results().why_no_optimum,
        analysis.results().coverage.check_16s(),
    ) {
        (None, _) => paragraph(""),
        (_, Err(reason)) => notice(literal(&reason.to_string())),
        _ => paragraph(
            "The [[conspecific probability]] of a pair is estimated from its identity and from the [named species](?view=names) \
             that are closest to it. In a community, the sequences near the pair count too. The range shows how much the \
             probability varies between kinds of community.",
        ),
    }
}

/// What a view shows instead of `what`, which this data has too few known species for.
pub fn needs_species(what: &str, analysis: &Analysis) -> AnyView {
    let reason = analysis
        .results()
        .why_no_optimum
        .as_deref()
        .unwrap_or_default();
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
