//! Merges, strips and filters the reads of all samples, and counts each distinct sequence.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Text,
    layout::{Library, libraries},
    merge::{Merged, Overlapper, Read},
    names::label,
    primers::Primers,
};
use crate::{
    Result,
    input::Planner,
    limits::{Limits, MAX_LENGTH},
    prepare::strand::orient,
    progress::{Progress, Stage},
    sequence::{Sequence, are_bases},
    settings::Settings,
};

/// Shorter reads are primer dimers.
pub(super) const MIN_LENGTH: usize = 32;
/// The reads that one thread takes at a time.
const BATCH: usize = 1024;

/// How many reads of a sample are left after each step. A pair counts as one read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilterStats {
    pub sample: String,
    pub raw: u64,
    /// A read without a mate passes.
    pub merged: u64,
    /// Those of the merged that lost a primer. The others go on too.
    pub stripped: u64,
    pub filtered: u64,
    /// Within 97% of an OTU, and so in the table.
    pub assigned: u64,
}

impl FilterStats {
    pub(super) fn add(&mut self, other: &Self) {
        self.raw += other.raw;
        self.merged += other.merged;
        self.stripped += other.stripped;
        self.filtered += other.filtered;
        self.assigned += other.assigned;
    }

    /// That of all `samples` together.
    pub fn total(samples: &[Self]) -> Self {
        let mut total = Self::default();
        samples.iter().for_each(|sample| total.add(sample));
        total
    }
}

/// A distinct sequence of the filtered reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unique {
    pub sequence: Sequence,
    pub size: u64,
    /// Reads by sample. A sample may come more than once.
    pub counts: Vec<(u32, u64)>,
}

/// The filtered reads of all samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// On one strand, in canonical order.
    pub(super) uniques: Vec<Unique>,
    /// By name.
    pub(super) samples: Vec<FilterStats>,
    pub(super) is_paired: bool,
    /// Whether the reads have qualities.
    pub(super) is_scored: bool,
    /// The primers that were found, the most frequent first.
    pub(super) primers: Vec<String>,
    pub(super) notes: Vec<String>,
}

/// What became of some reads of one library.
#[derive(Default)]
struct Batch<'a> {
    bases: Vec<u8>,
    /// Each kept read's place in `bases`, its sample and its size.
    kept: Vec<(Range<usize>, &'a str, u64)>,
    samples: BTreeMap<&'a str, FilterStats>,
    /// How often each primer was found.
    primers: Vec<u64>,
}

impl Pool {
    /// Reads the files of any number of samples.
    pub fn new(
        files: &[Text],
        options: &Settings,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::planned(files, &mut Planner::new(options), limits, progress)
    }

    /// The same, and it adds each file's sample and side to the plan.
    pub fn planned(
        files: &[Text],
        planner: &mut Planner,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin(Stage::Reading, 0);
        let options = planner.settings;
        let mut notes = Vec::new();
        let libraries = libraries(files, planner, limits, &mut notes)?;
        let primers = Primers::new(options.strip.as_ref());
        let starts = |library: &Library| (0..library.first.entries.len()).step_by(BATCH);
        let jobs: Vec<_> = (libraries.iter())
            .flat_map(|library| starts(library).map(move |start| (library, start)))
            .collect();
        progress.begin(Stage::Merging, jobs.len() as u64);
        let batches: Vec<Result<Batch>> = (jobs.par_iter())
            .map(|&(library, start)| {
                progress.advance(1)?;
                Batch::new(library, start, &primers, options)
            })
            .collect();
        let batches: Vec<Batch> = batches.into_iter().collect::<Result<_>>()?;

        let empty = libraries.iter().filter(|it| it.first.entries.is_empty());
        let mut samples: BTreeMap<&str, FilterStats> = BTreeMap::new();
        samples.extend(empty.map(|it| (it.sample.as_str(), FilterStats::default())));
        for (sample, filter_stats) in batches.iter().flat_map(|batch| &batch.samples) {
            samples.entry(sample).or_default().add(filter_stats);
        }
        let names: Vec<&str> = samples.keys().copied().collect();
        let reads = batches.iter().flat_map(|batch| {
            batch.kept.iter().map(|(place, sample, size)| {
                let sample = names.partition_point(|name| name < sample) as u32;
                (&batch.bases[place.clone()], sample, *size)
            })
        });
        let uniques = on_one_strand(dereplicate(reads));

        // A primer counts as used if over 1% of the reads have it. Fewer may be chance matches.
        let merged: u64 = samples.values().map(|it| it.merged).sum();
        let found = |at: usize| batches.iter().map(|it| it.primers[at]).sum::<u64>();
        let mut used: Vec<_> = (primers.names().enumerate())
            .map(|(at, name)| (Reverse(found(at)), name.to_owned()))
            .filter(|(Reverse(found), _)| 100 * found > merged)
            .collect();
        used.sort_unstable();
        let named = |(sample, filter_stats): (&str, FilterStats)| FilterStats {
            sample: sample.to_owned(),
            ..filter_stats
        };
        let mut firsts = libraries.iter().filter_map(|it| it.first.entries.first());
        Ok(Self {
            uniques,
            samples: samples.into_iter().map(named).collect(),
            is_paired: libraries.iter().any(|it| it.second.is_some()),
            is_scored: firsts.any(|entry| entry.qualities().is_some()),
            primers: used.into_iter().map(|(_, name)| name).collect(),
            notes,
        })
    }

