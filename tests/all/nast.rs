//! The template aligner against mothur's, and against pairwise alignment.

use otulab::{align::Template, limits::Limits};
use sha2::{Digest, Sha256};

use crate::support::{analysis, fixture_rows, otulab, rows};

#[test]
fn every_letter_gets_the_column_that_mothur_gives_it() {
    let template = Template::read(&Template::bundled(), &Limits::PAGE).unwrap();
    let expected = fixture_rows("nast-mothur.tsv");
    let differing = expected.iter().filter(|row| {
        let example = if row["example"] == "twelve" {
            "twelve"
        } else {
            "soil100"
        };
        let dataset = analysis(example, "whole").dataset();
        let sequence = dataset.select(&row["id"]).unwrap()[0].sequence;
        let placed = template.place(&dataset.sequences[sequence as usize]);
        !format!("{:x}", Sha256::digest(placed.row)).starts_with(&row["digest"])
    });
    assert_eq!(expected.len(), 112);
    assert_eq!(differing.map(|row| &row["id"]).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_template_only_ever_lowers_the_identities_of_the_soil() {
    let pairs = rows(&otulab(&["nast", "--example=soil100"]));
    let losses: Vec<f64> = (pairs.iter())
        .map(|pair| pair["pairwise"].parse::<f64>().unwrap() - pair["nast"].parse::<f64>().unwrap())
        .collect();
    assert_eq!(losses.len(), 174);
    assert_eq!(losses.iter().filter(|&&loss| loss > 0.0).count(), 44);
    assert!(losses.iter().all(|&loss| loss >= 0.0));

    let fasta = otulab(&[
        "nast",
        "--example=soil100",
        "--pair",
        &pairs[0]["id1"],
        &pairs[0]["id2"],
    ]);
    let lines: Vec<_> = fasta.lines().collect();
    let matches = |a: &str, b: &str| a.bytes().zip(b.bytes()).filter(|(x, y)| x == y).count();
    assert!(matches(lines[1], lines[3]) > matches(lines[5], lines[7]));
    assert_eq!(lines[1].replace('-', ""), lines[5].replace('-', ""));
}

#[test]
fn a_species_that_is_named_twice_gives_two_of_its_records() {
    for command in [&["nast"][..], &["compare", "--alignment"]] {
        let pair = [
            "--example=twelve",
            "--pair",
            "Escherichia coli",
            "Escherichia coli",
        ];
        let fasta = otulab(&[command, &pair].concat());
        let ids: Vec<_> = fasta.lines().step_by(2).collect();
        assert_ne!(ids[0], ids[1], "{command:?}");
    }
}
