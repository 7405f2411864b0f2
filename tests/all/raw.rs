//! Raw reads and genomes on the command line, against the answers of VSEARCH and barrnap, which
//! `scripts/fixtures/raw.py` records.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Read,
    path::Path,
};

use flate2::read::GzDecoder;
use rand::{Rng, SeedableRng};
use tempfile::{TempDir, tempdir};

use crate::support::{Row, fixture, fixture_rows, otulab, rows, run};

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).display().to_string()
}

fn save(folder: &TempDir, name: &str, text: &str) -> String {
    fs::write(path(folder, name), text).unwrap();
    path(folder, name)
}

/// Simulates into a folder, and gives the files of reads.
fn simulate(folder: &TempDir, options: &str) -> Vec<String> {
    let out = path(folder, "");
    otulab(
        &[
            vec!["simulate", "--out", &out],
            options.split(' ').collect(),
        ]
        .concat(),
    );
    let files = fs::read_dir(out)
        .unwrap()
        .map(|it| it.unwrap().path().display().to_string());
    files.filter(|name| name.ends_with(".fastq")).collect()
}

fn on(files: &[String], command: &[&str]) -> String {
    otulab(
        &[
            command,
            &files.iter().map(String::as_str).collect::<Vec<_>>(),
        ]
        .concat(),
    )
}

fn number(row: &Row, column: &str) -> i64 {
    row[column].parse().unwrap()
}

/// The sequences of a FASTA text that has a line for each.
fn sequences(fasta: &str) -> Vec<&str> {
    fasta.lines().skip(1).step_by(2).collect()
}

#[test]
fn zotus_are_vsearchs_true_ones_and_the_counts_within_a_percent_of_its() {
    let folder = tempdir().unwrap();
    let species = "Bacillus_cereus,Bacteroides_fragilis,Clostridium_perfringens,Salmonella_enterica,Streptococcus_mutans";
    let files = simulate(
        &folder,
        &format!("--species={species} --samples=3 --depth=4000 --chimeras=20 --seed=7"),
    );
    let (theirs, truth) = (
        fixture_rows("vsearch-zotus.tsv"),
        path(&folder, "simulated_truth.fasta"),
    );
    // VSEARCH tries one pair of parents, and so lets one of its 45 chimeras through.
    let truth = fs::read_to_string(truth).unwrap();
    let real: BTreeSet<&str> = (theirs.iter().map(|it| &*it["sequence"]))
        .filter(|it| truth.contains(it))
        .collect();
    assert_eq!((real.len(), theirs.len()), (5, 6));
    assert_eq!(
        BTreeSet::from_iter(sequences(&on(&files, &["denoise"]))),
        real
    );

    let otus: String = (theirs.iter().enumerate())
        .map(|(at, it)| format!(">z{at}\n{}\n", it["sequence"]))
        .collect();
    let (otus, steps) = (save(&folder, "z.fa", &otus), path(&folder, "steps.tsv"));
    let table = rows(&on(&files, &["table", "--otus", &otus, "--steps", &steps]));
    let is_near = |a: i64, b: i64| (a - b).abs() <= 1 + b / 100;
    for (own, row) in table.iter().zip(&theirs) {
        for sample in ["simulated1", "simulated2", "simulated3"] {
            assert!(
                is_near(number(own, sample), number(row, sample)),
                "{own:?} {row:?}"
            );
        }
    }
    let steps = rows(&fs::read_to_string(steps).unwrap());
    for (own, row) in steps.iter().zip(fixture_rows("vsearch-steps.tsv")) {
        let total: i64 = table.iter().map(|it| number(it, &row["sample"])).sum();
        assert_eq!(
            (number(own, "reads"), number(own, "assigned")),
            (4_000, total)
        );
        for step in ["merged", "filtered"] {
            assert!(
                is_near(number(own, step), number(&row, step)),
                "{own:?} {row:?}"
            );
        }
    }
}

