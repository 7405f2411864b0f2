//! Describes the OTUs of a dataset, and shows how each algorithm makes them.
//!
//! Start with `list.rs`, which lists the OTUs. `subset` picks a few sequences, which `tree` draws as a
//! dendrogram and `methods` clusters step by step.

mod diversity;
mod list;
mod methods;
mod relatives;
mod subset;
mod tree;
mod triplets;

#[cfg(feature = "cli")]
pub use diversity::DiversityCommand;
pub use diversity::{
    Diversity, Level, MeasureDiversity, RankOtus, agreement, rank_abundance, shannon,
};
#[cfg(feature = "cli")]
pub use list::ClusterCommand;
pub use list::{LeastSimilar, Otu, OtuMember, Otus, OtusAt};
#[cfg(feature = "cli")]
pub use methods::AlgorithmsCommand;
pub use methods::{
    Action, CompareMethods, MethodComparison, after_moves, close_pairs, grouping, letter,
    narration, side_by_side,
};
pub use relatives::{FindRelatives, Relatives};
pub use subset::{FindSubset, Leaf, Subset, SubsetChoice};
#[cfg(feature = "cli")]
pub use tree::TreeCommand;
pub(crate) use tree::short_names;
pub use tree::{Leaves, Tree, TreeOf, exceeds_axis, tree};
#[cfg(feature = "cli")]
pub use triplets::{ConfusionCommand, TripletsCommand};
pub use triplets::{SampleTriplets, Triplets, confusion, triangles, ways};
