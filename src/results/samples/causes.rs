//! The OTUs whose merging moves a sample or a pair, and those that lump what groups do not share.

use super::{CompareSamples, study::Study};
use crate::{results::prelude::*, words};

/// A sequence is typical of a group that has this much of its mean share, in two or more samples.
const TYPICAL: f64 = 0.8;

/// An OTU of several sequences, and what its merging does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub otu: u32,
    /// The id of its first record, and that record's lowest name.
    pub id: String,
    pub name: Option<String>,
    /// How much it matters.
    pub effect: f64,
    /// Which of its sequences are where.
    pub account: String,
}

/// Some OTUs, the one that matters most first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Causes(pub Vec<Cause>);

impl Causes {
    /// `otu representative name effect sequences`.
    pub fn table(&self) -> Table {
        let rows = self.0.iter().map(|it| {
            [
                Clustering::name(it.otu).into(),
                it.id.as_str().into(),
                it.name.as_deref().into(),
                Cell::score(Some(it.effect)),
                it.account.as_str().into(),
            ]
        });
        Table::new(
            ["otu", "representative", "name", "effect", "sequences"],
            rows,
        )
    }
}

/// What is to be explained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// The effect is the fall of its Shannon index.
    Sample(String),
    /// It is the fall of their distance.
    Pair([String; 2]),
    /// It is the mean share, in its own group, of the second most telling part of the OTU.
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
            .binary_search_by_key(&(sample as u32), |it| it.0)
            .map_or(0.0, |at| self.share(counts[at]))
    }

    /// What merging some sequences does to a sample.
    fn of_sample(&self, otu: &[u32], sample: usize) -> Option<(f64, String)> {
        let shares = Vec::from_iter(
            otu.iter()
                .map(|&it| self.share_in(it, sample))
                .filter(|&it| it > 0.0),
        );
        let (sum, surprise) = (shares.iter().sum(), |it: &f64| -it * libm::log(*it));
        let fall = shares.iter().map(surprise).sum::<f64>() - surprise(&sum);
        (shares.len() > 1).then(|| {
            (
                fall,
                format!(
                    "{} become one, with {} of its reads",
                    shares.len(),
                    words::percent(sum)
                ),
            )
        })
    }

    /// What it does to a pair.
    fn of_pair(&self, otu: &[u32], pair: [usize; 2]) -> Option<(f64, String)> {
        let shares = Vec::from_iter(
            otu.iter()
                .map(|&it| pair.map(|sample| self.share_in(it, sample))),
        );
        let sums = [0, 1].map(|side| shares.iter().map(|it| it[side]).sum::<f64>());
        let fall = sums[0].min(sums[1]) - shares.iter().map(|it| it[0].min(it[1])).sum::<f64>();
        (fall > 1e-12).then(|| {
            let [a, b] = [0, 1].map(|side| {
                let count = shares.iter().filter(|it| it[side] > 0.0).count();
                format!(
                    "{count} in {} ({} of its reads)",
                    self.sample_set.samples[pair[side]].name,
                    words::percent(sums[side])
                )
            });
            (fall, format!("{a}; {b}"))
        })
    }

    /// What it hides of the groups, which have `sizes`.
    fn of_groups(&self, otu: &[u32], sizes: &[f64]) -> Option<(f64, String)> {
        // For each group, its typical sequences and the sum of their mean shares there.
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
            let all: f64 = means.iter().map(|it| it.1).sum();
            if let Some(group) = means
                .iter()
                .position(|it| it.0 > 1 && it.1 >= TYPICAL * all)
            {
                parts[group] = (parts[group].0 + 1, parts[group].1 + means[group].1);
            }
        }
        let mut parts = Vec::from_iter(
            parts
                .into_iter()
                .zip(&self.sample_set.groups)
                .filter(|it| it.0.0 > 0),
        );
        parts.arrange_by(|a, b| b.0.1.total_cmp(&a.0.1));
        let told = parts.iter().map(|((count, share), group)| {
            format!(
                "{count} of {group} ({} of its reads)",
                words::percent(*share)
            )
        });
        Some((parts.get(1)?.0.1, Vec::from_iter(told).join("; ")))
    }
}

impl Query for FindCauses {
    type Answer = Causes;

    fn answer(&self, pipeline: &Pipeline) -> Result<Causes> {
        let (study, analysis) = (
            Study::of(pipeline, &self.study.design)?,
            pipeline.analysis()?,
        );
        let (sample_set, otus) = (
            &study.sample_set,
            analysis.cluster(self.study.method, self.threshold, pipeline.progress)?,
        );
        let size = |group| {
            sample_set
                .samples
                .iter()
                .filter(|it| it.group == Some(group))
                .count() as f64
        };
        let (sizes, chosen) = (
            Vec::from_iter((0..sample_set.groups.len()).map(size)),
            match &self.subject {
                Subject::Sample(name) => vec![sample_set.find(name)?],
                Subject::Pair([a, b]) => vec![sample_set.find(a)?, sample_set.find(b)?],
                Subject::Groups => Vec::new(),
            },
        );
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
                name: first.taxonomy.lowest().map(|it| first.marked(it)),
                effect,
                account,
            })
        };
        let mut causes = Vec::from_iter(
            (0..)
                .zip(otus.groups())
                .filter(|it| it.1.len() > 1)
                .filter_map(cause),
        );
        causes.arrange_by(|a, b| b.effect.total_cmp(&a.effect));
        Ok(Causes(causes))
    }
}
