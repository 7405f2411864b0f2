//! The tree of a genus or another small subset of the sequences, beside a heat map of their identities.

use leptos::prelude::*;
use otulab::{
    cluster::Method,
    results::{self as draw, FindSubset, Leaf, Leaves, Subset, SubsetChoice, Tree, TreeOf},
};

use crate::{
    lessons,
    state::*,
    ui::*,
    views::{Body, View, shared::selection},
};

/// A list of ids, assemblies or taxa to show while nothing is selected.
pub const AMONG: Key = Key::selection("among");

pub const VIEW: View = View {
    name: "tree",
    question: "Where does the threshold cut the tree?",
    slider: true,
    keys: &[AMONG],
    body: Body::Analysis(body),
};

/// The subset of sequences that an address asks for.
pub fn subset(address: &impl Keys) -> SubsetChoice {
    let selection = selection::of(address).map(SubsetChoice::Selection);
    selection
        .or_else(|| address.text(AMONG).map(SubsetChoice::List))
        .unwrap_or_default()
}

/// Says that these sequences are clustered without the rest of the data, and how many did not fit in the figure.
pub fn scope(analysis: &Analysis, subset: &Subset) -> String {
    let count = subset.leaves.len() as u64;
    match (
        subset.excluded,
        u64::from(analysis.results().triplets.sequences) - count,
    ) {
        (_, 0) => String::new(),
        (0, _) => {
            "These sequences are clustered on their own, without the rest of the data.".to_owned()
        }
        (more, _) => format!(
            "The figure has room for only {count} of the {} [[distinct|distinct sequences]]. They were taken from each \
             taxon in turn, and clustered on their own.",
            words::count(count + u64::from(more))
        ),
    }
}

/// Explains the question mark on a predicted name, if any of these leaves has one.
pub fn predicted<'a>(leaves: impl IntoIterator<Item = &'a Leaf>) -> &'static str {
    only_if(
        leaves.into_iter().any(|leaf| leaf.is_predicted),
        " A name with “?” is [[predicted]].",
    )
}

/// The chosen algorithm if it builds a tree, and else the default one.
fn builder() -> Method {
    Some(method())
        .filter(|method| method.linkage().is_some())
        .unwrap_or_default()
}

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |_| {
        Some(TreeOf {
            subset: Some(FindSubset {
                choice: subset(&Current),
                most: 60,
            }),
            linkage: builder().linkage()?,
        })
    });
    let substitute = || match method() {
        chosen if chosen == builder() => String::new(),
        chosen => format!(
            "{} does not build a tree, so this tree was built by {}.",
            chosen.label(),
            words::algorithm(builder())
        ),
    };
    let caption = analysis.with(move |analysis| {
        if !lessons::shows_details() {
            return Some(String::new());
        }
        asked.settled(|tree| {
            let leaves = &tree.subset.leaves;
            let keys = [
                (draw::exceeds_axis(tree), " Dotted branches join at an identity below the lowest on the axis."),
                (leaves.iter().any(|leaf| leaf.abundance > 1), " A number after × is an [[abundance]]."),
            ];
            format!(
                "Read the tree from the right, where the most similar sequences merge first. Each branch that crosses the \
                 line is one [[OTU]].{}{} Choose a square to see the [[alignment]] of that pair. {}",
                keys.map(|(applies, key)| only_if(applies, key)).concat(),
                predicted(leaves),
                scope(analysis, &tree.subset)
            )
        })
    });
    let tree = analysis.with(move |analysis| {
        let (tree, details) = (&asked.get()?.answer, lessons::shows_details());
        let threshold = analysis.threshold();
        Some(draw::tree(tree, Leaves::Sequences, threshold, details))
    });
    stack(vec![
        awaited_finding(
            analysis.with(move |analysis| asked.settled(|tree| summary(analysis, tree))),
        ),
        controls(vec![selection::search(analysis)]),
        notice(substitute),
        asked.failure(),
        figure("tree-heat", steady(caption), tree),
        paragraph(move || {
            let rule = builder().description();
            format!(
                "{rule} Change the algorithm beside the slider, or see [all five algorithms at work](?view=algorithms) on \
                 a few of these sequences."
            )
        }),
    ])
}

fn summary(analysis: &Analysis, tree: &Tree) -> String {
    let (threshold, title) = (analysis.threshold(), literal(&tree.subset.title));
    if let [only] = &tree.subset.leaves[..] {
        return format!(
            "There is **no tree** to draw: {} is the only [[distinct|distinct sequence]] here.",
            literal(&only.id)
        );
    }
    match tree.dendrogram.cut(threshold) {
        Ok(otus) => format!(
            "A line at {} cuts the [[tree]] of {title} into **{}**.",
            words::threshold(threshold),
            words::counted(otus.count(), "OTU")
        ),
        Err(reason) => literal(&reason.to_string()),
    }
}
