//! The part of the view `certainty` that tests the estimated probabilities on data whose species are known.

use leptos::prelude::*;
use otulab::{
    Rank,
    results::{self as draw, Calibrate},
};

use crate::{state::*, ui::*, views::shared::unlabelled};

/// The two examples that the model was fitted on, and two that are subsets of them.
const FITTED: [&str; 4] = ["genomes", "paralogs", "familiar", "twelve"];

/// The test, for 16S data at the rank of species. It runs only while `is_due`, so that other queries go first.
pub fn section_of(analysis: &Analysis, is_due: Signal<bool>) -> AnyView {
    if analysis.rank() != Rank::Species || !analysis.results().coverage.is_16s() {
        return aside("");
    }
    let is_shown = || EMBED.text().is_none_or(|id| id == "certainty-calibration");
    let ready = analysis.reference_ready(Signal::derive(move || is_due.get() && is_shown()));
    let asked = ask(analysis, move |_| {
        ready.get().filter(|()| is_due.get()).map(|()| Calibrate)
    });
    let known = asked.most_recent(draw::Calibration::clone);
    let text_of = move |describe: fn(&draw::Calibration) -> String| {
        move || known.read().as_ref().map(describe).unwrap_or_default()
    };
    let missing = move || match ready.is_pending() || ready.get().is_some() {
        true => "",
        false => {
            "The [[reference|reference database]] could not be loaded, so **the estimate cannot be tested**. The ranges \
             above are not affected."
        }
    };
    let independence = match analysis.source {
        Source::Example(example) if FITTED.contains(&example.name) => notice(
            "**This is not an independent test.** The model was trained on these genomes, so it looks better here than \
             on new data. For an independent test, open labelled sequences of your own.",
        ),
        _ => paragraph(
            "The model was trained on the built-in genomes. This test is independent only if your data shares no genomes \
             with them or with the reference.",
        ),
    };
    let chart = figure(
        "certainty-calibration",
        "Pairs are grouped by their predicted probability, in steps of 10%. A point on the dashed line means that the \
         prediction was right. A point above the line means that more pairs were the same species than predicted.",
        move || known.read().as_ref().map(draw::calibration),
    );
    let text = vec![
        paragraph(
            "When species are not known, the app estimates the \
             [[conspecific probability|probability]] that each pair is the same species. Here it makes that estimate with \
             the names hidden, and then uses the names to [[calibration|check the estimate]].",
        ),
        paragraph(text_of(draw::Calibration::verdict)),
        styled(
            "aside sampling",
            text_of(|calibration| unlabelled::sampling(calibration.sampling)).into(),
        ),
        independence,
    ];
    section(
        "How good would the estimate be without the names?",
        vec![
            notice(missing),
            asked.failure(),
            columns(vec![chart, stack(text)]),
        ],
    )
}
