//! Diversity at each threshold, and how well the algorithms agree. The view needs no known species.

use leptos::prelude::*;
use otulab::{
    cluster::Method,
    plot::{Figure, Marks},
    results::{self as draw, Diversity, MeasureDiversity, RankOtus},
};

use super::samples;
use crate::{
    state::*,
    ui::*,
    views::{Body, View, shared::counts},
};

/// Whether all samples are pooled into one.
const POOLED: Key = Key::new("pooled").switch();
/// The figures of the pooled samples. An embed may ask for them without setting [`POOLED`].
const OF_POOLED: [&str; 4] = [
    "diversity-richness",
    "diversity-shannon",
    "diversity-ranks",
    "diversity-agreement",
];

pub const VIEW: View = View {
    name: "diversity",
    question: "Would my conclusions change with the threshold?",
    slider: true,
    keys: &[POOLED, samples::GROUP, samples::RAREFY, samples::WHY],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    if analysis.results().samples < 2 {
        return pooled(analysis);
    }
    let is_pooled =
        Memo::new(|_| POOLED.is_set() || EMBED.text().is_some_and(|id| OF_POOLED.contains(&&*id)));
    live(analysis.with(move |analysis| {
        Some(match is_pooled.get() {
            true => stack(vec![
                untrack(|| pooled(analysis)),
                paragraph("[See each sample](?pooled=)."),
            ]),
            false => untrack(|| samples::body(analysis)),
        })
    }))
}

fn pooled(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |_| Some(MeasureDiversity));
    let ranked = ask(analysis, |analysis| {
        Some(RankOtus {
            method: method(),
            threshold: analysis.threshold(),
        })
    });
    let text = |say: fn(&Diversity, Threshold) -> Option<String>| {
        analysis.with(move |analysis| {
            asked.settled(|diversity| say(diversity, analysis.threshold()).unwrap_or_default())
        })
    };
    let chart = |draw: fn(&Diversity, &Marks) -> Figure| {
        analysis.with(move |analysis| Some(draw(&asked.get()?.answer, &analysis.marks())))
    };
    stack(vec![
        awaited_finding(text(headline)),
        asked.failure(),
        ranked.failure(),
        columns(vec![
            figure(
                "diversity-richness",
                "Richness is the number of [OTUs](?view=otus), however rare they are.",
                analysis.with(counts::otu_counts),
            ),
            figure(
                "diversity-shannon",
                "The [[Shannon index]] weighs each OTU by its [[abundance]], so rare OTUs count for little.",
                chart(draw::shannon),
            ),
            figure(
                "diversity-ranks",
                "A lower threshold merges the long tail of rare sequences into fewer, larger OTUs. Choose a point to see \
                 that OTU.",
                move || Some(draw::rank_abundance(&ranked.get()?.answer)),
            ),
            figure(
                "diversity-agreement",
                steady(text(agreement)),
                chart(draw::agreement),
            ),
        ]),
        aside(
            "All samples are pooled, and nothing is rarefied. A sequence without a count is counted once.",
        ),
    ])
}

fn headline(diversity: &Diversity, threshold: Threshold) -> Option<String> {
    let place = Method::ALL.iter().position(|&other| other == method())?;
    let other = if threshold == Threshold::MAX {
        diversity.levels[0].0.max(Threshold::CONVENTIONAL)
    } else {
        Threshold::MAX
    };
    let [now, then] = [threshold, other].map(|at| diversity.at(at)?.alphas[place]);
    let (now, then) = now.zip(then)?;
    Some(format!(
        "At {}, this data has **{}** and a Shannon index of **{:.2}**. At {}, it has {} and a Shannon index of {:.2}.",
        words::threshold(threshold),
        words::counted(now.richness, "OTU"),
        now.shannon,
        words::threshold(other),
        words::counted(then.richness, "OTU"),
        then.shannon
    ))
}

fn agreement(diversity: &Diversity, threshold: Threshold) -> Option<String> {
    let pairs = diversity
        .at(threshold)?
        .pairs()
        .filter(|(pair, _)| pair.contains(&method()))
        .filter_map(|(pair, index)| Some((pair, index?)));
    let ([a, b], least) = pairs.min_by(|x, y| x.1.total_cmp(&y.1))?;
    let at = words::threshold(threshold);
    let found = if least == 1.0 {
        format!("At {at}, the algorithms make the same OTUs.")
    } else {
        let other = words::algorithm(if a == method() { b } else { a });
        format!(
            "At {at}, {other} agrees least with the chosen algorithm, with an adjusted Rand index of **{least:.2}**."
        )
    };
    Some(format!(
        "{found} The [[adjusted Rand index]] is 1 for identical OTUs, and about 0 for unrelated OTUs."
    ))
}
