//! What ambiguity codes do to the bounds on shared k-mers.
//!
//! An ambiguity code counts neither for nor against a pair, so a k-mer with a code matches any base in that
//! place. Indexing every spelling of such a k-mer keeps the bounds nearly as tight as without codes. Assuming
//! instead that each code loses a k-mer would make the bounds useless, because a Sanger read can have a code
//! at every eighth base.

use std::iter;

use crate::sequence::{AMBIGUOUS, Sequence, code};

/// A k-mer is spelled out if it has at most this many codes, which gives up to 64 spellings.
const MOST: u32 = 3;

/// The k-mers of a sequence that have too many codes to be spelled out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hidden {
    /// The largest number of such k-mers that do not overlap.
    pub disjoint: usize,
    /// The number of such k-mers that end in a plain base.
    pub overlapping: usize,
}

/// The possible spellings of a k-mer, where `open` marks the bits of its codes. Returns `None` if it has too
/// many codes.
pub(super) fn spellings(known: u32, open: u32) -> Option<impl Iterator<Item = u32>> {
    // Counts down through the values of the open bits.
    let fillings = iter::successors(Some(open), move |filling| {
        Some(filling.checked_sub(1)? & open)
    });
    (open.count_ones() <= 2 * MOST).then(|| fillings.map(move |filling| known | filling))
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
            spellings.for_each(|spelling| visit(at + 1 - K, spelling, true));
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
