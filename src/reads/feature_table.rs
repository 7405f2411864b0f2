//! The OTUs of a set of reads, their table, and what became of every read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    FilterStats, NamedSequence, Picking, Pool, greedy::within, losses::losses, pick::pick,
};
use crate::{
    Result, Threshold,
    align::{Wanted, search},
    fasta,
    input::Record,
    prepare::strand::orient,
    progress::{Progress, Stage},
    sequence::Sequence,
    settings::{Picker, Settings},
    table::{Cell, Table},
    words::{count, counted},
};

/// A ZOTU or an OTU: a row of the table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    pub id: String,
    pub sequence: Sequence,
    /// Its reads, by rising index in [`FeatureTable::samples`], where it has any.
    pub counts: Vec<(u32, u64)>,
}

impl Feature {
    /// Its reads in all samples.
    pub fn size(&self) -> u64 {
        self.counts.iter().map(|(_, reads)| reads).sum()
    }
}

/// All that is made of raw reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureTable {
    pub options: Settings,
    /// By name, empty ones included.
    pub samples: Vec<FilterStats>,
    /// By falling number of exact reads, or as they were given.
    pub features: Vec<Feature>,
    /// `None` if the features were given.
    pub picking: Option<Picking>,
    pub is_paired: bool,
    /// Whether the reads have qualities.
    pub is_scored: bool,
    /// The primers that were stripped, the most frequent first.
    pub primers: Vec<String>,
    /// What the user should know, in whole sentences.
    pub warnings: Vec<String>,
}

impl Pool {
    /// Picks the OTUs, and counts their reads. Fails if there are none.
    pub fn feature_table(
        &self,
        options: &Settings,
        progress: &dyn Progress,
    ) -> Result<FeatureTable> {
        let common = self.at_least(options.min_size());
        if common.is_empty() {
            return Err(self.shortage(options));
        }
        let (otus, chimeras) = pick(options.pick, common, progress)?;
        let prefix = ["Zotu", "Otu"][options.pick as usize];
        let named = (1..).zip(&otus).map(|(number, otu)| NamedSequence {
            name: format!("{prefix}{number}"),
            sequence: otu.sequence.clone(),
        });
        let mut feature_table = self.assign(named.collect(), options, progress)?;
        feature_table.picking = Some(Picking {
            rare: (self.uniques.len() - common.len()) as u64,
            absorbed: (common.len() - otus.len() - chimeras) as u64,
            chimeras: chimeras as u64,
        });
        Ok(feature_table)
    }

    /// Counts the reads of OTUs that were picked elsewhere, and may be of either strand.
    pub fn count(
        &self,
        otus: Vec<NamedSequence>,
        options: &Settings,
        progress: &dyn Progress,
    ) -> Result<FeatureTable> {
        if self.uniques.is_empty() {
            return Err(self.shortage(options));
        }
        NamedSequence::check(&otus)?;
        // The reads weigh more than the OTUs, so the OTUs are oriented to the strand of the reads.
        let reads = self.uniques.iter().map(|it| (&it.sequence, 1 << 20));
        let all: Vec<_> = otus
            .iter()
            .map(|it| (&it.sequence, 1))
            .chain(reads)
            .collect();
        let is_reversed = otus
            .iter()
            .zip(orient(&all))
            .map(|(otu, oriented)| NamedSequence {
                name: otu.name.clone(),
                sequence: oriented.sequence,
            });
        self.assign(is_reversed.collect(), options, progress)
    }

