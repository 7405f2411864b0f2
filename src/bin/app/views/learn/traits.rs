//! OTUs from before there were sequences: a table of traits, and the tree that is built from it.

use leptos::prelude::*;
use otulab::{
    cluster::Linkage,
    results::{self as draw, Leaves, Run, Subset, TreeOf},
};

use crate::{
    lessons,
    state::*,
    ui::*,
    views::{Body, View},
};

/// How many of the ten traits the members of an OTU must share.
const SHARED: Key = Key::new("shared").checked(|text| match text.parse() {
    Ok(7..=10_u8) => Ok(()),
    _ => Err("Use 7, 8, 9 or 10".to_owned()),
});

pub const VIEW: View = View {
    name: "traits",
    question: "What was an OTU before there were sequences?",
    slider: false,
    keys: &[SHARED],
    body: Body::Plain(body),
};

pub const QUERY: TreeOf = TreeOf {
    subset: None,
    linkage: Linkage::Average,
};

/// The threshold at which an address cuts the tree.
pub fn threshold(address: &impl Keys) -> Threshold {
    let shared = address
        .get(SHARED)
        .and_then(|traits: u16| Threshold::from_tenths(100 * traits));
    shared.unwrap_or(Threshold::MAX)
}

fn body() -> AnyView {
    let asked = ask_of(|| Some((Run::default(), QUERY)));
    let summary = move || {
        let tree = &asked.get()?.answer;
        let otus = tree.dendrogram.cut(threshold(&Current)).ok()?;
        Some(format!(
            "If the members of an [[OTU]] must share {} of their traits, these six bacteria form **{}**.",
            words::threshold(threshold(&Current)),
            words::counted(otus.count(), "OTU")
        ))
    };
    let shares = ["7", "8", "9", "10"].map(|count| (count.to_owned(), format!("{count} of 10")));
    stack(vec![
        awaited_finding(summary),
        paragraph(
            "In the 1960s, Peter Sneath and Robert Sokal scored organisms for many traits, and merged the most similar \
             organisms into a [[tree]]. They then worked with the groups in that tree, whether or not those groups were \
             species.",
        ),
        fixed_table(
            "traits-table",
            "Textbook traits of typical strains (1 is yes, 0 is no)",
            Subset::traits(),
        ),
        group(
            "traits-cut",
            vec![segments("Traits in common", SHARED, "10", shares.into())],
        ),
        asked.failure(),
        figure(
            "traits-tree",
            "Read the tree from the right, where the most similar bacteria merge first. Each branch that crosses the line \
             is one [[OTU]].",
            move || {
                let (tree, cut) = (&asked.get()?.answer, threshold(&Current));
                let details = lessons::shows_details();
                Some(draw::tree(tree, Leaves::Traits, cut, details))
            },
        ),
    ])
}
