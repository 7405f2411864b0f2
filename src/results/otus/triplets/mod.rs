//! Adverse triplets: sets of three distinct sequences with exactly two close pairs (paper §2.7).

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

/// The adverse triplets at one threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TripletCount {
    pub triplets: u64,
    /// Distinct sequences that are in at least one.
    pub sequences: u32,
    /// Species with such a sequence.
    pub species: u32,
}

/// The adverse triplets at every threshold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triplets {
    pub floor: Threshold,
    /// All distinct sequences.
    pub sequences: u32,
    /// All known species.
    pub species: u32,
    /// A count a threshold, from the floor up.
    pub counts: Vec<TripletCount>,
}

impl Triplets {
    /// Counts without listing. `progress` advances once for each threshold.
    ///
    /// Two partners of one sequence make an adverse triplet with it unless they close a triangle.
    pub fn new(clusterer: &Clusterer, truth: &Truth, progress: &dyn Progress) -> Result<Self> {
        let graph = clusterer.graph();
        let components = clusterer.identities().components();
        let positions = positions(clusterer);
        let single = clusterer.dendrogram(Linkage::Single, progress)?;
        let runs = graph.runs();
        let counted: Vec<Result<_>> = (runs.iter()).par_map(|run| {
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
            let triangles: u64 = (components.iter())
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

    /// The share of all distinct sequences that are in a triplet of `count`.
    pub fn sequence_share(&self, count: TripletCount) -> Option<f64> {
        share(count.sequences, self.sequences)
    }

    /// The share of all species that are in a triplet of `count`, if species are known.
    pub fn species_share(&self, count: TripletCount) -> Option<f64> {
        share(count.species, self.species)
    }

    /// `threshold triplets sequences sequence_share species species_share`.
    pub fn table(&self) -> Table {
        let rows = (self.floor.and_above().zip(&self.counts)).map(|(threshold, &count)| {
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

    /// Gives `visit` each triplet as `[a, b, c]`, where `b` is close to both and `a < c`, until
    /// it fails. There can be billions, so none is kept.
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

/// The nearest-neighbour OTUs at a threshold. A sequence is in an adverse triplet just when its OTU
/// has a pair that is not close.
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

    /// The sequences that are in a triplet, rising.
    pub fn adverse_sequences(self) -> impl Iterator<Item = u32> {
        let adverse = self.adverse_otus();
        (0..self.graph.sequences()).filter(move |&it| adverse[self.otus.otu(it) as usize])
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

    /// The partners of both, 64 at a time.
    fn shared(&self, i: usize, j: usize) -> impl Iterator<Item = u64> {
        self.row(i).iter().zip(self.row(j)).map(|(x, y)| x & y)
    }

    /// Makes `ends` a row with every position that is no partner of `i` but shares one with it.
    /// Where `i` is close to most, it takes all the rest, which is quicker than ruling any out.
    fn far_ends(&self, i: usize, ends: &mut Vec<u64>) {
        let partners = || ones(self.row(i).iter().copied());
        let is_central = 2 * partners().count() * self.words > self.bits.len();
        ends.clear();
        ends.resize(self.words, if is_central { !0 } else { 0 });
        for partner in partners().take_while(|_| !is_central) {
            (ends.iter_mut().zip(self.row(partner))).for_each(|(end, bits)| *end |= bits);
        }
        (ends.iter_mut().zip(self.row(i))).for_each(|(end, bits)| *end &= !bits);
    }

    /// The triangles that are there at `threshold` but not a step above. Each is counted when its
    /// last pair is added, so all thresholds together intersect two rows once for each pair.
    fn new_triangles(&mut self, component: &Component, graph: &Graph, threshold: Threshold) -> u64 {
        let members = component.members();
        let split = |member| graph.split_partners(member, threshold);
        if members.len() < 3 || members.iter().all(|&member| split(member).1.is_empty()) {
            return 0;
        }
        self.fill(members, |member| split(member).0);
        let mut triangles = 0;
        for (i, &member) in members.iter().enumerate() {
            for &partner in (split(member).1.iter()).take_while(|other| other.sequence() < member) {
                let j = self.position(partner);
                triangles += u64::from(self.shared(i, j).map(u64::count_ones).sum::<u32>());
                self.set(i, j);
                self.set(j, i);
            }
        }
        triangles
    }
}
