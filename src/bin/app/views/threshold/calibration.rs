//! The part of “How sure?” that tests the estimated probabilities on data whose species are known.

use leptos::prelude::*;
use otulab::{
    Rank,
    results::{self as draw, Calibrate},
};

use crate::{state::*, ui::*, views::shared::unlabelled};

/// The examples that the model was fitted on, or that are drawn from those.
const FITTED: [&str; 4] = ["genomes", "paralogs", "familiar", "twelve"];

/// The test, for 16S data that is judged by species. It starts when `is_due`, and gives way when not.
pub fn section_of(analysis: &Analysis, is_due: Signal<bool>) -> AnyView {
    if analysis.rank() != Rank::Species || !analysis.results().coverage.is_16s() {
        return aside("");
    }
    let is_shown = || EMBED.text().is_none_or(|id| id == "certainty-calibration");
    let ready = analysis.reference_ready(Signal::derive(move || is_due.get() && is_shown()));
    let asked = ask(analysis, move |_| {
        ready.get().filter(|()| is_due.get()).map(|()| Calibrate)
    });
    // It stays while other work takes its turn.
    let known = Memo::new(move |last: Option<&Option<_>>| {
        asked
            .get()
            .map(|it| it.answer.clone())
            .or(last.cloned().flatten())
    });
    let told = move |tell: fn(&draw::Calibration) -> String| {
        move || known.read().as_ref().map(tell).unwrap_or_default()
    };
    let missing = move || match ready.is_pending() || ready.get().is_some() {
        true => "",
        false => {
            "The [[reference]] could not be loaded, so **the estimate cannot be tested**. The intervals above do not depend on it."
        }
    };
    let fitted = format!(
        "The model was fitted on the examples `{}` and `{}`, of which `{}` and `{}` are parts",
        FITTED[0], FITTED[1], FITTED[2], FITTED[3]
    );
    let independence = match analysis.source {
        Source::Example(example) if FITTED.contains(&example.name) => notice(format!(
            "**This is no independent test.** {fitted}. Labelled sequences of your own can give one."
        )),
        _ => paragraph(format!(
            "{fitted}, so those are no independent test. Nor is data that shares their genomes, or the reference’s."
        )),
    };
    let chart = figure(
        "certainty-calibration",
        "Pairs are grouped by their predicted probability, in steps of 10%. On the dashed line it holds; above it, \
         more are of one species than was predicted.",
        move || known.read().as_ref().map(draw::calibration),
    );
    let text = vec![
        paragraph(
            "Data without known species gets an estimated [[conspecific probability]] for each pair. Here the names \
             are hidden from that estimate, and then used to check its [[calibration]].",
        ),
        paragraph(told(draw::Calibration::verdict)),
        styled(
            "aside sampling",
            told(|it| unlabelled::sampling(it.sampling)).into(),
        ),
        independence,
    ];
    section(
        "Would the estimate hold without the names?",
        vec![
            notice(missing),
            asked.failure(),
            columns(vec![chart, stack(text)]),
        ],
    )
}
