//! Clusters sequences into OTUs from their identities.
//!
//! Start with [`Clusterer`], which gives the OTUs of any [`Method`] at any threshold from identities that are
//! computed once.

mod clusterer;
mod clustering;
mod confusion;
mod dendrogram;
mod graph;
mod greedy;
mod linkage;
mod method;
mod opticlust;
#[cfg(test)]
mod tests;
mod walk;

pub use clusterer::Clusterer;
pub use clustering::Clustering;
pub use dendrogram::{Dendrogram, Merge};
pub use graph::{Graph, Partner};
pub use linkage::{Linkage, by_probability};
pub use method::Method;
pub use opticlust::{Move, opticlust};

pub use confusion::Confusion;
pub use walk::{Walk, by_search};
