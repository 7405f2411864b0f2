//! One sort for all figures, since each kind of sort adds to the page's download.

/// `items` by rising `key`, and else as they were.
pub(crate) fn sorted<T: Copy>(items: &[T], key: impl Fn(T) -> u32) -> Vec<T> {
    let keys = (0..)
        .zip(items)
        .map(|(at, &item): (u64, _)| u64::from(key(item)) << 32 | at);
    let mut keys: Vec<u64> = keys.collect();
    keys.sort_unstable();
    keys.into_iter()
        .map(|key| items[key as u32 as usize])
        .collect()
}

/// A key of two numbers, of which the first counts most.
pub(crate) fn both(first: u16, second: u16) -> u32 {
    u32::from(first) << 16 | u32::from(second)
}
