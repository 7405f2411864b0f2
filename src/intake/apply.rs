//! Reads files by their plan. Nothing here guesses.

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

/// The records of the files. There may be none, as when every Sanger read has failed.
///
/// Of the settings, only those of denoising and the cutoff of a matrix are used. Raw reads are counted
/// against `otus`, if those are given.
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
        Vec::from_iter(
            files
                .iter()
                .filter(|file| parts.role(file.name) == Some(role)),
        )
    };
    let (mut intake, mut reader) = (Intake::default(), Reader::new(&parts, tools.limits));

    let truth = with_role(Role::Truth);
    if !truth.is_empty() {
        reader.note(format!(
            "Not raw reads, and so used only as the true sequences of a mock community: {}.",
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
        plate.notes().into_iter().for_each(|note| reader.note(note));
        intake.plate = Arc::new(plate);
    }
    tools.progress.begin(Stage::Reading, 0);
    reader.add_files(files)?;
    let mut collection = match has_raw_data && reader.collection.records.is_empty() {
        true => reader.collection,
        false => reader.finish(settings.cutoff)?,
    };
    collection.notes.extend(plan.notes.iter().cloned());
    collection.plan = plan.clone();
    intake.collection = Arc::new(collection);
    Ok(intake)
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
    Ok(reader
        .finish(None)?
        .records
        .iter()
        .map(NamedSequence::with_species)
        .collect())
}

fn add_features(table: &FeatureTable, plan: &Plan, reader: &mut Reader) -> Result<()> {
    let mut names = Vec::from_iter(
        plan.libraries
            .iter()
            .flat_map(|library| &library.files)
            .map(String::as_str),
    );
    names.arrange();
    names.dedup();
    let samples = Vec::from_iter(table.samples.iter().map(|stats| stats.sample.clone()));
    let format = format!("raw reads, made into {}s", table.noun());
    // The empty name keeps the plan of any one file's headers away from these records.
    reader.add_records("", &format, table.records(), &samples)?;
    reader
        .collection
        .files
        .last_mut()
        .expect("it was just added")
        .name = listed(names);
    reader.note(table.summary());
    table
        .warnings
        .iter()
        .for_each(|warning| reader.note(warning.clone()));
    Ok(())
}

fn search_genomes(files: &[Text], reader: &mut Reader, tools: Tools) -> Result<Vec<Genome>> {
    let known = tools
        .store
        .sources(examples::find(genomes::KNOWN_GENES)?.id())?;
    let assemblies = genomes::assemblies(files);
    let bytes = assemblies
        .iter()
        .map(|(file, _)| file.text.len() as u64)
        .sum();
    tools.progress.begin(Stage::Searching, bytes);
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
    genomes::notes(&genomes)
        .into_iter()
        .for_each(|note| reader.note(note));
    Ok(genomes)
}
