//! A stable sort for the items of a figure.

use crate::Arrange;

/// Sorts a copy of `items` by rising `key`. Equal items keep their order.
pub(crate) fn sorted<T: Copy, K: Ord>(items: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    let mut items = items.to_vec();
    items.arrange_by_key(|&item| key(item));
    items
}
