//! Uses a reading plan to decide whether newly added files belong with the files that are already open.

use super::Trial;
use crate::{
    input::{
        Part, Plan,
        plan::{PartsByFile, Place},
    },
    settings::Role,
};

/// How the files of a trial fit together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    /// Whether all the files are tables, and none holds sequences.
    pub lacks_sequences: bool,
    /// The files whose tables name none of the sequences or samples.
    pub unrelated: Vec<String>,
    /// The earlier tables that have the same job as an added one.
    pub rivals: Vec<String>,
}

/// Whether a name in a plan is that of `file`, or of a sheet or a member of it.
pub fn is_within(name: &str, file: &str) -> bool {
    name.strip_prefix(file)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a sheet supplies each of three things: sample metadata, counts and names.
fn jobs(whole: &Part, parts: &[&Part]) -> [bool; 3] {
    let has = |roles: &[Role]| parts.iter().any(|part| roles.contains(&part.role));
    let is_biom = parts.len() == 1 && whole.role == Role::Table;
    match whole.role {
        Role::Ignore => [false; 3],
        Role::Metadata => [true, false, false],
        _ => [
            false,
            is_biom || has(&[Role::Sample, Role::Size]),
            parts.iter().any(|part| part.place == Place::Names),
        ],
    }
}

impl Fit {
    pub fn new(trial: &Trial, plan: &Plan) -> Self {
        use Role::*;
        let (files, by_file) = (&trial.version.files, PartsByFile::new(&plan.parts));
        let new = &files[files.len() - trial.added.len()..];
        let sheets = Vec::from_iter(plan.parts.iter().filter(|part| {
            part.name.is_empty()
                && (matches!(part.role, Table | Transposed | Metadata) || part.layout().is_some())
        }));
        let sheets_of =
            |file: &str| Vec::from_iter(sheets.iter().filter(|sheet| is_within(&sheet.file, file)));
        let gives_records = |part: &Part| {
            part.read().is_some()
                || matches!(
                    part.role,
                    Sequences | Reads | Traces | Genome | Distances | Sequence
                )
        };
        let is_unrelated = |file: &&String| {
            let sheets = sheets_of(file);
            let mut layouts = sheets
                .iter()
                .map(|sheet| sheet.layout().unwrap_or_default());
            !sheets.is_empty() && layouts.all(|layout| layout.is_unrelated)
        };
        let is_new = |part: &Part| new.iter().any(|(name, _)| is_within(&part.file, name));
        let (added, earlier): (Vec<&Part>, Vec<&Part>) =
            sheets.iter().partition(|sheet| is_new(sheet));
        let jobs_of = |sheet: &Part| jobs(sheet, by_file.of(&sheet.file));
        let is_rival = |old: &&Part| {
            let shares_job = |new: &&Part| {
                jobs_of(new)
                    .into_iter()
                    .zip(jobs_of(old))
                    .any(|(a, b)| a && b)
            };
            added.iter().any(shares_job)
        };
        let has_new_records = plan
            .parts
            .iter()
            .any(|part| gives_records(part) && part.role != Sequence && is_new(part));
        let rivals = earlier
            .into_iter()
            .filter(|_| !has_new_records)
            .filter(is_rival);
        let names = files.iter().map(|(name, _)| name);
        Self {
            lacks_sequences: plan.fault.is_none()
                && !plan.parts.iter().any(gives_records)
                && names.clone().all(|name| !sheets_of(name).is_empty()),
            unrelated: names.filter(is_unrelated).cloned().collect(),
            rivals: rivals.map(|sheet| sheet.file.clone()).collect(),
        }
    }
}
