//! Keeps one aligner for each thread. An aligner holds a few megabytes, which would be too slow to allocate
//! for a job of a single pair.

use std::cell::Cell;

use super::Aligner;

thread_local! {
    static IDLE: Cell<Option<Box<Aligner>>> = const { Cell::new(None) };
}

impl Aligner {
    /// Runs `work` with this thread's aligner, or with a new one if that is in use.
    pub fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut aligner = IDLE.take().unwrap_or_default();
        let result = work(&mut aligner);
        IDLE.set(Some(aligner));
        result
    }
}
