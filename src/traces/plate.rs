//! The reads and isolates of a Sanger plate, and the records, notes and tables that are made from them.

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
    /// Unique within the plate.
    pub name: String,
    /// What follows the id in its header.
    pub description: String,
    /// Too large to send with every read, so the page asks for one at a time.
    #[serde(skip)]
    pub trace: Arc<Trace>,
    pub plan: ReadPlan,
    /// The length of its original name, if a number was added because another read has that name.
    pub(super) repeat: Option<usize>,
}

impl Read {
    /// `kept`, or the reason why the read failed.
    pub fn status(&self) -> String {
        self.plan
            .failure
            .map_or("kept".to_owned(), |failure| failure.to_string())
    }

    /// A note on any good calls that were removed because they come from another molecule.
    pub fn foreign_ends(&self) -> Option<String> {
        let ends = [
            self.plan.kept.start..self.plan.used.start,
            self.plan.used.end..self.plan.kept.end,
        ];
        let ends = ends.iter().filter(|end| !end.is_empty());
        let ends = Vec::from_iter(ends.map(|end| format!("{}–{}", end.start + 1, end.end)));
        (!ends.is_empty()).then(|| {
            format!(
                "Bases {} of {} look like a second PCR product or a chimera, so they were removed.",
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
    /// Indices into [`Plate::reads`], in their order along the gene.
    pub reads: Vec<usize>,
    /// Warnings about this isolate, in whole sentences.
    pub remarks: Vec<String>,
    /// For each base, the reads that cover it, each as its index and the index of its call.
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
            let description = reads()
                .map(|read| &read.description)
                .max_by_key(|text| text.len());
            let record = Record {
                id: isolate.id.clone(),
                header: isolate.id.clone() + description.unwrap_or(&first.description),
                sequence: isolate.sequence.clone(),
                size: 1,
                reads: reads().map(|read| read.name.clone()).collect(),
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
        let failures = self.reads.iter().filter_map(|read| read.plan.failure);
        failures.count()
    }

    /// Notes for the user, in whole sentences. The first note is a summary.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!(
            "Kept {} of {}, from {}.",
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
        for (why, names) in failed {
            let (count, names) = (counted(names.len(), "read"), names.join(", "));
            notes.push(format!("Excluded {count} ({why}): {names}."));
        }
        let is_cut = |read: &&Read| {
            read.plan.failure.is_none()
                && read.trace.qualities.is_none()
                && !read.plan.is_trimmed_by_user
                && read.plan.kept.len() < read.trace.calls.len()
        };
        if let cut @ 1.. = self.reads.iter().filter(is_cut).count() {
            notes.push(format!(
                "Trimmed the noisy ends of {}. With no quality scores, the ends were found by comparison \
                    with the nearest type strain.",
                counted(cut, "read")
            ));
        }
        for remark in self.isolates.iter().flat_map(|isolate| &isolate.remarks) {
            notes.extend((!notes.contains(remark)).then(|| remark.clone()));
        }
        notes
    }

    /// A table with a row for each read.
    pub fn summary(&self) -> Table {
        let rows = self.reads.iter().map(|read| {
            let kept = Some(&read.plan.kept).filter(|range| !range.is_empty());
            [
                read.name.as_str().into(),
                read.plan.isolate.as_deref().into(),
                read.trace.calls.len().into(),
                kept.map(|kept| kept.start + 1).into(),
                kept.map(|kept| kept.end).into(),
                read.status().into(),
            ]
        });
        let columns = ["trace", "isolate", "calls", "first", "last", "status"];
        Table::new(columns, rows)
    }

    /// Writes each isolate as FASTA.
    pub fn write_isolates(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.isolates
            .iter()
            .try_for_each(|isolate| fasta::write(out, &isolate.id, &[], &isolate.sequence))
    }

    /// Writes each read that is used as FASTA: trimmed, and on the strand that it was read from.
    pub fn write_trimmed(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut good = self.reads.iter().filter(|read| read.plan.failure.is_none());
        good.try_for_each(|read| {
            fasta::write(
                out,
                &read.name,
                &[],
                &read.trace.masked(read.plan.used.clone()),
            )
        })
    }

    /// Writes all calls of each read as FASTQ. A missing quality is 0.
    pub fn write_calls(&self, out: &mut dyn io::Write) -> io::Result<()> {
        for Read { name, trace, .. } in self
            .reads
            .iter()
            .filter(|read| !read.trace.calls.is_empty())
        {
            let score = |at: usize| trace.qualities.as_ref().map_or(0, |all| all[at].min(93));
            let symbols = (0..trace.calls.len()).map(|at| char::from(b'!' + score(at)));
            let qualities = String::from_iter(symbols);
            let name = name.replace(|letter| !fasta::fits_header(letter), "_");
            writeln!(out, "@{name}\n{}\n+\n{qualities}", trace.calls)?;
        }
        Ok(())
    }
}
