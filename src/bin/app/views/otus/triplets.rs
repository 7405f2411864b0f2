//! Adverse triplets: how many there are, what they look like, and how each algorithm cuts one.

use leptos::prelude::*;
use otulab::{
    plot::Figure,
    results::{self as draw, MethodComparison, SampleTriplets},
};

use super::{algorithms, tree};
use crate::{
    lessons,
    state::*,
    ui::*,
    views::{Body, View, shared::selection},
};

/// The ids of the chosen triplet.
pub const TRIPLET: Key = Key::selection("trio");
/// The page of triangles, from 1.
const PAGE: Key = Key::selection("triangles")
    .of::<std::num::NonZeroU16>()
    .continuous();
const PER_PAGE: usize = 6;

pub const VIEW: View = View {
    name: "triplets",
    question: "Can every close pair share an OTU, and no distant pair?",
    slider: true,
    keys: &[TRIPLET, PAGE],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let counts = analysis.with(|it| {
        Some(draw::triplet_counts(
            &it.results().triplets,
            &lessons::marks(it),
        ))
    });
    stack(vec![
        finding(analysis.with(summary)),
        paragraph(
            "If A is close to B, and B to C, all three belong together. If A is not close to C, they do not. One such trio is \
             enough to make perfect OTUs impossible: each algorithm has to break one of the three pairs, and they choose differently.",
        ),
        figure(
            "triplets-count",
            "Trios of [[distinct|distinct sequences]] with exactly two [[close pair|close pairs]]. The count is the same for every algorithm.",
            counts,
        ),
        section("Look at some", vec![gallery(analysis), chosen(analysis)]),
        section("Two ways to keep score", matrices(analysis)),
    ])
}

fn gallery(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |analysis| {
        Some(SampleTriplets {
            threshold: analysis.threshold(),
            selection: selection::current(),
            most: 120,
        })
    });
    let count = Memo::new(move |last: Option<&usize>| match asked.get() {
        Some(answered) => answered.answer.triplets.len(),
        None => last.copied().filter(|_| asked.is_pending()).unwrap_or(0),
    });
    let pages = Memo::new(move |_| count.get().div_ceil(PER_PAGE));
    let page = move || PAGE.get().unwrap_or(1).min(pages.get()).max(1);
    let triangles = move || {
        let (sample, first) = (&asked.get()?.answer, PER_PAGE * (page() - 1));
        let end = sample.triplets.len().min(first + PER_PAGE);
        (first < end).then(|| draw::triangles(sample, first..end))
    };
    let none = steady(move || {
        asked.settled(
            |sample| match (selection::current(), words::threshold(sample.threshold)) {
                _ if !sample.triplets.is_empty() => String::new(),
                (Some(name), at) => {
                    format!("At {at}, {} is in no adverse triplet.", literal(&name))
                }
                (None, at) => format!("There are none to show at {at}."),
            },
        )
    });
    let (any, several) = (
        Memo::new(move |_| pages.get() > 0),
        Memo::new(move |_| pages.get() > 1),
    );
    let turn = move |by: usize| move || PAGE.set((page() - 1 + by) % pages.get().max(1) + 1);
    let turns = move || {
        let back = move || turn(pages.get().saturating_sub(1))();
        several
            .get()
            .then(|| controls(vec![button("Previous", back), button("Next", turn(1))]))
    };
    let caption = steady(move || {
        asked.settled(|sample| {
            format!(
                "The two solid sides are close pairs, and the dotted base is not. **Choose a triangle** to see how each \
                 algorithm cuts it.{}",
                tree::predicted(sample.triplets.iter().flat_map(|it| &it.leaves))
            )
        })
    });
    stack(vec![
        controls(vec![selection::search(analysis), live(turns)]),
        asked.failure(),
        paragraph(none),
        live(move || {
            any.get()
                .then(|| untrack(|| figure("triplets-triangles", caption.clone(), triangles)))
        }),
    ])
}

fn chosen(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |analysis| {
        TRIPLET.text()?;
        Some(algorithms::query(&Current, analysis.threshold()))
    });
    let show =
        move |draw: fn(&MethodComparison) -> Figure| move || Some(draw(&asked.get()?.answer));
    detail("Chosen triplet", TRIPLET, move || {
        let cuts = move |it: &MethodComparison| {
            format!("{} {}", algorithms::KEY, algorithms::within_all(it))
        };
        vec![
            asked.failure(),
            figure(
                "triplets-one",
                steady(move || asked.settled(legend)),
                show(draw::close_pairs),
            ),
            figure(
                "triplets-cuts",
                steady(move || asked.settled(cuts)),
                show(draw::side_by_side),
            ),
            figure(
                "triplets-ways",
                "[[MCC_SW]] divides by zero if all pairs are together or all are apart, and cannot tell which close pair to cut.",
                show(draw::ways),
            ),
        ]
    })
}

/// Which records the labels A, B and C stand for, with a link to the alignment of each pair.
fn legend(comparison: &MethodComparison) -> String {
    let leaves = &comparison.subset.leaves;
    let pairs = comparison.subset.pairs().take(3).map(|(a, b)| {
        let text = format!("{} with {}", draw::letter(a), draw::letter(b));
        Select::pair(&leaves[a].id, &leaves[b].id).link(&text)
    });
    let verdict = match (leaves.len(), comparison.start.pairs.alike) {
        (3, 2) => String::new(),
        _ => format!(
            "**At {} these are no adverse triplet.**",
            words::threshold(comparison.threshold)
        ),
    };

    format!(
        "{} Alignments: {}. {verdict}",
        algorithms::who(leaves),
        Vec::from_iter(pairs).join(", ")
    )
}

fn matrices(analysis: &Analysis) -> Vec<AnyView> {
    let scores = |it: &Analysis| it.results().sweep.get(method(), it.threshold()).copied();
    let caption = analysis.with(move |analysis| {
        let truth = match scores(analysis).and_then(|scores| scores.species) {
            Some(_) => "[[MCC_sp]] takes the known names for the truth, and [[MCC_SW]] the threshold itself.",
            None => "This data has no known species, so there is only [[MCC_SW]], which takes the threshold itself for the truth.",
        };
        format!("{} at {}. {truth}", method().label(), words::threshold(analysis.threshold()))
    });
    vec![
        figure(
            "triplets-confusion",
            caption,
            analysis.with(move |it| Some(draw::confusion(&scores(it)?, it.rank()))),
        ),
        paragraph(
            "OTUs can keep very well to a threshold that has little to do with taxonomy. So a high MCC_SW says that an \
             algorithm did as it was told, and not that it was told the right thing.",
        ),
    ]
}

fn summary(analysis: &Analysis) -> String {
    let (triplets, threshold) = (&analysis.results().triplets, analysis.threshold());
    let (count, at) = (
        triplets.get(threshold).unwrap_or_default(),
        words::threshold(threshold),
    );
    if count.triplets == 0 {
        return format!("Yes: at {at} this data has **no [[adverse triplet]]**.");
    }
    let species = triplets.species_share(count).map(|share| {
        format!(
            " and {} of its {}",
            words::percent(share),
            analysis.rank().plural()
        )
    });
    format!(
        "No: at {at} this data has **[[triplet|{}]]**, which involve {} of its sequences{}.",
        words::counted(count.triplets, "adverse triplet"),
        words::percent(triplets.sequence_share(count).unwrap_or_default()),
        species.unwrap_or_default()
    )
}