#[test]
fn distance_greedy_equals_vsearchs_and_is_swept_only_on_request() {
    let ours = rows(&otulab(&["cluster", "--example=soil100", "--method=dgc"]));
    let otu: BTreeMap<_, _> = ours.iter().map(|it| (&it["id"], &it["otu"])).collect();
    let theirs = fixture_rows("vsearch-dgc.tsv");
    let centroids: BTreeMap<_, _> = theirs
        .iter()
        .map(|it| (&it["centroid"], otu[&it["centroid"]]))
        .collect();
    for row in &theirs {
        let same: Vec<_> = centroids
            .iter()
            .filter(|it| *it.1 == otu[&row["id"]])
            .map(|it| *it.0)
            .collect();
        assert_eq!(same, [&row["centroid"]]);
    }
    assert!(!otulab(&["sweep", "--example=twelve"]).contains("dgc"));
    assert!(otulab(&["sweep", "--example=twelve", "--method=dgc"]).contains("dgc\t97.0\t4\t"));
}

#[test]
fn raw_reads_feed_every_command_whatever_their_order_and_the_threads() {
    let folder = tempdir().unwrap();
    let mut files = simulate(&folder, "--samples=2 --depth=2500");
    let (table, zotus) = (
        on(&files, &["table", "--threads=1"]),
        on(&files, &["denoise"]),
    );
    files.reverse();
    assert_eq!(on(&files, &["table", "--threads=3"]), table);
    assert_eq!(
        on(&files, &["table", "--otus", &save(&folder, "z.fa", &zotus)]),
        table
    );
    assert_eq!(rows(&on(&files, &["inspect"])).len(), rows(&table).len());
    let exported = rows(&on(&files, &["export", "--format=table", "--threshold=97"]));
    let sum = |rows: &[Row]| rows.iter().map(|it| number(it, "simulated2")).sum::<i64>();
    assert_eq!(sum(&exported), sum(&rows(&table)));

    let otus = save(&folder, "otus.fa", &on(&files, &["uparse"]));
    assert!(rows(&otulab(&["pairs", &otus, "--floor=97"])).is_empty());
    let verdicts = rows(&otulab(&[
        "mock",
        &otus,
        "--truth",
        &path(&folder, "simulated_truth.fasta"),
    ]));
    let count = |class: &str| verdicts.iter().filter(|it| it["class"] == class).count();
    assert!(
        count("exact") >= 10 && count("missed") >= 2 && count("chimeric") == 0,
        "{verdicts:?}"
    );
}

