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
    /// Unique within the dataset.
    pub id: String,
    /// The id in the user's files, if it had to be changed.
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
    /// Its counts above zero, each with its sample's index in [`Dataset::samples`], in the order of the samples.
    pub counts: Vec<(u32, u64)>,
}

impl Member {
    /// The name to show: its lowest name, known or predicted, or else its id.
    pub fn name(&self) -> &str {
        self.taxonomy.lowest().unwrap_or(&self.id)
    }
}

/// The records that are analysed. Only `statuses` and [`Member::record`] depend on the order of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dataset {
    /// The distinct sequences, the most abundant first, then alphabetically. All are empty if `pairs` is given.
    pub sequences: Vec<Sequence>,
    /// For each distinct sequence, the sum of its members' sizes.
    pub abundances: Vec<u64>,
    /// For each distinct sequence, the index of its first member, which names it.
    pub representatives: Vec<u32>,
    /// The kept records, sorted by sequence, then largest first, then by id.
    pub members: Vec<Member>,
    /// The rank that counts as the truth.
    pub rank: Rank,
    /// The members' known names at that rank, sorted.
    pub labels: Vec<String>,
    /// The names of the samples, sorted.
    pub samples: Vec<String>,
    /// What became of each record of the collection.
    pub statuses: Vec<Status>,
    /// The known species whose records were all excluded, other than by the taxon filter. Sorted.
    pub lost_species: Vec<String>,
    /// The names in the filter by taxon that no record has.
    pub unknown_taxa: Vec<String>,
    /// Whether the source database seems to list each distinct sequence only once, across all its genomes.
    pub is_dereplicated: bool,
    pub coverage: Coverage,
    /// The typical start and end on the 16S gene.
    pub span: Option<Span>,
    /// The pairs of a distance matrix, for [`from_pairs`](crate::align::Identities::from_pairs).
    pub pairs: Option<Vec<Pair>>,
    /// For a sparse matrix, the identity down to which every pair is listed.
    pub cutoff: Option<Cutoff>,
}

impl Dataset {
    /// Builds the dataset from the records that are not excluded. `sequences` holds each record's prepared
    /// bases.
    pub(super) fn gather(
        collection: &Collection,
        sequences: &[Sequence],
        statuses: Vec<Status>,
        rank: Rank,
    ) -> Self {
        let mut groups: Vec<(&Sequence, Vec<Member>)> = Vec::new();
        let mut seen = FxHashMap::default();
        let records = collection.records.iter().enumerate();
        for (index, record) in records.filter(|&(index, _)| statuses[index].excluded.is_none()) {
            // The records of a distance matrix have no bases, so each record is a sequence of its own.
            let key = (
                &sequences[index],
                collection.pairs.is_some().then_some(index),
            );
            let group = *seen.entry(key).or_insert(groups.len());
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

    /// Makes a dataset of some members, which must be in this dataset's order. Also returns the index that each
    /// of its sequences has in this dataset. The new dataset has no statuses and no pairs.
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
            .filter_map(|member| member.taxonomy.truth(rank).ok())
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
                let place = |name| {
                    dataset
                        .labels
                        .partition_point(|label| label.as_str() < name) as u32
                };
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

    /// The members that overlap too little with the typical sequence to be compared with it.
    pub fn apart(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| {
            let own = self.statuses[member.record as usize].span;
            own.zip(self.span).is_some_and(|(a, b)| !a.is_comparable(b))
        })
    }

    /// Why no threshold can be called best for this data, if none can.
    pub fn why_no_optimum(&self) -> Option<String> {
        let (rank, ranks) = (self.rank, self.rank.plural());
        let any = |reason| {
            let mut reasons = self.statuses.iter().flat_map(|status| &status.unlabelled);
            reasons.any(|other| *other == reason)
        };
        let labelled = self.members.iter().filter_map(|member| member.label);
        Some(match self.labels.as_slice() {
            [] if any(Unlabelled::Predicted) => format!(
                "The names are a classifier's predictions, not known {ranks}. A classifier assigns names by \
                    sequence similarity, so scoring OTUs against those names would be circular."
            ),
            [] if any(Unlabelled::NotInTable) => format!(
                "No sequence has a known {rank}, because the ids of the sequences are missing from the taxonomy table."
            ),
            [] => format!(
                "No sequence has a known {rank}, so there is nothing to score the OTUs against."
            ),
            [only] => format!(
                "All labelled sequences are {only}. Finding the best threshold needs at least two {ranks}."
            ),
            labels if labels.len() == labelled.count() => format!(
                "Each {rank} has only one sequence, so the data cannot show how much sequences differ within a {rank}."
            ),
            _ => return None,
        })
    }

    /// Fails with the message of [`why_no_optimum`](Self::why_no_optimum), if there is one.
    pub fn check_optimum(&self) -> Result<()> {
        let error = self.why_no_optimum().map(Error::unsuitable);
        error.map_or(Ok(()), Err)
    }

    /// Fails if no record has a known name at the rank. `purpose` is what they are needed for.
    pub fn check_labels(&self, purpose: &str) -> Result<()> {
        if self.labels.is_empty() {
            let (rank, ranks) = (self.rank, self.rank.plural());
            return Err(Error::unsuitable(format!(
                "No sequence has a known {rank}, so there are no {ranks} to {purpose}."
            )));
        }
        Ok(())
    }

    /// Fails if there are only distances.
    pub fn check_sequences(&self) -> Result<()> {
        match self.pairs {
            Some(_) => Err(Error::unsuitable(
                "A distance matrix has no bases to align. Open the sequences instead.",
            )),
            None => Ok(()),
        }
    }

    /// A digest of the distinct sequences in their order, and of any given pairs. Datasets with
    /// the same key have the same identities.
    pub fn key(&self) -> [u8; 32] {
        let of_some = |sequences: &[Sequence]| {
            let add = |digest: Sha256, sequence: &Sequence| {
                digest.chain_update(sequence.bases()).chain_update(b"\n")
            };
            sequences.iter().fold(Sha256::new(), add).finalize().into()
        };
        let parts: Vec<[u8; 32]> = self.sequences.chunks(256).par_map(of_some);
        let mut digest = Sha256::new_with_prefix(parts.as_flattened());
        for Pair { a, b, identity } in self.pairs.iter().flatten() {
            let numbers = [*a, *b, identity.matches(), identity.columns()];
            digest.update(numbers.map(u32::to_le_bytes).as_flattened());
        }
        if let Some(Cutoff { certain, likely }) = self.cutoff {
            digest.update(format!("{certain} {likely}"));
        }
        digest.finalize().into()
    }
}
