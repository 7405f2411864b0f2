//! The samples that are compared: their groups, and their counts once rarefied.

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

/// A sample has failed if the median sample has over this many times its reads.
const FAILED: u64 = 5;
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
                    format!("“{text}” is not a depth: use a whole number of reads, or all")
                }),
        }
    }
}

/// How samples are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Design {
    /// Rarefy each sample to N reads, or not at all [default: the smallest sample that has a fifth of the median's reads]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N|all"))]
    pub depth: Option<Depth>,
    /// The column of the metadata to group by, or none [default: the first that makes groups]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub group: Option<String>,
}

/// One sample that is compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    /// Its index in [`SampleSet::groups`].
    pub group: Option<usize>,
    /// Those that it keeps.
    pub reads: u64,
}

/// Which samples are compared, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleSet {
    pub samples: Vec<Sample>,
    /// The reads of each, if they were rarefied.
    pub depth: Option<u64>,
    /// Those with too few reads, each with how many it has.
    pub dropped: Vec<(String, u64)>,
    /// The columns that samples can be grouped by, and the one that they are.
    pub columns: Vec<String>,
    pub column: Option<String>,
    /// Sorted.
    pub groups: Vec<String>,
}

impl SampleSet {
    pub fn group_of(&self, sample: &Sample) -> Option<&str> {
        Some(&self.groups[sample.group?])
    }

    /// The place of a sample, by its name.
    pub fn find(&self, name: &str) -> Result<usize> {
        (self.samples.iter().position(|it| it.name == name)).ok_or_else(|| {
            Error::unsuitable(format!(
                "“{}” is not among the samples that are compared.",
                shortened(name)
            ))
        })
    }

    /// What was done to the samples, in whole sentences.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![match self.depth {
            Some(depth) if self.samples.len() == 1 => format!("One sample is rarefied to {}.", counted(depth, "read")),
            Some(depth) => format!("Each of {} is rarefied to {}.", counted(self.samples.len(), "sample"), counted(depth, "read")),
            None => "Nothing is rarefied, so a deeper sample looks richer. Distances are between shares.".to_owned(),
        }];
        let dropped = Vec::from_iter(
            self.dropped
                .iter()
                .map(|(name, reads)| format!("{name} ({})", count(*reads))),
        );
        notes.extend(
            (!dropped.is_empty())
                .then(|| format!("Left out for too few reads: {}.", dropped.join(", "))),
        );
        let Some(column) = &self.column else {
            return notes;
        };
        let size = |group| self.samples.iter().filter(|it| it.group == group).count();
        let lone = Vec::from_iter(
            (0..self.groups.len())
                .filter(|&it| size(Some(it)) == 1)
                .map(|it| self.groups[it].as_str()),
        );
        notes.push(format!(
            "By {column}, they form {}.",
            counted(self.groups.len(), "group")
        ));
        notes.extend((size(None) > 0).then(|| {
            format!(
                "In no group, and so not in R²: {}.",
                counted(size(None), "sample")
            )
        }));
        notes.extend((!lone.is_empty()).then(|| {
            format!(
                "A group of one sample has no spread, which inflates R²: {}.",
                listed(lone)
            )
        }));
        notes
    }
}

/// The samples that are compared, with their counts.
pub(super) struct Study {
    pub sample_set: SampleSet,
    /// For each distinct sequence, the samples that have it, rising, each with its reads.
    pub counts: Vec<Vec<(u32, u64)>>,
}

