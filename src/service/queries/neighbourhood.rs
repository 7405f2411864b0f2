//! A few sequences seen from near: their tree, the algorithms at work on them, and their triplets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Result, Threshold,
    analysis::{Around, Contest, Neighbourhood, Tree, Trios},
    cluster::Linkage,
    progress::Progress,
    service::{Query, Run, Session},
};

/// The most rows of a tree, points of a network, and triangles to browse.
const TREE_LEAVES: usize = 60;
const NETWORK_POINTS: usize = 16;
const TRIOS: usize = 120;

/// The tree of a neighbourhood of a dataset or, without one, of the table of traits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeOf {
    pub data: Option<(Run, Around)>,
    pub linkage: Linkage,
}

/// Each algorithm on a neighbourhood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContestOn {
    pub run: Run,
    pub around: Around,
    pub threshold: Threshold,
    /// Whether abundances are ignored.
    pub even: bool,
}

/// Some adverse triplets, of all the data or with a record or a taxon in them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriosAt {
    pub run: Run,
    pub threshold: Threshold,
    pub selection: Option<String>,
}

fn neighbourhood(
    session: &Session,
    (run, around): (&Run, &Around),
    most: usize,
    progress: &dyn Progress,
) -> Result<Neighbourhood> {
    let among = session.remember(&(session.key(run)?, around, most), || {
        let analysis = session.analysis(run, progress)?;
        analysis.neighbourhood(around, most, run.settings.definition, progress)
    });
    among.map(Arc::unwrap_or_clone)
}

impl Query for TreeOf {
    type Answer = Tree;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Tree> {
        let among = match &self.data {
            Some((run, around)) => neighbourhood(session, (run, around), TREE_LEAVES, progress)?,
            None => Neighbourhood::of_traits(),
        };
        among.tree(self.linkage)
    }
}

impl Query for ContestOn {
    type Answer = Contest;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Contest> {
        let around = self.around.for_network();
        let among = neighbourhood(session, (&self.run, &around), NETWORK_POINTS, progress)?;
        let analysis = session.analysis(&self.run, progress)?;
        analysis.contest(among, self.threshold, self.even, progress)
    }
}

impl Query for TriosAt {
    type Answer = Trios;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Trios> {
        let analysis = session.analysis(&self.run, progress)?;
        analysis.trios(self.threshold, self.selection.as_deref(), TRIOS, progress)
    }
}
