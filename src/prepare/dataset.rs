//! The distinct sequences that are aligned, and the records behind them.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::Status;
use crate::{
    Arrange, Error, Rank, Result,
    identity::Pair,
    input::{Collection, Cutoff, Taxonomy, Unlabelled},
    parallel::Parallel,
    sequence::Sequence,
    span::{Coverage, Span},
};

/// A record that is in the dataset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    /// Its index in [`Collection::records`] and in [`Dataset::statuses`].
    pub record: u32,
    /// No other member has it.
    pub id: String,
    /// What the user's files call it, where that is not `id`.
    pub given_id: Option<String>,
    /// Its index in [`Dataset::sequences`].
    pub sequence: u32,
    pub size: u64,
    /// Its index in [`Dataset::labels`]; `None` if it has no name at the rank, or a predicted one.
    pub label: Option<u32>,
    pub taxonomy: Taxonomy,
    pub assembly: Option<String>,
    /// Whether it is an isolate that was joined from Sanger reads.
    pub is_traced: bool,
    /// Its counts above zero, by rising index in [`Dataset::samples`].
    pub counts: Vec<(u32, u64)>,
}

impl Member {
    /// What to show for it: its lowest name, known or predicted, or else its id.
    pub fn name(&self) -> &str {
        self.taxonomy.lowest().unwrap_or(&self.id)
    }
}

/// Prepared records. Only `statuses` and [`Member::record`] follow the order of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dataset {
    /// The distinct sequences by falling abundance, then by bases. With `pairs`, all are empty.
    pub sequences: Vec<Sequence>,
    /// For each distinct sequence, the sum of its members' sizes.
    pub abundances: Vec<u64>,
    /// For each distinct sequence, the index of its first member, which names it.
    pub representatives: Vec<u32>,
    /// The kept records by sequence, then by falling size, then by id.
    pub members: Vec<Member>,
    /// The rank that counts as the truth.
    pub rank: Rank,
    /// The members' known names at that rank, sorted.
    pub labels: Vec<String>,
    /// The names of the samples, sorted.
    pub samples: Vec<String>,
    /// What became of each record of the collection.
    pub statuses: Vec<Status>,
    /// The known species that were set aside whole, other than by the filter by taxon; sorted.
    pub lost_species: Vec<String>,
    /// The names in the filter by taxon that no record has.
    pub unknown_taxa: Vec<String>,
    /// Whether the source has kept each sequence of its genomes once.
    pub is_dereplicated: bool,
    pub coverage: Coverage,
    /// The typical start and end on the 16S gene.
    pub span: Option<Span>,
    /// The pairs of a distance matrix, for [`from_pairs`](crate::align::Identities::from_pairs).
    pub pairs: Option<Vec<Pair>>,
    /// How far down those are known, if the matrix leaves any out.
    pub cutoff: Option<Cutoff>,
}

impl Dataset {
    /// Gathers the records that are not set aside. `sequences` has each record's prepared bases.
    pub(super) fn gather(
        collection: &Collection,
        sequences: &[Sequence],
        statuses: Vec<Status>,
        rank: Rank,
    ) -> Self {
        let mut groups: Vec<(&Sequence, Vec<Member>)> = Vec::new();
        let mut seen = FxHashMap::default();
        let records = collection.records.iter().enumerate();
        for (index, record) in records.filter(|&(index, _)| statuses[index].set_aside.is_none()) {
            let apart = collection.pairs.is_some().then_some(index);
            let group = *seen
                .entry((&sequences[index], apart))
                .or_insert(groups.len());
            if group == groups.len() {
                groups.push((&sequences[index], Vec::with_capacity(1)));
            }
            groups[group].1.push(Member {
                record: index as u32,
                id: record.id.clone(),
                given_id: record.given_id.clone(),
                size: record.size,
                taxonomy: record.taxonomy.clone(),
                assembly: record.assembly.clone(),
                counts: record.counts.clone(),
                is_traced: !record.reads.is_empty(),
                ..Member::default()
            });
        }
        let mut dataset = Self {
            samples: collection.samples.clone(),
            statuses,
            cutoff: collection.cutoff,
            ..Self::in_order(groups, rank).0
        };
        let mut places = vec![None; collection.records.len()];
        for member in &dataset.members {
            places[member.record as usize] = Some(member.sequence);
            dataset.statuses[member.record as usize].unlabelled = member.taxonomy.truth(rank).err();
        }
        dataset.pairs = collection.pairs.as_ref().map(|pairs| {
            let renumber = |pair: &Pair| {
                let (a, b): (u32, u32) = (places[pair.a as usize]?, places[pair.b as usize]?);
                Some(Pair {
                    a: a.min(b),
                    b: a.max(b),
                    ..*pair
                })
            };
            let mut pairs: Vec<Pair> = pairs.iter().filter_map(renumber).collect();
            pairs.sort_unstable_by_key(|pair| (pair.b, pair.a));
            pairs
        });
        dataset
    }

    /// The dataset of some of the members, which are given in their order here, and the index here
    /// of each of its sequences. It has no statuses and no pairs.
    pub(crate) fn part(&self, members: &[&Member]) -> (Self, Vec<u32>) {
        let runs: Vec<_> = members.chunk_by(|a, b| a.sequence == b.sequence).collect();
        let groups = runs.iter().map(|run| {
            let members = run.iter().map(|&member| member.clone()).collect();
            (&self.sequences[run[0].sequence as usize], members)
        });
        let (part, order) = Self::in_order(groups.collect(), self.rank);
        let part = Self {
            samples: self.samples.clone(),
            is_dereplicated: self.is_dereplicated,
            coverage: self.coverage,
            span: self.span,
            ..part
        };
        (part, order.iter().map(|&at| runs[at][0].sequence).collect())
    }

