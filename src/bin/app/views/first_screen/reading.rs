//! What the answer means.

use leptos::prelude::*;

use crate::{state::*, ui::*, views::shared::unlabelled};

/// How to read the answer, and where to go from it.
pub fn reading(analysis: &Analysis) -> AnyView {
    let Some(all) = analysis
        .results()
        .optima
        .as_ref()
        .and_then(|optima| optima.consensus())
    else {
        return unlabelled::advice(analysis);
    };
    let [median, lowest, highest] = [all.median, all.lowest, all.highest].map(words::threshold);
    let basis = match all.best.range() {
        range if range == median => format!("The answer above, {median}, is their median"),
        range => format!(
            "Their median is {median}, and by every one of them {range} does as well or better"
        ),
    };
    let spread = if all.lowest == all.highest {
        format!("all at {median}")
    } else {
        format!("from {lowest} to {highest}")
    };
    let (surveys, onward) = match analysis.results().is_other_marker() {
        true => (
            "read a marker gene",
            "See [why no one threshold may suit all](?view=gap).",
        ),
        false => (
            "of microbes read the [[16S gene]]",
            "It depends on the data: compare [the V4 region](?region=v4) with [the whole sequences](?region=).",
        ),
    };
    section(
        "What this means",
        vec![
            paragraph(format!(
                "Surveys {surveys}, group similar sequences into [[OTU|OTUs]], and count each as one \
                 {}. Where the {} are known, as here, that can be checked. New to this? [Take a short lesson](?view=lessons).",
                analysis.rank(),
                analysis.rank().plural()
            )),
            paragraph(
                analysis.with(move |analysis| {
                    matched(analysis, all.best.threshold).unwrap_or_default()
                }),
            ),
            paragraph(format!(
                "Five algorithms, each judged by [four scores](?view=scores), give [twenty best thresholds](?view=optima), \
                 {spread}. {basis} ([how sure is it?](?view=certainty)). {onward}"
            )),
        ],
    )
}

/// How many species get an OTU to themselves at the `best` threshold, and how many at 97%.
fn matched(analysis: &Analysis, best: Threshold) -> Option<String> {
    let count = |threshold| {
        let species = analysis.results().sweep.get(method(), threshold)?.species?;
        let select = Select::view("species").with("threshold", threshold);
        Some(select.link(&words::count(species.matched.into())))
    };
    let customary = count(Threshold::CONVENTIONAL)
        .filter(|_| best != Threshold::CONVENTIONAL)
        .map(|count| format!(", against {count} at 97%"));
    Some(format!(
        "At {}, {} of the {} get an OTU to themselves{}.",
        words::threshold(best),
        count(best)?,
        words::ranked(analysis.results().triplets.species, analysis.rank()),
        customary.unwrap_or_default()
    ))
}
