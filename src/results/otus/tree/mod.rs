//! Builds the dendrogram of a few sequences. Start with [`TreeOf`]. The drawing is in `figure.rs`.

mod figure;

pub use figure::{Leaves, exceeds_axis, tree};
pub(crate) use figure::{described, short_names};

#[cfg(feature = "cli")]
use crate::results::otus::subset::SubsetOptions;
use crate::{
    cluster::{Dendrogram, Linkage, Merge},
    results::{
        otus::subset::{FindSubset, Subset},
        prelude::*,
    },
};

/// The dendrogram of a subset. Its leaves are positions in the subset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub subset: Subset,
    pub linkage: Linkage,
    pub dendrogram: Dendrogram,
}

impl Tree {
    /// The known merges, from the highest identity down.
    pub fn merges(&self) -> impl Iterator<Item = &Merge> {
        self.subset.known(&self.dendrogram)
    }

    /// The leaves in an order in which no branches cross.
    pub fn order(&self) -> Vec<usize> {
        let mut groups: Vec<_> = (0..self.subset.leaves.len()).map(|at| vec![at]).collect();
        for merge in self.merges() {
            let joined = std::mem::take(&mut groups[merge.b as usize]);
            groups[merge.a as usize].extend(joined);
        }
        groups.concat()
    }

    /// A row for each merge. Each of the two clusters is named by its first sequence.
    pub fn table(&self) -> Table {
        let id = |at: u32| self.subset.leaves[at as usize].id.as_str().into();
        let rows = self.merges().map(|merge| {
            let (value, decimals) = (merge.percent, 4);
            [id(merge.a), id(merge.b), Cell::Number { value, decimals }]
        });
        Table::new(["id1", "id2", "identity"], rows)
    }
}

impl Subset {
    /// Builds the subset's whole tree, down to its root.
    pub fn tree(self, linkage: Linkage) -> Result<Tree> {
        let order: Vec<_> = (0..self.leaves.len()).collect();
        let abundances = self.leaves.iter().map(|leaf| leaf.abundance).collect();
        let clusterer = self.clusterer(&order, abundances);
        Ok(Tree {
            dendrogram: clusterer.dendrogram(linkage, &Unwatched)?.clone(),
            subset: self,
            linkage,
        })
    }
}

/// The tree of a subset of the data. If `subset` is `None`, it is the tree of the table of traits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeOf {
    pub subset: Option<FindSubset>,
    pub linkage: Linkage,
}

impl Query for TreeOf {
    type Answer = Tree;

    fn answer(&self, pipeline: &Pipeline) -> Result<Tree> {
        let subset = match &self.subset {
            Some(subset) => subset.find(pipeline)?,
            None => Subset::of_traits(),
        };
        subset.tree(self.linkage)
    }
}

/// List the merges in the tree of a genus, or of a sequence and its neighbours
///
/// Columns: id1 id2 identity. Each cluster is named by its first sequence.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct TreeCommand {
    /// The linkage: nn, an or fn
    #[arg(
        long,
        default_value_t,
        ignore_case = true,
        value_enum,
        hide_possible_values = true
    )]
    method: Method,
    /// Instead, print the identity of every pair, in the order of the tree
    #[arg(long)]
    matrix: bool,
    #[command(flatten)]
    subset: SubsetOptions,
}

#[cfg(feature = "cli")]
impl Command for TreeCommand {
    const EXAMPLES: &[&str] = &[
        "otulab tree --example familiar --around Streptococcus --method fn",
        "otulab tree --example paralogs --among CP000247 --matrix",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let refusal = || {
            format!(
                "{} does not build a tree. Use --method nn, an or fn.",
                self.method.label()
            )
        };
        let linkage = self
            .method
            .linkage()
            .ok_or_else(|| io::Error::other(refusal()))?;
        let subset = Some(self.subset.query());
        let tree = TreeOf { subset, linkage }.answer(&terminal.load()?)?;
        tree.subset.tell(terminal);
        match self.matrix {
            true => terminal.print(&tree.subset.matrix(&tree.order())),
            false => terminal.print(&tree.table()),
        }
    }
}
