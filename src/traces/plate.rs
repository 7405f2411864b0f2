//! What became of some Sanger reads, as records, sentences and tables.

use std::{collections::BTreeMap, io, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Failure, Trace};
use crate::{
    fasta,
    input::{Record, plan::ReadPlan},
    sequence::Sequence,
    table::Table,
    words::{count, counted},
};

/// One read, and what became of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    pub file: String,
    /// Where it starts, if that file is FASTA or FASTQ.
    pub line: Option<u64>,
    /// No other read has it.
    pub name: String,
    /// What follows the id in its header.
    pub description: String,
    /// Too large to send with every read, so the page asks for one at a time.
    #[serde(skip)]
    pub trace: Arc<Trace>,
    pub plan: ReadPlan,
    /// Where its given name ends, if a number was added because another read has that name.
    pub(super) repeat: Option<usize>,
}

impl Read {
    /// `kept`, or why not.
    pub fn status(&self) -> String {
        self.plan
            .failure
            .map_or("kept".to_owned(), |it| it.to_string())
    }

    /// Says which of its good calls are left out, if any are.
    pub fn foreign_ends(&self) -> Option<String> {
        let ends = [
            self.plan.kept.start..self.plan.used.start,
            self.plan.used.end..self.plan.kept.end,
        ];
        let ends = ends.iter().filter(|it| !it.is_empty());
        let ends = Vec::from_iter(ends.map(|it| format!("{}–{}", it.start + 1, it.end)));
        (!ends.is_empty()).then(|| {
            format!(
                "Calls {} of {} look like a second PCR product or a chimera, so they were removed.",
                ends.join(" and "),
                self.name
            )
        })
    }
}

/// The sequence of one strain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Isolate {
    pub id: String,
    pub sequence: Sequence,
    /// By index in [`Plate::reads`], along the gene.
    pub reads: Vec<usize>,
    /// What may make one doubt it, in whole sentences.
    pub remarks: Vec<String>,
    /// For each base, the reads that have its place, each with its call there.
    #[serde(skip)]
    pub calls: Vec<Vec<(u32, u32)>>,
}

/// Sanger reads, and the isolates that they make.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plate {
    pub reads: Vec<Read>,
    pub isolates: Vec<Isolate>,
}

impl Plate {
    /// The files that gave isolates, each with their records. All ABIF files count as one.
    pub fn records(&self) -> Vec<(String, Vec<Record>)> {
        let mut files: Vec<(String, Vec<Record>)> = Vec::new();
        for isolate in &self.isolates {
            let reads = || isolate.reads.iter().map(|&at| &self.reads[at]);
            let first = &self.reads[isolate.reads[0]];
            let description = reads().map(|it| &it.description).max_by_key(|it| it.len());
            let record = Record {
                id: isolate.id.clone(),
                header: isolate.id.clone() + description.unwrap_or(&first.description),
                sequence: isolate.sequence.clone(),
                size: 1,
                reads: reads().map(|it| it.name.clone()).collect(),
                line: first.line.unwrap_or(1),
                ..Record::default()
            };
            let name = first.line.map_or("the traces", |_| &first.file);
            match files.iter_mut().rfind(|(file, _)| file == name) {
                Some((_, records)) => records.push(record),
                None => files.push((name.to_owned(), vec![record])),
            }
        }
        files
    }

    /// How many reads are not used.
    pub fn failed(&self) -> usize {
        self.reads
            .iter()
            .filter(|it| it.plan.failure.is_some())
            .count()
    }

    /// What the user should know, in whole sentences. The first sums up.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!(
            "Kept {} of {}, for {}.",
            count((self.reads.len() - self.failed()) as u64),
            counted(self.reads.len(), "Sanger read"),
            counted(self.isolates.len(), "isolate")
        )];
        let mut failed = BTreeMap::<Failure, Vec<&str>>::new();
        for read in &self.reads {
            if let Some(failure) = read.plan.failure {
                failed.entry(failure).or_default().push(&read.name);
            }
        }
        notes.extend(
            (failed.iter()).map(|(why, names)| format!("Not used ({why}): {}.", names.join(", "))),
        );
        let is_cut = |it: &&Read| {
            it.plan.failure.is_none()
                && it.trace.qualities.is_none()
                && !it.plan.is_trimmed_by_user
                && it.plan.kept.len() < it.trace.calls.len()
        };
        if let cut @ 1.. = self.reads.iter().filter(is_cut).count() {
            notes.push(format!(
                "Trimmed the noisy ends of {} without qualities, by their differences from the nearest type strain.",
                counted(cut, "read")
            ));
        }
        for remark in self.isolates.iter().flat_map(|it| &it.remarks) {
            notes.extend((!notes.contains(remark)).then(|| remark.clone()));
        }
        notes
    }

    /// `trace isolate calls first last status`.
    pub fn summary(&self) -> Table {
        let rows = self.reads.iter().map(|read| {
            let kept = Some(&read.plan.kept).filter(|it| !it.is_empty());
            [
                read.name.as_str().into(),
                read.plan.isolate.as_deref().into(),
                read.trace.calls.len().into(),
                kept.map(|it| it.start + 1).into(),
                kept.map(|it| it.end).into(),
                read.status().into(),
            ]
        });
        Table::new(
            ["trace", "isolate", "calls", "first", "last", "status"],
            rows,
        )
    }

    /// Writes each isolate as FASTA.
    pub fn write_isolates(&self, out: &mut dyn io::Write) -> io::Result<()> {
        (self.isolates.iter()).try_for_each(|it| fasta::write(out, &it.id, &[], &it.sequence))
    }

    /// Writes each read that is used as FASTA: trimmed, and on the strand that it was read from.
    pub fn write_trimmed(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut good = self.reads.iter().filter(|it| it.plan.failure.is_none());
        good.try_for_each(|it| {
            fasta::write(out, &it.name, &[], &it.trace.masked(it.plan.used.clone()))
        })
    }

    /// Writes all calls of each read as FASTQ. A missing quality is 0.
    pub fn write_calls(&self, out: &mut dyn io::Write) -> io::Result<()> {
        for Read { name, trace, .. } in self.reads.iter().filter(|it| !it.trace.calls.is_empty()) {
            let quality = |at| {
                char::from(
                    b'!' + trace
                        .qualities
                        .as_ref()
                        .map_or(0, |it: &Vec<u8>| u8::min(it[at], 93)),
                )
            };
            let (name, qualities) = (
                name.replace(|it| !fasta::fits_header(it), "_"),
                String::from_iter((0..trace.calls.len()).map(quality)),
            );
            writeln!(out, "@{name}\n{}\n+\n{qualities}", trace.calls)?;
        }
        Ok(())
    }
}
