//! Checks OTUs against the true sequences of a mock community.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{NamedSequence, chimera::Parents, greedy::within};
use crate::{
    Arrange, Error, Result, Threshold,
    align::{Hit, Identity, Wanted, search},
    input::{Collection, Record},
    prepare::strand::orient,
    progress::{Progress, Stage},
    sequence::Sequence,
    string_enum,
    table::Table,
    words::{count, counted, listed, shortened},
};

/// The limit on true sequences. A mock community has a few dozen.
const MAX_TRUTH: usize = 2_000;

/// How an OTU relates to the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// Identical to all or part of a true sequence.
    Exact,
    /// Within 97% of a true sequence.
    Near,
    /// Made of pieces of several true sequences.
    Chimeric,
    /// A contaminant, or a read with many errors.
    Other,
}

string_enum!(
    Class,
    "a class of OTU",
    Exact = "exact",
    Near = "near",
    Chimeric = "chimeric",
    Other = "other"
);

/// The classification of one OTU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub otu: String,
    pub class: Class,
    /// The true sequences that are most similar to it, or a chimera's first and last parent.
    pub sources: Vec<String>,
    /// Its identity with the nearest true sequence, if that is at least 70%.
    pub identity: Option<Identity>,
}

/// What became of one true sequence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    pub name: String,
    /// The most identical OTU, if that is at least 70%.
    pub nearest: Option<(String, Identity)>,
}

impl Found {
    /// Whether no OTU matches it exactly.
    pub fn is_missed(&self) -> bool {
        self.nearest
            .as_ref()
            .is_none_or(|(_, identity)| *identity < Identity::FULL)
    }
}

/// OTUs, judged by the truth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mock {
    /// In the order of the OTUs.
    pub verdicts: Vec<Verdict>,
    /// Sorted by name.
    pub truth: Vec<Found>,
    /// The sample that was checked, if the data has several.
    pub sample: Option<String>,
    /// All the samples of the data.
    pub samples: Vec<String>,
}

impl Mock {
    /// The sample name that means all samples together.
    pub const POOLED: &str = "all";

    /// Classifies each record of one sample, the most abundant first. If no `sample` is named, it picks the
    /// likeliest mock: the sample with the highest product of exact OTUs and the fraction of reads in those
    /// OTUs.
    pub fn of(
        otus: &Collection,
        sample: Option<&str>,
        truth: &[NamedSequence],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let reads = |record: &Record, sample: Option<usize>| {
            let Some(sample) = sample else {
                return record.size;
            };
            let found = record.counts.iter().find(|(at, _)| *at as usize == sample);
            found.map_or(0, |&(_, reads)| reads)
        };
        let present = |sample: Option<usize>| {
            let mut records = Vec::from_iter(&otus.records);
            records.retain(|record| sample.is_none() || reads(record, sample) > 0);
            records.arrange_by_key(|record| (Reverse(reads(record, sample)), &record.id));
            records
        };
        let check = |sample| {
            let named = present(sample).into_iter().map(NamedSequence::by_id);
            Self::new(&Vec::from_iter(named), truth, progress)
        };
        let index_of = |name: &str| otus.samples.iter().position(|other| other == name);
        let chosen = match sample.map(|name| (name, index_of(name))) {
            Some((Self::POOLED, None)) => None,
            Some((name, None)) => {
                let known = match otus.samples.is_empty() {
                    true => "no samples".to_owned(),
                    false => listed(otus.samples.iter().map(String::as_str)),
                };
                let name = shortened(name);
                let text = format!("There is no sample “{name}”. The data has {known}.");
                return Err(Error::unsuitable(text));
            }
            Some((_, place)) => place,
            None if otus.samples.len() < 2 => None,
            None => {
                let mut sums = vec![[0.0; 3]; otus.samples.len()];
                for (record, verdict) in present(None).into_iter().zip(check(None)?.verdicts) {
                    let exact = f64::from(verdict.class == Class::Exact);
                    for &(sample, reads) in &record.counts {
                        let [count, right, all] = sums[sample as usize];
                        sums[sample as usize] = [
                            count + exact,
                            right + exact * reads as f64,
                            all + reads as f64,
                        ];
                    }
                }
                let fit = |at: usize| sums[at][0] * sums[at][1] / sums[at][2].max(1.0);
                (0..sums.len())
                    .rev()
                    .max_by(|&a, &b| fit(a).total_cmp(&fit(b)))
            }
        };
        let sample = chosen.map(|at| otus.samples[at].clone());
        Ok(Self {
            sample,
            samples: otus.samples.clone(),
            ..check(chosen)?
        })
    }

