//! Single linkage, from a maximum spanning tree (Gower and Ross 1969).

use std::cmp::Reverse;

use super::{FAR, merge_at};
use crate::{Arrange, align::Component, cluster::Merge, sets::DisjointSets};

/// Prim's algorithm, which reads each pair once and copies none.
pub(super) fn tree(component: &Component) -> Vec<Merge> {
    let len = component.members().len();
    // Each position outside the tree, with its best link into it.
    let mut outside: Vec<_> = (1..len).map(|position| (position, FAR, 0)).collect();
    let mut links = Vec::with_capacity(len - 1);
    let mut newest = 0;
    while !outside.is_empty() {
        let mut best = (0, FAR);
        for (at, (position, identity, inside)) in outside.iter_mut().enumerate() {
            if let Some(offer) = component.get(newest, *position)
                && offer > *identity
            {
                (*identity, *inside) = (offer, newest);
            }
            if *identity > best.1 {
                best = (at, *identity);
            }
        }
        let (position, identity, inside) = outside.remove(best.0);
        links.push((
            Reverse(identity),
            inside.min(position),
            inside.max(position),
        ));
        newest = position;
    }
    links.arrange();

    let mut sets = DisjointSets::new(len);
    (links.into_iter())
        .map(|(Reverse(identity), i, j)| {
            let (a, b) = (sets.first(i as u32), sets.first(j as u32));
            sets.join(a, b);
            merge_at(component, a.min(b) as usize, a.max(b) as usize, identity)
        })
        .collect()
}
