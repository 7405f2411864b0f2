//! The last step: reads the files as their plan says, without making any guess.

use std::sync::Arc;

use super::{
    Tools,
    parse::{Content, File},
    reader::Reader,
    sanger,
};
use crate::{
    Arrange, Result,
    genomes::{self, Finder, Genome},
    imported::Intake,
    input::{Plan, entries::Entries, examples, plan::PartsByFile, unpack_all},
    parallel::Parallel,
    progress::Stage,
    reads::{FeatureTable, NamedSequence, Pool, Text},
    settings::{Role, Settings},
    traces::Plate,
    words::listed,
};

/// Reads the records of the files. There may be no records, as when every Sanger read has failed.
///
/// Only the denoising settings and the cutoff of a distance matrix are used. If `otus` are given, raw reads are
/// counted against those OTUs instead of being denoised.
pub fn apply(
    files: &[File],
    plan: &Plan,
    settings: &Settings,
    otus: Option<&[NamedSequence]>,
    tools: Tools,
) -> Result<Intake> {
    plan.check()?;
    let parts = PartsByFile::new(&plan.parts);
    let with_role = |role| {
        let has_role = |file: &&File| parts.role(file.name) == Some(role);
        Vec::from_iter(files.iter().filter(has_role))
    };
    let (mut intake, mut reader) = (Intake::default(), Reader::new(&parts, tools.limits));

    let truth = with_role(Role::Truth);
    if !truth.is_empty() {
        reader.note(format!(
            "Only the raw reads are analysed. The sequences in {} are used as the true sequences of a \
                mock community.",
            listed(truth.iter().map(|file| file.name))
        ));
        intake.truth = true_sequences(&truth, &parts, tools)?;
    }
    if !plan.libraries.is_empty() {
        let streams = Vec::from_iter(files.iter().filter_map(File::stream));
        let pool = Pool::planned(
            &streams,
            &plan.libraries,
            settings,
            tools.limits,
            tools.progress,
        )?;
        let table = match otus {
            Some(otus) => pool.count(otus.to_vec(), settings, tools.progress)?,
            None => pool.feature_table(settings, tools.progress)?,
        };
        add_features(&table, plan, &mut reader)?;
        intake.feature_table = Some(table);
    }
    let assemblies = Vec::from_iter(with_role(Role::Genome).into_iter().filter_map(File::stream));
    if !assemblies.is_empty() {
        intake.genomes = search_genomes(&assemblies, &mut reader, tools)?;
    }
    let reads = sanger::reads(files, &parts, tools.limits)?;
    let has_raw_data = !reads.is_empty() || !assemblies.is_empty();
    if !reads.is_empty() {
        let plate = Plate::new(reads, plan, &|| tools.reference())?;
        for (file, records) in plate.records() {
            reader.add_records(&file, "Sanger reads", records, &[])?;
        }
        reader.collection.notes.extend(plate.notes());
        intake.plate = Arc::new(plate);
    }
    tools.progress.begin(Stage::Reading, 0);
    reader.add_files(files)?;
    let mut collection = match has_raw_data && reader.collection.records.is_empty() {
        true => reader.collection,
        false => reader.finish(settings.cutoff)?,
    };
    for report in &mut collection.files {
        if report.gave.is_empty() {
            report.gave = other_use(&report.name, &parts).to_owned();
        }
    }
    collection.notes.extend(plan.notes.iter().cloned());
    collection.plan = plan.clone();
    intake.collection = Arc::new(collection);
    Ok(intake)
}

/// Says what a table gave if it added nothing to the records, so that no file's report is empty.
fn other_use(file: &str, parts: &PartsByFile) -> &'static str {
    if parts.role(file) == Some(Role::Ignore) {
        "nothing, because it is not used"
    } else if parts.of(file).iter().any(|part| part.role == Role::Isolate) {
        "the isolate of each read"
    } else {
        "no sequences, read counts or species names"
    }
}

fn true_sequences(
    files: &[&File],
    parts: &PartsByFile,
    tools: Tools,
) -> Result<Vec<NamedSequence>> {
    let mut reader = Reader::new(parts, tools.limits);
    for file in files {
        if let Content::Entries(text) = &file.content {
            reader.add_entries(file.name, text)?;
        }
    }
    let records = reader.finish(None)?.records;
    Ok(records.iter().map(NamedSequence::with_species).collect())
}

fn add_features(table: &FeatureTable, plan: &Plan, reader: &mut Reader) -> Result<()> {
    let files = plan.libraries.iter().flat_map(|library| &library.files);
    let mut names = Vec::from_iter(files.map(String::as_str));
    names.arrange();
    names.dedup();
    let samples = Vec::from_iter(table.samples.iter().map(|stats| stats.sample.clone()));
    let format = format!("raw reads, made into {}s", table.noun());
    // The file name is left empty at first, so that no file's plan for its headers is applied to these records.
    reader.add_records("", &format, table.records(), &samples)?;
    let report = reader.collection.files.last_mut();
    report.expect("it was just added").name = listed(names);
    reader.note(table.summary());
    reader.collection.notes.extend_from_slice(&table.warnings);
    Ok(())
}

fn search_genomes(files: &[Text], reader: &mut Reader, tools: Tools) -> Result<Vec<Genome>> {
    let example = examples::find(genomes::KNOWN_GENES)?;
    let known = tools.store.sources(example.id())?;
    let assemblies = genomes::assemblies(files);
    let sizes = assemblies.iter().map(|(file, _)| file.text.len() as u64);
    tools.progress.begin(Stage::Searching, sizes.sum());
    let mut genes = Vec::new();
    for file in unpack_all(&known, tools.limits)? {
        for entry in Entries::new(&file.name, &file.text()?) {
            genes.push(entry?.sequence()?);
        }
    }
    let finder = Finder::new(genes.iter().map(|gene| gene.bases()));
    let search = |(file, name): &(Text, String)| Genome::new(file, name, &finder, tools.progress);
    let mut genomes = assemblies.iter().try_par_map(search)?;
    for (genome, (file, _)) in genomes.iter().zip(&assemblies) {
        if !genome.genes.is_empty() {
            reader.add_records(file.name, "genome", genome.records(), &[])?;
        }
    }
    genomes.arrange_by(|a, b| a.assembly.cmp(&b.assembly));
    reader.collection.notes.extend(genomes::notes(&genomes));
    Ok(genomes)
}
