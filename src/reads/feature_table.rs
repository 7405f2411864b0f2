//! The OTUs of a set of reads, their table, and what became of every read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    FilterStats, NamedSequence, Picking, Pool, greedy::within, losses::losses, pick::pick,
};
use crate::{
    Result, Threshold,
    align::{Hit, Wanted, search},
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
    /// Its counts above zero, each with its sample's index in [`FeatureTable::samples`], in the order of the
    /// samples.
    pub counts: Vec<(u32, u64)>,
}

impl Feature {
    /// Its reads in all samples.
    pub fn size(&self) -> u64 {
        self.counts.iter().map(|(_, reads)| reads).sum()
    }
}

/// The result of processing raw reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureTable {
    pub options: Settings,
    /// Sorted by name, and including any empty samples.
    pub samples: Vec<FilterStats>,
    /// The feature with the most exact reads comes first. Features that the user supplied keep their order.
    pub features: Vec<Feature>,
    /// `None` if the user supplied the features.
    pub picking: Option<Picking>,
    pub is_paired: bool,
    /// Whether the reads have qualities.
    pub is_scored: bool,
    /// The primers that were stripped, the most frequent first.
    pub primers: Vec<String>,
    /// Warnings for the user, in whole sentences.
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
            return Err(self.no_otus_error(options));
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
        mut otus: Vec<NamedSequence>,
        options: &Settings,
        progress: &dyn Progress,
    ) -> Result<FeatureTable> {
        if self.uniques.is_empty() {
            return Err(self.no_otus_error(options));
        }
        NamedSequence::check(&otus)?;
        // The reads weigh more than the OTUs, so the OTUs are oriented to the strand of the reads.
        let reads = self
            .uniques
            .iter()
            .map(|unique| (&unique.sequence, 1 << 20));
        let weighted = otus.iter().map(|otu| (&otu.sequence, 1));
        let oriented = orient(&Vec::from_iter(weighted.chain(reads)));
        for (otu, oriented) in otus.iter_mut().zip(oriented) {
            otu.sequence = oriented.sequence;
        }
        self.assign(otus, options, progress)
    }

    /// Assigns each read to the most similar OTU within 97%. A tie goes to the first OTU.
    pub(super) fn assign(
        &self,
        otus: Vec<NamedSequence>,
        options: &Settings,
        progress: &dyn Progress,
    ) -> Result<FeatureTable> {
        progress.begin(Stage::Mapping, self.uniques.len() as u64);
        let reads: Vec<_> = self.uniques.iter().map(|unique| &unique.sequence).collect();
        let targets: Vec<_> = otus.iter().map(|otu| &otu.sequence).collect();
        let closeness = within(Threshold::CONVENTIONAL);
        let first = |hits: Vec<Hit>| hits.first().copied();
        let best = search(&reads, &targets, closeness, Wanted::Best, progress, first)?;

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
            names => format!(" Primers were removed: {}.", names.join(", ")),
        };
        let unit = if self.is_paired {
            "read pair"
        } else {
            "raw read"
        };
        format!(
            "{} from {} {} {}. Of the {unit}s, {} ended up in the table.{primers}",
            counted(total.raw, unit),
            counted(self.samples.len(), "sample"),
            self.picking.map_or("were counted against", |_| "gave"),
            counted(self.features.len(), self.noun()),
            count(total.assigned),
        )
    }

    /// A table of how many reads each sample has left after each step.
    pub fn filter_stats(&self) -> Table {
        let row = |stats: &FilterStats| {
            [
                stats.sample.as_str().into(),
                stats.raw.into(),
                self.is_paired.then_some(stats.merged).into(),
                stats.stripped.into(),
                stats.filtered.into(),
                stats.assigned.into(),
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

    /// The OTU table, with a row for each OTU and a column for each sample.
    pub fn table(&self) -> Table {
        let row = |feature: &Feature| {
            let mut row = vec![Cell::Count(0); 1 + self.samples.len()];
            row[0] = feature.id.as_str().into();
            for &(sample, reads) in &feature.counts {
                row[1 + sample as usize] = reads.into();
            }
            row
        };
        let samples = self.samples.iter().map(|stats| stats.sample.clone());
        Table {
            columns: ["otu".to_owned()].into_iter().chain(samples).collect(),
            rows: self.features.iter().map(row).collect(),
        }
    }

    /// Writes the OTUs as FASTA, each with its reads as its size.
    pub fn write_fasta(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        self.features.iter().try_for_each(|feature| {
            let size = feature.size().to_string();
            fasta::write(
                out,
                &feature.id,
                &[("size", Some(&size))],
                &feature.sequence,
            )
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
