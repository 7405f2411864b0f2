//! Queries against references.

use std::cmp::Reverse;

mod identical;
mod library;

pub use identical::Identical;
pub use library::{Library, Reach};
use rayon::prelude::*;

use super::{
    AlignerPool, Closeness, Identity,
    screen::{BLOCK, Screen},
};
use crate::{Result, progress::Progress, sequence::Sequence};

/// A reference that is close to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Its position among the references.
    pub reference: u32,
    pub identity: Identity,
}

impl Hit {
    /// Sorts hits by falling identity, then by position.
    pub(super) fn order(&self) -> (Reverse<Identity>, u32) {
        (Reverse(self.identity), self.reference)
    }
}

/// Finds every close reference of each query, and gives what `keep` makes of them. The hits come
/// by falling identity, then by position. It advances `progress` a step a query; the caller begins
/// the stage.
pub fn search<T: Send>(
    queries: &[&Sequence],
    references: &[&Sequence],
    closeness: Closeness,
    progress: &dyn Progress,
    keep: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let longest = queries.iter().map(|query| query.len()).max().unwrap_or(0);
    let screen = Screen::new(references, longest, closeness);
    let aligners = AlignerPool::default();
    let search_one = |(query, candidates): (&&Sequence, Vec<u32>)| {
        let targets: Vec<&Sequence> = candidates
            .iter()
            .map(|&at| references[at as usize])
            .collect();
        let mut hits: Vec<Hit> = aligners
            .lend(|aligner| aligner.promising(query, &targets, closeness))
            .into_iter()
            .filter(|(_, identity)| identity.is_close(closeness.floor))
            .map(|(at, identity)| Hit {
                reference: candidates[at],
                identity,
            })
            .collect();
        hits.sort_unstable_by_key(Hit::order);
        progress.advance(1)?;
        Ok(keep(hits))
    };
    let blocks: Result<Vec<Vec<T>>> = queries
        .par_chunks(BLOCK)
        .map(|block| {
            block
                .par_iter()
                .zip(screen.candidates(block, references.len()))
                .map(search_one)
                .collect()
        })
        .collect();
    Ok(blocks?.into_iter().flatten().collect())
}
