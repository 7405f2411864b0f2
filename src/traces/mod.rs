//! Sanger reads → isolates: each read is trimmed, and those of one isolate are joined.

mod abif;
mod ends;
mod join;
mod names;
mod pairing;
mod plate;
#[cfg(test)]
mod tests;
mod trace;
mod trimming;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use names::has_direction;
pub use plate::{Isolate, Plate, Read};
pub use trace::{Failure, SHORTEST, Signal, TRUSTED, Trace};

use crate::{
    Arrange, Result,
    input::{Part, Planner, entries::Entry, plan::CHOSEN},
    reads::names::split,
    reference::Reference,
    settings::{OfRead, Role},
};

const CHOICES: [Role; 2] = [Role::Traces, Role::Ignore];

/// The name of the read in a file: the file's, without its folder and its ending.
pub(crate) fn name_of(file: &str) -> &str {
    let name = split(file).1;
    let has_ending = |(_, ending): &(&str, &str)| {
        ["ab1", "abi", "hid", "seq", "scf", "phd", "qual"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(ending))
    };
    let name = name.strip_suffix(".phd.1").unwrap_or(name);
    name.rsplit_once('.')
        .filter(has_ending)
        .map_or(name, |it| it.0)
}

impl Read {
    /// The read of an ABIF file. One that cannot be read has failed.
    pub fn of_abif(file: &str, bytes: &[u8]) -> Self {
        let trace = abif::read(bytes);
        Self {
            file: file.to_owned(),
            name: name_of(file).to_owned(),
            failure: trace.as_ref().err().copied(),
            trace: Arc::new(trace.unwrap_or_default()),
            ..Self::default()
        }
    }

    /// The read of a FASTA or FASTQ entry. One that `is_alone` in its file is named after that, unless
    /// its own id tells more.
    pub fn of_entry(entry: &Entry, is_alone: bool) -> Result<Self> {
        let calls = entry.sequence()?;
        let qualities = entry
            .qualities()
            .map(Vec::from_iter)
            .filter(|it| it.len() == calls.len());
        let is_nameless = entry.id().is_empty()
            || (is_alone && !has_direction(entry.id()) && has_direction(name_of(entry.file)));
        Ok(Self {
            file: entry.file.to_owned(),
            line: Some(entry.line),
            name: if is_nameless {
                name_of(entry.file)
            } else {
                entry.id()
            }
            .to_owned(),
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

impl Plate {
    /// Trims and joins reads, and puts each in the plan. `reference` is asked for only if some are of 16S.
    pub fn new(
        reads: Vec<Read>,
        planner: &mut Planner,
        reference: &dyn Fn() -> Result<Arc<Reference>>,
    ) -> Result<Self> {
        let (mut reads, settings) = (each_once(reads), planner.settings);
        for read in reads.iter_mut().filter(|it| it.failure.is_none()) {
            let role = planner.given(&read.file, &[read.part()], &CHOICES);
            read.trim(OfRead::find(&settings.trims, &read.name).copied(), role);
        }
        let contigs = trimming::contigs(&mut reads, reference)?;
        let isolates = pairing::isolates(&mut reads, contigs, &settings.isolates);
        for read in &reads {
            let is_chosen = OfRead::find(&settings.isolates, &read.name).is_some();
            let isolate = isolates.get(read.isolate.unwrap_or(usize::MAX));
            let (role, evidence) = match (read.failure, isolate) {
                (Some(failure), _) => (Role::Ignore, failure.to_string()),
                (_, Some(isolate)) if is_chosen => {
                    (Role::Traces, format!("of {}, by {CHOSEN}", isolate.id))
                }
                (_, isolate) => (
                    Role::Traces,
                    isolate.map(Isolate::evidence).unwrap_or_default(),
                ),
            };
            let mut part = Part::new(&read.file, read.part(), (role, &evidence), &CHOICES);
            // A read that has failed for want of bases cannot be used by wishing.
            part.choices.retain(|&it| {
                it == role || matches!(read.failure, None | Some(Failure::Mixed | Failure::Ignored))
            });
            part.read = Some([
                read.name.clone(),
                isolate.map(|it| it.id.clone()).unwrap_or_default(),
            ]);
            planner.plan.parts.push(part);
        }
        let named = (settings.trims.iter().map(|it| &it.read))
            .chain(settings.isolates.iter().map(|it| &it.read));
        let unknown = named
            .filter(|name| reads.iter().all(|it| it.name != **name))
            .cloned()
            .collect();
        Ok(Self {
            reads,
            isolates,
            unknown,
        })
    }
}

/// Drops the reads that came twice, as a facility's FASTA beside its traces does, and numbers any
/// others that have one name.
fn each_once(mut reads: Vec<Read>) -> Vec<Read> {
    reads.arrange_by_key(|it| it.line.is_some());
    let mut by_name = BTreeMap::<String, Vec<Read>>::new();
    reads.retain_mut(|read| {
        let earlier = by_name.entry(name_of(&read.name).to_owned()).or_default();
        let is_copy = |other: &Read| {
            let is_export = other.line.is_none() && other.failure.is_none() && read.line.is_some();
            is_export
                || (other.trace.calls == read.trace.calls
                    && (other.file != read.file || read.line.is_none()))
        };
        if earlier.iter().any(is_copy) {
            return false;
        }
        earlier.push(read.clone());
        if earlier.len() > 1 {
            read.name = format!("{}_{}", read.name, earlier.len());
        }
        true
    });
    reads
}