    /// Classifies each OTU. The true sequences may be longer than the OTUs, and on either strand.
    pub fn new(
        otus: &[NamedSequence],
        truth: &[NamedSequence],
        progress: &dyn Progress,
    ) -> Result<Self> {
        NamedSequence::check(otus).and(NamedSequence::check(truth))?;
        if truth.len() > MAX_TRUTH {
            return Err(Error::unsuitable(format!(
                "There are {}, and the limit is {}. Give only the sequences of the mock community.",
                counted(truth.len(), "true sequence"),
                count(MAX_TRUTH as u64)
            )));
        }
        let mut truth: Vec<&NamedSequence> = truth.iter().collect();
        truth.arrange_by_key(|gene| (&gene.name, &gene.sequence));
        let all = otus.iter().chain(truth.iter().copied());
        let oriented = orient(&all.map(|named| (&named.sequence, 1)).collect::<Vec<_>>());
        let oriented: Vec<&Sequence> = oriented.iter().map(|form| &form.sequence).collect();
        let (queries, targets) = oriented.split_at(otus.len());
        let mut parents = Parents::default();
        targets.iter().for_each(|target| parents.push(target));

        progress.begin(Stage::Aligning, (2 * otus.len() + truth.len()) as u64);
        let floor = within(Threshold::MIN);
        let hits = search(queries, targets, floor, Wanted::Best, progress, |hits| hits)?;
        let first = |hits: Vec<Hit>| {
            hits.first()
                .map(|hit| (otus[hit.reference as usize].name.clone(), hit.identity))
        };
        let found = search(targets, queries, floor, Wanted::Best, progress, first)?;
        let mut verdicts = Vec::new();
        for ((otu, query), hits) in otus.iter().zip(queries).zip(hits) {
            let (class, sources) = classify(query, &hits, &parents, truth.len());
            verdicts.push(Verdict {
                otu: otu.name.clone(),
                class,
                sources: sources.iter().map(|&at| truth[at].name.clone()).collect(),
                identity: hits.first().map(|hit| hit.identity),
            });
            progress.advance(1)?;
        }
        let truth = truth.iter().zip(found).map(|(gene, nearest)| Found {
            name: gene.name.clone(),
            nearest,
        });
        let truth = truth.collect();
        Ok(Self {
            verdicts,
            truth,
            sample: None,
            samples: Vec::new(),
        })
    }

    /// How many OTUs are of a class.
    pub fn count(&self, class: Class) -> u64 {
        self.verdicts
            .iter()
            .filter(|verdict| verdict.class == class)
            .count() as u64
    }

    /// The names of the true sequences that no OTU matches exactly.
    pub fn missed(&self) -> Vec<&str> {
        let missed = self.truth.iter().filter(|gene| gene.is_missed());
        missed.map(|gene| gene.name.as_str()).collect()
    }

    /// The counts, in two sentences.
    pub fn summary(&self) -> String {
        let classes = Class::ALL.map(|class| format!("{} {class}", count(self.count(class))));
        let all = counted(self.truth.len(), "true sequence");
        let missed = match self.missed() {
            names if names.is_empty() => format!("Missed none of the {all}"),
            names => format!("Missed {} of {all}: {}", names.len(), listed(names)),
        };
        let otus = counted(self.verdicts.len(), "OTU");
        let sample = self.sample.as_ref();
        let place = sample.map_or(String::new(), |name| format!(" in the sample {name}"));
        format!("{otus}{place}: {}. {missed}.", classes.join(", "))
    }

    /// A table with a row for each OTU, and then a row for each missed true sequence with its nearest OTU's
    /// identity.
    pub fn table(&self) -> Table {
        let otus = self.verdicts.iter().map(|verdict| {
            let joint = if verdict.class == Class::Chimeric {
                " + "
            } else {
                ", "
            };
            let sources = Some(verdict.sources.join(joint)).filter(|names| !names.is_empty());
            let otu = Some(verdict.otu.as_str());
            (otu, verdict.class.name(), sources, verdict.identity)
        });
        let missed = self
            .truth
            .iter()
            .filter(|gene| gene.is_missed())
            .map(|gene| {
                let identity = gene.nearest.as_ref().map(|nearest| nearest.1);
                (None, "missed", Some(gene.name.clone()), identity)
            });
        let rows = otus.chain(missed).map(|(otu, class, truth, identity)| {
            [otu.into(), class.into(), truth.into(), identity.into()]
        });
        Table::new(["otu", "class", "truth", "identity"], rows)
    }
}

/// The class of an OTU, and its sources among the `count` true sequences.
fn classify(otu: &Sequence, hits: &[Hit], parents: &Parents, count: usize) -> (Class, Vec<usize>) {
    let Some(best) = hits.first().map(|hit| hit.identity) else {
        return (Class::Other, Vec::new());
    };
    // A single difference counts as an error, not a chimera, even if another gene has that base.
    let chimera = (best.differences() > 1).then(|| {
        parents
            .exact_pair(otu, count)
            .or_else(|| Some(parents.chimeric_path(otu)?.ends))
    });
    let class = match chimera.flatten() {
        Some(ends) => return (Class::Chimeric, ends.into()),
        None if best == Identity::FULL => Class::Exact,
        None if best.is_close(Threshold::CONVENTIONAL) => Class::Near,
        None => Class::Other,
    };
    let nearest = hits.iter().take_while(|hit| hit.identity == best);
    (class, nearest.map(|hit| hit.reference as usize).collect())
}
