//! The files that come out. `scripts/fixtures/exports.py` has mothur, `biom`, DendroPy and phyloseq read those
//! of a small survey, and keeps the files with what each program found in them.

use std::{collections::BTreeMap, fs};

use otulab::{cluster::Method, tsv::Tsv};

use super::*;
use crate::support::{Row, fixture, fixture_rows, otulab, rows};

fn feature_table(arguments: &[&str]) -> String {
    let files = ["sequences.fasta", "counts.tsv"].map(|name| fixture(&format!("survey/{name}")));
    otulab(
        &[
            arguments,
            &files.each_ref().map(|path| path.to_str().unwrap()),
        ]
        .concat(),
    )
}

fn export(format: &str) -> String {
    feature_table(&[
        "export",
        "--format",
        format,
        "--threshold",
        "97",
        "--verbatim",
    ])
}

/// What one program found, by key.
fn found(reading: &str) -> BTreeMap<String, String> {
    let rows = fixture_rows("survey/readings.tsv")
        .into_iter()
        .filter(|row| row["reading"] == reading);
    rows.map(|row| (row["key"].clone(), row["value"].clone()))
        .collect()
}

/// The counts above zero, by `row sample`.
fn cells(table: &[Row], id: &str) -> BTreeMap<String, String> {
    let cells = table.iter().flat_map(|row| {
        let counts = row
            .iter()
            .filter(move |(sample, count)| *sample != id && *count != "0");
        counts.map(move |(sample, count)| (format!("{} {sample}", row[id]), count.clone()))
    });
    cells.collect()
}

fn totals(table: &[Row]) -> [u64; 3] {
    ["gut", "pond", "soil.2"].map(|sample| {
        table
            .iter()
            .map(|row| row[sample].parse::<u64>().unwrap())
            .sum()
    })
}

#[test]
fn the_files_are_those_that_other_programs_were_seen_to_read() {
    let undated = |text: String| {
        text.split(",\"")
            .filter(|it| !it.starts_with("date"))
            .collect::<String>()
    };
    for name in [
        "list",
        "shared",
        "dist",
        "count",
        "names",
        "biom",
        "newick",
        "uc",
        "table",
        "representatives",
        "otu-tree",
    ] {
        let format: Format = name.parse().unwrap();
        let kept = fs::read_to_string(fixture(&format!("survey/{}", format.file_name()))).unwrap();
        assert_eq!(
            undated(export(name)),
            undated(kept),
            "{name}: run scripts/fixtures/exports.py"
        );
    }
}

#[test]
fn the_table_sums_the_users_counts_and_keeps_every_total() {
    let (given, table) = (fixture_rows("survey/counts.tsv"), rows(&export("table")));
    assert_eq!(totals(&table), totals(&given));
    let map = rows(&export("map"));
    assert_eq!(map.len(), given.len());
    for otu in &table {
        let is_member = |row: &&Row| {
            map.iter()
                .any(|it| it["id"] == row["id"] && it["otu"] == otu["otu"])
        };
        let members: Vec<Row> = given.iter().filter(is_member).cloned().collect();
        assert_eq!(totals(&members), totals(std::slice::from_ref(otu)));
    }
    assert_eq!(table.last().unwrap()["otu"], "SetAside");
}

#[test]
fn mothur_and_biom_find_the_same_counts() {
    let table = rows(&export("table"));
    assert_eq!(found("biom"), cells(&table, "otu"));
    let [gut, pond, soil] = totals(&table).map(|total| total.to_string());
    assert_eq!(
        Vec::from_iter(found("mothur shared").into_values()),
        [gut, pond, soil]
    );
    assert_eq!(
        found("mothur list"),
        cells(&table[..table.len() - 1], "otu")
    );
}

