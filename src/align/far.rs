//! Pairs under the floor. They have the widest bands and few are ever read, so each is aligned when asked for.

use std::{
    fmt,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Aligner, Identity, Pair, target::Target};
use crate::{sequence::Sequence, settings::Definition};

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
            targets: sequences.par_iter().map(Target::new).collect(),
            definition,
            kept: Mutex::default(),
        }
    }

    /// Remembers pairs, while there is room.
    pub fn keep(&self, pairs: impl Iterator<Item = Pair>) {
        let mut kept = lock(&self.kept);
        let pairs = pairs.take(MAX_KEPT.saturating_sub(kept.len()));
        kept.extend(pairs.map(|it| (key(it.a, it.b), it.identity)));
    }

    /// The identity of sequence `a` with each of `others`.
    pub fn row(&self, a: u32, others: &[u32]) -> Vec<Identity> {
        let known: Vec<_> = {
            let kept = lock(&self.kept);
            (others.iter().map(|&b| kept.get(&key(a, b)).copied())).collect()
        };
        let new = Vec::from_iter(
            (others.iter().zip(&known))
                .filter(|it| it.1.is_none())
                .map(|it| *it.0),
        );
        let target = |&at: &u32| &self.targets[at as usize];
        let align = |share: &[u32]| {
            let targets = Vec::from_iter(share.iter().map(target));
            let tallies = Aligner::lend(|it| it.tallies_with(&target(&a).sequence, &targets));
            tallies.into_iter().map(|it| it.identity(self.definition))
        };
        let aligned: Vec<Identity> = new.par_chunks(SHARE).flat_map_iter(align).collect();
        self.keep((new.iter().zip(&aligned)).map(|(&b, &identity)| Pair { a, b, identity }));
        let mut aligned = aligned.into_iter();
        (known
            .into_iter()
            .filter_map(|it| it.or_else(|| aligned.next())))
        .collect()
    }
}

/// A panic in another thread ends the job anyway, so a poisoned lock needs no error of its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn key(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl fmt::Debug for Far {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Far").finish_non_exhaustive()
    }
}
