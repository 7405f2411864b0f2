//! Merges, strips and filters the reads of all samples, and counts each distinct sequence.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Text,
    layout::{Library, plan_libraries},
    merge::{Merged, Overlapper, Read},
    names::label,
    rounds::Mates,
};
use crate::{
    Arrange, Error, Result,
    input::{Plan, plan::LibraryPlan},
    limits::{Limits, MAX_LENGTH},
    parallel::Parallel,
    prepare::{primers::Primers, strand::orient},
    progress::{Progress, Stage},
    sequence::{Sequence, are_bases},
    settings::Settings,
    words::listed,
};

/// Shorter reads are primer dimers.
pub(super) const MIN_LENGTH: usize = 32;
/// The reads that one thread takes at a time.
const BATCH: usize = 256;
/// Roughly how much memory a distinct sequence takes, apart from its bases.
const UNIQUE_BYTES: usize = 150;

/// How many reads of a sample are left after each step. A pair counts as one read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilterStats {
    pub sample: String,
    pub raw: u64,
    /// An unpaired read counts as merged.
    pub merged: u64,
    /// The merged reads that had a primer removed. Reads with no primer are kept too.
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

    /// The totals over all `samples`.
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
    /// Reads by sample.
    pub counts: Vec<(u32, u64)>,
}

/// The filtered reads of all samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// On one strand, in canonical order.
    pub(super) uniques: Vec<Unique>,
    /// Sorted by name.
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
        let mut plan = Plan::default();
        plan_libraries(files, &mut plan)?;
        Self::planned(files, &plan.libraries, options, limits, progress)
    }

    /// Reads the files, with the pairs and samples that a plan gives.
    pub fn planned(
        files: &[Text],
        plans: &[LibraryPlan],
        options: &Settings,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let libraries = plans
            .iter()
            .map(|plan| Library::of(plan, files))
            .collect::<Result<Vec<_>>>()?;
        let encodings = plans
            .iter()
            .flat_map(|plan| plan.files.iter().zip(&plan.are_phred64));
        let phred64 = encodings.filter(|(_, is_phred64)| **is_phred64);
        let phred64 = BTreeSet::from_iter(phred64.map(|(name, _)| name.as_str()));
        let mut notes = Vec::new();
        if !phred64.is_empty() {
            let files = listed(phred64);
            notes.push(format!(
                "The quality scores in {files} were read as Phred+64."
            ));
        }
        let primers = Primers::new(options.strip.as_ref());
        progress.begin(Stage::Merging, libraries.len() as u64);
        // The samples are numbered in the order in which they are first seen, and renumbered by name at the end.
        let mut samples: BTreeMap<String, (u32, FilterStats)> = BTreeMap::new();
        let (mut counter, mut found) = (Counter::default(), vec![0; primers.names().count()]);
        for library in &libraries {
            if library.first.entries.is_empty() {
                let next = (samples.len() as u32, FilterStats::default());
                samples.entry(library.sample.clone()).or_insert(next);
            }
            library.rounds(&mut |reads| {
                let batch = |reads| Batch::new(library, reads, &primers, options);
                for batch in reads.chunks(BATCH).par_map(batch) {
                    let batch = batch?;
                    for (&sample, stats) in &batch.samples {
                        let next = (samples.len() as u32, FilterStats::default());
                        let (_, total) = samples.entry(sample.to_owned()).or_insert(next);
                        total.add(stats);
                    }
                    for (place, sample, size) in batch.kept {
                        counter.add(&batch.bases[place], samples[sample].0, size);
                    }
                    for (total, count) in found.iter_mut().zip(batch.primers) {
                        *total += count;
                    }
                }
                counter.check(library.first.name, limits)?;
                progress.advance(0)
            })?;
            progress.advance(1)?;
        }
        let mut by_name = vec![0; samples.len()];
        for (&(number, _), place) in samples.values().zip(0..) {
            by_name[number as usize] = place;
        }
        let mut uniques = counter.uniques();
        let counts = uniques.iter_mut().flat_map(|unique| &mut unique.counts);
        counts.for_each(|(sample, _)| *sample = by_name[*sample as usize]);
        let uniques = on_one_strand(uniques);

        // A primer counts as used if over 1% of the reads have it. Fewer matches may be accidental.
        let merged: u64 = samples.values().map(|(_, stats)| stats.merged).sum();
        let mut used: Vec<_> = primers
            .names()
            .enumerate()
            .map(|(at, name)| (Reverse(found[at]), name.to_owned()))
            .filter(|(Reverse(found), _)| 100 * found > merged)
            .collect();
        used.arrange();
        let named = |(sample, (_, filter_stats))| FilterStats {
            sample,
            ..filter_stats
        };
        let mut firsts = libraries
            .iter()
            .filter_map(|library| library.first.entries.first());
        Ok(Self {
            uniques,
            samples: samples.into_iter().map(named).collect(),
            is_paired: libraries.iter().any(|library| library.second.is_some()),
            is_scored: firsts.any(|entry| entry.qualities().is_some()),
            primers: used.into_iter().map(|(_, name)| name).collect(),
            notes,
        })
    }

    /// The distinct sequences that occur at least `size` times.
    pub(super) fn at_least(&self, size: u64) -> &[Unique] {
        &self.uniques[..self.uniques.partition_point(|unique| unique.size >= size)]
    }
}

