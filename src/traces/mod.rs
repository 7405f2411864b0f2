//! Turns Sanger reads into one sequence for each isolate.
//!
//! Start with `pairing.rs`. There, [`plan()`] trims each read and decides which reads belong to one isolate, and
//! [`Plate::new`] joins the reads as that plan says.

mod abif;
mod ends;
mod join;
mod labels;
mod names;
mod pairing;
mod plate;
#[cfg(test)]
mod tests;
mod trace;
mod trimming;

use std::{collections::BTreeMap, sync::Arc};

pub use pairing::{ListedIsolates, are_paired, placeholders, plan};
pub use plate::{Isolate, Plate, Read};
pub use trace::{Signal, TRUSTED, Trace};
pub use trimming::have_noisy_ends;

pub use crate::input::plan::{Failure, SHORTEST};
use crate::{
    Arrange, Result,
    input::{entries::Entry, names::is_in, plan::ReadPlan},
    reads::names::split,
    reference::Reference,
};

/// Loads the built-in reference database. It is called only if a read is 16S.
pub type LazyReference<'a> = &'a dyn Fn() -> Result<Arc<Reference>>;

/// The name of the read in a file, which is the file's name without its folder and its extension.
pub(crate) fn name_of(file: &str) -> &str {
    let name = split(file).1;
    let has_ending = |(_, ending): &(&str, &str)| is_in("ab1 abi hid seq scf phd qual", ending);
    let name = name.strip_suffix(".phd.1").unwrap_or(name);
    name.rsplit_once('.')
        .filter(has_ending)
        .map_or(name, |(stem, _)| stem)
}

impl Read {
    /// Reads an ABIF file. An unreadable file gives a failed read instead of an error.
    pub fn of_abif(file: &str, bytes: &[u8]) -> Self {
        let trace = abif::read(bytes);
        Self {
            file: file.to_owned(),
            name: name_of(file).to_owned(),
            plan: ReadPlan {
                failure: trace.as_ref().err().copied(),
                ..ReadPlan::default()
            },
            trace: Arc::new(trace.unwrap_or_default()),
            ..Self::default()
        }
    }

    /// Reads a FASTA or FASTQ entry. An entry that `is_alone` in its file takes the file's name, if that name
    /// includes a primer and the entry's id does not.
    pub fn of_entry(entry: &Entry, is_alone: bool) -> Result<Self> {
        let calls = entry.sequence()?;
        let qualities = entry.qualities().map(Vec::from_iter);
        let qualities = qualities.filter(|scores| scores.len() == calls.len());
        let stem = name_of(entry.file);
        let is_nameless = entry.id().is_empty()
            || (is_alone && !names::has_primer(entry.id()) && names::has_primer(stem));
        Ok(Self {
            file: entry.file.to_owned(),
            line: Some(entry.line),
            name: if is_nameless { stem } else { entry.id() }.to_owned(),
            description: entry.header[entry.id().len()..].to_owned(),
            trace: Arc::new(Trace {
                calls,
                qualities,
                signal: None,
            }),
            ..Self::default()
        })
    }

    /// What the plan calls it within its file.
    fn part(&self) -> &str {
        self.line.map_or("", |_| &self.name)
    }
}

/// Removes duplicate reads, such as a facility's FASTA export of its own traces. Different reads with the same
/// name get a number.
pub fn each_once(mut reads: Vec<Read>) -> Vec<Read> {
    reads.arrange_by_key(|read| read.line.is_some());
    let mut by_name = BTreeMap::<String, Vec<Read>>::new();
    reads.retain_mut(|read| {
        let earlier = by_name.entry(name_of(&read.name).to_owned()).or_default();
        let is_copy = |other: &Read| {
            let is_export =
                other.line.is_none() && other.plan.failure.is_none() && read.line.is_some();
            is_export
                || (other.trace.calls == read.trace.calls
                    && (other.file != read.file || read.line.is_none()))
        };
        if earlier.iter().any(is_copy) {
            return false;
        }
        earlier.push(read.clone());
        if earlier.len() > 1 {
            read.repeat = Some(read.name.len());
            read.name = format!("{}_{}", read.name, earlier.len());
        }
        true
    });
    reads
}
