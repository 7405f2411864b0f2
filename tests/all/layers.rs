//! Holds the folders of the source to their order, so that no two import each other.

use std::{fs, path::Path};

/// A folder may import only those before it.
const LIBRARY: &[&str] = &[
    "base",
    "settings",
    "align",
    "cluster",
    "metrics",
    "input",
    "open_files",
    "prepare",
    "reference",
    "reads",
    "genomes",
    "traces",
    "imported",
    "intake",
    "plot",
    "lesson",
    "results",
    "export",
    "engine",
];
const RESULTS: &[&str] = &[
    "data",
    "threshold",
    "isolates",
    "names",
    "pairs",
    "otus",
    "species",
    "samples",
    "overview",
    "paper",
];
const PAGE: &[&str] = &["state", "ui", "lessons", "views", "frame"];

/// The names that follow `prefix`, such as `crate::`, in the paths of some code.
fn imported<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let (mut depth, mut starts) = (0, vec![rest]);
        for (at, character) in rest.char_indices().filter(|_| rest.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
        names.extend(
            starts
                .iter()
                .filter_map(|it| it.split(|it| !is_name(it)).next()),
        );
    }
    names
}

/// Checks the code under `path`, apart from its tests and comments.
fn check(path: &Path, prefix: &str, forbidden: &[&str]) {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return;
    }
    if path.is_dir() {
        let entries: Vec<_> = fs::read_dir(path).unwrap().collect();
        assert!(entries.len() <= 22, "{path:?} has too many files");
        return (entries.into_iter()).for_each(|it| check(&it.unwrap().path(), prefix, forbidden));
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
    for name in imported(&lines.collect::<String>(), prefix) {
        assert!(!forbidden.contains(&name), "{path:?} imports {name}");
    }
}

#[test]
fn no_folder_imports_a_later_one() {
    for (root, prefix, layers) in [
        ("src", "crate::", LIBRARY),
        ("src/results", "results::", RESULTS),
        ("src/bin/app", "crate::", PAGE),
    ] {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(root)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() && !path.ends_with("bin") {
                let at = layers.iter().position(|layer| path.ends_with(layer));
                check(
                    &path,
                    prefix,
                    &layers[at.expect("every folder has a place") + 1..],
                );
            }
        }
    }
}

#[test]
fn imports_are_found_in_groups_and_in_paths() {
    let code = "use crate::{Error, a::{b, c}, d::e}; fn f() { crate::g::h() }";
    let mut names = imported(code, "crate::");
    names.retain(|name| !name.is_empty());
    assert_eq!(names, ["Error", "a", "d", "g"]);
}
