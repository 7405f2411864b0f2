//! A subset of sequences with all their identities, however low: enough for a tree or a network.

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
    /// The lowest names of its records, [marked](Member::marked). That of `id` is first.
    pub names: Vec<String>,
    /// Whether the name of `id` is predicted, and so no stand-in for that id.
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
            if let Some(name) = other.taxonomy.lowest().map(|it| other.marked(it))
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
pub struct Subset {
    /// What they are, to follow “the tree of”.
    pub title: String,
    pub leaves: Vec<Leaf>,
    /// How many more sequences were asked for than there is room for.
    pub left_out: u32,
    /// The lowest threshold.
    pub floor: Threshold,
    /// What an unknown pair is [certain](Identities::certain) to be below.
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
    pub(crate) fn known<'a>(
        &self,
        tree: &'a Dendrogram,
    ) -> impl Iterator<Item = &'a Merge> + use<'a> {
        let is_partial = self.identities.contains(&None);
        let lowest = if is_partial { self.floor.tenths() } else { 1 };
        (tree.trees().iter().flatten()).filter(move |merge| merge.tenths >= lowest)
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

/// Finds at most `most` sequences. Their pairs below the floor are aligned for this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindSubset {
    pub choice: SubsetChoice,
    pub most: usize,
}

impl FindSubset {
    /// The subset, which is cached: the slider asks for its OTUs again and again.
    pub fn find(&self, pipeline: &Pipeline) -> Result<Subset> {
        self.choice.check(&*pipeline.dataset()?)?;
        let key = (pipeline.key(Step::Aligning), self);
        let bytes = (8 * self.most * self.most) as u64;
        let subset = (pipeline.cache).get_or_make(&key, || Ok((self.make(pipeline)?, bytes)));
        subset.map(Arc::unwrap_or_clone)
    }

    fn make(&self, pipeline: &Pipeline) -> Result<Subset> {
        let (analysis, definition) = (pipeline.analysis()?, pipeline.settings.identity);
        let (title, mut members, left_out) = analysis.choose(&self.choice, self.most)?;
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
            leaves: (members.iter().map(|member| Leaf::new(&analysis, member))).collect(),
            left_out: left_out as u32,
            floor: analysis.identities().floor(),
            certain: analysis.identities().certain(),
            identities,
        })
    }
}

/// The options that choose a subset.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct SubsetOptions {
    /// A genus; or a species or an id, with its neighbours
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// Just these ids, assemblies or taxa, with commas between them
    #[arg(long, value_name = "NAMES", conflicts_with = "around")]
    among: Option<String>,
    /// Take at most N distinct sequences, up to 500
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=500))]
    most: u16,
}

#[cfg(feature = "cli")]
impl SubsetOptions {
    /// What they ask for.
    pub fn query(self) -> FindSubset {
        let choice =
            (self.among.map(SubsetChoice::List)).or(self.around.map(SubsetChoice::Selection));
        FindSubset {
            choice: choice.unwrap_or_default(),
            most: self.most.into(),
        }
    }
}

#[cfg(feature = "cli")]
impl Subset {
    /// Says what it is, and if any sequences are left out.
    pub(crate) fn tell(&self, terminal: &crate::results::command::Terminal) {
        terminal.note(format!(
            "Looking at {}: {} distinct.",
            self.title,
            self.leaves.len()
        ));
        if let more @ 1.. = self.left_out {
            terminal.note(format!(
                "Left out: {more}. Raise --most, up to 500, to take more."
            ));
        }
    }
}
