//! Runs the five algorithms on a few sequences, side by side and one move at a time.

use leptos::prelude::*;
use otulab::results::{
    self as draw, CompareMethods, FindSubset, Leaf, MethodComparison, SubsetChoice,
};

use super::{
    tree,
    triplets::{self, TRIPLET},
};
use crate::{
    state::*,
    ui::*,
    views::{Body, View, shared::selection},
};

/// Whether abundances are ignored.
const EVEN: Key = Key::new("even").switch();
/// How many moves the chosen algorithm has made.
const MOVES: Key = Key::new("moves").of::<u32>().continuous();

pub const VIEW: View = View {
    name: "algorithms",
    question: "Do the algorithms agree?",
    slider: true,
    keys: &[EVEN, MOVES],
    body: Body::Analysis(body),
};

/// The comparison of algorithms that an address asks for. It uses the chosen triplet in the view `triplets`, and
/// the selection elsewhere.
pub fn query(address: &impl Keys, threshold: Threshold) -> CompareMethods {
    let triplet = address
        .text(TRIPLET)
        .filter(|_| route::of(address).name == triplets::VIEW.name);
    CompareMethods {
        threshold,
        even: triplet.is_none() && address.text(EVEN).is_some(),
        subset: FindSubset {
            choice: triplet.map_or_else(|| tree::subset(address), SubsetChoice::List),
            most: 16,
        },
    }
}

/// How to read a network.
pub const KEY: &str = "A line joins each [[close pair]]. The line is solid within an OTU, and dashed between two OTUs. An \
    open circle is an OTU with only one sequence.";

/// Says which sequence each letter in a network stands for.
pub fn who(leaves: &[Leaf]) -> String {
    let each = leaves.iter().enumerate().map(|(at, leaf)| {
        let (id, name) = (literal(&leaf.id), leaf.name().as_deref().map(italic));
        let who = match name {
            Some(name) if leaf.is_predicted => format!("{id} ({name})"),
            Some(name) => format!("{name}, {id}"),
            None => id,
        };
        format!("**{}** is {who}.", draw::letter(at))
    });
    Vec::from_iter(each).join(" ") + tree::predicted(leaves)
}

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |analysis| {
        Some(query(&Current, analysis.threshold()))
    });
    let caption = steady(analysis.with(move |analysis| {
        asked.settled(|comparison| {
            format!(
                "{KEY} Larger circles are more [[abundance|abundant]]. {} {}",
                tree::scope(analysis, &comparison.subset),
                within_all(comparison)
            )
        })
    }));
    let all = move || Some(draw::side_by_side(&asked.get()?.answer));
    stack(vec![
        awaited_finding(move || asked.settled(summary)),
        controls(vec![
            selection::search(analysis),
            switch("Ignore abundance", EVEN),
        ]),
        asked.failure(),
        figure("algorithms-all", caption, all),
        aside(steady(move || {
            asked.settled(|comparison| {
                if LESSON.is_set() {
                    String::new()
                } else {
                    who(&comparison.subset.leaves)
                }
            })
        })),
        paragraph(
            "[[nn|Nearest neighbour]] never separates a close pair, so a [[chaining|chain]] of close pairs can put \
             distant sequences in one OTU. [[fn|Furthest neighbour]] never joins a distant pair, so it separates many \
             close pairs. The other algorithms lie in between. In [[an|average neighbour]] and [[agc|abundance greedy]], \
             abundant sequences have the most influence.",
        ),
        unless(
            asked.has_failed(),
            section("Move by move", vec![stepper(asked)]),
        ),
    ])
}

fn summary(comparison: &MethodComparison) -> String {
    let counts = comparison
        .traces
        .iter()
        .map(|trace| trace.result.otus.count() as u64);
    let (fewest, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
    let at = words::threshold(comparison.threshold);
    let made = words::counted(most, "OTU");
    let these = match comparison.subset.leaves.len() {
        1 => return "One sequence is **one OTU**, whatever the algorithm.".to_owned(),
        count => format!("these {count} sequences"),
    };
    match comparison
        .traces
        .windows(2)
        .all(|pair| pair[0].result == pair[1].result)
    {
        true => format!(
            "At {at}, the algorithms agree. They all group {these} into the same **{made}**."
        ),
        false if fewest == most => {
            format!("At {at}, every algorithm groups {these} into {made}, but **the OTUs differ**.")
        }
        false => {
            let to = if most == fewest + 1 { "or" } else { "to" };
            format!("At {at}, {these} form **{fewest} {to} {made}**, depending on the algorithm.")
        }
    }
}

/// Says how the OTUs differ when these sequences are clustered together with the rest of the data, if they do.
pub fn within_all(comparison: &MethodComparison) -> String {
    let differing = comparison.traces.iter().filter_map(|trace| {
        let otus = trace
            .within_all
            .as_ref()
            .filter(|&otus| *otus != trace.result.otus)?;
        let made = match comparison.subset.leaves.len() {
            ..=3 if otus.count() == 2 => format!("the 2 OTUs `{}`", draw::grouping(otus)),
            _ if otus.count() == trace.result.otus.count() => {
                format!(
                    "{}, but with other members",
                    words::counted(otus.count(), "OTU")
                )
            }
            _ => words::counted(otus.count(), "OTU"),
        };
        Some(format!(
            "{} then puts them in {made}.",
            trace.method.label()
        ))
    });
    match differing.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() || comparison.even => String::new(),
        some => format!(
            "The headline and the figure cluster these sequences alone. If they are clustered with the rest of \
             the data, the result differs. {some}"
        ),
    }
}

fn stepper(asked: Asked<CompareMethods>) -> AnyView {
    let moves = || MOVES.get().unwrap_or(0_usize);
    // Keep the last count while an answer is awaited, as when the names arrive, so that no button press is lost.
    let count = Memo::new(move |last: Option<&Option<usize>>| match asked.get() {
        Some(answered) => answered.answer.get(method()).map(|trace| trace.moves.len()),
        None => last.copied().flatten(),
    });
    Effect::new(move || _ = count.get());
    let step = move |by: isize| {
        move || {
            if let Some(all) = count.get() {
                MOVES.set(moves().min(all).saturating_add_signed(by).min(all));
            }
        }
    };
    let network = move || {
        let comparison = &asked.get()?.answer;
        let trace = comparison.get(method())?;
        Some(draw::after_moves(comparison, trace, moves()))
    };
    let narration = steady(move || {
        asked.settled(|comparison| match comparison.get(method()) {
            Some(trace) => draw::narration(comparison, trace, moves()),
            None => format!(
                "{} needs distances that are missing from this matrix. Choose another algorithm.",
                method().label()
            ),
        })
    });
    let buttons = vec![
        button("Start", step(isize::MIN)),
        button("Back", step(-1)),
        button("Next move", step(1)),
        button("End", step(isize::MAX)),
    ];
    stack(vec![
        aside("Choose an algorithm from the menu beside the slider."),
        group(
            "stepper",
            vec![controls(buttons), announced("narration", narration)],
        ),
        figure("algorithms-moves", KEY, network),
    ])
}
