//! A cache of results of any type. A result is kept until its memory is needed or it falls out of use.

use std::{
    any::Any,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;

use crate::Result;

/// The bytes of a key or a message.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("postcard encodes every key and message")
}

struct Entry {
    key: Vec<u8>,
    value: Arc<dyn Any + Send + Sync>,
    bytes: u64,
    /// The number of rounds that have begun since the entry was last used.
    idle: u32,
}

impl Entry {
    /// Whether the cache is the value's only owner. Otherwise, forgetting the value would free no memory.
    fn is_free(&self) -> bool {
        Arc::strong_count(&self.value) == 1
    }
}

/// Keeps values by their type and a key, and forgets the least recently used.
pub struct Cache {
    budget: u64,
    /// The most recently used comes last.
    entries: Mutex<Vec<Entry>>,
}

impl Cache {
    /// Limits the time of a linear search, however small the entries are.
    const MAX_ENTRIES: usize = 256;

    /// How many rounds an unused value is kept for. A worker never returns memory to the system, so filling
    /// the whole budget would make a tab grow with every analysis.
    pub const ROUNDS: u32 = 8;

    /// A cache of about `budget` bytes. Values in use are kept even beyond that.
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            entries: Mutex::default(),
        }
    }

    /// Returns the cached `T` for this key. If there is none, `make` gives the value and its size in bytes.
    pub fn get_or_make<T: Any + Send + Sync>(
        &self,
        key: &impl Serialize,
        make: impl FnOnce() -> Result<(T, u64)>,
    ) -> Result<Arc<T>> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let (value, bytes) = make()?;
        Ok(self.insert(key, value, bytes))
    }

    /// Returns the cached `T` for this key, if there is one.
    pub fn get<T: Any + Send + Sync>(&self, key: &impl Serialize) -> Option<Arc<T>> {
        self.touch(&encode(key), |value| value.is::<T>())?
            .downcast()
            .ok()
    }

    /// Adds a value that takes `bytes` of memory. The key must not be in the cache yet.
    pub fn insert<T: Any + Send + Sync>(
        &self,
        key: &impl Serialize,
        value: T,
        bytes: u64,
    ) -> Arc<T> {
        let value = Arc::new(value);
        self.push(Entry {
            key: encode(key),
            value: value.clone(),
            bytes,
            idle: 0,
        });
        value
    }

    /// Begins a round, and forgets what has not been used for [`ROUNDS`](Self::ROUNDS).
    pub fn next_round(&self) {
        let mut entries = self.entries();
        entries.iter_mut().for_each(|entry| entry.idle += 1);
        let is_stale = |entry: &Entry| entry.idle > Self::ROUNDS && entry.is_free();
        while let Some(at) = entries.iter().position(is_stale) {
            entries.remove(at);
        }
    }

    fn touch(&self, key: &[u8], fits: fn(&dyn Any) -> bool) -> Option<Arc<dyn Any + Send + Sync>> {
        let mut entries = self.entries();
        let at = entries
            .iter()
            .position(|entry| entry.key == key && fits(&*entry.value))?;
        let entry = entries.remove(at);
        let value = entry.value.clone();
        entries.push(Entry { idle: 0, ..entry });
        Some(value)
    }

    fn push(&self, entry: Entry) {
        let mut entries = self.entries();
        entries.push(entry);
        while entries.len() > Self::MAX_ENTRIES
            || entries.iter().map(|entry| entry.bytes).sum::<u64>() > self.budget
        {
            match entries.iter().position(Entry::is_free) {
                Some(at) => drop(entries.remove(at)),
                None => break,
            }
        }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn forgets_the_least_recently_used() {
        let cache = Cache::new(20);
        cache.insert(&"a", 1_u8, 10);
        cache.insert(&"b", 2_u8, 10);
        cache.get::<u8>(&"a");
        cache.insert(&"c", 3_u8, 10);
        let kept = ["a", "b", "c"].map(|key| cache.get::<u8>(&key).as_deref().copied());
        assert_eq!(kept, [Some(1), None, Some(3)]);
    }

    #[test]
    fn keeps_what_another_value_holds() {
        let cache = Cache::new(25);
        let held = cache.insert(&"held", 1_u8, 10);
        cache.insert(&"idle", 2_u8, 10);
        cache.insert(&"holder", held, 10);
        assert!(cache.get::<u8>(&"held").is_some());
        assert!(cache.get::<u8>(&"idle").is_none());
    }

    #[test]
    fn tells_types_apart_and_keeps_no_failure() {
        let cache = Cache::new(20);
        cache.insert(&"a", 1_u8, 1);
        let failed = cache.get_or_make::<u16>(&"a", || Err(Error::Cancelled));
        assert_eq!(failed, Err(Error::Cancelled));
        assert_eq!(cache.get_or_make(&"a", || Ok((2_u16, 1))), Ok(Arc::new(2)));
    }
}
