//! The second step: makes the plan for a set of files. This is the only step that guesses.

use super::{
    Tools, header, is_16s, is_most,
    parse::{Content, File},
    reader::Reader,
    recognise, sanger, spread, tables,
};
use crate::{
    Result, genomes,
    input::{
        Choices, Part, Plan, Record,
        entries::{Entries, Entry},
        plan::PartsByFile,
    },
    progress::Stage,
    reads,
    settings::{Role, Settings},
    traces,
};

/// Decides how to read the files. The same content and settings always give the same plan.
///
/// Nothing is denoised, searched or joined to a table here, and a long file of raw reads is judged by its start.
pub fn plan(files: &[File], settings: &Settings, tools: Tools) -> Plan {
    tools.progress.begin(Stage::Reading, 0);
    let (choices, mut plan) = (Choices::new(settings), Plan::default());
    plan.fault = fill(&mut plan, files, &choices, tools).err();
    let unused = choices.unused(&plan.parts);
    let notes = unused.map(|edit| {
        format!("Your choice “{edit}” has no effect, because no file, column or field of that name can have that role.")
    });
    plan.notes.extend(Vec::from_iter(notes));
    plan
}

fn fill(plan: &mut Plan, files: &[File], choices: &Choices, tools: Tools) -> Result<()> {
    let mut pairings = sanger::pairings(files, choices);
    recognise::plan(plan, files, &pairings, choices, tools)?;
    if plan.check().is_err() {
        return Ok(());
    }
    let roles = plan.parts.clone();
    let roles = PartsByFile::new(&roles);
    let with_role = |wanted: &'static [Role]| {
        let roles = &roles;
        let is_wanted = move |role| wanted.contains(&role);
        files
            .iter()
            .filter(move |file| roles.role(file.name).is_some_and(is_wanted))
    };
    let raw = Vec::from_iter(with_role(&[Role::Reads, Role::Sample]).filter_map(File::stream));
    reads::plan_libraries(&raw, plan)?;

    let mut reads = sanger::reads(files, &roles, tools.limits)?;
    let isolates = sanger::isolates_by_read(&pairings);
    if !traces::plan(&mut reads, &isolates, choices, &|| tools.reference(), plan)? {
        pairings.clear();
    }

    let mut held = 0;
    for file in with_role(&[Role::Sequences, Role::Truth]) {
        if let Content::Entries(text) = &file.content {
            let entries = text.entries(held, tools.limits)?;
            if sanger::ignore_contigs(plan, file.name, &entries, &reads) {
                continue;
            }
            held += entries.len();
            let is_gene = |entry: &Entry| entry.sequence().is_ok_and(|bases| is_16s(&bases));
            let headers = Vec::from_iter(entries.iter().map(|entry| entry.header));
            let are_16s = is_most(spread(&entries), is_gene);
            let fields = header::plan(file.name, &headers, are_16s, choices);
            plan.parts.extend(fields);
        }
    }

    // Planning a table needs the ids of the records. Genomes have not been searched yet, nor Sanger reads
    // joined, so a placeholder record with the same names stands in for each contig and each isolate.
    let mut placeholders: Vec<(String, Vec<Record>)> = Vec::new();
    let assemblies = Vec::from_iter(with_role(&[Role::Genome]).filter_map(File::stream));
    for (file, assembly) in genomes::assemblies(&assemblies) {
        let contig = |entry: Entry| Record {
            header: entry.header.to_owned(),
            assembly: Some(assembly.clone()),
            ..Record::named(entry.id(), 0, entry.line)
        };
        let contigs = Entries::past_title(file.name, file.text).map_while(Result::ok);
        placeholders.push((file.name.to_owned(), contigs.map(contig).collect()));
    }
    placeholders.extend(traces::placeholders(&reads));
    let is_gene = |record: &Record| record.sequence.is_empty() || is_16s(&record.sequence);
    for (name, records) in &placeholders {
        let headers = Vec::from_iter(records.iter().map(|record| record.header.as_str()));
        let are_16s = is_most(spread(records), is_gene);
        let fields = header::plan(name, &headers, are_16s, choices);
        plan.parts.extend(fields);
    }
    for file in with_role(&[Role::Distances]).filter(|_| held == 0) {
        if let Content::Matrix(matrix) = &file.content {
            let names = Vec::from_iter(matrix.names.iter().map(|name| name.0.as_str()));
            plan.parts
                .extend(header::plan(file.name, &names, false, choices));
        }
    }

    let is_table = |file: &File| matches!(file.content, Content::Sheets(_) | Content::Biom(..));
    let is_used = |file: &File| roles.role(file.name) != Some(Role::Ignore);
    if !files.iter().any(|file| is_table(file) && is_used(file)) {
        let note = "Your choice of a column has no effect without a table.";
        plan.notes
            .extend(choices.settings.column.as_ref().map(|_| note.to_owned()));
        return Ok(());
    }
    let parts: Vec<Part> = plan.parts.clone();
    let parts = PartsByFile::new(&parts);
    let mut reader = Reader::new(&parts, tools.limits);
    for (name, records) in placeholders {
        reader.add_records(&name, "", records, &[])?;
    }
    reader.add_records("", "", Vec::new(), &reads::samples(&raw, &plan.libraries))?;
    reader.add_files(files)?;
    let context = tables::OtherFiles {
        has_raw_reads: !raw.is_empty(),
        has_genomes: !assemblies.is_empty(),
        pairings: &pairings,
    };
    tables::plan(plan, reader, context, choices)
}