    /// Gives each read to the most identical OTU within 97%, and of those to the first.
    pub(super) fn assign(
        &self,
        otus: Vec<NamedSequence>,
        options: &Settings,
        progress: &dyn Progress,
    ) -> Result<FeatureTable> {
        progress.begin(Stage::Mapping, self.uniques.len() as u64);
        let reads: Vec<_> = self.uniques.iter().map(|it| &it.sequence).collect();
        let targets: Vec<_> = otus.iter().map(|it| &it.sequence).collect();
        let closeness = within(Threshold::CONVENTIONAL);
        let best = search(
            &reads,
            &targets,
            closeness,
            Wanted::Best,
            progress,
            |hits| hits.first().copied(),
        )?;

        let mut samples = self.samples.clone();
        let mut rows = vec![BTreeMap::<u32, u64>::new(); otus.len()];
        for (unique, hit) in self.uniques.iter().zip(best) {
            let Some(hit) = hit else { continue };
            for &(sample, reads) in &unique.counts {
                samples[sample as usize].assigned += reads;
                *rows[hit.reference as usize].entry(sample).or_default() += reads;
            }
        }
        let feature = |(otu, row): (NamedSequence, BTreeMap<u32, u64>)| Feature {
            id: otu.name,
            sequence: otu.sequence,
            counts: row.into_iter().collect(),
        };
        Ok(FeatureTable {
            options: options.clone(),
            features: otus.into_iter().zip(rows).map(feature).collect(),
            picking: None,
            is_paired: self.is_paired,
            is_scored: self.is_scored,
            primers: self.primers.clone(),
            warnings: [self.notes.clone(), losses(&samples, options)].concat(),
            samples,
        })
    }
}

impl FeatureTable {
    /// What its features are called.
    pub fn noun(&self) -> &'static str {
        self.picking
            .map_or(Picker::Uparse, |_| self.options.pick)
            .noun()
    }

    /// What was done, in a sentence or two.
    pub fn summary(&self) -> String {
        let total = FilterStats::total(&self.samples);
        let primers = match &self.primers[..] {
            [] => String::new(),
            names => format!(" Primers were stripped: {}.", names.join(", ")),
        };
        format!(
            "{} of {} {} {}, which hold {} of them.{primers}",
            counted(
                total.raw,
                if self.is_paired {
                    "read pair"
                } else {
                    "raw read"
                }
            ),
            counted(self.samples.len(), "sample"),
            self.picking.map_or("were counted against", |_| "gave"),
            counted(self.features.len(), self.noun()),
            count(total.assigned),
        )
    }

    /// `sample reads merged with_primers filtered assigned`.
    pub fn filter_stats(&self) -> Table {
        let row = |it: &FilterStats| {
            [
                it.sample.as_str().into(),
                it.raw.into(),
                self.is_paired.then_some(it.merged).into(),
                it.stripped.into(),
                it.filtered.into(),
                it.assigned.into(),
            ]
        };
        let columns = [
            "sample",
            "reads",
            "merged",
            "with_primers",
            "filtered",
            "assigned",
        ];
        Table::new(columns, self.samples.iter().map(row))
    }

    /// A row an OTU and a column a sample.
    pub fn table(&self) -> Table {
        let row = |feature: &Feature| {
            let mut row = vec![Cell::Count(0); 1 + self.samples.len()];
            row[0] = feature.id.as_str().into();
            for &(sample, reads) in &feature.counts {
                row[1 + sample as usize] = reads.into();
            }
            row
        };
        let samples = self.samples.iter().map(|it| it.sample.clone());
        Table {
            columns: ["otu".to_owned()].into_iter().chain(samples).collect(),
            rows: self.features.iter().map(row).collect(),
        }
    }

    /// Writes the OTUs as FASTA, each with its reads as its size.
    pub fn write_fasta(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        self.features.iter().try_for_each(|it| {
            let size = it.size().to_string();
            fasta::write(out, &it.id, &[("size", Some(&size))], &it.sequence)
        })
    }

    /// The OTUs as records, whose counts are by index in `samples`.
    pub fn records(&self) -> Vec<Record> {
        let record = |feature: &Feature| Record {
            id: feature.id.clone(),
            header: feature.id.clone(),
            sequence: feature.sequence.clone(),
            size: feature.size(),
            counts: feature.counts.clone(),
            ..Record::default()
        };
        self.features.iter().map(record).collect()
    }
}