impl Study {
    pub fn of(pipeline: &Pipeline, design: &Design) -> Result<Arc<Self>> {
        pipeline
            .cache
            .get_or_make(&(pipeline.key(Step::Preparing), design), || {
                let study = Self::new(
                    &*pipeline.dataset()?,
                    &pipeline.collection()?.factors,
                    design,
                    pipeline.settings.seed,
                )?;
                let bytes = study
                    .counts
                    .iter()
                    .map(|it| size_of_val(&it[..]) as u64)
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
                "This data has no counts by sample. Open its count table with it.",
            ));
        }
        let totals = Vec::from_iter(
            columns
                .iter()
                .map(|it| it.iter().map(|it| it.1).sum::<u64>()),
        );
        let mut sizes = Vec::from_iter(totals.iter().copied().filter(|&reads| reads > 0));
        sizes.arrange();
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
        let most = totals.iter().copied().max().unwrap_or(0);
        if kept.is_empty() {
            return Err(Error::unsuitable(format!(
                "No sample is that deep: the largest has {}.",
                counted(most, "read")
            )));
        } else if kept.len() > MOST_SAMPLES {
            return Err(Error::unsuitable(format!(
                "The data has over {}, which is the limit for comparing them.",
                counted(MOST_SAMPLES, "sample")
            )));
        } else if depth.is_some_and(|it| it > DEEPEST || most > u64::from(u32::MAX)) {
            return Err(Error::unsuitable(format!(
                "These samples are too deep to rarefy: the limit is {}. Use the depth “all”.",
                counted(DEEPEST, "read")
            )));
        }
        if let Some(depth) = depth {
            let deeper = columns
                .iter_mut()
                .zip(&dataset.samples)
                .zip(&totals)
                .filter(|it| *it.1 > depth);
            deeper.par_map(|((column, name), &total)| {
                rarefy(column, total, depth, &format!("{seed}\n{name}"))
            });
        }
        let mut counts = vec![Vec::new(); dataset.sequences.len()];
        for (sample, &at) in (0..).zip(&kept) {
            for &(sequence, reads) in columns[at].iter().filter(|it| it.1 > 0) {
                counts[sequence as usize].push((sample, reads));
            }
        }

        let factor = factor(factors, &kept, design.group.as_deref())?;
        let groups = Vec::from_iter(factor.map(|it| levels(it, &kept)).unwrap_or_default());
        let sample = |&at: &usize| Sample {
            name: dataset.samples[at].clone(),
            group: factor.and_then(|it| groups.binary_search(&it.values[at].as_ref()?).ok()),
            reads: depth.unwrap_or(totals[at]),
        };
        let sample_set = SampleSet {
            samples: kept.iter().map(sample).collect(),
            depth,
            dropped: dropped
                .iter()
                .map(|&at| (dataset.samples[at].clone(), totals[at]))
                .collect(),
            columns: factors.iter().map(|it| it.name.clone()).collect(),
            column: factor.map(|it| it.name.clone()),
            groups: groups.into_iter().cloned().collect(),
        };
        Ok(Self { sample_set, counts })
    }

    /// The reads of some sequences together, by sample.
    pub fn sum(&self, sequences: &[u32]) -> Vec<(u32, u64)> {
        let mut all = Vec::from_iter(sequences.iter().flat_map(|&it| &self.counts[it as usize]));
        all.arrange_by_key(|it| it.0);
        all.chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.iter().map(|it| it.1).sum()))
            .collect()
    }

    /// What share of a sample so many reads are.
    pub fn share(&self, (sample, reads): (u32, u64)) -> f64 {
        reads as f64 / self.sample_set.samples[sample as usize].reads as f64
    }
}

/// Keeps `depth` of a sample's reads, drawn without replacement. No other sample has a say in which.
fn rarefy(counts: &mut [(u32, u64)], total: u64, depth: u64, seed: &str) {
    let mut drawn = index::sample(
        &mut Pcg64::from_seed(Sha256::digest(seed).into()),
        total as usize,
        depth as usize,
    )
    .into_vec();
    drawn.sort_unstable();
    let (mut rest, mut end) = (&drawn[..], 0);
    for (_, reads) in counts {
        end += *reads;
        let kept = rest.partition_point(|&it| (it as u64) < end);
        (*reads, rest) = (kept as u64, &rest[kept..]);
    }
}

fn levels<'a>(factor: &'a Factor, samples: &[usize]) -> BTreeSet<&'a String> {
    samples
        .iter()
        .filter_map(|&at| factor.values[at].as_ref())
        .collect()
}

/// The column that was asked for, or else the first that has two or more groups, and some with several samples.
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
            .find_map(|most| factors.iter().find(|it| makes(it, most))));
    };
    match factors
        .iter()
        .find(|it| it.name == name)
        .or(factors.iter().find(|it| same_name(&it.name, name)))
    {
        None if name == "none" => Ok(None),
        None if factors.is_empty() => Err(Error::unsuitable(
            "Grouping takes a sheet of metadata, with a column of the samples' names.",
        )),
        None => Err(Error::unsuitable(format!(
            "The metadata has no column “{}”. It has {}.",
            shortened(name),
            Vec::from_iter(factors.iter().map(|it| it.name.as_str())).join(", ")
        ))),
        found => Ok(found),
    }
}
