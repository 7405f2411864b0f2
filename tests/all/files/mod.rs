//! The files that go in and come out.

mod biom;
mod cases;
mod exports;
mod headers;
mod matrices;
mod plans;
mod preparing;
mod program;
mod refusals;
mod sequences;
mod tables;
#[path = "../../../src/testing.rs"]
mod testing;

use std::{io::Write, sync::Arc};

use otulab::{
    Rank, Result,
    export::{Export, Format},
    input::{self, Collection, Source, Unlabelled},
    limits::Limits,
    progress::Unwatched,
    results::Analysis,
    settings::{Labels, Settings},
};

/// Three records without labels.
const ABC: &str = ">a\nACGTACGTTTGACCAGTAGA\n>b\nACGTACGTTTGACCAGTAGC\n>c\nGGGTACCTTTGACAAGTTGC\n";

/// Files named `1`, `2` and so on, so that only their content tells what they are.
fn sources(texts: &[&str]) -> Vec<Source> {
    let source = |(number, text): (u32, &&str)| Source::new(number.to_string(), *text);
    (1..).zip(texts).map(source).collect()
}

fn read_with(sources: &[Source], options: &Settings) -> Result<Collection> {
    let collection = crate::support::open(sources, options).collection()?;
    Ok((*collection).clone())
}

fn read(texts: &[&str]) -> Collection {
    read_with(&sources(texts), &Settings::default())
        .unwrap_or_else(|error| panic!("{texts:?}: {error}"))
}

/// Why some files are refused.
fn refusal(texts: &[&str]) -> String {
    match read_with(&sources(texts), &Settings::default()) {
        Ok(collection) => panic!("{texts:?} gave {:?}", collection.files),
        Err(error) => error.to_string(),
    }
}

/// Each record's species if it counts as the truth, and otherwise `-`.
fn species(collection: &Collection) -> Vec<&str> {
    let records = collection.records.iter();
    records
        .map(|it| it.taxonomy.truth(Rank::Species).unwrap_or("-"))
        .collect()
}

/// Each record's id and size, and then its count in each sample.
fn counts(collection: &Collection) -> String {
    let row = |record: &input::Record| {
        let count = |&(sample, count): &(u32, u64)| {
            format!(" {}:{count}", collection.samples[sample as usize])
        };
        format!(
            "{}={}{}",
            record.id,
            record.size,
            record.counts.iter().map(count).collect::<String>()
        )
    };
    let mut rows: Vec<String> = collection.records.iter().map(row).collect();
    rows.sort();
    rows.join(", ")
}

/// Reads files with one option changed.
fn read_but(sources: &[Source], change: impl FnOnce(&mut Settings)) -> Result<Collection> {
    let mut options = Settings::default();
    change(&mut options);
    read_with(sources, &options)
}

/// The species of files whose names are predicted, once the user says that they are known.
fn overruled(sources: &[Source]) -> Vec<String> {
    let with = |labels| read_but(sources, |it| it.labels = labels).unwrap();
    let auto = with(Labels::Auto);
    let truth = auto.records[0].taxonomy.truth(Rank::Species);
    assert_eq!(truth, Err(Unlabelled::Predicted), "{sources:?}");
    Vec::from_iter(species(&with(Labels::Known)).into_iter().map(str::to_owned))
}

/// What writes the files of average linkage.
fn export_at<'a>(
    (collection, analysis): &'a (Collection, Arc<Analysis>),
    percent: &str,
) -> Export<'a> {
    Export {
        collection,
        analysis,
        settings: Box::leak(Box::default()),
        limits: &Limits::PAGE,
        method: Default::default(),
        threshold: crate::support::threshold(percent),
        date: "",
    }
}

/// Some small files, as the page downloads them.
fn downloads(export: &Export, formats: &[Format]) -> Vec<Source> {
    let file = |&format: &Format| {
        let part = export.part(format, 0, &Limits::PAGE, &Unwatched).unwrap();
        Source::new(format.file_name(), part.bytes)
    };
    formats.iter().map(file).collect()
}

fn analyse(sources: &[Source], settings: &Settings) -> Result<(Collection, Arc<Analysis>)> {
    let run = crate::support::open(sources, settings);
    Ok(((*run.collection()?).clone(), run.analysis()?))
}

fn letters(length: usize, seed: u64) -> String {
    String::from_utf8(testing::random(length, seed)).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        packer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        packer.write_all(bytes).unwrap();
    }
    packer.finish().unwrap().into_inner()
}

/// A QIIME 2 artifact with one file, made by `action`.
fn artifact(name: &str, bytes: &[u8], action: &str) -> Vec<u8> {
    zip(&[
        ("id/VERSION", b"QIIME 2\n"),
        ("id/metadata.yaml", b"uuid: id\n"),
        (
            "id/provenance/action/action.yaml",
            format!("action:\n    action: {action}\n").as_bytes(),
        ),
        (&format!("id/data/{name}"), bytes),
    ])
}
