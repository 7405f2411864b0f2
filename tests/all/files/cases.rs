//! Small made-up files of kinds that are easy to misread. Each folder of `tests/fixtures/cases` has
//! an `expect.json` with the `command` to run on its files, `why`, and what must come of it.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use serde::Deserialize;

use crate::support::{fixture, rows};

#[derive(Deserialize)]
struct Expected {
    command: String,
    /// Reads by sample, in the table that comes out.
    totals: Option<BTreeMap<String, u64>>,
    /// The values of some columns.
    #[serde(default)]
    column: BTreeMap<String, Vec<String>>,
    /// The same, but each cell need only hold the text.
    #[serde(default)]
    includes: BTreeMap<String, Vec<String>>,
    /// How many rows come out.
    rows: Option<usize>,
    /// Whether no record may be set aside.
    #[serde(default)]
    kept: bool,
    /// Whether the names are predictions, so that there is no best threshold.
    predicted: Option<bool>,
    /// A refusal has one of these texts between `|`, where `.*` stands for any text.
    refusal: Option<String>,
}

fn has_pattern(text: &str, pattern: &str) -> bool {
    let (text, pattern) = (
        text.to_lowercase(),
        pattern.to_lowercase().replace('\\', ""),
    );
    pattern.split('|').any(|choice| {
        let mut parts = choice.split(".*");
        (parts.try_fold(&text[..], |rest, part| Some(rest.split_once(part)?.1))).is_some()
    })
}

/// What is wrong with a case, if anything.
fn fault(folder: &Path) -> Option<String> {
    let want: Expected =
        serde_json::from_slice(&fs::read(folder.join("expect.json")).unwrap()).unwrap();
    let mut files: Vec<_> = (fs::read_dir(folder).unwrap())
        .map(|it| it.unwrap().file_name())
        .collect();
    files.retain(|name| name != "expect.json");
    files.sort();
    let mut command = Command::new(env!("CARGO_BIN_EXE_otulab"));
    let output = command
        .current_dir(folder)
        .args(want.command.split(' '))
        .args(files)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    if !output.status.success() {
        let is_named = want.refusal.is_some_and(|it| has_pattern(&message, &it));
        return (output.status.code() != Some(1) || !is_named).then_some(message);
    }
    let text = String::from_utf8(output.stdout).unwrap();
    let rows = rows(&text);
    let values = |name: &str| Vec::from_iter(rows.iter().map(|row| row[name].clone()));
    let total = |name: &str| {
        (
            name.to_owned(),
            values(name)
                .iter()
                .map(|it| it.parse::<u64>().unwrap())
                .sum(),
        )
    };
    let samples = text.lines().next()?.split('\t').skip(1);
    let holds = |(name, texts): (&String, &Vec<String>)| {
        let cells = values(name);
        cells.len() == texts.len()
            && cells
                .iter()
                .zip(texts)
                .all(|(cell, text)| cell.contains(text))
    };
    let has_values = !(want.column.is_empty() && want.includes.is_empty());
    let is_right =
        (want.totals.is_some() || want.predicted.is_some() || want.rows.is_some() || has_values)
            && want.includes.iter().all(holds)
            && want.rows.is_none_or(|count| count == rows.len())
            && want
                .totals
                .is_none_or(|totals| totals == samples.map(total).collect())
            && want
                .column
                .iter()
                .all(|(name, wanted)| values(name) == *wanted)
            && (!want.kept || values("status").iter().all(|it| it.starts_with("kept")))
            && want
                .predicted
                .is_none_or(|it| it == values("threshold").iter().all(|it| it == "NA"));
    (!is_right).then_some(text)
}

#[test]
fn every_case_is_read_right_or_refused_with_its_cause() {
    let folders = Vec::from_iter(
        fs::read_dir(fixture("cases"))
            .unwrap()
            .map(|it| it.unwrap().path()),
    );
    let faults = Vec::from_iter(folders.iter().filter_map(|it| Some((it, fault(it)?))));
    assert!(folders.len() >= 72 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_sheet_that_only_assigns_reads_to_isolates_says_so() {
    let files = fs::read_dir(fixture("cases/read-to-isolate-sheet")).unwrap();
    let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path().display().to_string()));
    paths.retain(|path| !path.ends_with("expect.json"));
    let arguments = Vec::from_iter(
        ["inspect"]
            .into_iter()
            .chain(paths.iter().map(String::as_str)),
    );
    let messages = String::from_utf8(crate::support::run(&arguments).stderr).unwrap();
    assert!(
        messages.contains("contigs.csv (table): the isolate of each read."),
        "{messages}"
    );
}