#[test]
fn phyloseq_takes_table_representatives_and_tree_as_one() {
    let mut table = rows(&export("table"));
    table.retain(|row| row["otu"] != "SetAside");
    let sum = |row: &Row| totals(std::slice::from_ref(row)).iter().sum::<u64>();
    let sums = table
        .iter()
        .map(|row| (row["otu"].clone(), sum(row).to_string()));
    assert_eq!(found("phyloseq"), sums.collect());
    assert!(
        found("ape").into_iter().eq(found("phyloseq")
            .into_keys()
            .map(|otu| (otu, "TRUE".to_owned())))
    );
    assert!(export("newick").contains("(é_1:") || export("newick").contains(",é_1:"));
}

#[test]
fn the_report_repeats_pasted_text_and_names_truncation() {
    let text = format!(">it's\n{}\n", letters(100, 1));
    let run = crate::support::open(
        &[Source::new(Source::PASTED, text.clone())],
        &Default::default(),
    );
    let sums = otulab::results::Query::answer(&otulab::export::SumFiles, &run).unwrap();
    assert_eq!(sums[0].pasted, Some(text));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    otulab(&[
        "simulate",
        "--depth",
        "300",
        "--out",
        path.to_str().unwrap(),
    ]);
    let files = Vec::from_iter(fs::read_dir(path).unwrap().map(|it| it.unwrap().path()));
    let mut words = vec!["report", "--truncate", "240", "--pick", "uparse"];
    words.extend(files.iter().filter_map(|it| it.to_str()));
    let report = otulab(&words);
    assert!(
        report.contains("truncated to 240 nt") && report.contains("These OTUs were made at 97%")
    );
    assert!(!report.contains("unclustered"));
}

#[test]
fn mothur_clusters_the_distances_into_the_same_otus() {
    let map = rows(&export("map"));
    let id_of = |plain: &str| &map.iter().find(|row| row["mothur_id"] == plain).unwrap()["id"];
    for (method, name) in [("nn", "nearest"), ("an", "average"), ("fn", "furthest")] {
        let ours = rows(&feature_table(&[
            "cluster",
            "--method",
            method,
            "--threshold",
            "97",
            "--verbatim",
        ]));
        let otu_of = |id: &String| &ours.iter().find(|row| row["id"] == *id).unwrap()["otu"];
        let theirs = found(&format!("mothur {name}"));
        assert!(theirs.len() > 10);
        for (a, its) in &theirs {
            for (b, other) in &theirs {
                assert_eq!(
                    its == other,
                    otu_of(id_of(a)) == otu_of(id_of(b)),
                    "{name}: {a} {b}"
                );
            }
        }
    }
}

#[test]
fn a_newick_parser_finds_each_record_and_the_otus_at_their_depth() {
    let mut kept = rows(&export("map"));
    kept.retain(|row| row["otu"] != "SetAside");
    let depths = found("newick");
    assert_eq!(depths.len(), kept.len() * kept.len());
    for a in &kept {
        for b in &kept {
            let distance: f64 = depths[&format!("{} {}", a["id"], b["id"])].parse().unwrap();
            assert_eq!(
                distance <= 0.03,
                a["otu"] == b["otu"],
                "{} {}",
                a["id"],
                b["id"]
            );
        }
    }
}

#[test]
fn prepared_sequences_and_distances_can_be_read_back() {
    let files = input::examples::find("twelve").unwrap().sources();
    let analysed = analyse(&files, &Settings::default()).unwrap();
    let export = export_at(&analysed, "99");
    let again = |formats: &[Format]| {
        analyse(&downloads(&export, formats), &Settings::default())
            .unwrap()
            .1
    };
    let [before, after] = [&analysed.1, &again(&[Format::Sequences])].map(|it| {
        (
            it.sweep(&Method::ALL, &Unwatched).unwrap(),
            it.conspecific(),
            it.pairs(),
        )
    });
    assert_eq!(before, after);
    assert_eq!(again(&[Format::Representatives]).dataset().members.len(), 6);
    let from_distances = again(&[Format::Distances, Format::CountTable]);
    assert_eq!(
        from_distances
            .cluster(export.method, export.threshold, &Unwatched)
            .unwrap()
            .count(),
        6
    );
}

