//! The known species of a dataset, and how well a clustering matches them.

use std::mem::take;

use serde::{Deserialize, Serialize};

use crate::{
    cluster::{Clustering, Confusion},
    sets::pairs_among,
};

/// How a clustering's OTUs match the species, over labelled records.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub species: u32,
    /// OTUs with a labelled record.
    pub otus: u32,
    /// The number of species that are in exactly one OTU and share it with no other species.
    pub matched: u32,
    /// Normalised mutual information, unless there is one species in one OTU.
    pub nmi: Option<f64>,
    /// The matrix behind MCC_sp.
    pub pairs: Confusion,
}

impl Agreement {
    /// The richness ratio.
    pub fn rr(&self) -> f64 {
        f64::from(self.species.min(self.otus)) / f64::from(self.species.max(self.otus))
    }

    /// The bijection score, which is the fraction of species that match one OTU.
    pub fn bij(&self) -> f64 {
        f64::from(self.matched) / f64::from(self.species)
    }
}

/// The records of one species that have one sequence.
#[derive(Clone, Copy, Debug)]
struct Share {
    species: u32,
    sequence: u32,
    records: u32,
}

/// Which species each distinct sequence was seen in. Every labelled record counts once.
#[derive(Clone, Debug)]
pub struct Truth {
    /// By species, then by sequence.
    shares: Vec<Share>,
    /// For each sequence, its species in rising order, each with its number of records.
    species_of: Vec<Vec<(u32, u32)>>,
    records_of: Vec<u32>,
    species: u32,
    records: u32,
    conspecific: u64,
    /// n·ln n for each count. The values are in fixed point, so that a sum does not depend on the order of
    /// its terms.
    n_ln_n: Vec<i64>,
    species_entropy: i64,
}

impl Truth {
    /// `records` gives the sequence and the species of each labelled record. `sequences` is the number of
    /// distinct sequences.
    pub fn new(sequences: usize, records: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut records: Vec<u64> = (records.into_iter())
            .map(|(sequence, species)| u64::from(species) << 32 | u64::from(sequence))
            .collect();
        records.sort_unstable();
        let n_ln_n: Vec<i64> = (0..=records.len())
            .map(|n| (n as f64 * libm::log(n.max(1) as f64) * (1_u64 << 34) as f64) as i64)
            .collect();
        let mut truth = Self {
            shares: (records.chunk_by(u64::eq))
                .map(|same| Share {
                    species: (same[0] >> 32) as u32,
                    sequence: same[0] as u32,
                    records: same.len() as u32,
                })
                .collect(),
            species_of: vec![Vec::new(); sequences],
            records_of: vec![0; sequences],
            species: 0,
            records: records.len() as u32,
            conspecific: 0,
            species_entropy: n_ln_n[records.len()],
            n_ln_n,
        };
        for species in records.chunk_by(|x, y| x >> 32 == y >> 32) {
            truth.species += 1;
            truth.conspecific += pairs_among(species.len() as u64);
            truth.species_entropy -= truth.n_ln_n[species.len()];
        }
        for share in &truth.shares {
            truth.species_of[share.sequence as usize].push((share.species, share.records));
            truth.records_of[share.sequence as usize] += share.records;
        }
        truth
    }

    /// The number of species.
    pub fn species(&self) -> u32 {
        self.species
    }

    /// An upper bound on the species' indices, for sizing a table by species.
    pub fn species_bound(&self) -> usize {
        (self.shares.last()).map_or(0, |share| share.species as usize + 1)
    }

    /// The number of labelled records.
    pub fn records(&self) -> u32 {
        self.records
    }

    /// The number of pairs of records that share a species.
    pub fn conspecific_pairs(&self) -> u64 {
        self.conspecific
    }

    /// The species of a sequence in rising order, each with its number of records.
    pub fn species_of(&self, sequence: u32) -> &[(u32, u32)] {
        &self.species_of[sequence as usize]
    }

    /// The number of labelled records of a sequence.
    pub fn records_of(&self, sequence: u32) -> u32 {
        self.records_of[sequence as usize]
    }

    /// The number of species that have a sequence for which `test` holds.
    pub fn species_with(&self, test: impl Fn(u32) -> bool) -> u32 {
        (self.by_species())
            .filter(|shares| shares.iter().any(|share| test(share.sequence)))
            .count() as u32
    }

    fn by_species(&self) -> impl Iterator<Item = &[Share]> {
        self.shares.chunk_by(|x, y| x.species == y.species)
    }

    /// How `clustering` matches the species, if there are any.
    pub fn agreement(&self, clustering: &Clustering) -> Option<Agreement> {
        let otu_of = |share: &Share| clustering.otu(share.sequence) as usize;
        let mut totals = vec![0_u32; clustering.count()];
        for share in &self.shares {
            totals[otu_of(share)] += share.records;
        }
        let mut pairs = Confusion {
            pairs: pairs_among(self.records.into()),
            alike: self.conspecific,
            ..Confusion::default()
        };
        // The entropies are scaled by the number of records, which cancels in their ratio.
        let mut otu_entropy = self.n_ln_n[self.records as usize];
        let mut joint_entropy = otu_entropy;
        for &total in &totals {
            pairs.together += pairs_among(total.into());
            otu_entropy -= self.n_ln_n[total as usize];
        }

        let mut matched = 0;
        let mut cells = vec![0_u32; clustering.count()];
        for shares in self.by_species() {
            let mut records = 0;
            for share in shares {
                cells[otu_of(share)] += share.records;
                records += share.records;
            }
            for share in shares {
                let cell = take(&mut cells[otu_of(share)]);
                pairs.both += pairs_among(cell.into());
                joint_entropy -= self.n_ln_n[cell as usize];
                matched += u32::from(cell == records && cell == totals[otu_of(share)]);
            }
        }

        let entropies = self.species_entropy + otu_entropy;
        let information = (entropies - joint_entropy).max(0);
        (self.species > 0).then(|| Agreement {
            species: self.species,
            otus: totals.iter().filter(|&&total| total > 0).count() as u32,
            matched,
            nmi: (entropies > 0).then(|| 2.0 * information as f64 / entropies as f64),
            pairs,
        })
    }
}
