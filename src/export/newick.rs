//! Trees in Newick format.

use std::{
    io::{self, Write},
    sync::Arc,
};

use super::Export;
use crate::{
    align,
    cluster::{Clusterer, Linkage},
    results::prelude::*,
};

#[derive(Default)]
struct Node {
    /// Half the distance between its children, so that a path between leaves is their distance.
    height: f64,
    children: Vec<usize>,
}

/// How the root joins the subtrees that are still separate at the minimum identity.
#[derive(Clone, Copy)]
enum Root {
    AtFloor,
    /// Two at a time, as phyloseq's UniFrac needs.
    Binary,
}

enum Step {
    Enter { node: usize, parent: f64 },
    Leave { branch: f64 },
    Comma,
}

/// Writes the clustering tree, with a leaf for each record.
pub(super) fn records(
    export: &Export,
    progress: &dyn Progress,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (dataset, linkage) = (export.dataset(), export.method.linkage());
    let ids = |sequence| {
        Vec::from_iter(
            dataset
                .members_of(sequence)
                .iter()
                .map(|member| member.id.clone()),
        )
    };
    let leaves = (0..dataset.sequences.len() as u32).map(ids).collect();
    write(
        export.analysis.clusterer(),
        linkage.unwrap_or(Linkage::Average),
        leaves,
        Root::AtFloor,
        progress,
        out,
    )
}

/// Writes the average-linkage tree of the OTUs' representatives. The representatives are aligned down to the
/// lowest identity that is allowed, because UniFrac depends on the deep branches.
pub(super) fn otus(
    export: &Export,
    otus: &Clustering,
    progress: &dyn Progress,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (dataset, firsts) = (
        export.dataset(),
        Vec::from_iter(otus.groups().iter().map(|sequences| sequences[0])),
    );
    let identities = match dataset.pairs {
        Some(_) => export.analysis.identities().part(&firsts),
        None => {
            let sequences = Vec::from_iter(
                firsts
                    .iter()
                    .map(|&first| dataset.sequences[first as usize].clone()),
            );
            align::identities(
                &sequences,
                Threshold::MIN,
                export.settings.identity,
                export.limits,
                progress,
            )?
        }
    };
    let leaves = (0..firsts.len() as u32)
        .map(|otu| vec![Clustering::name(otu)])
        .collect();
    let clusterer = Clusterer::new(Arc::new(identities), vec![1; firsts.len()]);
    write(
        &clusterer,
        Linkage::Average,
        leaves,
        Root::Binary,
        progress,
        out,
    )
}

/// Quotes a label only if the format requires it, because R's `ape` keeps the quotes as part of the name.
fn label(text: &str) -> String {
    match text.contains(|character: char| {
        character.is_whitespace() || character.is_control() || "()[]{}'\":;,=\\".contains(character)
    }) {
        true => format!(
            "'{}'",
            text.replace(char::is_control, " ").replace('\'', "''")
        ),
        false => text.to_owned(),
    }
}

/// Writes one tree, in which `leaves` gives the labels of each distinct sequence. Identities below the
/// minimum were not computed, so the root is placed at the minimum.
fn write(
    clusterer: &Clusterer,
    linkage: Linkage,
    leaves: Vec<Vec<String>>,
    root: Root,
    progress: &dyn Progress,
    out: &mut dyn Write,
) -> io::Result<()> {
    let floor = clusterer.identities().floor();
    let dendrogram = clusterer.dendrogram(linkage, progress)?;
    dendrogram.check(floor)?;

    // The first nodes are the leaves.
    let labels = leaves.concat();
    let mut nodes: Vec<Node> = labels.iter().map(|_| Node::default()).collect();
    let mut add = |percent: f64, children: Vec<usize>| {
        let height = (100.0 - percent) / 200.0;
        nodes.push(Node { height, children });
        nodes.len() - 1
    };
    let mut end = 0;
    let mut tops: Vec<Option<usize>> = (leaves.iter().map(Vec::len))
        .map(|copies| {
            end += copies;
            Some(match copies {
                1 => end - 1,
                _ => add(100.0, (end - copies..end).collect()),
            })
        })
        .collect();
    for merge in dendrogram.trees().iter().flatten() {
        if merge.tenths >= floor.tenths() {
            let children = [merge.a, merge.b].map(|part| tops[part as usize].take());
            tops[merge.a as usize] =
                Some(add(merge.percent, children.into_iter().flatten().collect()));
        }
    }
    let tops = Vec::from_iter(tops.into_iter().flatten());
    let root = match root {
        Root::Binary if labels.len() > 1 => {
            (tops[1..].iter()).fold(tops[0], |a, &b| add(floor.percent(), vec![a, b]))
        }
        _ => add(floor.percent(), tops),
    };

    // A stack in place of recursion, since single linkage makes trees thousands deep.
    let parent = nodes[root].height;
    let mut steps = vec![Step::Enter { node: root, parent }];
    while let Some(step) = steps.pop() {
        match step {
            Step::Comma => write!(out, ",")?,
            Step::Leave { branch } => write!(out, "):{branch:.8}")?,
            Step::Enter { node, parent } if node < labels.len() => {
                write!(out, "{}:{parent:.8}", label(&labels[node]))?;
            }
            Step::Enter { node, parent } => {
                let Node { height, children } = &nodes[node];
                write!(out, "(")?;
                let branch = (parent - height).max(0.0);
                steps.push(Step::Leave { branch });
                for (at, &node) in children.iter().enumerate().rev() {
                    let parent = *height;
                    steps.push(Step::Enter { node, parent });
                    steps.extend((at > 0).then_some(Step::Comma));
                }
            }
        }
    }
    writeln!(out, ";")
}
