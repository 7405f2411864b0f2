//! What a clustering does to each species: whether it is matched, lumped, split or both.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::{
    Result, Threshold,
    cluster::{Clustering, Method},
    prepare::{Dataset, Member},
    progress::Progress,
    table::Table,
};

/// What became of a species.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fate {
    /// It has one OTU, all to itself.
    Matched,
    /// It has one OTU, and shares it.
    Lumped,
    /// It has several OTUs, and shares none.
    Split,
    /// It has several OTUs, and shares some.
    Both,
}

impl Fate {
    /// Every fate, so that `ALL[fate as usize] == fate`.
    pub const ALL: [Self; 4] = [Self::Matched, Self::Lumped, Self::Split, Self::Both];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["matched", "lumped", "split", "both"][self as usize]
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Both => "lumped and split",
            other => other.name(),
        }
    }
}

/// One species under one clustering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesFate {
    /// Its index in [`Fates::names`].
    pub label: u32,
    pub fate: Fate,
    /// Its OTUs by rising number, each with the species' records in it.
    pub otus: Vec<(u32, u32)>,
    pub genomes: u32,
    /// The genomes whose copies of the gene fall into several OTUs.
    pub split_genomes: u32,
    /// Whether two of its genomes share no OTU.
    pub strains_apart: bool,
}

impl SpeciesFate {
    /// The number of its records.
    pub fn records(&self) -> u32 {
        self.otus.iter().map(|otu| otu.1).sum()
    }

    /// What splits it, if it is split: copies within a genome, genomes, or both.
    pub fn cause(&self) -> Option<&'static str> {
        match (self.split_genomes > 0, self.strains_apart) {
            (true, true) => Some("paralogs and strains"),
            (true, false) => Some("paralogs"),
            (false, true) => Some("strains"),
            (false, false) => None,
        }
    }
}

/// The labelled records by species and then by genome.
pub(super) struct Roll {
    /// Each record's species, genome and sequence.
    pub records: Vec<[u32; 3]>,
}

impl Roll {
    pub fn new(dataset: &Dataset) -> Result<Self> {
        fn genome(member: &Member) -> (Option<u32>, bool, &str) {
            let assembly = member.assembly.as_deref();
            (
                member.label,
                assembly.is_some(),
                assembly.unwrap_or(&member.id),
            )
        }
        Fates::check(dataset)?;
        let mut members: Vec<_> = (dataset.members.iter())
            .filter(|it| it.label.is_some())
            .collect();
        members.sort_by_key(|member| genome(member));
        let genomes = (0..).zip(members.chunk_by(|a, b| genome(a) == genome(b)));
        let records = genomes.flat_map(|(genome, copies)| {
            (copies.iter()).filter_map(move |copy| Some([copy.label?, genome, copy.sequence]))
        });
        let records = records.collect();
        Ok(Self { records })
    }

    pub fn fates(&self, clustering: &Clustering) -> Vec<SpeciesFate> {
        let otu_of = |record: &[u32; 3]| clustering.otu(record[2]);
        let mut totals = vec![0; clustering.count()];
        for record in &self.records {
            totals[otu_of(record) as usize] += 1;
        }
        let mut sorted = Vec::new();
        let fate = |records: &[[u32; 3]]| {
            sorted.clear();
            sorted.extend(records.iter().map(otu_of));
            sorted.sort_unstable();
            let otus: Vec<_> = (sorted.chunk_by(u32::eq))
                .map(|run| (run[0], run.len() as u32))
                .collect();
            let is_lumped = otus.iter().any(|&(otu, own)| own < totals[otu as usize]);
            let genomes = || records.chunk_by(|a, b| a[1] == b[1]);
            let spreads: Vec<BTreeSet<u32>> = match otus.len() {
                1 => Vec::new(),
                _ => genomes()
                    .map(|copies| copies.iter().map(otu_of).collect())
                    .collect(),
            };
            let kinds: BTreeSet<_> = spreads.iter().collect();
            SpeciesFate {
                label: records[0][0],
                fate: Fate::ALL[usize::from(is_lumped) + 2 * usize::from(otus.len() > 1)],
                otus,
                genomes: genomes().count() as u32,
                split_genomes: spreads.iter().filter(|otus| otus.len() > 1).count() as u32,
                strains_apart: (kinds.iter()).any(|a| kinds.iter().any(|b| a.is_disjoint(b))),
            }
        };
        self.records
            .chunk_by(|a, b| a[0] == b[0])
            .map(fate)
            .collect()
    }
}

