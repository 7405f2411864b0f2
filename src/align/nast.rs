//! Alignment to a template by NAST (DeSantis et al. 2006), as mothur's `align.seqs` does it.
//!
//! A sequence is aligned to the template gene that shares most k-mers with it, and takes that
//! gene's columns. The number of columns is fixed, so a base for which there is no column pushes
//! its neighbours aside, as far as the nearest gap. That is the misalignment of the paper's Fig. 3.

use super::{Alignment, Column, scoring::paired};
use crate::{
    limits::MAX_LENGTH,
    sequence::{KmerSet, Sequence, mask},
};

const K: usize = 8;
const MATCH: i16 = 1;
const MISMATCH: i16 = -1;
/// For every column of a gap. End gaps are free.
const GAP: i16 = -5;

/// One gene of a template.
#[derive(Clone, Debug)]
struct Gene {
    bases: Vec<u8>,
    /// The column of each base.
    columns: Vec<usize>,
    kmers: KmerSet<K>,
}

/// A multiple alignment with a fixed number of columns.
#[derive(Clone, Debug, Default)]
pub struct Template {
    width: usize,
    genes: Vec<Gene>,
}

/// A sequence in the columns of a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The sequence's bases, except those that overhang the template's gene.
    pub sequence: Sequence,
    /// A base or `-` for each column.
    pub row: Vec<u8>,
}

impl Template {
    /// Adds a row of the alignment, unless it is not a gene or has a different number of columns.
    pub fn add(&mut self, sequence: &Sequence, row: &[u8]) -> bool {
        let columns: Vec<_> = (0..row.len()).filter(|&at| mask(row[at]) != 0).collect();
        let fits = (self.genes.is_empty() || self.width == row.len())
            && columns.len() == sequence.len()
            && (1..=MAX_LENGTH).contains(&sequence.len());
        if fits {
            self.width = row.len();
            self.genes.push(Gene {
                bases: sequence.bases().to_vec(),
                columns,
                kmers: KmerSet::of([sequence.bases()]),
            });
        }
        fits
    }

    /// The number of its genes.
    pub fn genes(&self) -> usize {
        self.genes.len()
    }

    /// Puts a sequence into the template's columns.
    pub fn place(&self, sequence: &Sequence) -> Placed {
        let own = KmerSet::of([sequence.bases()]);
        let shared = |gene: &&Gene| gene.kmers.shared(&own);
        // In a tie, the first gene wins.
        let gene = self
            .genes
            .iter()
            .rev()
            .max_by_key(shared)
            .expect("a template has a gene");
        let partners = pair_up(sequence.bases(), &gene.bases);
        let (Some(first), Some(last)) = (
            partners.iter().position(Option::is_some),
            partners.iter().rposition(Option::is_some),
        ) else {
            return Placed {
                sequence: Sequence::default(),
                row: vec![b'-'; self.width],
            };
        };

        // The row grows a column for each base that finds none free, and is then cut to size.
        let (mut row, mut surplus) = (Vec::with_capacity(self.width), Vec::<(usize, usize)>::new());
        let (mut added, mut next) = (0, first);
        for (at, partner) in partners
            .iter()
            .enumerate()
            .filter_map(|(at, paired)| Some((at, (*paired)?)))
        {
            let column = gene.columns[partner];
            // An insertion has room up to the gene's next base, and goes left.
            let mut inserted = &sequence.bases()[next..at];
            while let [base, rest @ ..] = inserted
                && gene.columns.binary_search(&(row.len() - added)).is_err()
            {
                row.push(*base);
                inserted = rest;
            }
            if !inserted.is_empty() {
                surplus.push((row.len() - added, inserted.len()));
                row.extend(inserted);
                added += inserted.len();
            }
            row.resize(column + added, b'-');
            row.push(sequence.bases()[at]);
            next = at + 1;
        }
        row.resize(self.width + added, b'-');
        for (column, count) in surplus {
            take_gaps(&mut row, column, count);
        }
        let sequence = sequence.slice(first..last + 1);
        Placed { sequence, row }
    }
}

