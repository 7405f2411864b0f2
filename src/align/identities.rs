//! The identities of a dataset. A component is a group of sequences that close pairs connect at the minimum
//! identity (the `floor`), and only pairs inside a component are kept.
//!
//! No clusterer needs more. Close pairs never cross components, and average linkage reads more distant pairs
//! only inside a component. For sequences, only the close pairs are stored, and the others are aligned on
//! demand. For a distance matrix, the given pairs are stored.

use std::sync::Arc;

use super::{Identity, Pair, far::Far};
use crate::{Arrange, Error, Result, Threshold, limits::Limits, sets::DisjointSets};

/// Marks a pair that has no value yet, or none in a sparse distance matrix.
const UNKNOWN: Identity = Identity::new(0, u32::MAX);

fn known(identity: Identity) -> Option<Identity> {
    (identity.columns() != UNKNOWN.columns()).then_some(identity)
}

/// Two or more sequences that close pairs connect at the floor.
#[derive(Clone, Debug)]
pub struct Component {
    members: Vec<u32>,
    /// The lower triangle, row by row.
    triangle: Vec<Identity>,
}

impl Component {
    /// Where a lower triangle, stored row by row, keeps the pair of two different positions.
    #[inline]
    pub(crate) fn slot(i: usize, j: usize) -> usize {
        let (low, high) = (i.min(j), i.max(j));
        high * (high - 1) / 2 + low
    }

    /// The sequences, by rising canonical index.
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    /// The identity of the members at two different positions, if it is stored. If not, it is below the floor.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> Option<Identity> {
        known(self.triangle[Self::slot(i, j)])
    }

    /// The identities of the member at position `i` with each member before it.
    pub fn row(&self, i: usize) -> impl ExactSizeIterator<Item = Option<Identity>> + '_ {
        self.triangle[i * i.saturating_sub(1) / 2..][..i]
            .iter()
            .copied()
            .map(known)
    }

    /// Whether every pair is stored.
    pub fn is_complete(&self) -> bool {
        self.triangle
            .iter()
            .all(|&identity| known(identity).is_some())
    }
}

/// A sequence's identities with the members before it in its component.
pub(super) struct Row<'a> {
    pub sequence: u32,
    earlier: &'a [u32],
    identities: &'a mut [Identity],
}

impl Row<'_> {
    /// The sequences whose identity is unknown, each with the place for it.
    pub fn unknown(&mut self) -> impl Iterator<Item = (u32, &mut Identity)> {
        self.earlier
            .iter()
            .copied()
            .zip(&mut *self.identities)
            .filter(|(_, identity)| known(**identity).is_none())
    }
}

/// The identities of a dataset's distinct sequences. A pair that is not here is below the floor.
#[derive(Clone, Debug)]
pub struct Identities {
    floor: Threshold,
    certain: Threshold,
    components: Vec<Component>,
    /// For each sequence in a component: which one, and its position there.
    places: Vec<Option<(u32, u32)>>,
    /// The aligner for pairs below the minimum identity, with the index that it uses for each sequence.
    far: Option<(Arc<Far>, Vec<u32>)>,
}

impl Identities {
    /// Stores the identities that a distance matrix gives of `len` sequences.
    pub fn from_pairs(
        len: usize,
        floor: Threshold,
        pairs: impl Iterator<Item = Pair> + Clone,
        limits: &Limits,
    ) -> Result<Self> {
        let sets = linked(len, floor, pairs.clone());
        check_size(sets.pairs_within(), floor, limits)?;
        Ok(Self::within(sets, floor, pairs))
    }

    /// The identities of a subset of the sequences, renumbered by their positions in `kept`. The time depends
    /// only on the pairs within the subset.
    pub fn part(&self, kept: &[u32]) -> Self {
        let place = |(new, &old): (u32, &u32)| Some((self.places[old as usize]?, new));
        let mut places: Vec<_> = (0..).zip(kept).filter_map(place).collect();
        places.arrange();
        let runs: Vec<_> = places.chunk_by(|a, b| a.0.0 == b.0.0).collect();
        let pairs = runs.iter().flat_map(|run| {
            (run.iter().enumerate()).flat_map(move |(before, &((component, i), x))| {
                run[..before].iter().filter_map(move |&((_, j), y)| {
                    let identity =
                        self.components[component as usize].get(i as usize, j as usize)?;
                    let (a, b) = (x.min(y), x.max(y));
                    Some(Pair { a, b, identity })
                })
            })
        });
        let sets = linked(kept.len(), self.floor, pairs.clone());
        let far = (self.far.as_ref()).map(|(far, numbers)| {
            (
                far.clone(),
                kept.iter()
                    .map(|&sequence| numbers[sequence as usize])
                    .collect(),
            )
        });
        Self {
            far,
            ..Self::within(sets, self.floor, pairs).certain_from(self.certain)
        }
    }

    /// Stores every given pair of a few sequences as one component, so that its trees have a root.
    pub fn as_one(len: usize, floor: Threshold, pairs: impl Iterator<Item = Pair>) -> Self {
        let mut sets = DisjointSets::new(len);
        (1..len as u32).for_each(|other| _ = sets.join(0, other));
        Self::within(sets, floor, pairs)
    }

