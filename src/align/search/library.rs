//! Finds the most similar of many long sequences, for each of many queries.
//!
//! Each target is cut once into disjoint 8-mers. For sixteen queries at a time, a table says which queries
//! have each 8-mer, so one vector addition for each k-mer counts what a target shares with all sixteen. The
//! few targets that share the most are aligned first. Their identity sets a minimum, and the same counts then
//! rule out, without loss, nearly every target that cannot reach that minimum.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use crate::align::{
    Aligner, Closeness, Hit, MIN_OVERLAP_PERCENT,
    codes::spell,
    target::{K, KMERS, Target},
};
use crate::{
    Result, Threshold, parallel::Parallel, progress::Progress, sequence::Sequence,
    settings::Definition,
};

/// The queries of a block.
const LANES: usize = 16;
/// How many of the targets that share most k-mers are aligned first.
const FIRST: usize = 8;
/// How many are aligned where no target is close enough for the exact search.
const LIKELY: usize = 24;
/// Disjoint k-mers rank targets only roughly, so this many times more targets are ranked again by all their
/// k-mers.
const SPARE: usize = 12;

/// A count for each query of a block.
type Counts = [u16; LANES];

/// Which hits are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// If the best hit is at least so similar, none is missed. The bounds need 90% or more.
    pub exact: Threshold,
    /// How far under the best a hit may be, in tenths of a percent.
    pub margin: u16,
}

/// Sequences that are ready to be searched, by `overlap` identity.
#[derive(Debug)]
pub struct Library {
    targets: Vec<Target>,
}

/// What the targets share with the queries of a block: in all, and within a query's length of their ends.
struct Shared(Vec<[Counts; 2]>);

impl Library {
    pub fn new(sequences: Vec<Sequence>) -> Self {
        Self {
            targets: sequences.iter().par_map(Target::new),
        }
    }

    /// One of its sequences.
    pub fn get(&self, at: u32) -> &Sequence {
        &self.targets[at as usize].sequence
    }