impl<'a> Batch<'a> {
    fn new(
        library: &'a Library,
        reads: &[Mates<'a>],
        primers: &Primers,
        options: &Settings,
    ) -> Result<Self> {
        let mut batch = Self {
            primers: vec![0; primers.names().count()],
            ..Self::default()
        };
        let (mut x, mut y, mut merged, mut overlapper) =
            <(Read, Read, Merged, Overlapper)>::default();
        for (entry, mate) in reads {
            let labelled = library.has_labels.then(|| label(entry.header)).flatten();
            let sample = entry.sample().or(labelled).unwrap_or(&library.sample);
            let (size, filter_stats) = (entry.size()?, batch.samples.entry(sample).or_default());
            filter_stats.raw += size;
            x.load(entry, library.first.shift)?;
            if let Some((mate, second)) = mate.as_ref().zip(library.second.as_ref()) {
                y.load(mate, second.shift)?;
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
            for primer in found.into_iter().flatten() {
                batch.primers[primer] += size;
            }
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
    let length = options
        .truncate
        .map_or(inside.len(), |length| length.get() as usize);
    let bases = read.bases[inside.clone()].get(..length)?;
    let errors = read.errors[inside].iter().take(length);
    let expected_errors: u64 = errors.map(|&error| u64::from(error)).sum();
    let is_accurate = expected_errors <= options.max_errors.millionths();
    let fits = (MIN_LENGTH..=MAX_LENGTH).contains(&length);
    (fits && is_accurate && are_bases(bases)).then_some(bases)
}

/// The reads of each distinct sequence, by sample.
#[derive(Default)]
struct Counter {
    counts: FxHashMap<Box<[u8]>, Vec<(u32, u64)>>,
    bytes: usize,
}

impl Counter {
    fn add(&mut self, bases: &[u8], sample: u32, size: u64) {
        match self.counts.get_mut(bases) {
            Some(counts) => match counts.iter_mut().rfind(|(own, _)| *own == sample) {
                Some((_, total)) => *total += size,
                None => counts.push((sample, size)),
            },
            None => {
                self.bytes += UNIQUE_BYTES + bases.len();
                self.counts.insert(bases.into(), vec![(sample, size)]);
            }
        }
    }

    fn check(&self, file: &str, limits: &Limits) -> Result<()> {
        if self.bytes as u64 <= limits.bytes {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "{file}: The distinct reads need over {} MB of memory, which is the limit.",
            limits.bytes >> 20
        )))
    }

    /// In canonical order.
    fn uniques(self) -> Vec<Unique> {
        let unique = |(bases, counts): (Box<[u8]>, Vec<(u32, u64)>)| Unique {
            sequence: Sequence::new(&bases).expect("the filter lets only bases pass"),
            size: counts.iter().map(|(_, size)| size).sum(),
            counts,
        };
        let mut uniques: Vec<Unique> = self.counts.into_iter().map(unique).collect();
        uniques.arrange_by(|a, b| (b.size, &a.sequence).cmp(&(a.size, &b.sequence)));
        uniques
    }
}

/// Puts all sequences on one strand, because libraries made by ligation read half of their molecules in reverse.
fn on_one_strand(uniques: Vec<Unique>) -> Vec<Unique> {
    let distinct: Vec<_> = uniques
        .iter()
        .map(|unique| (&unique.sequence, unique.size))
        .collect();
    let oriented = orient(&distinct);
    if oriented.iter().all(|form| !form.is_reversed) {
        return uniques;
    }
    let mut counter = Counter::default();
    for (unique, oriented) in uniques.into_iter().zip(oriented) {
        for (sample, size) in unique.counts {
            counter.add(oriented.sequence.bases(), sample, size);
        }
    }
    counter.uniques()
}