/// Deletes `count` gaps near `column`. It starts with the nearest run of gaps (the left one in a tie),
/// continues with the nearest run on the other side, and so on while any gaps remain.
fn take_gaps(row: &mut Vec<u8>, mut column: usize, mut count: usize) {
    let is_gap = |base: &u8| *base == b'-';
    while count > 0 {
        let left = row[..column].iter().rposition(is_gap);
        let right = row[column..].iter().position(is_gap).map(|at| column + at);
        let left_room = left.map_or(0, |at| {
            row[..=at]
                .iter()
                .rev()
                .take_while(|base| is_gap(base))
                .count()
        });
        let right_room = right.map_or(0, |at| {
            row[at..].iter().take_while(|base| is_gap(base)).count()
        });
        let from_left = match (left, right) {
            (None, None) => return,
            (Some(left), Some(right)) if column - left > right - column => {
                count.saturating_sub(right_room).min(left_room)
            }
            _ => count.min(left_room),
        };
        let from_right = (count - from_left).min(right_room);
        if let Some(at) = right {
            row.drain(at..at + from_right);
        }
        if let Some(at) = left {
            row.drain(at + 1 - from_left..=at);
        }
        (column, count) = (column - from_left, count - from_left - from_right);
    }
}

/// For each base of `query`, the base of `gene` that a Needleman–Wunsch alignment pairs it with. In a tie, a
/// pair of bases is preferred, and then a gap in the query.
fn pair_up(query: &[u8], gene: &[u8]) -> Vec<Option<usize>> {
    let width = query.len() + 1;
    let gain = |i: usize, j: usize| {
        if gene[i - 1] == query[j - 1] {
            MATCH
        } else {
            MISMATCH
        }
    };
    let mut best = vec![0_i16; (gene.len() + 1) * width];
    for i in 1..=gene.len() {
        for j in 1..width {
            let at = i * width + j;
            best[at] =
                (best[at - width - 1] + gain(i, j)).max(best[at - width].max(best[at - 1]) + GAP);
        }
    }
    let ends = (1..=gene.len())
        .map(|i| (i, query.len()))
        .chain((1..width).map(|j| (gene.len(), j)));
    let (mut i, mut j) = ends
        .max_by_key(|&(i, j)| best[i * width + j])
        .unwrap_or_default();
    let mut partners = vec![None; query.len()];
    while i > 0 && j > 0 {
        let at = i * width + j;
        if best[at] == best[at - width - 1] + gain(i, j) {
            (i, j) = (i - 1, j - 1);
            partners[j] = Some(i);
        } else if best[at] == best[at - width] + GAP {
            i -= 1;
        } else {
            j -= 1;
        }
    }
    partners
}

impl Placed {
    /// The alignment that the columns imply for two sequences.
    pub fn alignment(&self, other: &Self) -> Alignment {
        let lengths = [self, other].map(|placed| placed.sequence.len());
        let mut seen = [0, 0];
        let base = |row: &[u8], at: usize| row.get(at).copied().filter(|&base| base != b'-');
        let columns = (0..self.row.len().max(other.row.len())).filter_map(|at| {
            let is_outside = |side: usize| seen[side] == 0 || seen[side] == lengths[side];
            let column = match (base(&self.row, at), base(&other.row, at)) {
                (Some(a), Some(b)) => paired(a, b),
                (Some(_), None) if is_outside(1) => Column::OverhangA,
                (Some(_), None) => Column::OnlyA,
                (None, Some(_)) if is_outside(0) => Column::OverhangB,
                (None, Some(_)) => Column::OnlyB,
                (None, None) => return None,
            };
            seen[0] += usize::from(column.has_a());
            seen[1] += usize::from(column.has_b());
            Some((column, 1))
        });
        Alignment::from_runs(columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Result, input::Source, limits::Limits};

    fn template(text: &str) -> Result<Template> {
        Template::read(&Source::new("t.fasta", text), &Limits::PAGE)
    }

    #[test]
    fn one_inserted_base_pushes_its_neighbours_into_the_nearest_gap() {
        let template = template(">t\nGATTACAGGCTAACGTCA--CTGAACGGTT\n").unwrap();
        let [plain, inserted] = [
            "GATTACAGGCTAACGTCACTGAACGGTT",
            "GATTACAGGCTAAGCGTCACTGAACGGTT",
        ]
        .map(|bases| template.place(&bases.parse().unwrap()));
        assert_eq!(inserted.row, b"GATTACAGGCTAAGCGTCA-CTGAACGGTT");
        let identity = plain
            .alignment(&inserted)
            .tally()
            .identity(crate::settings::Definition::Columns);
        assert_eq!((identity.differences(), identity.columns()), (6, 29));
    }

    #[test]
    fn rows_of_different_widths_are_no_template() {
        let error = template(">a\nAC-GT\n>b\nACGT\n").unwrap_err();
        assert!(error.to_string().starts_with("t.fasta, line 3:"), "{error}");
    }
}