    /// Puts distinct sequences and their members in canonical order, and numbers their known names
    /// at `rank`. Also gives the index in `groups` of each sequence.
    fn in_order(mut groups: Vec<(&Sequence, Vec<Member>)>, rank: Rank) -> (Self, Vec<usize>) {
        let mut abundances = Vec::with_capacity(groups.len());
        for (_, members) in &mut groups {
            members.arrange_by(|a, b| (b.size, &a.id).cmp(&(a.size, &b.id)));
            abundances.push(members.iter().map(|member| member.size).sum::<u64>());
        }
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.arrange_by_key(|&at| (Reverse(abundances[at]), groups[at].0, &groups[at].1[0].id));
        let members = groups.iter().flat_map(|(_, members)| members);
        let labels: BTreeSet<&str> = members
            .filter_map(|it| it.taxonomy.truth(rank).ok())
            .collect();
        let mut dataset = Self {
            rank,
            labels: labels.into_iter().map(str::to_owned).collect(),
            ..Self::default()
        };
        for (sequence, &at) in (0..).zip(&order) {
            dataset.sequences.push(groups[at].0.clone());
            dataset.abundances.push(abundances[at]);
            dataset.representatives.push(dataset.members.len() as u32);
            for member in std::mem::take(&mut groups[at].1) {
                let place = |name| dataset.labels.partition_point(|it| it.as_str() < name) as u32;
                let label = member.taxonomy.truth(rank).ok().map(place);
                dataset.members.push(Member {
                    sequence,
                    label,
                    ..member
                });
            }
        }
        (dataset, order)
    }

    /// The member that names a distinct sequence.
    pub fn representative(&self, sequence: u32) -> &Member {
        &self.members[self.representatives[sequence as usize] as usize]
    }

    /// The members that have a distinct sequence.
    pub fn members_of(&self, sequence: u32) -> &[Member] {
        let start = self.representatives[sequence as usize] as usize;
        let next = self.representatives.get(sequence as usize + 1);
        &self.members[start..next.map_or(self.members.len(), |&next| next as usize)]
    }

    /// The members that are not comparable with the typical one.
    pub fn apart(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| {
            let own = self.statuses[it.record as usize].span;
            own.zip(self.span).is_some_and(|(a, b)| !a.is_comparable(b))
        })
    }

    /// Why no threshold can be called best for this data, if none can.
    pub fn why_no_optimum(&self) -> Option<String> {
        let (rank, ranks) = (self.rank, self.rank.plural());
        let any = |reason| {
            self.statuses
                .iter()
                .any(|status| status.unlabelled.as_ref() == Some(&reason))
        };
        let labelled = self
            .members
            .iter()
            .filter(|member| member.label.is_some())
            .count();
        Some(match self.labels.as_slice() {
            [] if any(Unlabelled::Predicted) => format!(
                "The names are a classifier's predictions, not known {ranks}. Scoring OTUs against them would only find the classifier's own threshold."
            ),
            [] if any(Unlabelled::NotInTable) => {
                format!(
                    "No record has a known {rank}: ids of the sequences are missing from the taxonomy table."
                )
            }
            [] => format!(
                "No record has a known {rank}, so there is nothing to score the OTUs against."
            ),
            [only] => format!(
                "All labelled records are {only}. Choosing a threshold takes at least two {ranks}."
            ),
            labels if labels.len() == labelled => {
                format!(
                    "No {rank} has two records, so nothing shows how much the members of one {rank} differ."
                )
            }
            _ => return None,
        })
    }

    /// Fails, with the [`why_no_optimum`](Self::obstacle), if no threshold can be called best.
    pub fn check_optimum(&self) -> Result<()> {
        self.why_no_optimum().map_or(Ok(()), |why_no_optimum| {
            Err(Error::unsuitable(why_no_optimum))
        })
    }

    /// Fails if no record has a known name at the rank. `purpose` is what they are needed for.
    pub fn check_labels(&self, purpose: &str) -> Result<()> {
        if self.labels.is_empty() {
            let (rank, ranks) = (self.rank, self.rank.plural());
            return Err(Error::unsuitable(format!(
                "No record has a known {rank}, so there are no {ranks} to {purpose}."
            )));
        }
        Ok(())
    }

    /// Fails if there are only distances.
    pub fn check_sequences(&self) -> Result<()> {
        match self.pairs {
            Some(_) => Err(Error::unsuitable(
                "A distance matrix has no letters to align. Open the sequences instead.".to_owned(),
            )),
            None => Ok(()),
        }
    }

    /// A digest of the distinct sequences in their order, and of any given pairs. Datasets with
    /// the same key have the same identities.
    pub fn key(&self) -> [u8; 32] {
        let of_some = |sequences: &[Sequence]| {
            let add =
                |digest: Sha256, it: &Sequence| digest.chain_update(it.bases()).chain_update(b"\n");
            sequences.iter().fold(Sha256::new(), add).finalize().into()
        };
        let parts: Vec<[u8; 32]> = self.sequences.chunks(256).par_map(of_some);
        let mut digest = Sha256::new_with_prefix(parts.as_flattened());
        for Pair { a, b, identity } in self.pairs.iter().flatten() {
            digest.update(
                [*a, *b, identity.matches(), identity.columns()]
                    .map(u32::to_le_bytes)
                    .as_flattened(),
            );
        }
        if let Some(Cutoff { certain, likely }) = self.cutoff {
            digest.update(format!("{certain} {likely}"));
        }
        digest.finalize().into()
    }
}