/// Every species under one clustering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fates {
    pub threshold: Threshold,
    pub names: Vec<String>,
    /// By name.
    pub species: Vec<SpeciesFate>,
    /// The id of each OTU's first record.
    pub representatives: Vec<String>,
}

impl Fates {
    /// Fails if a dataset has no species that could have one.
    pub fn check(dataset: &Dataset) -> Result<()> {
        dataset.check_labels("lump or split")
    }

    /// The name of a species.
    pub fn name(&self, species: &SpeciesFate) -> &str {
        &self.names[species.label as usize]
    }

    /// For each OTU, its species by their positions in `species`.
    pub fn tenants(&self) -> Vec<Vec<usize>> {
        let mut tenants = vec![Vec::new(); self.representatives.len()];
        for (at, species) in self.species.iter().enumerate() {
            for &(otu, _) in &species.otus {
                tenants[otu as usize].push(at);
            }
        }
        tenants
    }

    /// The positions of `seeds`, and then of all species that shared OTUs tie to them, nearest first.
    pub fn tangle(&self, seeds: Vec<usize>) -> Vec<usize> {
        let (mut tenants, mut tangle) = (self.tenants(), seeds);
        let mut is_in = vec![false; self.species.len()];
        tangle.iter().for_each(|&at| is_in[at] = true);
        let mut next = 0;
        while let Some(&at) = tangle.get(next) {
            for &(otu, _) in &self.species[at].otus {
                let others = std::mem::take(&mut tenants[otu as usize]).into_iter();
                tangle.extend(others.filter(|&other| !std::mem::replace(&mut is_in[other], true)));
            }
            next += 1;
        }
        tangle
    }

    /// `species fate records genomes otus split_by shares_with`, where the last is the number of
    /// other species in its OTUs.
    pub fn table(&self) -> Table {
        let tenants = self.tenants();
        // For each species, the last one that counted it.
        let mut counted_by = vec![None; self.species.len()];
        let rows = self.species.iter().map(|species| {
            let sharing = match species.otus[..] {
                [(only, _)] => tenants[only as usize].len(),
                ref otus => (otus.iter().flat_map(|otu| &tenants[otu.0 as usize]))
                    .filter(|&&other| {
                        counted_by[other].replace(species.label) != Some(species.label)
                    })
                    .count(),
            };
            [
                self.name(species).into(),
                species.fate.name().into(),
                species.records().into(),
                species.genomes.into(),
                species.otus.len().into(),
                species.cause().into(),
                (sharing - 1).into(),
            ]
        });
        let columns = [
            "species",
            "fate",
            "records",
            "genomes",
            "otus",
            "split_by",
            "shares_with",
        ];
        Table::new(columns, rows)
    }
}

impl Analysis {
    /// The fate of each species at one threshold.
    pub fn fates(
        &self,
        method: Method,
        threshold: Threshold,
        progress: &dyn Progress,
    ) -> Result<Fates> {
        let (dataset, roll) = (self.dataset(), Roll::new(self.dataset())?);
        let clustering = self.cluster(method, threshold, progress)?;
        Ok(Fates {
            threshold,
            names: dataset.labels.clone(),
            species: roll.fates(&clustering),
            representatives: (clustering.groups().iter())
                .map(|group| dataset.representative(group[0]).id.clone())
                .collect(),
        })
    }
}
