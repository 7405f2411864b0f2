//! Text and figures for data without known species, whose probabilities are estimated.

use leptos::prelude::*;
use otulab::{
    results::{self as draw, WholeGenes},
    settings::Sampling,
};

use crate::{lessons, state::*, ui::*};

/// Explains why no best threshold can be measured for this data. It is empty if one can.
pub fn why_no_optimum(analysis: &Analysis) -> AnyView {
    let reason = analysis.results().why_no_optimum.as_deref().map(literal);
    let instead = only_if(
        analysis.results().is_estimated(),
        " So the recommended threshold is only an estimate, and the species names shown are predictions.",
    );
    aside(
        reason
            .map(|reason| {
                format!(
                    "The [[best threshold]] cannot be measured for this data. {reason}{instead}"
                )
            })
            .unwrap_or_default(),
    )
}

/// Says whether the sequences are treated as a community or as isolates, with a link that switches.
pub fn sampling(sampling: Sampling) -> String {
    let other = sampling.other();
    format!(
        "The sequences are [[sampling|assumed]] to come from {}. {}.",
        sampling.label(),
        Select::key("sampling", other).link(&format!("Assume {} instead", other.noun()))
    )
}

/// The caveats and the [`sampling`] of the estimate. Until the estimate arrives, it shows progress or a failure.
pub fn assumption(analysis: &Analysis) -> AnyView {
    if !analysis.results().is_estimated() {
        return aside("");
    }
    let data = expect_context::<Data>();
    live(analysis.with(move |analysis| {
        Some(match (analysis.estimate(), analysis.estimate_failure()) {
            (Some(estimate), _) => {
                let text = format!("{} {}", estimate.caveats(), sampling(estimate.assumption.sampling));
                styled("aside sampling", text.into())
            }
            (_, Some(failure)) => {
                let cause = match failure {
                    Failure::Download(_) => "The [[reference|reference database]] could not be loaded",
                    _ => "The comparison with the [[reference|reference database]] did not finish",
                };
                stack(vec![
                    notice(format!(
                        "{cause}, so there are **no probabilities and no recommendation**. The OTUs are not affected. {}",
                        literal(&failure.to_string())
                    )),
                    controls(vec![button("Try again", move || data.retry())]),
                ])
            }
            _ => view! { <p class="aside" aria-busy="true">"Comparing the sequences with named species…"</p> }.into_any(),
        })
    }))
}

/// Explains how the recommended threshold is found.
pub fn advice(analysis: &Analysis) -> AnyView {
    live(analysis.with(|analysis| {
        analysis.estimate()?;
        let texts = [
            "Each sequence is compared with [named species](?view=names). That gives the probability that two \
             sequences are the same species. Sequences that are probably the same species are grouped, without any \
             threshold. We count these groups, called [[species-level OTU|species-level OTUs]], to estimate the \
             number of species.",
            "The recommended threshold is the one whose OTUs agree best with those groups. It may give more or \
             fewer OTUs than there are groups. You can also [use \
             the species-level OTUs directly](?view=otus&method=conspecific), or [take a short \
             lesson](?lesson=one-letter).",
        ];
        Some(section("What this means", texts.map(paragraph).into()))
    }))
}

/// Explains the check against whole genes if the data was cut from them, and otherwise links to such a check.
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
        "[Cut these genes to V4](?view=conspecific&region=v4) to see how well V4 alone predicts what the whole \
         genes show.".to_owned()
    } else {
        "[See how well V4 predicts what whole genes show](?example=grassland&view=conspecific&region=v4).".to_owned()
    }
}

/// The chart from which the recommended threshold is read.
pub fn advice_figure(id: &str, analysis: &Analysis) -> AnyView {
    figure(
        id,
        "The curve compares the [[an|average neighbour]] OTUs at each threshold with the \
         [[species-level OTU|species-level OTUs]]. Agreement is the fraction of OTUs that are the same in both sets.",
        analysis.with(|analysis| {
            let estimate = analysis
                .estimate()
                .filter(|estimate| estimate.advice.unfamiliar.is_none())?;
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
            "The [[conspecific probability|probability]] that two sequences are the same species is estimated from their \
             identity and from their [nearest named species](?view=names). In a community, other sequences that \
             resemble the pair are considered too. The range shows how much the probability changes when the model \
             is trained on other mixes of organisms.",
        ),
    }
}

/// Replaces a view that needs known species. `what` names that view's results, in the plural.
pub fn needs_species(what: &str, analysis: &Analysis) -> AnyView {
    let results = analysis.results();
    let reason = results.why_no_optimum.as_deref().unwrap_or_default();
    let pairs = match results.is_estimated() {
        true => "the probability that two sequences are the same species",
        false => "how similar the pairs are",
    };
    stack(vec![
        finding(format!("{what} need known species. {}", literal(reason))),
        paragraph(format!(
            "You can still see [{pairs}](?view=conspecific) and [how diversity depends on the \
             threshold](?view=diversity). You can also open this page for [an example with known \
             species](?example=familiar&per-species=).",
        )),
    ])
}
