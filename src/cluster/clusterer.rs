//! Clusters one set of identities by any method at any threshold, and keeps what can be reused.

use std::sync::{Arc, OnceLock};

use super::{
    Clustering, Dendrogram, Graph, Linkage, Method,
    greedy::{distance_greedy, greedy},
    opticlust,
};
use crate::{Error, Result, Threshold, align::Identities, progress::Progress};

/// Holds the identities and their network of close pairs. Each linkage's trees are built on first use.
#[derive(Clone, Debug)]
pub struct Clusterer {
    identities: Arc<Identities>,
    abundances: Vec<u64>,
    graph: Arc<Graph>,
    dendrograms: Arc<[OnceLock<Dendrogram>; 3]>,
    /// The OTUs of [`Method::Conspecific`], which need the reference and so are made elsewhere.
    pub species: Option<Clustering>,
}

impl Clusterer {
    /// `abundances` are those of the distinct sequences, in canonical order.
    pub fn new(identities: Arc<Identities>, abundances: Vec<u64>) -> Self {
        Self {
            graph: Arc::new(Graph::new(&identities)),
            species: None,
            identities,
            abundances,
            dendrograms: Default::default(),
        }
    }

    /// The identities that it clusters.
    pub fn identities(&self) -> &Arc<Identities> {
        &self.identities
    }

    /// The network of close pairs.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// A linkage's trees. `progress` is used only to check for cancellation.
    pub fn dendrogram(&self, linkage: Linkage, progress: &dyn Progress) -> Result<&Dendrogram> {
        let cell = &self.dendrograms[linkage as usize];
        if let Some(dendrogram) = cell.get() {
            return Ok(dendrogram);
        }
        // Build before entering the `OnceLock`. Rayon may give this thread other work meanwhile, and that
        // work would deadlock on the same lock.
        let built = Dendrogram::new(linkage, &self.identities, &self.abundances, progress)?;
        Ok(cell.get_or_init(|| built))
    }

    /// Fails if `threshold` is below the minimum identity.
    pub fn check(&self, threshold: Threshold) -> Result<()> {
        threshold.check(self.identities.floor())
    }

    /// The OTUs of `method` at `threshold`. Only OptiClust uses `seed`.
    pub fn cluster(
        &self,
        method: Method,
        threshold: Threshold,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Clustering> {
        self.check(threshold)?;
        match method.linkage() {
            Some(linkage) => self.dendrogram(linkage, progress)?.cut(threshold),
            None if method == Method::Conspecific => self.species.clone().ok_or_else(|| {
                Error::unsuitable(
                    "Clustering by probability is not available here. Choose another algorithm.",
                )
            }),
            None if method == Method::Greedy => Ok(greedy(&self.graph, threshold)),
            None if method == Method::DistanceGreedy => {
                Ok(distance_greedy(&self.graph, &self.identities, threshold))
            }
            None => Ok(opticlust(&self.graph, threshold, seed, &mut |_| ())),
        }
    }
}
