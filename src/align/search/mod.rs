//! Searches for the references that are close to each query. Start with [`search`].

use std::cmp::Reverse;

mod identical;
mod library;

pub use identical::Identical;
pub use library::{Library, Reach};

use super::{
    Aligner, Closeness, Identity,
    screen::{BLOCK, Candidate, Screen},
    target::Target,
};
use crate::{Result, Threshold, parallel::Parallel, progress::Progress, sequence::Sequence};

/// The number of references in the first round. A hit among them may make aligning the rest unnecessary.
const FIRST_ROUND: usize = 16;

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

/// Which of a query's close references must be found. Others may come too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    All,
    /// The one with the lowest position.
    First,
    /// Those of the highest identity.
    Best,
}

/// Finds the close references of each query, and passes them to `keep`, sorted by falling identity and then
/// by position. `progress` advances one step for each query, and the caller begins the stage.
pub fn search<T: Send>(
    queries: &[&Sequence],
    references: &[&Sequence],
    closeness: Closeness,
    wanted: Wanted,
    progress: &dyn Progress,
    keep: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let references: Vec<_> = references
        .iter()
        .par_map(|reference| Target::new(reference));
    let references = Vec::from_iter(&references);
    let search_one = |(query, mut candidates): (&&Sequence, Vec<Candidate>)| {
        // The best is likely among those that share most.
        if wanted == Wanted::Best && candidates.len() > FIRST_ROUND {
            candidates
                .select_nth_unstable_by_key(FIRST_ROUND, |candidate| Reverse(candidate.shared));
        }
        let (mut hits, mut closeness, mut rest) = (Vec::<Hit>::new(), closeness, &candidates[..]);
        let mut size = if wanted == Wanted::All {
            rest.len()
        } else {
            FIRST_ROUND
        };
        while !rest.is_empty() && (wanted != Wanted::First || hits.is_empty()) {
            let round;
            (round, rest) = rest.split_at(size.min(rest.len()));
            let targets = Vec::from_iter(
                round
                    .iter()
                    .map(|candidate| references[candidate.target as usize]),
            );
            let found = Aligner::lend(|aligner| aligner.promising(query, &targets, closeness));
            let close = found
                .into_iter()
                .filter(|(_, identity)| identity.is_close(closeness.floor));
            hits.extend(close.map(|(at, identity)| Hit {
                reference: round[at].target,
                identity,
            }));
            let best = hits.iter().map(|hit| hit.identity.tenths()).max();
            closeness.floor = best
                .and_then(Threshold::from_tenths)
                .unwrap_or(closeness.floor);
            size *= 4;
        }
        hits.sort_unstable_by_key(Hit::order);
        progress.advance(1)?;
        Ok(keep(hits))
    };
    let blocks: Result<Vec<Vec<T>>> = queries.chunks(BLOCK).try_par_map(|block| {
        block
            .iter()
            .zip(Screen::new(block, closeness).candidates(
                &references,
                |_| references.len(),
                wanted == Wanted::Best,
            ))
            .try_par_map(search_one)
    });
    Ok(blocks?.into_iter().flatten().collect())
}
