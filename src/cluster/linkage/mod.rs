//! The three hierarchical methods. Each takes time in proportion to the number of pairs in a component. Start
//! with `chain.rs`, which the average and complete linkages share.

mod average;
mod chain;
mod complete;
mod exact;
mod probable;
mod single;

pub use probable::by_probability;

use serde::{Deserialize, Serialize};

use super::{Dendrogram, Merge};
use crate::{
    Result,
    align::{Component, Identities, Identity},
    parallel::Parallel,
    progress::Progress,
};

/// How the identity of two clusters follows from the pairs between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// The highest identity between the clusters.
    Single,
    /// The mean identity, weighted by abundance.
    Average,
    /// The lowest identity between the clusters.
    Complete,
}

/// Stands for an unknown pair where all that matters is that it ranks below every known pair.
const FAR: Identity = Identity::new(0, 1);

impl Dendrogram {
    /// Builds each component's tree. `progress` is used only to check for cancellation.
    pub fn new(
        linkage: Linkage,
        identities: &Identities,
        abundances: &[u64],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let built: Vec<_> = (identities.components().iter()).par_map(|component| match linkage {
            Linkage::Single => Ok((single::tree(component), None)),
            Linkage::Complete => Ok((complete::tree(component, progress)?, None)),
            Linkage::Average => average::tree(component, identities, abundances, progress),
        });
        let (trees, doubts): (_, Vec<_>) = built.into_iter().collect::<Result<_>>()?;
        let is_guessed = linkage == Linkage::Average && identities.certain() > identities.floor();
        let guess = is_guessed.then(|| identities.certain().tenths() - 1);
        Ok(Self {
            leaves: identities.len() as u32,
            trees,
            doubt: doubts.into_iter().flatten().chain(guess).max(),
        })
    }
}

/// The merge of the clusters at two positions of a component, at the identity of one pair.
fn merge_at(component: &Component, a: usize, b: usize, identity: Identity) -> Merge {
    Merge {
        a: component.members()[a],
        b: component.members()[b],
        percent: identity.percent(),
        tenths: identity.tenths(),
    }
}

/// A value for each pair of a component's positions.
struct Triangle<T>(Vec<T>);

impl<T: Copy> Triangle<T> {
    fn new(
        component: &Component,
        mut value: impl FnMut(usize, usize, Option<Identity>) -> T,
    ) -> Self {
        let len = component.members().len();
        let mut values = Vec::with_capacity(len * (len - 1) / 2);
        for i in 1..len {
            let row = component.row(i).enumerate();
            values.extend(row.map(|(j, identity)| value(i, j, identity)));
        }
        Self(values)
    }

    fn get(&self, i: usize, j: usize) -> T {
        self.0[Component::slot(i, j)]
    }

    fn set(&mut self, i: usize, j: usize, value: T) {
        self.0[Component::slot(i, j)] = value;
    }
}
