//! Puts all sequences on one strand. 16S is oriented by its position on the gene, and other genes by the k-mers
//! that they share with each other.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Placement;
use crate::{
    parallel::Parallel,
    sequence::{Sequence, kmers},
    span::Span,
};

const K: usize = 14;
/// How many k-mers are remembered at most, so that accidental matches stay rare.
const MAX_KMERS: usize = 1 << 20;
/// How many shared k-mers make two sequences relatives.
const MIN_SHARED: usize = 12;
/// How many 16S genes are indexed, to orient sequences that could not be placed.
const GUIDES: usize = 200;

/// A distinct sequence of the input, on the strand that all share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Oriented {
    pub sequence: Sequence,
    pub is_reversed: bool,
    pub span: Option<Span>,
}

impl Oriented {
    pub fn reverse_complement(&self) -> Self {
        Self {
            sequence: self.sequence.reverse_complement(),
            is_reversed: !self.is_reversed,
            span: self.span,
        }
    }
}

/// Places and orients distinct sequences, each given with its number of records.
pub(crate) fn orient(distinct: &[(&Sequence, u64)]) -> Vec<Oriented> {
    let place = |&(sequence, _): &(&Sequence, u64)| {
        let placement = Placement::of(sequence.bases());
        let given = Oriented {
            sequence: sequence.clone(),
            is_reversed: false,
            span: placement.as_ref().map(Placement::span),
        };
        if placement.is_some_and(|placement| placement.reversed) {
            given.reverse_complement()
        } else {
            given
        }
    };
    let mut oriented: Vec<Oriented> = distinct.iter().par_map(place);
    if oriented.iter().any(|one| one.span.is_none()) {
        follow_relatives(&mut oriented, distinct);
    }
    oriented
}

/// Orients the sequences that are not 16S, longest first. Each joins the family whose k-mers it shares and takes
/// that family's strand, or starts a new family. Each family then takes the strand that most of it came on.
fn follow_relatives(oriented: &mut [Oriented], distinct: &[(&Sequence, u64)]) {
    const PLACED: usize = 0;
    let mut order: Vec<usize> = (0..oriented.len()).collect();
    order.sort_unstable_by_key(|&index| (Reverse(distinct[index].0.len()), distinct[index].0));
    let (placed, unplaced): (Vec<usize>, Vec<usize>) = order
        .iter()
        .partition(|&&index| oriented[index].span.is_some());

    let mut family_of: FxHashMap<u32, usize> = FxHashMap::default();
    let learn = |family_of: &mut FxHashMap<u32, usize>, sequence: &Sequence, family| {
        for (_, kmer) in kmers(sequence.bases(), K).take(MAX_KMERS.saturating_sub(family_of.len()))
        {
            family_of.entry(kmer).or_insert(family);
        }
    };
    for &index in placed.iter().step_by(placed.len() / GUIDES + 1) {
        learn(&mut family_of, &oriented[index].sequence, PLACED);
    }

    let (mut reversed_lead, mut families) = (vec![0_i64], Vec::new());
    for &index in &unplaced {
        let hits = |one: &Oriented| -> Vec<usize> {
            kmers(one.sequence.bases(), K)
                .filter_map(|(_, kmer)| family_of.get(&kmer).copied())
                .collect()
        };
        let other = oriented[index].reverse_complement();
        let (mut shared, against) = (hits(&oriented[index]), hits(&other));
        if against.len() >= MIN_SHARED && against.len() > 2 * shared.len() {
            (oriented[index], shared) = (other, against);
        }
        shared.sort_unstable();
        let commonest = shared.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let family = commonest
            .filter(|run| run.len() >= MIN_SHARED)
            .map_or(reversed_lead.len(), |run| run[0]);
        reversed_lead.resize(reversed_lead.len().max(family + 1), 0);
        reversed_lead[family] +=
            distinct[index].1 as i64 * if oriented[index].is_reversed { 1 } else { -1 };
        families.push(family);
        if shared.len() * 2 < oriented[index].sequence.len() {
            learn(&mut family_of, &oriented[index].sequence, family);
        }
    }
    for (&index, family) in unplaced.iter().zip(families) {
        if family != PLACED && reversed_lead[family] > 0 {
            oriented[index] = oriented[index].reverse_complement();
        }
    }
}
