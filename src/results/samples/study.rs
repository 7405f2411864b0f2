//! Chooses the samples to compare, assigns their groups, and rarefies their counts.

use std::{collections::BTreeSet, fmt, num::NonZeroU32, str::FromStr, sync::Arc};

use rand::{SeedableRng, seq::index};
use rand_pcg::Pcg64;
use sha2::{Digest, Sha256};

use crate::{
    input::Factor,
    parallel::Parallel,
    results::prelude::*,
    settings::Step,
    words::{count, counted, listed, same_name, shortened},
};

/// A sample counts as failed if the median sample has more than this many times as many reads.
const FAILED: u64 = 5;
/// A sample is nearly empty if it has under this many reads, and the largest sample has this many times as many.
const NEARLY_EMPTY: u64 = 100;
/// The distances of more samples would take minutes.
const MOST_SAMPLES: usize = 2_000;
/// Drawing more reads from a sample would take too much memory.
const DEEPEST: u64 = 10_000_000;

/// How many reads each sample keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    Reads(NonZeroU32),
    /// Nothing is rarefied.
    All,
}

impl fmt::Display for Depth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reads(reads) => reads.fmt(formatter),
            Self::All => formatter.write_str("all"),
        }
    }
}

impl FromStr for Depth {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text.trim() {
            all if all.eq_ignore_ascii_case("all") => Ok(Self::All),
            reads => reads
                .replace([',', ' ', '_'], "")
                .parse()
                .map(Self::Reads)
                .map_err(|_| {
                    format!("“{text}” is not a depth. Give a whole number of reads, or “all”")
                }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Design {
    /// Rarefy each sample to N reads, or keep all reads [default: the depth of the smallest sample, after
    /// excluding samples under a fifth of the median depth]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N|all"))]
    pub depth: Option<Depth>,
    /// The metadata column to group the samples by, or `none` [default: the first text column that divides the
    /// samples into two or more groups]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    /// Its index in [`SampleSet::groups`].
    pub group: Option<usize>,
    /// The number of reads after rarefying.
    pub reads: u64,
}

/// Which samples are compared, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleSet {
    pub samples: Vec<Sample>,
    /// The number of reads in every sample, if the samples were rarefied.
    pub depth: Option<u64>,
    /// The name and the number of reads of each sample that was excluded for having too few.
    pub dropped: Vec<(String, u64)>,
    /// The metadata columns that the samples can be grouped by.
    pub columns: Vec<String>,
    /// The column that they are grouped by.
    pub column: Option<String>,
    /// The names of the groups, sorted.
    pub groups: Vec<String>,
}

impl SampleSet {
    const NOT_RAREFIED: &str = "The samples are not rarefied, so those with more reads look richer. \
        Distances use relative abundances.";

    pub fn group_of(&self, sample: &Sample) -> Option<&str> {
        Some(&self.groups[sample.group?])
    }

    /// The number of samples in a group, or without a group if `group` is `None`.
    pub(super) fn group_size(&self, group: Option<usize>) -> usize {
        self.samples
            .iter()
            .filter(|sample| sample.group == group)
            .count()
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        let index = self.samples.iter().position(|sample| sample.name == name);
        index.ok_or_else(|| {
            Error::unsuitable(format!(
                "“{}” is not among the samples that are compared. Check its spelling, and that it has \
                 enough reads.",
                shortened(name)
            ))
        })
    }

    /// What was done to the samples, in whole sentences.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![match self.depth.map(|depth| counted(depth, "read")) {
            Some(reads) if self.samples.len() == 1 => format!("One sample is rarefied to {reads}."),
            Some(reads) => format!(
                "Each of {} is rarefied to {reads}.",
                counted(self.samples.len(), "sample")
            ),
            None => Self::NOT_RAREFIED.to_owned(),
        }];
        if !self.dropped.is_empty() {
            let describe = |(name, reads): &(String, u64)| format!("{name} ({})", count(*reads));
            let names = Vec::from_iter(self.dropped.iter().map(describe)).join(", ");
            notes.push(format!("Excluded for having too few reads: {names}."));
        }
        let Some(column) = &self.column else {
            return notes;
        };
        let groups = counted(self.groups.len(), "group");
        notes.push(format!(
            "The column “{column}” divides the samples into {groups}."
        ));
        if let ungrouped @ 1.. = self.group_size(None) {
            let samples = counted(ungrouped, "sample");
            notes.push(format!("R² excludes {samples} without a group."));
        }
        let lone = (0..self.groups.len()).filter(|&group| self.group_size(Some(group)) == 1);
        let lone = Vec::from_iter(lone.map(|group| self.groups[group].as_str()));
        if !lone.is_empty() {
            let names = listed(lone);
            notes.push(format!(
                "A group with only one sample inflates R². This applies to {names}."
            ));
        }
        notes
    }
}

