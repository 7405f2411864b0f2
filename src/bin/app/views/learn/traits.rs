//! OTUs before there were sequences: a table of traits, its tree, and a cut.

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

/// On how many of the ten traits the members of an OTU must agree.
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

/// Where an address cuts the tree.
pub fn threshold(address: &impl Keys) -> Threshold {
    let shared = address
        .get(SHARED)
        .and_then(|it: u16| Threshold::from_tenths(100 * it));
    shared.unwrap_or(Threshold::MAX)
}

fn body() -> AnyView {
    let asked = ask_of(|| Some((Run::default(), QUERY)));
    let summary = move || {
        let otus = asked
            .get()?
            .answer
            .dendrogram
            .cut(threshold(&Current))
            .ok()?;
        Some(format!(
            "If an [[OTU]] must agree on {} of its traits, six bacteria make **{}**.",
            words::threshold(threshold(&Current)),
            words::counted(otus.count(), "OTU")
        ))
    };
    let shares = ["7", "8", "9", "10"].map(|it| (it.to_owned(), format!("{it} of 10")));
    stack(vec![
        awaited_finding(summary),
        paragraph(
            "In the 1960s, Peter Sneath and Robert Sokal scored organisms for many traits, merged the most alike into a \
             [[tree]], and worked with its groups whether or not those were species.",
        ),
        fixed_table(
            "traits-table",
            "Textbook traits of typical strains: 1 is yes, and 0 is no",
            Subset::traits(),
        ),
        group(
            "traits-cut",
            vec![segments("Traits in common", SHARED, "10", shares.into())],
        ),
        asked.failure(),
        figure(
            "traits-tree",
            "Read it from the right: the most alike merge first. Each branch that meets the line is one [[OTU]].",
            move || {
                Some(draw::tree(
                    &asked.get()?.answer,
                    Leaves::Traits,
                    threshold(&Current),
                    lessons::shows_details(),
                ))
            },
        ),
    ])
}
