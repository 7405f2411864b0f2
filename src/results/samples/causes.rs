//! Finds the OTUs that explain why clustering changes a sample, a pair of samples, or the difference between
//! groups.

use super::{CompareSamples, study::Study};
use crate::{results::prelude::*, words};

/// A sequence is typical of a group if the group holds at least this fraction of the sequence's mean relative
/// abundance, and at least two of the group's samples have the sequence.
const TYPICAL: f64 = 0.8;

/// An OTU of several sequences, with the effect of merging them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub otu: u32,
    /// The id of its first record, and that record's lowest name.
    pub id: String,
    pub name: Option<String>,
    /// The size of the effect, as defined for each [`Subject`].
    pub effect: f64,
    /// A short text that says how many of the OTU's sequences are in each sample or group.
    pub account: String,
}

/// OTUs in order of descending effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Causes(pub Vec<Cause>);

impl Causes {
    pub fn table(&self) -> Table {
        let rows = self.0.iter().map(|cause| {
            [
                Clustering::name(cause.otu).into(),
                cause.id.as_str().into(),
                cause.name.as_deref().into(),
                Cell::score(Some(cause.effect)),
                cause.account.as_str().into(),
            ]
        });
        Table::new(
            ["otu", "representative", "name", "effect", "sequences"],
            rows,
        )
    }
}

/// The change to explain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// The effect is the decrease in this sample's Shannon index.
    Sample(String),
    /// The effect is the decrease in the Bray–Curtis distance between these samples.
    Pair([String; 2]),
    /// The OTU's sequences are divided by the group that they are typical of. The effect is the mean relative
    /// abundance of the second largest part, in that part's own group.
    Groups,
}

/// Finds the OTUs behind a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindCauses {
    pub study: CompareSamples,
    pub threshold: Threshold,
    pub subject: Subject,
}

impl Study {
    fn share_in(&self, sequence: u32, sample: usize) -> f64 {
        let counts = &self.counts[sequence as usize];
        counts
            .binary_search_by_key(&(sample as u32), |count| count.0)
            .map_or(0.0, |at| self.share(counts[at]))
    }

    /// The effect on one sample of merging the sequences of `otu`, with its description.
    fn of_sample(&self, otu: &[u32], sample: usize) -> Option<(f64, String)> {
        let shares = otu.iter().map(|&sequence| self.share_in(sequence, sample));
        let shares = Vec::from_iter(shares.filter(|&share| share > 0.0));
        let sum = shares.iter().sum();
        let entropy = |share: &f64| -share * libm::log(*share);
        let decrease = shares.iter().map(entropy).sum::<f64>() - entropy(&sum);
        let (count, percent) = (shares.len(), words::percent(sum));
        (count > 1).then(|| {
            (
                decrease,
                format!("{count} become one OTU, with {percent} of the sample’s reads"),
            )
        })
    }

    /// The effect on the distance between two samples, with its description.
    fn of_pair(&self, otu: &[u32], pair: [usize; 2]) -> Option<(f64, String)> {
        let in_both = |&sequence: &u32| pair.map(|sample| self.share_in(sequence, sample));
        let shares = Vec::from_iter(otu.iter().map(in_both));
        let sums = [0, 1].map(|side| shares.iter().map(|both| both[side]).sum::<f64>());
        let decrease =
            sums[0].min(sums[1]) - shares.iter().map(|both| both[0].min(both[1])).sum::<f64>();
        (decrease > 1e-12).then(|| {
            let [a, b] = [0, 1].map(|side| {
                let count = shares.iter().filter(|both| both[side] > 0.0).count();
                format!(
                    "{count} in {} ({} of that sample’s reads)",
                    self.sample_set.samples[pair[side]].name,
                    words::percent(sums[side])
                )
            });
            (decrease, format!("{a}; {b}"))
        })
    }

    /// The effect on the difference between groups, with its description. `sizes` has each group's number of
    /// samples.
    fn of_groups(&self, otu: &[u32], sizes: &[f64]) -> Option<(f64, String)> {
        // For each group, the number of its typical sequences and the sum of their mean relative abundances.
        let mut parts = vec![(0, 0.0); sizes.len()];
        for &sequence in otu {
            let mut means = vec![(0, 0.0); sizes.len()];
            for &count in &self.counts[sequence as usize] {
                if let Some(group) = self.sample_set.samples[count.0 as usize].group {
                    means[group] = (
                        means[group].0 + 1,
                        means[group].1 + self.share(count) / sizes[group],
                    );
                }
            }
            let all: f64 = means.iter().map(|(_, mean)| mean).sum();
            let is_typical = |&(samples, mean): &(i32, f64)| samples > 1 && mean >= TYPICAL * all;
            if let Some(group) = means.iter().position(is_typical) {
                parts[group] = (parts[group].0 + 1, parts[group].1 + means[group].1);
            }
        }
        let named = parts.into_iter().zip(&self.sample_set.groups);
        let mut parts = Vec::from_iter(named.filter(|((count, _), _)| *count > 0));
        parts.arrange_by(|a, b| b.0.1.total_cmp(&a.0.1));
        let descriptions = parts.iter().map(|((count, share), group)| {
            format!(
                "{count} typical of {group} ({} of that group’s reads)",
                words::percent(*share)
            )
        });
        Some((parts.get(1)?.0.1, Vec::from_iter(descriptions).join("; ")))
    }
}

impl Query for FindCauses {
    type Answer = Causes;

    fn answer(&self, pipeline: &Pipeline) -> Result<Causes> {
        let study = Study::of(pipeline, &self.study.design)?;
        let (sample_set, analysis) = (&study.sample_set, pipeline.analysis()?);
        let otus = analysis.cluster(self.study.method, self.threshold, pipeline.progress)?;
        let size = |group| sample_set.group_size(Some(group)) as f64;
        let sizes = Vec::from_iter((0..sample_set.groups.len()).map(size));
        let chosen = match &self.subject {
            Subject::Sample(name) => vec![sample_set.find(name)?],
            Subject::Pair([a, b]) => vec![sample_set.find(a)?, sample_set.find(b)?],
            Subject::Groups => Vec::new(),
        };
        let cause = |(otu, sequences): (u32, Vec<u32>)| {
            let (effect, account) = match chosen[..] {
                [sample] => study.of_sample(&sequences, sample),
                [a, b] => study.of_pair(&sequences, [a, b]),
                _ => study.of_groups(&sequences, &sizes),
            }?;
            let first = analysis.dataset().representative(sequences[0]);
            Some(Cause {
                otu,
                id: first.id.clone(),
                name: first.marked_name(),
                effect,
                account,
            })
        };
        let merged = (0..).zip(otus.groups()).filter(|(_, otu)| otu.len() > 1);
        let mut causes = Vec::from_iter(merged.filter_map(cause));
        causes.arrange_by(|a, b| b.effect.total_cmp(&a.effect));
        Ok(Causes(causes))
    }
}