    /// The distinct sequences that occur at least `size` times.
    pub(super) fn at_least(&self, size: u64) -> &[Unique] {
        &self.uniques[..self.uniques.partition_point(|it| it.size >= size)]
    }
}

impl<'a> Batch<'a> {
    fn new(
        library: &'a Library,
        start: usize,
        primers: &Primers,
        options: &Settings,
    ) -> Result<Self> {
        let mut batch = Self {
            primers: vec![0; primers.names().count()],
            ..Self::default()
        };
        let (mut x, mut y, mut merged, mut overlapper) =
            <(Read, Read, Merged, Overlapper)>::default();
        let entries = library.first.entries.iter().enumerate();
        for (at, entry) in entries.skip(start).take(BATCH) {
            let labelled = library.has_labels.then(|| label(entry.header)).flatten();
            let sample = entry.sample().or(labelled).unwrap_or(&library.sample);
            let (size, filter_stats) = (entry.size()?, batch.samples.entry(sample).or_default());
            filter_stats.raw += size;
            x.load(entry, library.first.shift)?;
            if let Some(second) = &library.second {
                y.load(&second.entries[at], second.shift)?;
                y.reverse_complement();
                let fits = x.bases.len().max(y.bases.len()) <= MAX_LENGTH;
                match fits.then(|| overlapper.offset(&x.bases, &y.bases)) {
                    Some(Some(offset)) => merged.pair(&x, &y, offset),
                    _ => continue,
                }
            } else {
                merged.single(&x);
            }
            filter_stats.merged += size;
            let (inside, found) = primers.strip(&merged.bases);
            filter_stats.stripped += size * u64::from(found != [None; 2]);
            (found.into_iter().flatten()).for_each(|primer| batch.primers[primer] += size);
            if let Some(bases) = filter(&merged, inside, options).filter(|_| size > 0) {
                filter_stats.filtered += size;
                let from = batch.bases.len();
                batch.bases.extend_from_slice(bases);
                batch.kept.push((from..batch.bases.len(), sample, size));
            }
        }
        Ok(batch)
    }
}

/// The bases of a read `inside` its primers, if it is good enough.
fn filter<'a>(read: &'a Merged, inside: Range<usize>, options: &Settings) -> Option<&'a [u8]> {
    let length = (options.truncate).map_or(inside.len(), |length| length.get() as usize);
    let bases = read.bases[inside.clone()].get(..length)?;
    let errors = read.errors[inside].iter().take(length);
    ((MIN_LENGTH..=MAX_LENGTH).contains(&length)
        && errors.map(|&it| u64::from(it)).sum::<u64>() <= options.max_errors.millionths()
        && are_bases(bases))
    .then_some(bases)
}

/// The distinct sequences of (bases, sample, size), in canonical order.
fn dereplicate<'a>(reads: impl Iterator<Item = (&'a [u8], u32, u64)>) -> Vec<Unique> {
    let mut counts: FxHashMap<&[u8], Vec<(u32, u64)>> = FxHashMap::default();
    for (bases, sample, size) in reads {
        let counts = counts.entry(bases).or_default();
        match counts.last_mut() {
            Some((last, total)) if *last == sample => *total += size,
            _ => counts.push((sample, size)),
        }
    }
    let unique = |(bases, counts): (&[u8], Vec<(u32, u64)>)| Unique {
        sequence: Sequence::new(bases).expect("the filter lets only bases pass"),
        size: counts.iter().map(|(_, size)| size).sum(),
        counts,
    };
    let mut uniques: Vec<Unique> = counts.into_iter().map(unique).collect();
    uniques.sort_unstable_by(|a, b| (b.size, &a.sequence).cmp(&(a.size, &b.sequence)));
    uniques
}

/// Libraries that are made by ligation read half of their molecules from the other end.
fn on_one_strand(uniques: Vec<Unique>) -> Vec<Unique> {
    let distinct: Vec<_> = uniques.iter().map(|it| (&it.sequence, it.size)).collect();
    let oriented = orient(&distinct);
    if oriented.iter().all(|it| !it.is_reversed) {
        return uniques;
    }
    dereplicate(
        uniques
            .iter()
            .zip(&oriented)
            .flat_map(|(unique, oriented)| {
                let bases = oriented.sequence.bases();
                (unique.counts.iter()).map(move |&(sample, size)| (bases, sample, size))
            }),
    )
}
