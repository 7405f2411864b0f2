//! Pairs below the minimum identity. They are the slowest to align and few are ever needed, so each is
//! aligned on demand.

use std::{fmt, sync::Mutex};

use rustc_hash::FxHashMap;

use super::{Aligner, Identity, Pair, target::Target};
use crate::{
    parallel::{Parallel, lock},
    sequence::Sequence,
    settings::Definition,
};

/// The most pairs that are remembered, at some 20 bytes each.
const MAX_KEPT: usize = 1 << 20;
/// The targets that one thread takes at a time.
const SHARE: usize = 32;

/// The sequences of a dataset, and those of their pairs that have been aligned.
pub(super) struct Far {
    pub targets: Vec<Target>,
    definition: Definition,
    kept: Mutex<FxHashMap<[u32; 2], Identity>>,
}

impl Far {
    pub fn new(sequences: &[Sequence], definition: Definition) -> Self {
        Self {
            targets: sequences.iter().par_map(Target::new),
            definition,
            kept: Mutex::default(),
        }
    }

    /// Remembers pairs, while there is room.
    pub fn keep(&self, pairs: impl Iterator<Item = Pair>) {
        let mut kept = lock(&self.kept);
        let pairs = pairs.take(MAX_KEPT.saturating_sub(kept.len()));
        kept.extend(pairs.map(|pair| (key(pair.a, pair.b), pair.identity)));
    }

    /// The identity of sequence `a` with each of `others`.
    pub fn row(&self, a: u32, others: &[u32]) -> Vec<Identity> {
        let known: Vec<_> = {
            let kept = lock(&self.kept);
            (others.iter().map(|&b| kept.get(&key(a, b)).copied())).collect()
        };
        let new = Vec::from_iter(
            (others.iter().zip(&known))
                .filter(|(_, identity)| identity.is_none())
                .map(|(&other, _)| other),
        );
        let target = |&at: &u32| &self.targets[at as usize];
        let align = |share: &[u32]| {
            let targets = Vec::from_iter(share.iter().map(target));
            let tallies =
                Aligner::lend(|aligner| aligner.tallies_with(&target(&a).sequence, &targets));
            Vec::from_iter(tallies.iter().map(|tally| tally.identity(self.definition)))
        };
        let aligned: Vec<Identity> = new.chunks(SHARE).par_map(align).concat();
        self.keep((new.iter().zip(&aligned)).map(|(&b, &identity)| Pair { a, b, identity }));
        let mut aligned = aligned.into_iter();
        (known
            .into_iter()
            .filter_map(|known| known.or_else(|| aligned.next())))
        .collect()
    }
}

fn key(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl fmt::Debug for Far {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Far").finish_non_exhaustive()
    }
}