#[test]
fn files_of_pairs_come_in_parts_and_any_other_is_refused_past_the_limit() {
    let files = input::examples::find("familiar").unwrap().sources();
    let aligned = analyse(&files, &Settings::default()).unwrap();
    let matrix = downloads(&export_at(&aligned, "97"), &[Format::Distances]);
    let limits = Limits {
        bytes: 50_000,
        ..Limits::PAGE
    };
    for analysed in [&analyse(&matrix, &Settings::default()).unwrap(), &aligned] {
        let export = export_at(analysed, "97");
        for format in [Format::Pairs, Format::Distances] {
            let (mut whole, mut parts, mut next) = (Vec::new(), Vec::new(), Some(0));
            (export.write(format, &Unwatched, &mut Tsv::new(&mut whole))).unwrap();
            while let Some(start) = next {
                let part = export.part(format, start, &limits, &Unwatched).unwrap();
                next = part.next;
                parts.push(part.bytes);
            }
            assert!(
                whole.len() as u64 > limits.bytes && parts.concat() == whole,
                "{format}"
            );
        }
    }
    let refused = export_at(&aligned, "97").part(Format::Sequences, 0, &limits, &Unwatched);
    assert!(matches!(refused, Err(otulab::Error::TooLarge(_))));
}

#[test]
fn a_users_text_stays_text_in_tables_and_in_the_report() {
    let table = feature_table(&["cluster"]);
    assert!(
        table.contains("\n'=1+1\t") && !table.contains("\n="),
        "{table}"
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("<b>.fasta");
    let gene = letters(100, 1);
    let text = format!(
        ">a;species=<script>\n{gene}\n>b;species=<script>\n{gene}\n><img/onerror=x>\nACGT\n"
    );
    fs::write(&path, text).unwrap();
    let report = otulab(&["report", path.to_str().unwrap(), "--taxon", "<script>,<u>"]);
    for tag in ["<script", "<img", "<b>", "<u>"] {
        assert!(
            !report.contains(tag)
                && report.contains(&tag.replace('<', "&lt;").replace('>', "&gt;")),
            "{tag}"
        );
    }
}

#[test]
fn the_report_stands_alone_and_its_command_repeats_it() {
    let report = otulab(&[
        "report",
        "--example",
        "twelve",
        "--region",
        "v4",
        "--threshold",
        "99",
        "--seed",
        "3",
    ]);
    // As `sha256sum assets/examples/twelve.fasta` prints it.
    assert!(report.contains("bb0d34a8d10b5870a7e25419962fc513039478de6d76c82878f664e0af2ba1d7"));
    for part in [
        env!("CARGO_PKG_VERSION"),
        "Bioinformatics 34:2371",
        "GTGCCAGCMGCCGCGGTAA",
        "seed 3",
    ] {
        assert!(report.contains(part), "{part}");
    }
    assert_eq!(
        report.split_once("<ol>").unwrap().1.matches("<li>").count(),
        4
    );
    assert!(report.matches("<svg").count() >= 10);
    for part in ["<script", "<link", "<button", "src=", "href=", "url(", "[["] {
        assert!(!report.contains(part), "{part}");
    }
    let (_, rest) = report.split_once("<pre>otulab ").unwrap();
    let words: Vec<&str> = rest.split_once(" &gt;").unwrap().0.split(' ').collect();
    let body = |report: &str| report.split_once("class=\"finding\"").unwrap().1.to_owned();
    assert_eq!(body(&otulab(&words)), body(&report));
}

#[test]
fn the_methods_tell_too_few_known_species_from_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("isolates.fasta");
    for (name, amount) in [("", "no"), ("Aus bus", "too few records of")] {
        fs::write(&path, format!(">a {name}\n{}\n", letters(100, 1))).unwrap();
        let report = otulab(&["report", path.to_str().unwrap()]);
        assert!(report.contains(&format!("The data has {amount} known species")));
    }
}