/// The samples that are compared, with their counts.
pub(super) struct Study {
    pub sample_set: SampleSet,
    /// For each distinct sequence, its `(sample, reads)` counts in order of sample.
    pub counts: Vec<Vec<(u32, u64)>>,
}

impl Study {
    pub fn of(pipeline: &Pipeline, design: &Design) -> Result<Arc<Self>> {
        let key = (pipeline.key(Step::Preparing), design);
        pipeline.cache.get_or_make(&key, || {
            let (dataset, collection) = (pipeline.dataset()?, pipeline.collection()?);
            let seed = pipeline.settings.seed;
            let study = Self::new(&dataset, &collection.factors, design, seed)?;
            let bytes = study
                .counts
                .iter()
                .map(|row| size_of_val(&row[..]) as u64)
                .sum();
            Ok((study, bytes))
        })
    }

    fn new(dataset: &Dataset, factors: &[Factor], design: &Design, seed: u64) -> Result<Self> {
        let mut columns = vec![Vec::<(u32, u64)>::new(); dataset.samples.len()];
        for member in &dataset.members {
            for &(sample, reads) in &member.counts {
                match columns[sample as usize].last_mut() {
                    Some(last) if last.0 == member.sequence => last.1 += reads,
                    _ => columns[sample as usize].push((member.sequence, reads)),
                }
            }
        }
        if columns.is_empty() {
            return Err(Error::unsuitable(
                "This data has no counts by sample. Open a count table together with the sequences.",
            ));
        }
        let total = |column: &Vec<(u32, u64)>| column.iter().map(|(_, reads)| reads).sum::<u64>();
        let totals = Vec::from_iter(columns.iter().map(total));
        let mut sizes = Vec::from_iter(totals.iter().copied().filter(|&reads| reads > 0));
        sizes.arrange();
        // Blanks may be the majority, so nearly empty samples do not count towards the median.
        let most = sizes.last().copied().unwrap_or(0);
        sizes.retain(|&reads| reads >= NEARLY_EMPTY.min(most / NEARLY_EMPTY));
        let twice_median = sizes
            .get(sizes.len() / 2)
            .map_or(0, |upper| upper + sizes[(sizes.len() - 1) / 2]);
        let depth = match design.depth {
            None => sizes
                .into_iter()
                .find(|reads| 2 * FAILED * reads >= twice_median),
            Some(Depth::Reads(reads)) => Some(reads.get().into()),
            Some(Depth::All) => None,
        };
        let (kept, dropped): (Vec<usize>, Vec<usize>) =
            (0..totals.len()).partition(|&at| totals[at] >= depth.unwrap_or(1));
        if kept.is_empty() {
            return Err(Error::unsuitable(format!(
                "No sample has that many reads. The largest sample has {}.",
                counted(most, "read")
            )));
        } else if kept.len() > MOST_SAMPLES {
            return Err(Error::unsuitable(format!(
                "This data has too many samples to compare. The limit is {}.",
                counted(MOST_SAMPLES, "sample")
            )));
        } else if depth.is_some_and(|depth| depth > DEEPEST || most > u64::from(u32::MAX)) {
            return Err(Error::unsuitable(format!(
                "These samples have too many reads to rarefy. The limit is {}. Set the depth to “all”.",
                counted(DEEPEST, "read")
            )));
        }
        if let Some(depth) = depth {
            let deeper = columns
                .iter_mut()
                .zip(&dataset.samples)
                .zip(&totals)
                .filter(|(_, total)| **total > depth);
            deeper.par_map(|((column, name), &total)| {
                rarefy(column, total, depth, &format!("{seed}\n{name}"))
            });
        }
        let mut counts = vec![Vec::new(); dataset.sequences.len()];
        for (sample, &at) in (0..).zip(&kept) {
            for &(sequence, reads) in columns[at].iter().filter(|count| count.1 > 0) {
                counts[sequence as usize].push((sample, reads));
            }
        }

        let factor = factor(factors, &kept, design.group.as_deref())?;
        let groups = Vec::from_iter(
            factor
                .map(|factor| levels(factor, &kept))
                .unwrap_or_default(),
        );
        let sample = |&at: &usize| Sample {
            name: dataset.samples[at].clone(),
            group: factor
                .and_then(|factor| groups.binary_search(&factor.values[at].as_ref()?).ok()),
            reads: depth.unwrap_or(totals[at]),
        };
        let sample_set = SampleSet {
            samples: kept.iter().map(sample).collect(),
            depth,
            dropped: dropped
                .iter()
                .map(|&at| (dataset.samples[at].clone(), totals[at]))
                .collect(),
            columns: factors.iter().map(|factor| factor.name.clone()).collect(),
            column: factor.map(|factor| factor.name.clone()),
            groups: groups.into_iter().cloned().collect(),
        };
        Ok(Self { sample_set, counts })
    }

