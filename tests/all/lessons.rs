//! The lessons and the glossary as text. The browser tests walk them.

use std::{collections::BTreeSet, fs, path::Path};

use otulab::lesson::Lesson;

/// The text of each file under a folder of the project.
fn texts(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let read = |path: &Path| match path.is_dir() {
        true => texts(path),
        false => vec![fs::read_to_string(path).unwrap()],
    };
    entries
        .flat_map(|entry| read(&entry.unwrap().path()))
        .collect()
}

fn headings() -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../assets/glossary.md").lines();
    lines.filter_map(|line| line.strip_prefix("## "))
}

#[test]
fn every_lesson_can_be_read() {
    for text in texts("assets/lessons".as_ref()) {
        let lesson: Lesson = text.parse().unwrap();
        assert_eq!(lesson.warnings, [""; 0], "{}", lesson.title);
        let checks = lesson
            .steps
            .iter()
            .rev()
            .take_while(|step| step.is_check && step.cases.len() >= 4);
        assert!((2..=4).contains(&checks.count()), "{}", lesson.title);
    }
}

#[test]
fn the_glossary_is_in_alphabetical_order() {
    let names = headings().map(|it| it.split(" | ").next().unwrap().to_lowercase());
    let names: Vec<_> = names.collect();
    assert!(names.is_sorted(), "{names:?}");
}

#[test]
fn the_glossary_explains_every_term_of_the_lessons_and_the_page() {
    let names = headings().flat_map(|it| it.split(" | "));
    let names: BTreeSet<_> = names.map(str::to_lowercase).collect();
    let folders = ["assets/lessons", "src/bin/app", "src/plot", "src/results"];
    let texts = folders.map(|folder| texts(folder.as_ref())).concat();
    let lines = texts.iter().flat_map(|text| text.lines());
    let terms: BTreeSet<_> = (lines.filter(|line| !line.trim_start().starts_with("//")))
        .flat_map(|line| line.split("[[").skip(1))
        .filter_map(|rest| Some(rest.split_once("]]")?.0.split('|').next()?.to_lowercase()))
        .filter(|term| term.starts_with(char::is_alphanumeric) && !term.contains([',', ';']))
        .collect();
    let is_known =
        |term: &&String| names.contains(*term) || names.contains(term.trim_end_matches('s'));
    let unknown: Vec<_> = terms.iter().filter(|term| !is_known(term)).collect();
    assert!(terms.len() > 30 && unknown.is_empty(), "{unknown:?}");
}

#[test]
fn the_page_and_the_manual_name_the_browsers_that_the_features_need() {
    let manual = include_str!("../../docs/deploying.md");
    let rows = manual
        .lines()
        .skip_while(|it| !it.starts_with("| Feature | Chrome"));
    let rows: Vec<Vec<f64>> = (rows.skip(2).take_while(|it| it.starts_with('|')))
        .map(|row| {
            row.split('|')
                .filter_map(|it| it.trim().parse().ok())
                .collect()
        })
        .collect();
    let [chrome, firefox, safari] =
        [0, 1, 2].map(|at| rows.iter().map(|row| row[at]).fold(0.0, f64::max));
    let needed = format!("Chrome {chrome}, Firefox {firefox}, Safari {safari} or later");
    for text in [
        manual,
        include_str!("../../docs/teaching.md"),
        include_str!("../../README.md"),
        include_str!("../../assets/boot.js"),
    ] {
        assert!(text.contains(&needed), "{needed}");
    }
}
