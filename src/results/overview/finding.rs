//! What the results say, in sentences of [prose](super::prose).

use crate::{
    plot::*,
    results::{names::Estimate, overview::Results, prelude::*},
};

/// The best threshold of fewer species than this says little of any others.
const FEW: u32 = 10;

/// The answer to the main question in a sentence or two. It does not depend on the slider. If
/// `linked`, its numbers lead to the views behind them.
pub fn finding(
    results: &Results,
    estimate: Option<&Estimate>,
    marks: &Marks,
    linked: bool,
) -> String {
    if let Some(isolates) = results.isolates {
        if results.is_other_marker() {
            return format!(
                "This data has **{}**. The reads are not of the 16S gene, so the isolates cannot be named.",
                words::counted(isolates, "isolate")
            );
        }
        return of_isolates(isolates, estimate);
    }
    let rank = results.rank;
    let link = |text: String, view: &str, at: Threshold| {
        let select = Select::view(view).with("threshold", at);
        if linked { select.link(&text) } else { text }
    };
    let at = |threshold| results.sweep.get(marks.method, threshold);
    match marks.best {
        Some(best) if !best.is_advised => {
            let species = results.triplets.species;
            let (these, range) = (
                words::ranked(species, rank),
                link(best.range(), "optima", best.threshold),
            );
            let place = format!("at **{range}** [[identity]]");
            let answer = match species < FEW {
                true => format!(
                    "Too few to choose a threshold for others by: these {these} match their [[OTU|OTUs]] best {place}"
                ),
                false => format!(
                    "Groups of similar sequences, or [[OTU|OTUs]], match these {these} best {place}"
                ),
            };
            let Some(scores) = at(Threshold::CONVENTIONAL) else {
                return answer + ".";
            };
            format!(
                "{answer}; the customary 97% {} them into **{}**.",
                if scores.otus < species {
                    "lumps"
                } else {
                    "groups"
                },
                link(
                    words::counted(scores.otus, "OTU"),
                    "otus",
                    Threshold::CONVENTIONAL
                )
            )
        }
        _ => {
            let customary = Threshold::CONVENTIONAL.max(marks.floor);
            let sequences = words::counted(results.triplets.sequences, "distinct sequence");
            let cost = match at(customary) {
                Some(scores) => format!(
                    "{} turns the {sequences} into **{}** [[OTU|{}]]",
                    words::threshold(customary),
                    link(words::count(scores.otus.into()), "otus", customary),
                    if scores.otus == 1 { "OTU" } else { "OTUs" }
                ),
                None => format!("this data has {sequences}"),
            };
            if results.is_estimated() && results.triplets.sequences < 3 {
                let (view, remedy) = match results.triplets.sequences {
                    2 => ("compare", "ask whether the two are one species"),
                    _ => ("names", "see which named species is nearest"),
                };
                return format!(
                    "{}. That is too little to choose a threshold by, but you can {}.",
                    words::capital(cost),
                    link(remedy.to_owned(), view, customary)
                );
            }
            let Some(estimate) = estimate else {
                return match results.is_estimated() {
                    true => words::capital(cost) + ".",
                    false => format!(
                        "This data cannot tell which threshold matches {}; {cost}.",
                        rank.plural()
                    ),
                };
            };
            let advice = &estimate.advice;
            if estimate.is_clustered() {
                let remedy = if linked {
                    Select::key("pick", "").link("Denoise them now") + "."
                } else {
                    String::new()
                };
                return format!("{} {remedy}", advice.recommendation());
            }
            let species = match linked {
                true => Select::view("otus")
                    .with("method", Method::Conspecific)
                    .link(&advice.expected()),
                false => advice.expected(),
            };
            let otus = results.sweep.get(Method::Average, customary).map(|scores| {
                let otus = link(words::counted(scores.otus, "OTU"), "otus", customary);
                format!(" At {} they form **{otus}**.", words::threshold(customary))
            });
            format!(
                "These {sequences} come from **{species}**.{} {}",
                otus.unwrap_or_default(),
                advice.recommendation()
            )
        }
    }
}

fn of_isolates(count: u32, estimate: Option<&Estimate>) -> String {
    let these = format!("**{}**", words::counted(count, "isolate"));
    let Some(estimate) = estimate else {
        return format!("This data has {these}.");
    };
    let new = match (count, estimate.unnamed) {
        (1, 0) => return format!("This is {these}, and it does not look new."),
        (1, _) => {
            return format!(
                "This is {these}, and it **may be new**: no named species is within {KIM}%."
            );
        }
        (_, 0) => "**none** looks new".to_owned(),
        (_, some) => format!(
            "**{}** may be new, with no named species within {KIM}%",
            words::counted(some, "isolate")
        ),
    };
    let doubt = match estimate.apart {
        0 => String::new(),
        some => format!(
            " There may be fewer species: {} of the isolates cannot be compared with most.",
            words::count(some.into())
        ),
    };
    format!(
        "These {these} are probably **{}**, and {new}.{doubt}",
        estimate.advice.expected()
    )
}

/// Why there are fewer OTUs at 100% than distinct sequences, if there are.
pub fn ragged_ends(results: &Results, marks: &Marks) -> Option<String> {
    let (otus, sequences) = (
        results.sweep.get(marks.method, Threshold::MAX)?.otus,
        results.triplets.sequences,
    );
    (otus < sequences).then(|| {
        format!(
            "Even at 100%, {} [[distinct|distinct sequences]] make {}: sequences that differ only in where they \
             start and end, or in ambiguity codes, count as identical.",
            words::count(sequences.into()),
            words::counted(otus, "OTU")
        )
    })
}
