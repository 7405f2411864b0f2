//! Runs work on all threads, through Rayon.
//!
//! Rayon's own iterators are compiled again for each place that uses them, which would add a tenth to the
//! worker's download. These functions pass Rayon the work as a trait object, so that Rayon's code is compiled
//! once.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use crate::Result;

/// Items differ widely in how long they take, so a list is cut into at least this many tasks.
const TASKS: usize = 256;

/// Maps the items of a list or an iterator in parallel, and keeps their order.
pub(crate) trait Parallel: IntoIterator<Item: Send> + Sized {
    fn par_map<T: Send>(self, work: impl Fn(Self::Item) -> T + Sync) -> Vec<T> {
        let slots = Vec::from_iter(self.into_iter().map(|item| Mutex::new((Some(item), None))));
        for_each(slots.len(), &|at| {
            let (item, result) = &mut *lock(&slots[at]);
            *result = item.take().map(&work);
        });
        slots
            .iter()
            .filter_map(|slot| lock(slot).1.take())
            .collect()
    }

    /// Gives the error of the first item that fails, and skips the items after that one.
    fn try_par_map<T: Send>(self, work: impl Fn(Self::Item) -> Result<T> + Sync) -> Result<Vec<T>> {
        let first_failure = AtomicUsize::new(usize::MAX);
        let results = self.into_iter().enumerate().par_map(|(at, item)| {
            let result = (at < first_failure.load(Relaxed)).then(|| work(item))?;
            if result.is_err() {
                first_failure.fetch_min(at, Relaxed);
            }
            Some(result)
        });
        results.into_iter().flatten().collect()
    }
}

impl<I: IntoIterator<Item: Send>> Parallel for I {}

/// Runs two jobs side by side.
pub(crate) fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut a, mut b) = (None, None);
    let jobs: [Box<dyn FnOnce() + Send>; 2] = [
        Box::new(|| a = Some(first())),
        Box::new(|| b = Some(second())),
    ];
    jobs.par_map(|job| job());
    a.zip(b).expect("both jobs have run")
}

fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count)
        .into_par_iter()
        .with_max_len(count.div_ceil(TASKS).max(1))
        .for_each(work);
}

/// Takes a lock. A panic in another thread ends the job anyway, so a poisoned lock needs no error of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn results_keep_their_order_and_the_first_failure_is_reported() {
        assert_eq!(
            (0..1000).par_map(|n| 2 * n),
            Vec::from_iter((0..2000).step_by(2))
        );
        let checked = (1..1000).try_par_map(|n| match n % 300 {
            0 => Err(Error::unsuitable(format!("{n}."))),
            _ => Ok(n),
        });
        assert_eq!(checked.unwrap_err().to_string(), "300.");
    }
}
