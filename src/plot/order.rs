//! The order in which a figure draws.

use crate::Arrange;

/// `items` by rising `key`, and else as they were.
pub(crate) fn sorted<T: Copy, K: Ord>(items: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    let mut items = items.to_vec();
    items.arrange_by_key(|&item| key(item));
    items
}
