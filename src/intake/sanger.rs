//! Finds the Sanger reads among a set of files, and any sheet that says which isolate each read belongs to.

use super::{
    Tools, is_most,
    parse::{Content, File},
    spread,
    tables::Table,
};
use crate::{
    Error, Result,
    input::{Choices, Plan, entries::Entry, names::is_in, plan::PartsByFile, sequences},
    limits::Limits,
    sequence::Sequence,
    settings::Role,
    traces::{self, ListedIsolates, Read, name_of},
    words::counted,
};

/// Twenty plates of Sanger reads.
const MOST_READS: usize = 20 * 384;

/// Headings for a column of isolates. The first list is tried before the second.
const ISOLATES: [&str; 2] = [
    "contig isolate isolateid",
    "strain template sample samplename clone colony name",
];

/// A sheet that may give the isolate of each read.
pub(super) struct Pairing {
    pub sheet: String,
    pub column: usize,
    /// Whether its heading is only in the second list of [`ISOLATES`].
    is_doubtful: bool,
    /// Each cell that could name a read, with the isolate in its row.
    pub rows: Vec<(String, String)>,
}

/// The sheets that have a column of isolates, by its heading or by the user's choice.
pub(super) fn pairings(files: &[File], choices: &Choices) -> Vec<Pairing> {
    let pairing = |sheet: &super::tables::Sheet| {
        let table = Table::new(sheet.clone(), &Default::default(), None)?;
        let given = |column: usize| {
            let names = [
                table.headings[column].as_str(),
                &format!("column {}", column + 1),
            ];
            choices.role(
                &sheet.name,
                &names[usize::from(names[0].is_empty())..],
                &Role::ALL,
            )
        };
        let is_headed =
            |list: &str, column: usize| is_in(list, &table.key(column)) && given(column).is_none();
        let chosen = table
            .columns()
            .find(|&column| given(column) == Some(Role::Isolate));
        let headed = |list: &&str| table.columns().find(|&column| is_headed(list, column));
        let column = chosen.or_else(|| ISOLATES.iter().find_map(headed))?;
        let mut rows = Vec::new();
        for row in table.rows().take(MOST_READS) {
            let isolate = row.get(column);
            if !isolate.is_empty() {
                let others = table.columns().filter(|&other| other != column).take(12);
                let reads = others.map(|other| name_of(row.get(other)).to_owned());
                rows.extend(reads.map(|read| (read, isolate.to_owned())));
            }
        }
        Some(Pairing {
            sheet: sheet.name.clone(),
            column,
            is_doubtful: chosen.is_none() && !is_headed(ISOLATES[0], column),
            rows,
        })
    };
    let is_used = |name: &str| choices.role(name, &[""], &[Role::Ignore]).is_none();
    let used_files = files.iter().filter(|file| is_used(file.name));
    let sheets = used_files.flat_map(File::sheets);
    let used_sheets = sheets.filter(|sheet| is_used(&sheet.name));
    used_sheets.filter_map(pairing).collect()
}

/// Maps the name of each read in the sheets to its isolate.
pub(super) fn isolates_by_read(pairings: &[Pairing]) -> ListedIsolates {
    let rows = pairings.iter().flat_map(|sheet| &sheet.rows);
    ListedIsolates {
        by_read: rows.cloned().collect(),
        is_doubtful: pairings.iter().all(|sheet| sheet.is_doubtful),
    }
}