#[test]
fn no_file_is_ever_replaced() {
    let folder = tempdir().unwrap();
    let files = simulate(&folder, "--depth=600");
    let before = fs::read(&files[0]).unwrap();
    assert!(
        !run(&["table", "--steps", &files[0], &files[1]])
            .status
            .success()
    );
    assert!(
        !run(&["simulate", "--seed=1", "--out", &path(&folder, "")])
            .status
            .success()
    );
    assert_eq!(fs::read(&files[0]).unwrap(), before);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    let refusal = |arguments: &[&str]| String::from_utf8(run(arguments).stderr).unwrap();
    let taken = save(&folder, "simulated_truth.fasta", "mine");
    for (steps, cause) in [
        (taken, "This file already exists"),
        (
            path(&folder, "nowhere/steps.tsv"),
            "The file cannot be written",
        ),
        (
            path(&folder, "steps.tsv"),
            "absent.fastq: The file cannot be read",
        ),
    ] {
        let refusal = refusal(&["denoise", "absent.fastq", "--steps", &steps]);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        refusal(&["simulate", "--out", &path(&folder, "")]).contains("This file already exists")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

fn genes(file: impl AsRef<Path>) -> Vec<Row> {
    rows(&otulab(&[
        "genes",
        "--positions",
        file.as_ref().to_str().unwrap(),
    ]))
}

/// The first contig of the made-up genome.
fn contig() -> String {
    let (mut text, file) = (
        String::new(),
        fs::File::open(fixture("made-up.fna.gz")).unwrap(),
    );
    GzDecoder::new(file).read_to_string(&mut text).unwrap();
    sequences(&text)[0].to_owned()
}

#[test]
fn each_end_of_each_gene_is_within_50_letters_of_barrnaps() {
    let (ours, theirs) = (
        genes(fixture("made-up.fna.gz")),
        fixture_rows("barrnap.tsv"),
    );
    assert_eq!((ours.len(), theirs.len()), (12, 12));
    for (own, row) in ours.iter().zip(&theirs) {
        assert_eq!(
            (&own["contig"], &own["strand"]),
            (&row["contig"], &row["strand"])
        );
        assert_eq!(
            (&*own["species"], &*own["assembly"]),
            ("Bacillus subtilis", "made-up")
        );
        for end in ["start", "end"] {
            assert!(
                (number(own, end) - number(row, end)).abs() <= 50,
                "{own:?} {row:?}"
            );
        }
    }
}

#[test]
fn a_gene_may_span_the_origin_of_a_chromosome_but_not_the_ends_of_a_draft() {
    let (folder, contig) = (tempdir().unwrap(), contig());
    let sorted = |file: &str| {
        let mut all: Vec<String> = sequences(&otulab(&["genes", file]))
            .into_iter()
            .map(Into::into)
            .collect();
        all.sort();
        all
    };
    let whole = save(&folder, "whole.fa", &format!(">c\n{contig}\n"));
    let (places, expected) = (genes(&whole), sorted(&whole));
    for strand in ["plus", "minus"] {
        let gene = places.iter().find(|it| it["strand"] == strand).unwrap();
        let (before, after) = contig.split_at(number(gene, "start") as usize + 699);
        let is_reversed = save(&folder, "turned.fa", &format!(">c\n{after}{before}\n"));
        assert_eq!(sorted(&is_reversed), expected);
        let last = genes(&is_reversed).pop().unwrap();
        let (start, end) = (contig.len() as i64 - 699, number(gene, "length") - 700);
        assert_eq!((number(&last, "start"), number(&last, "end")), (start, end));
        let draft = save(
            &folder,
            "draft.fa",
            &format!(">c\n{after}{before}\n>d\nACGT\n"),
        );
        assert_eq!(genes(draft).len(), expected.len() - 1);
    }
}

#[test]
fn random_letters_hold_no_gene() {
    let (folder, mut dice) = (tempdir().unwrap(), rand_pcg::Pcg64::seed_from_u64(1));
    let letters: String = (0..500_000)
        .map(|_| ['A', 'C', 'G', 'T'][dice.random_range(0..4)])
        .collect();
    let file = save(&folder, "random.fa", &format!(">r\n{letters}\n"));
    assert_eq!(otulab(&["genes", &file]), "");
    let message = String::from_utf8(run(&["sweep", &file]).stderr).unwrap();
    assert!(
        message.contains("No whole 16S gene was found in random."),
        "{message}"
    );
}

#[test]
fn genomes_are_recognised_and_take_their_species_from_a_table() {
    let (folder, contig) = (tempdir().unwrap(), contig());
    let files = [
        save(
            &folder,
            "GCF_000001.1_ASM1v1_genomic.fna",
            &format!(">NODE_1\n{contig}{contig}\n"),
        ),
        save(
            &folder,
            "pond.fasta",
            &format!(">NODE_1\n{}\n", contig.to_lowercase()),
        ),
        save(
            &folder,
            "names.csv",
            "assembly,species\nGCF_000001.1,Vibrio cholerae\npond.fasta,Vibrio fischeri\n",
        ),
    ];
    let records = rows(&on(&files, &["inspect"]));
    let count = |species: &str| records.iter().filter(|it| it["species"] == species).count();
    assert_eq!(
        [count("Vibrio cholerae"), count("Vibrio fischeri")],
        [16, 8]
    );
    let database = on(&files, &["genes", "--high-quality"]);
    assert_eq!(
        database
            .matches(";species=Vibrio_cholerae;assembly=GCF_000001.1;")
            .count(),
        8
    );
}

#[test]
fn a_genome_beside_its_packed_copy_is_one_assembly() {
    let (folder, packed) = (tempdir().unwrap(), fixture("made-up.fna.gz"));
    let mut text = String::new();
    GzDecoder::new(fs::File::open(&packed).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    let copy = folder.path().join("made-up.fna.gz");
    fs::copy(&packed, &copy).unwrap();
    let both = [
        copy.display().to_string(),
        save(&folder, "made-up.fna", &text),
    ];
    assert_eq!(rows(&on(&both, &["genes", "--positions"])), genes(packed));
}
