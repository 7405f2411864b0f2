//! What ambiguity codes do to the bounds on shared k-mers.
//!
//! A code counts neither for nor against a pair, so a k-mer that has one matches whatever stands in its
//! place. Indexing each of its spellings keeps the bounds nearly as tight as they are without codes.
//! Charging a lost k-mer to every code would not: a Sanger read may have one in every eighth place.

use crate::sequence::{AMBIGUOUS, Sequence, are_bases, code};

/// The most codes of a k-mer that is spelled out, which gives 64 spellings.
const MOST: u32 = 3;

/// The k-mers of a sequence that have too many codes to be spelled out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hidden {
    /// The most of them that do not overlap.
    pub disjoint: usize,
    /// Those that end in a base.
    pub overlapping: usize,
}

/// Gives `visit` the start and each spelling, at two bits a base, of each k-mer with a few codes.
pub(super) fn spell(sequence: &Sequence, k: usize, mut visit: impl FnMut(usize, u32)) -> Hidden {
    let mut hidden = Hidden::default();
    if sequence.ambiguities() == 0 {
        return hidden;
    }
    let kept = u32::MAX >> (32 - 2 * k);
    let (mut known, mut open, mut next_disjoint) = (0_u32, 0_u32, 0);
    for (at, &base) in sequence.bases().iter().enumerate() {
        let is_code = code(base) == AMBIGUOUS;
        known = (known << 2 | u32::from(code(base) & 3)) & kept;
        open = (open << 2 | (3 * u32::from(is_code))) & kept;
        if open == 0 || at + 1 < k {
            continue;
        } else if open.count_ones() > 2 * MOST {
            hidden.overlapping += usize::from(!is_code);
            if at >= next_disjoint {
                (hidden.disjoint, next_disjoint) = (hidden.disjoint + 1, at + k);
            }
            continue;
        }
        // Counts down through the values of the open bits.
        let mut filling = open;
        while filling != 0 {
            visit(at + 1 - k, known | filling);
            filling = (filling - 1) & open;
        }
        visit(at + 1 - k, known);
    }
    hidden
}

/// How many of the disjoint k-mers of a sequence have a code.
pub(super) fn coded_kmers<const K: usize>(sequence: &Sequence) -> usize {
    let kmers = sequence.bases().as_chunks::<K>().0.iter();
    match sequence.ambiguities() {
        0 => 0,
        _ => kmers.filter(|it| !are_bases(*it)).count(),
    }
}

/// How many runs of codes a sequence has.
pub(super) fn runs(sequence: &Sequence) -> usize {
    let bases = sequence.bases().chunk_by(|a, b| a == b);
    match sequence.ambiguities() {
        0 => 0,
        _ => bases.filter(|run| code(run[0]) == AMBIGUOUS).count(),
    }
}
