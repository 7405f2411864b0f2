//! The section “What this means” of the first screen.

use leptos::prelude::*;

use crate::{
    state::*,
    ui::*,
    views::shared::{counts, unlabelled},
};

/// Explains the answer, and links to the views behind it.
pub fn reading(analysis: &Analysis) -> AnyView {
    let optima = analysis.results().optima.as_ref();
    let Some(all) = optima.and_then(|optima| optima.consensus()) else {
        return unlabelled::advice(analysis);
    };
    let [median, lowest, highest] = [all.median, all.lowest, all.highest].map(words::threshold);
    let basis = match all.best.range() {
        range if range == median => format!("The answer above is their median, {median}"),
        range => {
            format!("Their median is {median}, but {range} does at least as well by every score")
        }
    };
    let spread = if all.lowest == all.highest {
        format!("They are all {median}")
    } else {
        format!("They range from {lowest} to {highest}")
    };
    let (surveys, onward) = match analysis.results().is_other_marker() {
        true => (
            "sequence a marker gene",
            "[See whether any single threshold can work](?view=gap).",
        ),
        false => (
            "of microbes sequence the [[16S gene]]",
            "The answer also depends on the region: compare [V4](?region=v4) with [the full sequences](?region=).",
        ),
    };
    section(
        "What this means",
        vec![
            paragraph(format!(
                "Surveys {surveys}, group similar sequences into [[OTU|OTUs]], and count each OTU as one {}. The true {} \
                 are known for this data, so the OTUs can be checked against them. New to this? [Take a short \
                 lesson](?view=lessons).",
                analysis.rank(),
                analysis.rank().plural()
            )),
            paragraph(
                analysis.with(move |analysis| {
                    matched(analysis, all.best.threshold).unwrap_or_default()
                }),
            ),
            paragraph(format!(
                "Five algorithms and [four scores](?view=scores) give [twenty best thresholds](?view=optima). {spread}. \
                 {basis} ([see how sure this is](?view=certainty)). {onward}"
            )),
        ],
    )
}

/// How many species get an OTU to themselves at the `best` threshold, and how many at 97%.
fn matched(analysis: &Analysis, best: Threshold) -> Option<String> {
    let count = |threshold| {
        let scores = analysis.results().sweep.get(method(), threshold)?;
        let matched = scores.species?.matched;
        let select = Select::view("species").with("threshold", threshold);
        Some((select.link(&words::count(matched.into())), matched))
    };
    let customary = count(Threshold::CONVENTIONAL)
        .filter(|_| best != Threshold::CONVENTIONAL)
        .map(|(link, matched)| format!(" At 97%, {link} {}.", agreeing(matched, "does", "do")));
    let (link, matched) = count(best)?;
    Some(format!(
        "At {}, {link} of the {} {}.{}",
        words::threshold(best),
        words::ranked(analysis.results().triplets.species, analysis.rank()),
        counts::are_matched(matched),
        customary.unwrap_or_default()
    ))
}
