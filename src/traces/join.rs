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
/// Reads that should overlap by this many bases, but share no k-mer, come from different templates.
const SURE_OVERLAP: isize = 60;

/// A base of a contig.
#[derive(Clone, Debug)]
pub(super) struct Base {
    pub letter: u8,
    /// How reliable the call is. Higher is better.
    pub reliability: usize,
    /// Whether a mismatch with another read counts. It does not count late in a read with no quality scores.
    pub is_good: bool,
    /// The reads that cover this position, each as its index and the index of its call.
    pub calls: Vec<(u32, u32)>,
}

/// One read, or several that were joined. A 16S contig is on the plus strand.
#[derive(Clone, Debug)]
pub(super) struct Contig {
    pub bases: Vec<Base>,
    /// The nearest gene in the reference database, if the contig is 16S.
    pub guide: Option<Sequence>,
}

/// How two contigs meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joint {
    /// The columns where both contigs have good calls, and how many of those columns differ.
    Overlap { columns: u32, differences: u32 },
    /// The number of unknown bases between the contigs.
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
    /// Makes a contig from the used calls of one read. `index` is that read's position in the plate.
    pub fn of(read: &Read, index: usize, reference: Option<&Reference>) -> Self {
        let (plan, qualities) = (&read.plan, read.trace.qualities.as_ref());
        let mut letters = read.trace.masked(plan.used.clone());
        let mut calls = Vec::from_iter(plan.used.clone());
        if plan.is_reversed {
            letters = letters.reverse_complement();
            calls.reverse();
        }
        let base = |(&letter, call): (&u8, usize)| Base {
            letter,
            // With no quality scores, calls further from the ends are assumed to be better.
            reliability: qualities.map_or(
                (call - plan.used.start).min(plan.used.end - 1 - call),
                |scores| scores[call].into(),
            ),
            is_good: qualities.is_some() || call < GOOD_CALLS,
            calls: vec![(index as u32, call as u32)],
        };
        let bases = letters.bases().iter().zip(calls);
        let kept = bases.filter(|(_, call)| !plan.dropped.contains(call));
        let nearest = plan.gene.zip(reference);
        Self {
            bases: kept.map(base).collect(),
            guide: nearest.map(|(gene, reference)| reference.strain(gene).1.clone()),
        }
    }

    pub fn sequence(&self) -> Sequence {
        let letters = Vec::from_iter(self.bases.iter().map(|base| base.letter));
        Sequence::new(&letters).expect("calls are nucleotides")
    }

    /// Joins this contig to `next`, which must not start earlier on the gene. Returns `None` if the two cannot
    /// be positioned relative to each other.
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
        shared.retain(|anchor| diagonal(anchor).abs_diff(middle) <= 30);
        // Only the overlap is aligned. Given whole reads, the aligner would prefer a poor alignment of their
        // full length.
        let (&(i, j), &(k, l)) = (shared.first()?, shared.last()?);
        let (before, after) = (i.min(j), (a.len() - k).min(b.len() - l));
        let (in_a, in_b) = (i - before..(k + after).max(i), j - before..l + after);
        let alignment = align(&a.slice(in_a.clone()), &b.slice(in_b.clone()));
        let (own, other) = (&self.bases[in_a.clone()], &next.bases[in_b.clone()]);
        let bases = [
            &self.bases[..in_a.start],
            &next.bases[..in_b.start],
            &consensus(&alignment, own, other),
            &self.bases[in_a.end..],
            &next.bases[in_b.end..],
        ]
        .concat();
        let (mut columns, mut differences, mut are_good) = (0, 0, [false; 2]);
        for (column, i, j) in alignment.columns() {
            are_good[0] = i.map_or(are_good[0], |at| self.bases[in_a.start + at].is_good);
            are_good[1] = j.map_or(are_good[1], |at| next.bases[in_b.start + at].is_good);
            let is_unknown = matches!(
                column,
                Column::Ambiguous | Column::OverhangA | Column::OverhangB
            );
            if are_good == [true; 2] && !is_unknown {
                columns += 1;
                differences += u32::from(column != Column::Match);
            }
        }
        // The copies of the gene in one cell differ by about 1%, and even the poor ends of two reads are over
        // 85% identical. A short overlap proves little, because it may lie in a region that all bacteria share.
        let agrees = 50 * differences <= columns + 100
            && alignment.tally().identity(Default::default()).percent() > 85.0
            && (columns >= 150 || self.is_related(next, a, b));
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

    /// Joins contigs that do not overlap, with as many Ns between them as the nearest gene has bases there.
    fn bridged(&self, next: &Self, a: &Sequence, b: &Sequence) -> Option<Joined> {
        let guide = next.guide.as_ref().and(self.guide.as_ref())?;
        let pairs = |own| {
            let alignment = align(own, guide);
            let columns = alignment.columns();
            Vec::from_iter(
                columns.filter_map(|(_, own, gene)| Some((own? as isize, gene? as isize))),
            )
        };
        let (last, first) = (*pairs(a).last()?, *pairs(b).first()?);
        let gap = (first.1 - first.0) - (last.1 + a.len() as isize - last.0);
        let unknown = Base {
            letter: b'N',
            reliability: 0,
            is_good: false,
            calls: Vec::new(),
        };
        let (gap, excess) = (gap.max(0).unsigned_abs(), gap.min(0));
        let rest = next.bases.get(excess.unsigned_abs()..).unwrap_or_default();
        Some(Joined {
            contig: Self {
                bases: [&self.bases, &vec![unknown; gap], rest].concat(),
                guide: Some(guide.clone()),
            },
            joint: Joint::Gap(gap),
            agrees: -excess < SURE_OVERLAP && self.is_related(next, a, b),
        })
    }

    /// Whether either contig is nearly as close to the other's nearest gene as to its own nearest gene.
    fn is_related(&self, next: &Self, a: &Sequence, b: &Sequence) -> bool {
        let Some((of_a, of_b)) = self.guide.as_ref().zip(next.guide.as_ref()) else {
            return true;
        };
        let distance = |tally: Tally| {
            f64::from(tally.mismatches() + tally.gap_columns) / f64::from(tally.compared().max(1))
        };
        [(a, of_a, of_b), (b, of_b, of_a)]
            .into_iter()
            .any(|(bases, own, other)| {
                let [own, other] = [own, other].map(|gene| distance(align(bases, gene).tally()));
                other <= 1.5 * own + 0.03
            })
    }
}

/// Takes the better call in each column. A base opposite a gap competes with the last call before that gap.
fn consensus(alignment: &Alignment, a: &[Base], b: &[Base]) -> Vec<Base> {
    let reliability = |base: &Base| {
        if code(base.letter) == AMBIGUOUS {
            0
        } else {
            1 + base.reliability
        }
    };
    let (mut bases, mut last) = (Vec::new(), [0, 0]);
    for (_, i, j) in alignment.columns() {
        let column = [i.map(|at| &a[at]), j.map(|at| &b[at])];
        for (side, base) in column.into_iter().enumerate() {
            last[side] = base.map_or(last[side], reliability);
        }
        let present = column.into_iter().flatten();
        let calls = present.flat_map(|base| base.calls.iter().copied());
        bases.extend(column[usize::from(last[1] > last[0])].map(|base| Base {
            calls: calls.collect(),
            ..*base
        }));
    }
    bases
}
