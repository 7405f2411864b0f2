//! What ambiguity codes do to the bounds on shared k-mers.
//!
//! A code counts neither for nor against a pair, so a k-mer that has one matches whatever stands in its
//! place. Indexing each of its spellings keeps the bounds nearly as tight as they are without codes.
//! Charging a lost k-mer to every code would not: a Sanger read may have one in every eighth place.

use std::iter;

use crate::sequence::{AMBIGUOUS, Sequence, code};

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

/// What a k-mer may be whose `open` bits are 0 for a code; `None` if it has too many.
pub(super) fn spellings(known: u32, open: u32) -> Option<impl Iterator<Item = u32>> {
    // Counts down through the values of the open bits.
    let fillings = iter::successors(Some(open), move |it| Some(it.checked_sub(1)? & open));
    (open.count_ones() <= 2 * MOST).then(|| fillings.map(move |it| known | it))
}

/// Gives `visit` each k-mer, or each spelling of one with a few codes: its start, its bases at two bits each, and
/// whether it has a code.
pub(super) fn spell<const K: usize>(
    sequence: &Sequence,
    mut visit: impl FnMut(usize, u32, bool),
) -> Hidden {
    let mut hidden = Hidden::default();
    let (mut known, mut open, mut next_disjoint) = (0_u32, 0_u32, 0);
    let kept = u32::MAX >> (32 - 2 * K);
    for (at, &base) in sequence.bases().iter().enumerate() {
        let is_code = code(base) == AMBIGUOUS;
        known = (known << 2 | u32::from(code(base) & 3)) & kept;
        open = (open << 2 | (3 * u32::from(is_code))) & kept;
        if at + 1 < K {
            continue;
        } else if open == 0 {
            visit(at + 1 - K, known, false);
        } else if let Some(spellings) = spellings(known, open) {
            spellings.for_each(|it| visit(at + 1 - K, it, true));
        } else {
            hidden.overlapping += usize::from(!is_code);
            if at >= next_disjoint {
                (hidden.disjoint, next_disjoint) = (hidden.disjoint + 1, at + K);
            }
        }
    }
    hidden
}

/// How many runs of codes a sequence has.
pub(super) fn runs(sequence: &Sequence) -> usize {
    let bases = sequence.bases().chunk_by(|a, b| a == b);
    match sequence.ambiguities() {
        0 => 0,
        _ => bases.filter(|run| code(run[0]) == AMBIGUOUS).count(),
    }
}
