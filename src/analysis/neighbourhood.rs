//! A few sequences with all their identities, however low: enough for a tree or a network.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Analysis, Around};
use crate::{
    Result, Threshold,
    align::{Aligner, Component, Definition, Identities, Identity, Pair},
    cluster::{Clusterer, Dendrogram, Linkage, Merge},
    prepare::Member,
    progress::{Progress, Unwatched},
    table::{Cell, Table},
};

/// A distinct sequence, described for a reader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaf {
    /// Its canonical index in the dataset.
    pub sequence: u32,
    /// The record that stands for it.
    pub id: String,
    /// The lowest names of its records. That of `id` is first.
    pub names: Vec<String>,
    pub abundance: u64,
}

impl Leaf {
    /// The sequence of `member`, under its id.
    pub(super) fn new(analysis: &Analysis, member: &Member) -> Self {
        let dataset = analysis.dataset();
        let mut names: Vec<String> = Vec::new();
        for other in [member]
            .into_iter()
            .chain(dataset.members_of(member.sequence))
        {
            if let Some(name) = other.taxonomy.lowest()
                && names.iter().all(|known| known != name)
            {
                names.push(name.to_owned());
            }
        }
        Self {
            sequence: member.sequence,
            id: member.id.clone(),
            names,
            abundance: dataset.abundances[member.sequence as usize],
        }
    }

    /// Its name, with the number of further ones: `Yersinia pestis +1`.
    pub fn name(&self) -> Option<String> {
        Some(match self.names.split_first()? {
            (name, []) => name.clone(),
            (name, others) => format!("{name} +{}", others.len()),
        })
    }
}

/// A few distinct sequences in canonical order, and the identity of every pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbourhood {
    /// What they are, to follow “the tree of”.
    pub title: String,
    pub leaves: Vec<Leaf>,
    /// How many more sequences were asked for than there is room for.
    pub left_out: u32,
    /// The lowest threshold.
    pub floor: Threshold,
    /// What an unknown pair is [certain](Identities::certain) to be below.
    pub(super) certain: Threshold,
    /// The lower triangle, row by row. Only a distance matrix leaves any unknown.
    pub(super) identities: Vec<Option<Identity>>,
}

impl Neighbourhood {
    /// The identity of two leaves, by position.
    pub fn identity(&self, a: usize, b: usize) -> Option<Identity> {
        if a == b {
            return Some(Identity::FULL);
        }
        self.identities[Component::slot(a, b)]
    }

    /// Whether two leaves are a close pair.
    pub fn is_close(&self, a: usize, b: usize, threshold: Threshold) -> bool {
        self.identity(a, b).is_some_and(|it| it.is_close(threshold))
    }

    /// Each pair of positions, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.leaves.len()).flat_map(|b| (0..b).map(move |a| (a, b)))
    }

    /// The merges of the leaves' tree that are known. With any identity unknown they end at the
    /// floor, since below it that pair could come first.
    pub(super) fn known<'a>(
        &self,
        tree: &'a Dendrogram,
    ) -> impl Iterator<Item = &'a Merge> + use<'a> {
        let is_partial = self.identities.contains(&None);
        let lowest = if is_partial { self.floor.tenths() } else { 1 };
        (tree.trees().iter().flatten()).filter(move |merge| merge.tenths >= lowest)
    }

    /// Clusters the leaves on their own, taking them in `order`.
    pub(super) fn clusterer(&self, order: &[usize], abundances: Vec<u64>) -> Clusterer {
        let pairs = self.pairs().filter_map(|(a, b)| {
            let identity = self.identity(order[a], order[b])?;
            let (a, b) = (a as u32, b as u32);
            Some(Pair { a, b, identity })
        });
        let identities =
            Identities::as_one(order.len(), self.floor, pairs).certain_from(self.certain);
        Clusterer::new(Arc::new(identities), abundances)
    }

    /// With their tree under a linkage, down to its root.
    pub fn tree(self, linkage: Linkage) -> Result<Tree> {
        let order: Vec<_> = (0..self.leaves.len()).collect();
        let abundances = self.leaves.iter().map(|leaf| leaf.abundance).collect();
        let clusterer = self.clusterer(&order, abundances);
        Ok(Tree {
            dendrogram: clusterer.dendrogram(linkage, &Unwatched)?.clone(),
            among: self,
            linkage,
        })
    }

    /// A row and a column a leaf, in `order`, with their identities.
    pub fn matrix(&self, order: &[usize]) -> Table {
        let ids = order.iter().map(|&at| self.leaves[at].id.clone());
        let row = |&a: &usize| {
            let identities = order.iter().map(|&b| Cell::from(self.identity(a, b)));
            let id = self.leaves[a].id.as_str().into();
            [id].into_iter().chain(identities).collect()
        };
        Table {
            columns: ["id".to_owned()].into_iter().chain(ids).collect(),
            rows: order.iter().map(row).collect(),
        }
    }
}

/// The dendrogram of a neighbourhood. Its leaves are positions in that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub among: Neighbourhood,
    pub linkage: Linkage,
    pub dendrogram: Dendrogram,
}

impl Tree {
    /// From the most similar down, as far as they are known.
    pub fn merges(&self) -> impl Iterator<Item = &Merge> {
        self.among.known(&self.dendrogram)
    }

    /// The leaves in an order in which no branches cross.
    pub fn order(&self) -> Vec<usize> {
        let mut groups: Vec<_> = (0..self.among.leaves.len()).map(|at| vec![at]).collect();
        for merge in self.merges() {
            let joined = std::mem::take(&mut groups[merge.b as usize]);
            groups[merge.a as usize].extend(joined);
        }
        groups.concat()
    }

    /// `id1 id2 identity`: a row a merge of two clusters, each named by its first sequence.
    pub fn table(&self) -> Table {
        let id = |at: u32| self.among.leaves[at as usize].id.as_str().into();
        let rows = self.merges().map(|merge| {
            let (value, decimals) = (merge.percent, 4);
            [id(merge.a), id(merge.b), Cell::Number { value, decimals }]
        });
        Table::new(["id1", "id2", "identity"], rows)
    }
}

impl Analysis {
    /// At most `most` sequences. Their pairs below the floor are aligned for this, and counted by
    /// `definition`, which must be that of the analysis.
    pub fn neighbourhood(
        &self,
        around: &Around,
        most: usize,
        definition: Definition,
        progress: &dyn Progress,
    ) -> Result<Neighbourhood> {
        let (title, mut members, left_out) = self.choose(around, most)?;
        members.truncate(most);
        members.sort_by_key(|member| member.sequence);

        let (mut identities, mut aligner) = (Vec::new(), Aligner::new());
        for (at, member) in members.iter().enumerate() {
            progress.advance(0)?;
            let earlier = &members[..at];
            identities.extend(self.identities_with(member, earlier, definition, &mut aligner));
        }
        Ok(Neighbourhood {
            title,
            leaves: (members.iter().map(|member| Leaf::new(self, member))).collect(),
            left_out: left_out as u32,
            floor: self.identities().floor(),
            certain: self.identities().certain(),
            identities,
        })
    }
}
