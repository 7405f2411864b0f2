//! Adverse triplets: how many there are, what they look like, and how each algorithm divides one.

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
    question: "Can OTUs join every pair above the threshold, and no pair below it?",
    slider: true,
    keys: &[TRIPLET, PAGE],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let counts = analysis.with(|analysis| {
        let marks = lessons::marks(analysis);
        Some(draw::triplet_counts(&analysis.results().triplets, &marks))
    });
    stack(vec![
        finding(analysis.with(summary)),
        paragraph(
            "Suppose that A is close to B, and B is close to C, but A is not close to C. No clustering can keep both \
             close pairs together and also keep A and C apart. Each algorithm must get at least one of the three pairs \
             wrong, and the algorithms choose differently.",
        ),
        figure(
            "triplets-count",
            "The chart counts the sets of three [[distinct|distinct sequences]] that have exactly two \
             [[close pair|close pairs]]. The count does not depend on the algorithm.",
            counts,
        ),
        section("Examples", vec![gallery(analysis), chosen(analysis)]),
        section("How OTUs are scored", matrices(analysis)),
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
                    format!("At {at}, {} is not in any adverse triplet.", literal(&name))
                }
                (None, at) => format!("There are no adverse triplets at {at}."),
            },
        )
    });
    let any = Memo::new(move |_| pages.get() > 0);
    let several = Memo::new(move |_| pages.get() > 1);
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
                "The two solid sides are close pairs, and the dotted side is a distant pair. **Choose a triangle** to see \
                 how each algorithm clusters it.{}",
                tree::predicted(sample.triplets.iter().flat_map(|triplet| &triplet.leaves))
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
        let cuts = move |comparison: &MethodComparison| {
            format!("{} {}", algorithms::KEY, algorithms::within_all(comparison))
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
                "[[MCC_SW]] is undefined if all three sequences are together or all are apart. It also cannot say which \
                 close pair to separate.",
                show(draw::ways),
            ),
        ]
    })
}

/// Says which sequences A, B and C stand for, with a link to the alignment of each pair.
fn legend(comparison: &MethodComparison) -> String {
    let leaves = &comparison.subset.leaves;
    let pairs = comparison.subset.pairs().take(3).map(|(a, b)| {
        let text = format!("{} with {}", draw::letter(a), draw::letter(b));
        Select::pair(&leaves[a].id, &leaves[b].id).link(&text)
    });
    let verdict = match (leaves.len(), comparison.start.pairs.alike) {
        (3, 2) => String::new(),
        _ => format!(
            "**At {}, these sequences are not an adverse triplet.**",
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
    let scores = |analysis: &Analysis| {
        analysis
            .results()
            .sweep
            .get(method(), analysis.threshold())
            .copied()
    };
    let caption = analysis.with(move |analysis| {
        let truth = match scores(analysis).and_then(|scores| scores.species) {
            Some(_) => "[[MCC_sp]] compares the OTUs with the known names. [[MCC_SW]] compares them with the threshold.",
            None => "This data has no known species, so the only score is [[MCC_SW]], which compares the OTUs with the \
                     threshold.",
        };
        format!("These OTUs were made by {} at {}. {truth}", words::algorithm(method()), words::threshold(analysis.threshold()))
    });
    vec![
        figure(
            "triplets-confusion",
            caption,
            analysis
                .with(move |analysis| Some(draw::confusion(&scores(analysis)?, analysis.rank()))),
        ),
        paragraph(
            "A high MCC_SW shows only that an algorithm followed the threshold. It does not show that the threshold \
             matches the taxonomy.",
        ),
    ]
}

fn summary(analysis: &Analysis) -> String {
    let (triplets, threshold) = (&analysis.results().triplets, analysis.threshold());
    let count = triplets.get(threshold).unwrap_or_default();
    let at = words::threshold(threshold);
    if count.triplets == 0 {
        return format!("Yes. At {at}, this data has **no [[adverse triplet]]**.");
    }
    let species = triplets.species_share(count).map(|share| {
        format!(
            " and {} of its {}",
            words::percent(share),
            analysis.rank().plural()
        )
    });
    format!(
        "No. At {at}, this data has **[[triplet|{}]]**, involving {} of its sequences{}.",
        words::counted(count.triplets, "adverse triplet"),
        words::percent(triplets.sequence_share(count).unwrap_or_default()),
        species.unwrap_or_default()
    )
}
