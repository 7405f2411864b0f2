//! Joins the reads of one isolate.

use rustc_hash::FxHashMap;

use super::{Read, trace::GOOD_CALLS};
use crate::{
    align::{Alignment, Column, Tally, align},
    limits::MAX_LENGTH,
    reference::Reference,
    sequence::{AMBIGUOUS, Sequence, code, kmers},
};

/// Two reads overlap if they share a k-mer of this length.
const K: usize = 16;
/// Reads that share none, though they lie together for so many bases, are of different templates.
const SURE_OVERLAP: isize = 60;

/// A base of a contig.
#[derive(Clone, Debug)]
pub(super) struct Base {
    pub letter: u8,
    /// The higher, the better the call.
    pub merit: usize,
    /// Whether a difference from another read counts. Without qualities, the late calls of a read do not.
    pub is_good: bool,
    /// Each read that has this place, with its call there.
    pub calls: Vec<(u32, u32)>,
}

/// One read, or several that were joined. If it is of 16S, it is on the plus strand.
#[derive(Clone, Debug)]
pub(super) struct Contig {
    pub bases: Vec<Base>,
    /// The nearest gene of the reference, if it is of 16S.
    pub guide: Option<Sequence>,
}

/// How two contigs lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joint {
    /// Of the columns where both are good, so many differ.
    Overlap { columns: u32, differences: u32 },
    /// So many unknown bases lie between them.
    Gap(usize),
}

/// Two contigs as one.
pub(super) struct Joined {
    pub contig: Contig,
    pub joint: Joint,
    /// Whether they look like reads of one organism.
    pub agrees: bool,
}

impl Contig {
    /// The used calls of a read, which has this index among the reads.
    pub fn of(read: &Read, index: usize, reference: Option<&Reference>) -> Self {
        let (plan, qualities) = (&read.plan, read.trace.qualities.as_ref());
        let (mut letters, mut calls) = (
            read.trace.masked(plan.used.clone()),
            Vec::from_iter(plan.used.clone()),
        );
        if plan.is_reversed {
            letters = letters.reverse_complement();
            calls.reverse();
        }
        let base = |(&letter, call): (&u8, usize)| Base {
            letter,
            // Without qualities, a call is the better the further it is from an end.
            merit: qualities.map_or(
                (call - plan.used.start).min(plan.used.end - 1 - call),
                |it| it[call].into(),
            ),
            is_good: qualities.is_some() || call < GOOD_CALLS,
            calls: vec![(index as u32, call as u32)],
        };
        let bases = letters
            .bases()
            .iter()
            .zip(calls)
            .filter(|(_, call)| !plan.dropped.contains(call));
        Self {
            bases: bases.map(base).collect(),
            guide: plan
                .gene
                .zip(reference)
                .map(|(gene, reference)| reference.strain(gene).1.clone()),
        }
    }

    pub fn sequence(&self) -> Sequence {
        let letters = Vec::from_iter(self.bases.iter().map(|it| it.letter));
        Sequence::new(&letters).expect("calls are nucleotides")
    }

    /// With `next`, which starts no earlier on the gene. `None` if nothing places one against the other.
    pub fn join(&self, next: &Self) -> Option<Joined> {
        let (a, b) = (self.sequence(), next.sequence());
        let joined = self
            .overlapping(next, &a, &b)
            .or_else(|| self.bridged(next, &a, &b))?;
        (joined.contig.bases.len() <= MAX_LENGTH).then_some(joined)
    }

