//! The network of close pairs, for every threshold at once. A pair is "close" if its identity reaches the
//! threshold.

use crate::{
    Threshold,
    align::{Component, Identities},
    parallel::Parallel,
};

/// The low bits of a [`Partner`] hold its sequence. They allow more than any record limit.
const SEQUENCE_BITS: u32 = 23;

/// The other sequence of a close pair. Partners sort by falling identity, and then by sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Partner(u32);

impl Partner {
    fn new(sequence: u32, tenths: u16) -> Self {
        Self(u32::from(Threshold::MAX.tenths() - tenths) << SEQUENCE_BITS | sequence)
    }

    /// Its canonical index.
    pub fn sequence(self) -> u32 {
        self.0 & ((1 << SEQUENCE_BITS) - 1)
    }

    /// The pair's level: the highest threshold at which it is close, in tenths of a percent.
    pub fn tenths(self) -> u16 {
        Threshold::MAX.tenths() - (self.0 >> SEQUENCE_BITS) as u16
    }
}

/// Each sequence's partners, the most similar first, so that those of any threshold are a prefix.
#[derive(Clone, Debug)]
pub struct Graph {
    floor: Threshold,
    partners: Vec<Box<[Partner]>>,
    /// The number of close pairs at each threshold from the floor up.
    pairs: Vec<u64>,
}

impl Graph {
    /// The pairs of `identities` that are close at its floor.
    pub fn new(identities: &Identities) -> Self {
        assert!(identities.len() <= 1 << SEQUENCE_BITS, "past every limit");
        let floor = identities.floor();
        let rows: Vec<_> = (identities.components().iter())
            .flat_map(|component| (0..component.members().len()).map(move |i| (component, i)))
            .collect();
        let found = rows
            .iter()
            .par_map(|&(component, i)| partners_of(component, i, floor));

        let mut partners = vec![Box::default(); identities.len()];
        let mut pairs = vec![0; floor.and_above().len()];
        for ((component, i), found) in rows.into_iter().zip(found) {
            let mut rest = &found[..];
            while let Some(last) = rest.last() {
                pairs[usize::from(last.tenths() - floor.tenths())] +=
                    (rest.len() - at_least(rest, last.tenths() + 1).len()) as u64;
                rest = at_least(rest, last.tenths() + 1);
            }
            partners[component.members()[i] as usize] = found;
        }
        // Each pair was counted from both ends, and at its own level only.
        let mut above = 0;
        for pairs in pairs.iter_mut().rev() {
            above += *pairs / 2;
            *pairs = above;
        }
        Self {
            floor,
            partners,
            pairs,
        }
    }

    /// The number of distinct sequences.
    pub fn sequences(&self) -> u32 {
        self.partners.len() as u32
    }

    /// The minimum identity, below which the graph knows no pairs.
    pub fn floor(&self) -> Threshold {
        self.floor
    }

    /// The sequences that are close to `sequence` at `threshold`.
    pub fn partners(&self, sequence: u32, threshold: Threshold) -> &[Partner] {
        at_least(&self.partners[sequence as usize], threshold.tenths())
    }

    /// Splits the partners at `threshold` into those that are still close one step higher, and the rest.
    pub fn split_partners(&self, sequence: u32, threshold: Threshold) -> (&[Partner], &[Partner]) {
        let partners = self.partners(sequence, threshold);
        partners.split_at(at_least(partners, threshold.tenths() + 1).len())
    }

    /// The number of pairs that are close at `threshold`, which must not be below the floor.
    pub fn close_pairs(&self, threshold: Threshold) -> u64 {
        self.pairs[usize::from(threshold.tenths() - self.floor.tenths())]
    }

    /// The thresholds from the floor up, in runs that have the same close pairs.
    pub fn runs(&self) -> Vec<Vec<Threshold>> {
        let thresholds: Vec<_> = self.floor.and_above().collect();
        thresholds
            .chunk_by(|&low, &high| self.close_pairs(low) == self.close_pairs(high))
            .map(<[_]>::to_vec)
            .collect()
    }
}

fn at_least(partners: &[Partner], tenths: u16) -> &[Partner] {
    &partners[..partners.partition_point(|partner| partner.tenths() >= tenths)]
}

fn partners_of(component: &Component, i: usize, floor: Threshold) -> Box<[Partner]> {
    let mut partners = Vec::with_capacity(component.members().len());
    for (j, &other) in component.members().iter().enumerate() {
        if i != j
            && let Some(identity) = component.get(i, j)
            && identity.is_close(floor)
        {
            partners.push(Partner::new(other, identity.tenths()));
        }
    }
    partners.sort_unstable();
    partners.into()
}
