//! A few sequences with the identity of every pair, even below the floor, as a tree or a network needs.
//!
//! Start with [`FindSubset`]. `choice.rs` decides which sequences to take.

mod choice;
mod traits;

pub use choice::SubsetChoice;

use std::sync::Arc;

use crate::{
    align::{Component, Identities, Pair},
    cluster::{Clusterer, Dendrogram, Merge},
    results::prelude::*,
    settings::Step,
};

/// A distinct sequence, described for a reader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaf {
    /// Its canonical index in the dataset.
    pub sequence: u32,
    /// The record that stands for it.
    pub id: String,
    /// The [marked names](Member::marked_name) of its records. The name of the record `id` comes first.
    pub names: Vec<String>,
    /// Whether the name of the record `id` is predicted. If so, figures show the id as well.
    pub is_predicted: bool,
    pub abundance: u64,
}

impl Leaf {
    /// The sequence of `member`, under its id.
    pub(crate) fn new(analysis: &Analysis, member: &Member) -> Self {
        let dataset = analysis.dataset();
        let mut names: Vec<String> = Vec::new();
        for other in [member]
            .into_iter()
            .chain(dataset.members_of(member.sequence))
        {
            if let Some(name) = other.marked_name()
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        Self {
            sequence: member.sequence,
            id: member.id.clone(),
            is_predicted: member.taxonomy.predicted && !names.is_empty(),
            names,
            abundance: dataset.abundances[member.sequence as usize],
        }
    }

    /// Its first name, with the number of other names, such as `Yersinia pestis +1`.
    pub fn name(&self) -> Option<String> {
        Some(match self.names.split_first()? {
            (name, []) => name.clone(),
            (name, others) => format!("{name} +{}", others.len()),
        })
    }
}

/// A few distinct sequences in canonical order, and the identity of every pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subset {
    /// A description that completes the phrase “the tree of …”.
    pub title: String,
    pub leaves: Vec<Leaf>,
    /// How many more sequences were asked for than there is room for.
    pub excluded: u32,
    /// The lowest threshold.
    pub floor: Threshold,
    /// Every pair whose identity is unknown is [certain](Identities::certain) to be below this threshold.
    pub(crate) certain: Threshold,
    /// The lower triangle, row by row. Only a distance matrix leaves any unknown.
    pub(crate) identities: Vec<Option<Identity>>,
}

impl Subset {
    /// The identity of two leaves, by position.
    pub fn identity(&self, a: usize, b: usize) -> Option<Identity> {
        if a == b {
            return Some(Identity::FULL);
        }
        self.identities[Component::slot(a, b)]
    }

    pub fn is_close(&self, a: usize, b: usize, threshold: Threshold) -> bool {
        self.identity(a, b)
            .is_some_and(|identity| identity.is_close(threshold))
    }

    /// Each pair of positions, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.leaves.len()).flat_map(|b| (0..b).map(move |a| (a, b)))
    }

    /// The merges of `tree` that are reliable. If any identity is unknown, the merges stop at the floor,
    /// because below the floor the unknown pair could merge first.
    pub(crate) fn known<'a>(
        &self,
        tree: &'a Dendrogram,
    ) -> impl Iterator<Item = &'a Merge> + use<'a> {
        let is_partial = self.identities.contains(&None);
        let lowest = if is_partial { self.floor.tenths() } else { 1 };
        tree.trees()
            .iter()
            .flatten()
            .filter(move |merge| merge.tenths >= lowest)
    }

    /// Clusters the leaves on their own, taking them in `order`.
    pub(crate) fn clusterer(&self, order: &[usize], abundances: Vec<u64>) -> Clusterer {
        let pairs = self.pairs().filter_map(|(a, b)| {
            let identity = self.identity(order[a], order[b])?;
            let (a, b) = (a as u32, b as u32);
            Some(Pair { a, b, identity })
        });
        let identities =
            Identities::as_one(order.len(), self.floor, pairs).certain_from(self.certain);
        Clusterer::new(Arc::new(identities), abundances)
    }

    /// The matrix of identities, with the leaves in `order`.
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

/// Finds at most `most` sequences, and aligns any of their pairs that are below the floor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindSubset {
    pub choice: SubsetChoice,
    pub most: usize,
}

impl FindSubset {
    /// The subset is cached, because every move of the slider needs it again.
    pub fn find(&self, pipeline: &Pipeline) -> Result<Subset> {
        self.choice.check(&*pipeline.dataset()?)?;
        let key = (pipeline.key(Step::Aligning), self);
        let bytes = (8 * self.most * self.most) as u64;
        let subset = pipeline
            .cache
            .get_or_make(&key, || Ok((self.make(pipeline)?, bytes)));
        subset.map(Arc::unwrap_or_clone)
    }

    fn make(&self, pipeline: &Pipeline) -> Result<Subset> {
        let (analysis, definition) = (pipeline.analysis()?, pipeline.settings.identity);
        let (title, mut members, excluded) = analysis.choose(&self.choice, self.most)?;
        members.truncate(self.most);
        members.arrange_by_key(|member| member.sequence);

        let mut identities = Vec::new();
        for (at, member) in members.iter().enumerate() {
            pipeline.progress.advance(0)?;
            let earlier = &members[..at];
            identities.extend(analysis.identities_with(member, earlier, definition));
        }
        Ok(Subset {
            title,
            leaves: members
                .iter()
                .map(|member| Leaf::new(&analysis, member))
                .collect(),
            excluded: excluded as u32,
            floor: analysis.identities().floor(),
            certain: analysis.identities().certain(),
            identities,
        })
    }
}

#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct SubsetOptions {
    /// Give a genus to use its sequences. Give a species or an id to use it and its nearest sequences
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// Use only these ids, assemblies or taxa, separated by commas
    #[arg(long, value_name = "NAMES", conflicts_with = "around")]
    among: Option<String>,
    /// Take at most N distinct sequences, up to 500
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=500))]
    most: u16,
}

#[cfg(feature = "cli")]
impl SubsetOptions {
    pub fn query(self) -> FindSubset {
        let choice = self
            .among
            .map(SubsetChoice::List)
            .or(self.around.map(SubsetChoice::Selection));
        FindSubset {
            choice: choice.unwrap_or_default(),
            most: self.most.into(),
        }
    }
}

#[cfg(feature = "cli")]
impl Subset {
    /// Tells the user which sequences are used, and how many were excluded.
    pub(crate) fn tell(&self, terminal: &Terminal) {
        terminal.note(format!(
            "Using {} ({}).",
            self.title,
            crate::words::counted(self.leaves.len(), "distinct sequence")
        ));
        if let more @ 1.. = self.excluded {
            terminal.note(format!(
                "Excluded {}. To include more, raise --most, up to 500.",
                crate::words::counted(more, "sequence")
            ));
        }
    }
}
