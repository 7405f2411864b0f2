//! Counts and lists adverse triplets, which are sets of three distinct sequences with exactly two close pairs
//! (paper §2.7). Start with [`Triplets::new`].

#[cfg(feature = "cli")]
mod command;
mod figure;
mod sample;

#[cfg(feature = "cli")]
pub use command::{ConfusionCommand, TripletsCommand};
pub use figure::{confusion, triangles, ways};
pub use sample::{SampleTriplets, Triplet, TripletSample};

use crate::{
    align::Component,
    cluster::{Clusterer, Graph, Linkage, Partner},
    metrics::Truth,
    parallel::Parallel,
    results::prelude::*,
    sets::pairs_among,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TripletCount {
    pub triplets: u64,
    /// The number of distinct sequences that are in at least one triplet.
    pub sequences: u32,
    /// The number of species that have such a sequence.
    pub species: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triplets {
    pub floor: Threshold,
    /// The total number of distinct sequences.
    pub sequences: u32,
    /// The total number of known species.
    pub species: u32,
    /// The count at each threshold, from the floor up.
    pub counts: Vec<TripletCount>,
}

impl Triplets {
    /// Counts the triplets without listing them. `progress` advances once for each threshold.
    ///
    /// Any two close partners of a sequence form an adverse triplet with it, unless the two are close to each
    /// other. So the count is the number of pairs of partners, minus three for each triangle of close pairs.
    pub fn new(clusterer: &Clusterer, truth: &Truth, progress: &dyn Progress) -> Result<Self> {
        let graph = clusterer.graph();
        let components = clusterer.identities().components();
        let positions = positions(clusterer);
        let single = clusterer.dendrogram(Linkage::Single, progress)?;
        let runs = graph.runs();
        let counted: Vec<Result<_>> = runs.iter().par_map(|run| {
            progress.advance(0)?;
            let threshold = run[run.len() - 1];
            let otus = single.cut(threshold)?;
            let adverse = Chains {
                otus: &otus,
                graph,
                threshold,
            }
            .adverse_otus();
            let is_adverse = |sequence| adverse[otus.otu(sequence) as usize];
            let partners = |sequence| graph.partners(sequence, threshold).len() as u64;
            let all = 0..graph.sequences();
            let count = TripletCount {
                triplets: all.clone().map(partners).map(pairs_among).sum(),
                sequences: all.filter(|&sequence| is_adverse(sequence)).count() as u32,
                species: truth.species_with(is_adverse),
            };
            let mut network = Network::new(&positions);
            let triangles: u64 = components
                .iter()
                .map(|component| network.new_triangles(component, graph, threshold))
                .sum();
            progress.advance(run.len() as u64)?;
            Ok((count, triangles))
        });

        let (mut counts, mut triangles) = (Vec::new(), 0);
        for (run, counted) in runs.iter().zip(counted).rev() {
            let (mut count, new) = counted?;
            triangles += new;
            count.triplets -= 3 * triangles;
            counts.resize(counts.len() + run.len(), count);
        }
        counts.reverse();
        Ok(Self {
            floor: graph.floor(),
            sequences: graph.sequences(),
            species: truth.species(),
            counts,
        })
    }

    /// The count at a threshold, unless that is below the floor.
    pub fn get(&self, threshold: Threshold) -> Option<TripletCount> {
        Some(self.counts[threshold.tenths().checked_sub(self.floor.tenths())? as usize])
    }

    /// The fraction of all distinct sequences that are in a triplet of `count`.
    pub fn sequence_share(&self, count: TripletCount) -> Option<f64> {
        share(count.sequences, self.sequences)
    }

    /// The fraction of all species that are in a triplet of `count`, if species are known.
    pub fn species_share(&self, count: TripletCount) -> Option<f64> {
        share(count.species, self.species)
    }

    pub fn table(&self) -> Table {
        let rows = self
            .floor
            .and_above()
            .zip(&self.counts)
            .map(|(threshold, &count)| {
                [
                    threshold.into(),
                    count.triplets.into(),
                    count.sequences.into(),
                    Cell::score(self.sequence_share(count)),
                    (self.species > 0).then_some(count.species).into(),
                    Cell::score(self.species_share(count)),
                ]
            });
        let columns = [
            "threshold",
            "triplets",
            "sequences",
            "sequence_share",
            "species",
            "species_share",
        ];
        Table::new(columns, rows)
    }

    /// Calls `visit` with each triplet `[a, b, c]`, where `b` is close to both others and `a < c`. It stops at
    /// the first error. There can be billions of triplets, so they are not collected.
    pub fn list<E>(
        clusterer: &Clusterer,
        threshold: Threshold,
        visit: &mut dyn FnMut([u32; 3]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let positions = positions(clusterer);
        let (mut network, mut ends) = (Network::new(&positions), Vec::new());
        for component in clusterer.identities().components() {
            let members = component.members();
            network.fill(members, |member| {
                clusterer.graph().partners(member, threshold)
            });
            for a in 0..members.len() {
                network.far_ends(a, &mut ends);
                for c in ones(ends.iter().copied()).filter(|&c| a < c && c < members.len()) {
                    for b in ones(network.shared(a, c)) {
                        visit([members[a], members[b], members[c]])?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The nearest-neighbour OTUs at a threshold. A sequence is in an adverse triplet exactly when its OTU
/// contains a pair that is not close.
#[derive(Clone, Copy)]
pub(crate) struct Chains<'a> {
    pub otus: &'a Clustering,
    pub graph: &'a Graph,
    pub threshold: Threshold,
}

impl Chains<'_> {
    /// Whether a sequence is not close to all of its OTU, and so is an end of some triplet.
    pub fn is_end(self, sequence: u32) -> bool {
        let partners = self.graph.partners(sequence, self.threshold).len() as u32;
        partners + 1 < self.otus.sizes()[self.otus.otu(sequence) as usize]
    }

    fn adverse_otus(self) -> Vec<bool> {
        let mut adverse = vec![false; self.otus.count()];
        for (sequence, &otu) in (0..).zip(self.otus.otus()) {
            adverse[otu as usize] |= self.is_end(sequence);
        }
        adverse
    }

    /// The sequences that are in a triplet, in ascending order.
    pub fn adverse_sequences(self) -> impl Iterator<Item = u32> {
        let adverse = self.adverse_otus();
        (0..self.graph.sequences())
            .filter(move |&sequence| adverse[self.otus.otu(sequence) as usize])
    }
}

fn share(part: u32, whole: u32) -> Option<f64> {
    (whole > 0).then(|| f64::from(part) / f64::from(whole))
}

/// Each sequence's position in its component.
fn positions(clusterer: &Clusterer) -> Vec<u32> {
    let mut positions = vec![0; clusterer.identities().len()];
    for component in clusterer.identities().components() {
        for (position, &member) in (0..).zip(component.members()) {
            positions[member as usize] = position;
        }
    }
    positions
}

/// The positions of the bits that are set in a row.
fn ones(row: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    row.enumerate().flat_map(|(word, mut bits)| {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(64 * word + bit)
        })
    })
}

/// The close pairs of one component at a time, as a row of bits for each position.
struct Network<'a> {
    positions: &'a [u32],
    words: usize,
    bits: Vec<u64>,
}

impl<'a> Network<'a> {
    fn new(positions: &'a [u32]) -> Self {
        Self {
            positions,
            words: 0,
            bits: Vec::new(),
        }
    }

    fn fill<'g>(&mut self, members: &[u32], partners: impl Fn(u32) -> &'g [Partner]) {
        self.words = members.len().div_ceil(64);
        self.bits.clear();
        self.bits.resize(self.words * members.len(), 0);
        for (i, &member) in members.iter().enumerate() {
            for &partner in partners(member) {
                self.set(i, self.position(partner));
            }
        }
    }

    fn position(&self, partner: Partner) -> usize {
        self.positions[partner.sequence() as usize] as usize
    }

    fn set(&mut self, i: usize, j: usize) {
        self.bits[i * self.words + j / 64] |= 1 << (j % 64);
    }

    fn row(&self, i: usize) -> &[u64] {
        &self.bits[i * self.words..][..self.words]
    }

    /// The bits of the partners that `i` and `j` have in common, 64 at a time.
    fn shared(&self, i: usize, j: usize) -> impl Iterator<Item = u64> {
        self.row(i).iter().zip(self.row(j)).map(|(x, y)| x & y)
    }

    /// Sets a bit in `ends` for every position that is not a partner of `i`, but has a partner in common with
    /// `i`. If `i` is close to most positions, every non-partner is set, because that is faster than checking
    /// them.
    fn far_ends(&self, i: usize, ends: &mut Vec<u64>) {
        let partners = || ones(self.row(i).iter().copied());
        let is_central = 2 * partners().count() * self.words > self.bits.len();
        ends.clear();
        ends.resize(self.words, if is_central { !0 } else { 0 });
        for partner in partners().take_while(|_| !is_central) {
            ends.iter_mut()
                .zip(self.row(partner))
                .for_each(|(end, bits)| *end |= bits);
        }
        ends.iter_mut()
            .zip(self.row(i))
            .for_each(|(end, bits)| *end &= !bits);
    }

    /// Counts the triangles that exist at `threshold` but not at the next higher threshold. A triangle is
    /// counted when its last pair is added, so the whole sweep intersects two rows only once for each pair.
    fn new_triangles(&mut self, component: &Component, graph: &Graph, threshold: Threshold) -> u64 {
        let members = component.members();
        let split = |member| graph.split_partners(member, threshold);
        if members.len() < 3 || members.iter().all(|&member| split(member).1.is_empty()) {
            return 0;
        }
        self.fill(members, |member| split(member).0);
        let mut triangles = 0;
        for (i, &member) in members.iter().enumerate() {
            for &partner in split(member)
                .1
                .iter()
                .take_while(|other| other.sequence() < member)
            {
                let j = self.position(partner);
                triangles += u64::from(self.shared(i, j).map(u64::count_ones).sum::<u32>());
                self.set(i, j);
                self.set(j, i);
            }
        }
        triangles
    }
}
