//! A sort that is compiled only once, for everything except the hot loops. The standard sort is compiled
//! again for each use, which would add a tenth to the worker's download.

use std::cmp::Ordering;

/// A stable sort.
pub(crate) trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut order = order(self.len(), &|a, b| compare(&self[a], &self[b]));
        // Follows each cycle of the permutation once.
        for start in 0..order.len() {
            let mut at = start;
            while order[at] != start {
                let from = std::mem::replace(&mut order[at], at);
                self.swap(at, from);
                at = from;
            }
            order[at] = at;
        }
    }
}

#[inline(never)]
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..len);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::Arrange;

    proptest! {
        #![proptest_config(crate::testing::config(100))]

        #[test]
        fn it_is_the_standard_stable_sort(items in vec((0..6_u8, any::<u8>()), 0..60)) {
            let (mut ours, mut standard) = (items.clone(), items);
            ours.arrange_by_key(|it| it.0);
            standard.sort_by_key(|it| it.0);
            prop_assert_eq!(ours, standard);
        }
    }
}