    /// Calls `keep` with each query's best hit and the hits within the margin, sorted by falling identity and
    /// then by position. `progress` advances one step for each query.
    pub fn best<T: Send>(
        &self,
        queries: &[&Sequence],
        reach: Reach,
        progress: &dyn Progress,
        keep: impl Fn(Vec<Hit>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let search = |block: &[&Sequence]| -> Result<Vec<T>> {
            let shared = self.shared(block, reach);
            let one = |(lane, query): (usize, &&Sequence)| {
                let hits =
                    Aligner::lend(|aligner| self.search(query, (&shared, lane), reach, aligner));
                progress.advance(1).map(|()| keep(hits))
            };
            block.iter().enumerate().try_par_map(one)
        };
        let blocks: Result<Vec<_>> = queries.chunks(LANES).try_par_map(search);
        Ok(blocks?.into_iter().flatten().collect())
    }

    /// For each query, the `count` targets that share most k-mers with it, by falling identity.
    pub fn likely(&self, queries: &[&Sequence], count: usize) -> Vec<Vec<Hit>> {
        let reach = Reach {
            exact: Threshold::MAX,
            margin: 0,
        };
        let search = |block: &[&Sequence]| {
            let shared = self.shared(block, reach);
            let one = |(lane, query): (usize, &&Sequence)| {
                let mut hits = Aligner::lend(|aligner| {
                    let likely = self.most_alike(query, (&shared, lane), count, aligner);
                    self.align(query, &likely, aligner)
                });
                hits.sort_unstable_by_key(Hit::order);
                hits
            };
            Vec::from_iter(block.iter().enumerate().map(one))
        };
        queries.chunks(LANES).par_map(search).concat()
    }

    fn shared(&self, block: &[&Sequence], reach: Reach) -> Shared {
        let mut table: Box<[_; KMERS]> =
            (vec![[0_u8; LANES]; KMERS].try_into()).expect("it has this length");
        for (lane, query) in block.iter().enumerate() {
            spell::<K>(query, |_, kmer, _| table[kmer as usize][lane] = 1);
        }
        let sum = |kmers: &[u16]| {
            let mut counts = Counts::default();
            for part in kmers.chunks(u8::MAX.into()) {
                let sums: [u8; LANES] = dispatch!(Level::baseline(), simd => {
                    let row = |&kmer: &u16| u8x16::load_array_ref(simd, &table[usize::from(kmer)]);
                    part.iter().map(row).fold(u8x16::splat(simd, 0), |sum, row| sum + row).into()
                });
                (counts.iter_mut().zip(sums)).for_each(|(count, sum)| *count += u16::from(sum));
            }
            counts
        };
        let longest = block.iter().map(|query| query.len()).max().unwrap_or(0);
        let edge = reach.closeness(0).longest_stretch(longest).div_ceil(K);
        let count = |Target { kmers, coded, .. }: &Target| {
            let (head, rest) = kmers.split_at(edge.min(kmers.len()));
            let (middle, tail) = rest.split_at(rest.len().saturating_sub(edge));
            let [head, middle, tail] = [head, middle, tail].map(sum);
            let ends: Counts = std::array::from_fn(|lane| head[lane] + tail[lane]);
            let mut all: Counts = std::array::from_fn(|lane| ends[lane] + middle[lane]);
            for &(at, _) in coded {
                (all.iter_mut().zip(table[usize::from(kmers[at])]))
                    .for_each(|(count, shared)| *count -= u16::from(shared));
            }
            [all, ends]
        };
        let count_all = |targets: &[Target]| Vec::from_iter(targets.iter().map(count));
        Shared(self.targets.chunks(4096).par_map(count_all).concat())
    }

    fn most_alike(
        &self,
        query: &Sequence,
        (shared, lane): (&Shared, usize),
        count: usize,
        aligner: &mut Aligner,
    ) -> Vec<u32> {
        let (mut targets, kmers) = (
            shared.most(lane, SPARE * count),
            aligner.shared_kmers(query),
        );
        targets.sort_by_cached_key(|&at| Reverse(kmers(&self.targets[at as usize])));
        targets.truncate(count);
        targets
    }

    fn align(&self, query: &Sequence, targets: &[u32], aligner: &mut Aligner) -> Vec<Hit> {
        let sequences = Vec::from_iter(targets.iter().map(|&at| &self.targets[at as usize]));
        let tallies = aligner.tallies_with(query, &sequences).into_iter();
        let identities = tallies.map(|tally| tally.identity(Definition::Overlap));
        (targets.iter().zip(identities))
            .map(|(&reference, identity)| Hit {
                reference,
                identity,
            })
            .collect()
    }

    fn search(
        &self,
        query: &Sequence,
        (shared, lane): (&Shared, usize),
        reach: Reach,
        aligner: &mut Aligner,
    ) -> Vec<Hit> {
        let mut hits = self.align(query, &shared.most(lane, FIRST), aligner);
        let best = |hits: &[Hit]| {
            hits.iter()
                .map(|hit| hit.identity.tenths())
                .max()
                .unwrap_or(0)
        };
        let is_new = |hits: &[Hit], at: u32| hits.iter().all(|hit| hit.reference != at);
        let mut searched = None;
        loop {
            let closeness = match best(&hits) {
                best if best < reach.exact.tenths() => Reach { margin: 0, ..reach }.closeness(0),
                best => reach.closeness(best),
            };
            if searched.is_some_and(|floor| floor <= closeness.floor) {
                break;
            }
            searched = Some(closeness.floor);
            let mut open = self.candidates(query, (shared, lane), closeness);
            open.retain(|&at| is_new(&hits, at));
            let sequences = Vec::from_iter(open.iter().map(|&at| &self.targets[at as usize]));
            let found = aligner.promising(query, &sequences, closeness).into_iter();
            // The identity of a pair that barely overlaps is right only if all of the target was aligned.
            let found = found
                .filter(|(_, identity)| u32::from(identity.tenths()) >= 10 * MIN_OVERLAP_PERCENT);
            hits.extend(found.map(|(at, identity)| Hit {
                reference: open[at],
                identity,
            }));
        }
        if best(&hits) < reach.exact.tenths() {
            let mut open = self.most_alike(query, (shared, lane), LIKELY, aligner);
            open.retain(|&at| is_new(&hits, at));
            hits.extend(self.align(query, &open, aligner));
        }
        hits.sort_unstable_by_key(Hit::order);
        if let Some(&Hit { identity: best, .. }) = hits.first() {
            hits.retain(|hit| hit.identity.is_within(best, reach.margin));
        }
        hits
    }

    /// The targets that may be close. Either a target holds all of the query, or the two overlap at
    /// one of its ends.
    fn candidates(
        &self,
        query: &Sequence,
        (shared, lane): (&Shared, usize),
        closeness: Closeness,
    ) -> Vec<u32> {
        let unspelled = spell::<K>(query, |_, _, _| ()).disjoint;
        let within = closeness.fewest_kmers_around(query.len());
        let at_end = closeness.fewest_disjoint_kmers(query.len());
        let passes = |(at, (target, counts)): (u32, (&Target, &[Counts; 2]))| {
            let length = target.sequence.len();
            let hidden = unspelled + target.coded.len();
            let [all, ends] = counts
                .each_ref()
                .map(|count| usize::from(count[lane]) + hidden);
            let is_short =
                || length < query.len() && ends >= closeness.fewest_disjoint_kmers(length);
            (all >= within || ends >= at_end || is_short()).then_some(at)
        };
        (0..)
            .zip(self.targets.iter().zip(&shared.0))
            .filter_map(passes)
            .collect()
    }
}

impl Reach {
    /// The identity that a hit must reach, given the best identity in tenths of a percent.
    fn closeness(self, best: u16) -> Closeness {
        let floor = Threshold::from_tenths(best.max(self.exact.tenths()) - self.margin);
        Closeness {
            floor: floor.unwrap_or(Threshold::MIN),
            definition: Definition::Overlap,
        }
    }
}

impl Shared {
    /// The `count` targets that share the most k-mers with one query. Ties go to the earlier target.
    fn most(&self, lane: usize, count: usize) -> Vec<u32> {
        let mut most: Vec<(Reverse<u16>, u32)> = Vec::with_capacity(count + 1);
        for (at, [all, _]) in (0..).zip(&self.0) {
            let entry = (Reverse(all[lane]), at);
            if most.len() < count || most.last().is_some_and(|last| entry < *last) {
                most.insert(most.partition_point(|other| *other < entry), entry);
                most.truncate(count);
            }
        }
        most.into_iter().map(|(_, target)| target).collect()
    }
}
