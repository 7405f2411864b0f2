//! What the integration tests share.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::{Arc, Mutex, OnceLock},
};

use otulab::{
    Result, Threshold,
    engine::Session,
    input::{Collection, FilesId, Source, examples},
    limits::Limits,
    prepare::Dataset,
    progress::Unwatched,
    results::{Analysis, Pipeline, Query, Run},
    settings::Settings,
};

/// The default settings, with a region such as `whole` or `v4`.
pub fn settings(region: &str) -> Settings {
    Settings {
        region: region.parse().unwrap(),
        ..Settings::default()
    }
}

/// The run of some files, in a session of its own.
pub fn open(sources: &[Source], settings: &Settings) -> Pipeline<'static> {
    let session = Box::leak(Box::new(Session::new(Limits::PAGE)));
    let (files, settings) = (FilesId(u32::MAX), settings.clone());
    session.add_files(files, sources.to_vec());
    session.pipeline(Run::new(files, settings), &Unwatched)
}

/// The records of some files, and their dataset.
pub fn load(sources: &[Source], settings: &Settings) -> Result<(Collection, Dataset)> {
    let run = open(sources, settings);
    Ok(((*run.collection()?).clone(), (*run.dataset()?).clone()))
}

/// The prepared records of a built-in example.
pub fn dataset(example: &str, region: &str) -> Dataset {
    let sources = examples::find(example).unwrap().sources();
    load(&sources, &settings(region)).unwrap().1
}

type Shared = (Pipeline<'static>, Arc<Analysis>);

/// The run of a built-in example. All tests share it, so it is aligned once.
fn shared(example: &'static str, region: &'static str) -> &'static Shared {
    type Slot = &'static OnceLock<Shared>;
    static SLOTS: Mutex<BTreeMap<(&str, &str), Slot>> = Mutex::new(BTreeMap::new());
    let slot: Slot = (SLOTS.lock().unwrap().entry((example, region)))
        .or_insert_with(|| Box::leak(Box::default()));
    slot.get_or_init(|| {
        let run = open(
            &examples::find(example).unwrap().sources(),
            &settings(region),
        );
        let analysis = run.analysis().unwrap();
        (run, analysis)
    })
}

pub fn pipeline(example: &'static str, region: &'static str) -> &'static Pipeline<'static> {
    &shared(example, region).0
}

pub fn analysis(example: &'static str, region: &'static str) -> &'static Analysis {
    &shared(example, region).1
}

/// A result of the whole sequences of a built-in example.
pub fn ask<Q: Query>(example: &'static str, query: Q) -> Q::Answer {
    query.answer(pipeline(example, "whole")).unwrap()
}

pub fn threshold(text: &str) -> Threshold {
    text.parse().unwrap()
}

/// A file of `tests/fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// A row of a table, by heading.
pub type Row = BTreeMap<String, String>;

/// The rows of a TSV text.
pub fn rows(tsv: &str) -> Vec<Row> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().expect("a header");
    lines.map(|row| header.clone().zip(row).collect()).collect()
}

/// The rows of a TSV file of `tests/fixtures`.
pub fn fixture_rows(name: &str) -> Vec<Row> {
    rows(&fs::read_to_string(fixture(name)).unwrap())
}

/// Runs the command line.
pub fn run(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_otulab"));
    command.args(arguments).output().unwrap()
}

/// What the command line prints. It must succeed.
pub fn otulab(arguments: &[&str]) -> String {
    let output = run(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments:?}: {message}");
    String::from_utf8(output.stdout).unwrap()
}
