//! Whether a text holds a pattern with few edits, by the bit vectors of Myers (1999).
//!
//! Counts of k-mers cannot tell a short read's relatives at 88% from those at 95%, since both keep the
//! conserved half. This can, without an alignment.

use crate::sequence::{AMBIGUOUS, code};

const BITS: usize = u64::BITS as usize;

/// A pattern, in blocks of 64 bases. An ambiguity code on either side matches anything.
#[derive(Default)]
pub struct Pattern {
    length: usize,
    /// For each block, the bases that match each code.
    matches: Vec<[u64; AMBIGUOUS as usize + 1]>,
    /// For each block, the rows of the present column that are one more, and one less, than the row above.
    column: Vec<[u64; 2]>,
}

impl Pattern {
    pub fn load(&mut self, bases: &[u8]) {
        self.length = bases.len();
        self.matches.clear();
        self.matches.extend(bases.chunks(BITS).map(|block| {
            std::array::from_fn(|other| {
                let fits = |base: u8| {
                    [code(base), AMBIGUOUS].contains(&(other as u8)) || code(base) == AMBIGUOUS
                };
                (block.iter().rev()).fold(0, |bits, &base| bits << 1 | u64::from(fits(base)))
            })
        }));
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether some stretch of `text` is at most `most` edits from all of the pattern.
    pub fn is_in(&mut self, text: &[u8], most: usize) -> bool {
        self.column.clear();
        self.column.resize(self.matches.len(), [!0, 0]);
        let (last, mut edits) = (self.length.wrapping_sub(1) % BITS, self.length);
        for (&base, left) in text.iter().zip((0..text.len()).rev()) {
            // Whether the last row of the block above, and each row of this one, rose or fell.
            let (mut carry, mut across) = ([0; 2], [0; 2]);
            for ([up, down], matches) in self.column.iter_mut().zip(&self.matches) {
                let equal = matches[usize::from(code(base))];
                let (vertical, equal) = (equal | *down, equal | carry[1]);
                let horizontal = ((equal & *up).wrapping_add(*up) ^ *up) | equal;
                across = [*down | !(horizontal | *up), *up & horizontal];
                let [rose, fell] = [across[0] << 1 | carry[0], across[1] << 1 | carry[1]];
                carry = across.map(|it| it >> (BITS - 1));
                (*up, *down) = (fell | !(vertical | rose), rose & vertical);
            }
            edits = edits + (across[0] >> last & 1) as usize - (across[1] >> last & 1) as usize;
            if edits <= most || edits > most + left {
                break;
            }
        }
        edits <= most
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Pattern;

    proptest! {
        #![proptest_config(crate::testing::config(200))]

        #[test]
        fn the_fewest_edits_are_those_of_the_whole_matrix(pattern in "[AAACCGTN]{1,150}", text in "[ACGT]{0,90}N?[AC]{0,130}") {
            let mut column = Vec::from_iter(0..=pattern.len());
            let mut fewest = pattern.len();
            for b in text.bytes() {
                let mut corner = 0;
                for (row, a) in pattern.bytes().enumerate() {
                    let paired = corner + usize::from(a != b && a != b'N' && b != b'N');
                    corner = column[row + 1];
                    column[row + 1] = paired.min(corner + 1).min(column[row] + 1);
                }
                fewest = fewest.min(column[pattern.len()]);
            }
            let mut ours = Pattern::default();
            ours.load(pattern.as_bytes());
            prop_assert!(ours.is_in(text.as_bytes(), fewest));
            prop_assert!(fewest == 0 || !ours.is_in(text.as_bytes(), fewest - 1));
        }
    }
}
