//! Writes the headline of the first screen, as [prose](crate::plot::prose).

use crate::{
    plot::*,
    results::{names::Estimate, overview::Results, prelude::*},
};

/// With fewer species than this, the best threshold says little about other data.
const FEW: u32 = 10;

/// Answers the app's main question in a few sentences, which do not depend on the slider. If `linked` is true,
/// the numbers link to the views that explain them.
pub fn finding(
    results: &Results,
    estimate: Option<&Estimate>,
    marks: &Marks,
    linked: bool,
) -> String {
    let link = |text: &str, select: Select| match linked {
        true => select.link(text),
        false => text.to_owned(),
    };
    match (results.isolates, marks.best) {
        (Some(count), _) if results.is_other_marker() => format!(
            "This data has **{}**. The reads are not from the 16S gene, so no species can be named.",
            words::counted(count, "isolate")
        ),
        (Some(count), _) => of_isolates(count, estimate),
        (_, Some(best)) if !best.is_recommended => {
            of_known_species(results, best, marks.method, &link)
        }
        _ => of_unknown_species(results, estimate, marks, &link, linked),
    }
}

/// Turns a text into a link, or leaves it plain in a report.
type Link<'a> = &'a dyn Fn(&str, Select) -> String;

fn view_at(view: &str, threshold: Threshold) -> Select {
    Select::view(view).with("threshold", threshold)
}

fn of_known_species(results: &Results, best: Best, method: Method, link: Link) -> String {
    let species = results.triplets.species;
    let mut text = format!(
        "Groups of similar sequences, or [[OTU|OTUs]], match these {} best at **{}** [[identity]].",
        words::ranked(species, results.rank),
        link(&best.range(), view_at("optima", best.threshold))
    );
    if let Some(scores) = results.sweep.get(method, Threshold::CONVENTIONAL) {
        let verb = if scores.otus < species {
            "gives only"
        } else {
            "gives"
        };
        let otus = words::counted(scores.otus, "OTU");
        let otus = link(&otus, view_at("otus", Threshold::CONVENTIONAL));
        text += &format!(" The customary 97% {verb} **{otus}**.");
    }
    if species < FEW {
        let taxa = results.rank.plural();
        text += &format!(" With so few {taxa}, this result may not hold for other data.");
    }
    text
}

fn of_unknown_species(
    results: &Results,
    estimate: Option<&Estimate>,
    marks: &Marks,
    link: Link,
    linked: bool,
) -> String {
    let customary = Threshold::CONVENTIONAL.max(marks.floor);
    let (at, count) = (words::threshold(customary), results.triplets.sequences);
    let sequences = words::counted(count, "distinct sequence");
    let clustered = match results.sweep.get(marks.method, customary) {
        Some(scores) => format!(
            "At {at}, the {sequences} {} **{}** [[OTU|{}]].",
            if count == 1 { "forms" } else { "form" },
            link(
                &words::count(scores.otus.into()),
                view_at("otus", customary)
            ),
            if scores.otus == 1 { "OTU" } else { "OTUs" }
        ),
        None => format!("This data has {sequences}."),
    };
    if results.is_estimated() && count < 3 {
        let (view, remedy) = match count {
            2 => ("compare", "ask whether the two are the same species"),
            _ => ("names", "see which named species is nearest"),
        };
        return format!(
            "{clustered} Choosing a threshold needs more sequences, but you can {}.",
            link(remedy, view_at(view, customary))
        );
    }
    let Some(estimate) = estimate else {
        return match results.is_estimated() {
            true => clustered,
            false => format!(
                "This data cannot show which threshold matches {}. {clustered}",
                results.rank.plural()
            ),
        };
    };
    let recommendation = estimate.advice.recommendation();
    if estimate.is_clustered() {
        return match linked {
            true => format!(
                "{recommendation} {}.",
                Select::key("pick", "").link("Denoise the reads now")
            ),
            false => recommendation,
        };
    }
    let species_otus = Select::view("otus").with("method", Method::Conspecific);
    let species = link(&estimate.advice.expected(), species_otus);
    let otus = results.sweep.get(Method::Average, customary).map(|scores| {
        let otus = words::counted(scores.otus, "OTU");
        format!(
            " At {at} they form **{}**.",
            link(&otus, view_at("otus", customary))
        )
    });
    format!(
        "These {sequences} come from **{species}**.{} {recommendation}",
        otus.unwrap_or_default()
    )
}

fn of_isolates(count: u32, estimate: Option<&Estimate>) -> String {
    let isolates = format!("**{}**", words::counted(count, "isolate"));
    let Some(estimate) = estimate else {
        return format!("This data has {isolates}.");
    };
    let reason = format!("less than {KIM}% identical to every named species");
    let new = match (count, estimate.unnamed) {
        (1, 0) => return "This isolate **does not look like a new species**.".to_owned(),
        (1, _) => return format!("This isolate **may be a new species**, because it is {reason}."),
        (_, 0) => "**None** of the isolates looks like a new species.".to_owned(),
        (_, 1) => {
            format!("Of the isolates, **1** may belong to a new species, because it is {reason}.")
        }
        (_, some) => format!(
            "Of the isolates, **{}** may belong to new species, because they are {reason}.",
            words::count(some.into())
        ),
    };
    let caveat = match estimate.apart {
        0 => String::new(),
        some => format!(
            " There may be fewer species, because {} cannot be compared with most of the others.",
            words::counted(some, "isolate")
        ),
    };
    let species = estimate.advice.expected();
    format!("These {isolates} belong to **{species}**. {new}{caveat}")
}

/// A note that explains why there are fewer OTUs at 100% than distinct sequences, or `None` if there are as
/// many.
pub fn ragged_ends_note(results: &Results, marks: &Marks) -> Option<String> {
    let otus = results.sweep.get(marks.method, Threshold::MAX)?.otus;
    let sequences = results.triplets.sequences;
    (otus < sequences).then(|| {
        format!(
            "Even at 100%, the {} [[distinct|distinct sequences]] form only {}. Some differ only in where they \
             start and end, or in ambiguity codes, and identity ignores those differences.",
            words::count(sequences.into()),
            words::counted(otus, "OTU")
        )
    })
}