    /// The total reads of `sequences` in each sample that has any.
    pub fn sum(&self, sequences: &[u32]) -> Vec<(u32, u64)> {
        let mut all = Vec::from_iter(
            sequences
                .iter()
                .flat_map(|&sequence| &self.counts[sequence as usize]),
        );
        all.arrange_by_key(|count| count.0);
        all.chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.iter().map(|count| count.1).sum()))
            .collect()
    }

    /// Converts a count of reads in a sample to a relative abundance.
    pub fn share(&self, (sample, reads): (u32, u64)) -> f64 {
        reads as f64 / self.sample_set.samples[sample as usize].reads as f64
    }
}

/// Keeps `depth` of a sample's reads, drawn without replacement. Each sample has its own seed, so the draw
/// does not depend on the other samples.
fn rarefy(counts: &mut [(u32, u64)], total: u64, depth: u64, seed: &str) {
    let mut random = Pcg64::from_seed(Sha256::digest(seed).into());
    let mut drawn = index::sample(&mut random, total as usize, depth as usize).into_vec();
    drawn.sort_unstable();
    let (mut rest, mut end) = (&drawn[..], 0);
    for (_, reads) in counts {
        end += *reads;
        let kept = rest.partition_point(|&read| (read as u64) < end);
        (*reads, rest) = (kept as u64, &rest[kept..]);
    }
}

fn levels<'a>(factor: &'a Factor, samples: &[usize]) -> BTreeSet<&'a String> {
    samples
        .iter()
        .filter_map(|&at| factor.values[at].as_ref())
        .collect()
}

/// The metadata column that the user asked for. By default it is the first column that forms at least two
/// groups, and does not give every sample a group of its own.
fn factor<'a>(
    factors: &'a [Factor],
    samples: &[usize],
    asked: Option<&str>,
) -> Result<Option<&'a Factor>> {
    let Some(name) = asked else {
        let makes = |factor: &Factor, most| {
            !factor.is_numeric && (2..=most).contains(&levels(factor, samples).len())
        };
        return Ok([samples.len() / 2, samples.len() - 1]
            .into_iter()
            .find_map(|most| factors.iter().find(|factor| makes(factor, most))));
    };
    let exact = factors.iter().find(|factor| factor.name == name);
    match exact.or(factors.iter().find(|factor| same_name(&factor.name, name))) {
        None if name == "none" => Ok(None),
        None if factors.is_empty() => Err(Error::unsuitable(
            "To group the samples, open a metadata table that has a column of sample names.",
        )),
        None => Err(Error::unsuitable(format!(
            "The metadata has no column “{}”. Its columns are {}.",
            shortened(name),
            Vec::from_iter(factors.iter().map(|factor| factor.name.as_str())).join(", ")
        ))),
        found => Ok(found),
    }
}