    fn overlapping(&self, next: &Self, a: &Sequence, b: &Sequence) -> Option<Joined> {
        let starts = FxHashMap::from_iter(kmers(a.bases(), K).map(|(at, kmer)| (kmer, at)));
        let mut shared = Vec::from_iter(
            kmers(b.bases(), K).filter_map(|(j, kmer)| Some((*starts.get(&kmer)?, j))),
        );
        let diagonal = |&(i, j): &(usize, usize)| i as isize - j as isize;
        let mut diagonals = Vec::from_iter(shared.iter().map(diagonal));
        diagonals.sort_unstable();
        let middle = *diagonals.get(diagonals.len() / 2)?;
        shared.retain(|it| diagonal(it).abs_diff(middle) <= 30);
        // The aligner would rather pair all of two reads badly than their ends well, so it gets only those.
        let (&(i, j), &(k, l)) = (shared.first()?, shared.last()?);
        let (before, after) = (i.min(j), (a.len() - k).min(b.len() - l));
        let (in_a, in_b) = (i - before..(k + after).max(i), j - before..l + after);
        let alignment = align(&a.slice(in_a.clone()), &b.slice(in_b.clone()));
        let bases = [
            &self.bases[..in_a.start],
            &next.bases[..in_b.start],
            &consensus(
                &alignment,
                &self.bases[in_a.clone()],
                &next.bases[in_b.clone()],
            ),
            &self.bases[in_a.end..],
            &next.bases[in_b.end..],
        ]
        .concat();
        let (mut columns, mut differences, mut are_good) = (0, 0, [false; 2]);
        for (column, i, j) in alignment.columns() {
            are_good[0] = i.map_or(are_good[0], |at| self.bases[in_a.start + at].is_good);
            are_good[1] = j.map_or(are_good[1], |at| next.bases[in_b.start + at].is_good);
            if are_good == [true; 2]
                && !matches!(
                    column,
                    Column::Ambiguous | Column::OverhangA | Column::OverhangB
                )
            {
                (columns, differences) = (
                    columns + 1,
                    differences + u32::from(column != Column::Match),
                );
            }
        }
        // The copies of the gene in one cell differ by about 1%, and a short overlap may be of a part that
        // all bacteria share. Even the poor ends of two reads are over 85% alike.
        let agrees = 50 * differences <= columns + 100
            && alignment.tally().identity(Default::default()).percent() > 85.0
            && (columns >= 150 || self.is_akin(next, a, b));
        Some(Joined {
            contig: Self {
                bases,
                guide: self.guide.clone(),
            },
            joint: Joint::Overlap {
                columns,
                differences,
            },
            agrees,
        })
    }

    /// With as many unknown bases between the two as the nearest gene has there.
    fn bridged(&self, next: &Self, a: &Sequence, b: &Sequence) -> Option<Joined> {
        let guide = next.guide.as_ref().and(self.guide.as_ref())?;
        let pairs = |own| {
            Vec::from_iter(
                align(own, guide)
                    .columns()
                    .filter_map(|(_, own, gene)| Some((own? as isize, gene? as isize))),
            )
        };
        let (last, first) = (*pairs(a).last()?, *pairs(b).first()?);
        let gap = (first.1 - first.0) - (last.1 + a.len() as isize - last.0);
        let unknown = Base {
            letter: b'N',
            merit: 0,
            is_good: false,
            calls: Vec::new(),
        };
        let (gap, twice) = (gap.max(0).unsigned_abs(), gap.min(0));
        let rest = next.bases.get(twice.unsigned_abs()..).unwrap_or_default();
        Some(Joined {
            contig: Self {
                bases: [&self.bases, &vec![unknown; gap], rest].concat(),
                guide: Some(guide.clone()),
            },
            joint: Joint::Gap(gap),
            agrees: -twice < SURE_OVERLAP && self.is_akin(next, a, b),
        })
    }

    /// Whether either is nearly as like the other's nearest gene as it is like its own.
    fn is_akin(&self, next: &Self, a: &Sequence, b: &Sequence) -> bool {
        let Some((of_a, of_b)) = self.guide.as_ref().zip(next.guide.as_ref()) else {
            return true;
        };
        let distance = |it: Tally| {
            f64::from(it.mismatches() + it.gap_columns) / f64::from(it.compared().max(1))
        };
        [(a, of_a, of_b), (b, of_b, of_a)]
            .into_iter()
            .any(|(bases, own, other)| {
                let [own, other] = [own, other].map(|gene| distance(align(bases, gene).tally()));
                other <= 1.5 * own + 0.03
            })
    }
}

/// The better call of each column. A base against a gap must be as good as the call before that gap.
fn consensus(alignment: &Alignment, a: &[Base], b: &[Base]) -> Vec<Base> {
    let merit = |base: &Base| {
        if code(base.letter) == AMBIGUOUS {
            0
        } else {
            1 + base.merit
        }
    };
    let (mut bases, mut last) = (Vec::new(), [0, 0]);
    for (_, i, j) in alignment.columns() {
        let column = [i.map(|at| &a[at]), j.map(|at| &b[at])];
        for (side, base) in column.into_iter().enumerate() {
            last[side] = base.map_or(last[side], merit);
        }
        let calls = column
            .into_iter()
            .flatten()
            .flat_map(|it| it.calls.iter().copied());
        bases.extend(column[usize::from(last[1] > last[0])].map(|it| Base {
            calls: calls.collect(),
            ..*it
        }));
    }
    bases
}
