//! The aligner that defines the result: Gotoh's (1982) recurrences over the whole matrix.
//!
//! ```text
//! down(i, j)  = max(down(i-1, j) - 2,  best(i-1, j) - 11)
//! right(i, j) = max(right(i, j-1) - 2, best(i, j-1) - 11)
//! best(i, j)  = max(best(i-1, j-1) + gain, down(i, j), right(i, j))      best = 0 on the border
//! ```
//!
//! Several alignments can be optimal, so fixed rules choose one. The sequence that sorts first gives the
//! rows. The alignment ends with the shortest overhang. It is traced backwards, taking a pair of bases where
//! that is optimal, and otherwise the shortest gap. If two choices remain, the unpaired bases are taken from
//! the rows.

use super::{
    Alignment, Column,
    scoring::{GAP_FIRST, GAP_FURTHER, gain, gap_cost, paired},
};
use crate::sequence::Sequence;

/// The optimal global alignment with free end gaps, without any shortcut.
pub fn align_plainly(a: &Sequence, b: &Sequence) -> Alignment {
    let (rows, columns, alone, overhang) = if a <= b {
        (
            a.bases(),
            b.bases(),
            [Column::OnlyA, Column::OnlyB],
            [Column::OverhangA, Column::OverhangB],
        )
    } else {
        (
            b.bases(),
            a.bases(),
            [Column::OnlyB, Column::OnlyA],
            [Column::OverhangB, Column::OverhangA],
        )
    };
    let matrix = fill(rows, columns);
    let best = |i: usize, j: usize| i32::from(matrix[i * (columns.len() + 1) + j]);

    let (n, m) = (rows.len(), columns.len());
    let (mut i, mut j) = (n, m);
    for length in 1..=n.max(m) {
        if length <= n && best(n - length, m) > best(i, j) {
            (i, j) = (n - length, m);
        }
        if length <= m && best(n, m - length) > best(i, j) {
            (i, j) = (n, m - length);
        }
    }

    let mut runs = vec![(overhang[0], n - i), (overhang[1], m - j)];
    while i > 0 && j > 0 {
        let pair = paired(rows[i - 1], columns[j - 1]);
        if best(i, j) == best(i - 1, j - 1) + gain(pair) {
            runs.push((pair, 1));
            (i, j) = (i - 1, j - 1);
            continue;
        }
        for length in 1.. {
            let before = best(i, j) + gap_cost(length);
            if length <= i && best(i - length, j) == before {
                runs.push((alone[0], length));
                i -= length;
                break;
            }
            if length <= j && best(i, j - length) == before {
                runs.push((alone[1], length));
                j -= length;
                break;
            }
        }
    }
    runs.extend([(overhang[0], i), (overhang[1], j)]);
    Alignment::from_runs(
        runs.into_iter()
            .rev()
            .map(|(column, length)| (column, length as u32)),
    )
}

/// `best`, row by row. It is never negative, since a diagonal from the border costs nothing.
fn fill(rows: &[u8], columns: &[u8]) -> Vec<u16> {
    let width = columns.len() + 1;
    let mut best = vec![0_u16; (rows.len() + 1) * width];
    let mut down = vec![-GAP_FIRST; width];
    for (i, &row) in (1..).zip(rows) {
        let mut right = -GAP_FIRST;
        for (j, &column) in (1..).zip(columns) {
            let at = i * width + j;
            down[j] = (down[j] - GAP_FURTHER).max(i32::from(best[at - width]) - GAP_FIRST);
            right = (right - GAP_FURTHER).max(i32::from(best[at - 1]) - GAP_FIRST);
            let diagonal = i32::from(best[at - width - 1]) + gain(paired(row, column));
            best[at] = diagonal.max(down[j]).max(right) as u16;
        }
    }
    best
}