/// Plans to ignore a file of sequences if it holds only the facility's own contigs of these `reads`. A contig is
/// named after its isolate, and has a long stretch of one of that isolate's reads. Returns whether the file
/// is ignored.
pub(super) fn ignore_contigs(
    plan: &mut Plan,
    file: &str,
    entries: &[Entry],
    reads: &[Read],
) -> bool {
    const STRETCH: usize = 100;
    let is_contig = |entry: &Entry, read: &Read| {
        let is_named = |name: &str| {
            let isolate = read.plan.isolate.as_deref();
            let rest = isolate.and_then(|isolate| name.strip_prefix(isolate));
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let has_read = |contig: Sequence| {
            let strands = [contig.reverse_complement(), contig];
            let mut stretches = strands
                .iter()
                .flat_map(|strand| strand.bases().windows(STRETCH));
            let calls = || read.trace.calls.bases().chunks(STRETCH);
            stretches.any(|stretch| calls().any(|own| own == stretch))
        };
        (is_named(entry.id()) || is_named(name_of(file))) && entry.sequence().is_ok_and(has_read)
    };
    let has_reads = |entry: &Entry| reads.iter().any(|read| is_contig(entry, read));
    if reads.is_empty() || entries.is_empty() || !entries.iter().all(has_reads) {
        return false;
    }
    let mut parts = plan.parts.iter_mut();
    let Some(whole) = parts.find(|part| part.file == file && !part.is_chosen) else {
        return false;
    };
    whole.role = Role::Ignore;
    whole.evidence = "it holds contigs of the Sanger reads".to_owned();
    true
}

/// Returns the evidence, if any, that these FASTA or FASTQ files together hold raw Sanger reads.
pub(super) fn evidence(
    files: &[&File],
    pairings: &[Pairing],
    tools: Tools,
) -> Result<Option<&'static str>> {
    let mut entries = Vec::new();
    for file in files {
        if let Content::Entries(text) = &file.content {
            let room = MOST_READS.saturating_sub(entries.len());
            entries.extend(sequences::entries(file.name, &text.start, room).unwrap_or_default());
        }
    }
    let read = |entry: &Entry| Read::of_entry(entry, false).ok();
    let some = Vec::from_iter(spread(&entries).filter_map(read));
    if is_most(&some, |read| read.trace.has_fading_qualities()) {
        return Ok(Some(
            "the reads are long, and their quality falls at one end",
        ));
    } else if !is_most(&some, |read| read.trace.is_part_of_a_gene()) {
        return Ok(None);
    } else if is_most(&some, |read| read.trace.has_unknown_bases_at_an_end()) {
        return Ok(Some(
            "most sequences have N near an end, but not in the middle",
        ));
    }
    let by_file = entries.chunk_by(|a, b| a.file == b.file);
    let reads: Vec<Read> = by_file.flat_map(of_entries).flatten().collect();
    if traces::are_paired(&reads, &isolates_by_read(pairings)) {
        return Ok(Some(
            "most sequences pair with a read from the other direction",
        ));
    }
    let is_noisy = traces::have_noisy_ends(&some, &|| tools.reference())?;
    Ok(is_noisy.then_some("most sequences have a run of mismatches at one end"))
}

fn of_entries<'a>(entries: &'a [Entry]) -> impl Iterator<Item = Result<Read>> + 'a {
    entries
        .iter()
        .map(|entry| Read::of_entry(entry, entries.len() == 1))
}

/// Collects the reads in the traces and in the files that the plan treats as Sanger reads, without duplicates.
pub(super) fn reads(files: &[File], parts: &PartsByFile, limits: &Limits) -> Result<Vec<Read>> {
    let mut reads = Vec::new();
    for file in files {
        match &file.content {
            Content::Trace(bytes) => reads.push(Read::of_abif(file.name, bytes)),
            Content::Entries(text) if parts.role(file.name) == Some(Role::Traces) => {
                let entries = sequences::entries(file.name, text.whole(limits)?, MOST_READS)?;
                reads.extend(of_entries(&entries).collect::<Result<Vec<_>>>()?);
            }
            _ => {}
        }
        if reads.len() > MOST_READS {
            let (name, limit) = (file.name, counted(MOST_READS, "Sanger read"));
            return Err(Error::unsuitable(format!(
                "{name}: The data has over {limit}, which is the limit."
            )));
        }
    }
    Ok(traces::each_once(reads))
}