    /// Makes room for every pair inside the sets, and stores those of `pairs` that lie there.
    pub(super) fn within(
        sets: DisjointSets,
        floor: Threshold,
        pairs: impl Iterator<Item = Pair>,
    ) -> Self {
        let groups = sets.groups();
        let places = vec![None; groups.iter().map(Vec::len).sum()];
        let mut identities = Self {
            floor,
            certain: floor,
            components: Vec::new(),
            places,
            far: None,
        };
        for members in groups.into_iter().filter(|members| members.len() > 1) {
            for (position, &member) in members.iter().enumerate() {
                identities.places[member as usize] =
                    Some((identities.components.len() as u32, position as u32));
            }
            let triangle = vec![UNKNOWN; members.len() * (members.len() - 1) / 2];
            identities.components.push(Component { members, triangle });
        }
        for pair in pairs {
            if let Some((component, slot)) = identities.locate(pair.a, pair.b) {
                identities.components[component].triangle[slot] = pair.identity;
            }
        }
        identities
    }

    /// Adds `far`, which aligns the pairs that are not stored.
    pub(super) fn backed_by(self, far: Far) -> Self {
        let far = Some((Arc::new(far), Vec::from_iter(0..self.len() as u32)));
        Self { far, ..self }
    }

    /// Whether a pair that a component does not store can be aligned.
    pub fn can_align(&self) -> bool {
        self.far.is_some()
    }

    /// The rows of every component, to fill in what is unknown.
    pub(super) fn rows_mut(&mut self) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for Component { members, triangle } in &mut self.components {
            let mut rest = triangle.as_mut_slice();
            for (i, &sequence) in members.iter().enumerate().skip(1) {
                let (identities, later) = rest.split_at_mut(i);
                rows.push(Row {
                    sequence,
                    earlier: &members[..i],
                    identities,
                });
                rest = later;
            }
        }
        rows
    }

    fn locate(&self, a: u32, b: u32) -> Option<(usize, usize)> {
        let ((component, i), (other, j)) = (self.places[a as usize]?, self.places[b as usize]?);
        (component == other && i != j)
            .then(|| (component as usize, Component::slot(i as usize, j as usize)))
    }

    /// The number of distinct sequences.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are no sequences.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The minimum identity, which is the lowest threshold that these identities can serve.
    pub fn floor(&self) -> Threshold {
        self.floor
    }

    /// Records that a pair that is not stored is only known to be below `threshold`.
    pub fn certain_from(self, threshold: Threshold) -> Self {
        Self {
            certain: threshold.max(self.floor),
            ..self
        }
    }

    /// The threshold that every pair that is not stored is certain to be below. It is above the
    /// floor only for a sparse distance matrix whose cutoff is a guess.
    pub fn certain(&self) -> Threshold {
        self.certain
    }

    /// The components, by their first member. A sequence in none is close to no other.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The identity of two different sequences, if it is stored. Every close pair is.
    pub fn stored(&self, a: u32, b: u32) -> Option<Identity> {
        self.locate(a, b)
            .and_then(|(component, slot)| known(self.components[component].triangle[slot]))
    }

    /// The identity of two different sequences of one component, unless a sparse distance matrix
    /// leaves it out. This may align them; for many, [`row`](Self::row) is quicker.
    pub fn get(&self, a: u32, b: u32) -> Option<Identity> {
        self.stored(a, b).or_else(|| self.row(a, &[b])[0])
    }

    /// Like [`get`](Self::get), for `a` with each of `others`.
    pub fn row(&self, a: u32, others: &[u32]) -> Vec<Option<Identity>> {
        let mut row = Vec::from_iter(others.iter().map(|&b| self.stored(a, b)));
        if let Some((far, numbers)) = &self.far {
            let (places, others): (Vec<_>, Vec<_>) = (row.iter_mut().zip(others))
                .filter(|(identity, b)| identity.is_none() && self.locate(a, **b).is_some())
                .map(|(place, &b)| (place, numbers[b as usize]))
                .unzip();
            for (place, identity) in places
                .into_iter()
                .zip(far.row(numbers[a as usize], &others))
            {
                *place = Some(identity);
            }
        }
        row
    }
}

/// The groups of `len` sequences that the close ones among `pairs` connect.
fn linked(len: usize, floor: Threshold, pairs: impl Iterator<Item = Pair>) -> DisjointSets {
    let mut sets = DisjointSets::new(len);
    for pair in pairs.filter(|pair| pair.identity.is_close(floor)) {
        sets.join(pair.a, pair.b);
    }
    sets
}

/// Refuses to store more pairs than the limit.
pub(super) fn check_size(pairs: u64, floor: Threshold, limits: &Limits) -> Result<()> {
    if pairs <= limits.pairs {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "At a floor of {floor}% these sequences need over {} million pairs stored, which is the limit. A higher floor needs fewer.",
        limits.pairs as f64 / 1e6
    )))
}
