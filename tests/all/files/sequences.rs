//! FASTA and FASTQ, as people save them.

use super::*;

use otulab::results::{Compare, Query};

fn contents(bytes: &[u8]) -> Vec<(String, String)> {
    let collection = read_with(&[Source::new("x", bytes)], &Settings::default()).unwrap();
    let records = collection.records.into_iter();
    records.map(|it| (it.id, it.sequence.to_string())).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_records() {
    let clean = ">a one\nACGTACGTNA\n>bé\nTTGACCRGTA\n";
    let expected = [("a", "ACGTACGTNA"), ("bé", "TTGACCRGTA")].map(|(a, b)| (a.into(), b.into()));
    let utf16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        clean,
        &clean.replace('\n', "\r\n"),
        &clean.replace('\n', "\r"),
        &format!("\u{feff}{clean}"),
        &format!("\n\nMy isolates, 2024\n\n{}", clean.replace('\n', "\n \n")),
        clean.trim_end(),
        "> a one\nacgua\ncguna\n  >bé\nuugaccrgua",
        ">a\n..AC-GTAC--GTNA.\n>bé\n--TTGA-CCRGTA...\n",
        ">a\n        1 acgta cgtna\n//\n>bé\n1 TTGAC 5\n6 CRGTA\u{a0}10\n",
        "@a one\nACGTACGTNA\n+\n@IIIIIII>I\n@bé\nTTGAC\nCRGTA\n+bé\n>IIII\n+IIII\n\n",
    ];
    let (first, second) = clean.split_at(clean.rfind('>').unwrap());
    let packed = [
        utf16,
        gzip(clean.as_bytes()),
        include_bytes!("../../fixtures/two.fasta.xz").to_vec(),
        [gzip(first.as_bytes()), gzip(second.as_bytes())].concat(),
        zip(&[
            ("run/b.fa.gz", &gzip(second.as_bytes())),
            ("run/a.fa", first.as_bytes()),
            ("__MACOSX/run/._a.fa", b"\0\x05"),
            ("README.txt", b"Hello"),
        ]),
        artifact("dna-sequences.fasta", clean.as_bytes(), "denoise_single"),
    ];
    for bytes in texts
        .iter()
        .map(|text| text.as_bytes().to_vec())
        .chain(packed)
    {
        assert_eq!(
            contents(&bytes),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn headers_give_sizes_samples_and_assemblies() {
    let collection = read(&[
        ">a;size=9;sample=Soil 2;assembly=G1;\nACGT\n>b;barcodelabel=Gut;Size=1e+03\nACGA\n>c size=1500\nACGC\n",
    ]);
    assert_eq!(collection.samples, ["Gut", "Soil 2", "no_sample"]);
    let read: Vec<_> = (collection.records.iter())
        .map(|it| {
            (
                it.id.as_str(),
                it.size,
                it.counts.clone(),
                it.assembly.as_deref(),
            )
        })
        .collect();
    let expected = [
        ("a", 9, vec![(1, 9)], Some("G1")),
        ("b", 1000, vec![(0, 1000)], None),
        ("c", 1, vec![(2, 1)], None),
    ];
    assert_eq!(read, expected);
}

#[test]
fn repeated_ids_are_told_apart_whatever_their_order() {
    let entries = [
        ">a\nAAAA\n",
        ">a\nCCCC\n",
        ">a_2\nGGGG\n",
        ">a\nTTTT\n",
        ">\nACAC\n",
    ];
    let expected = [
        ("a", "AAAA"),
        ("a_2", "GGGG"),
        ("a_3", "CCCC"),
        ("a_4", "TTTT"),
        ("unnamed", "ACAC"),
    ];
    for text in [entries.concat(), entries.into_iter().rev().collect()] {
        let mut found = contents(text.as_bytes());
        found.sort();
        assert_eq!(found, expected.map(|(a, b)| (a.into(), b.into())));
    }
}

#[test]
fn the_same_genes_in_two_files_are_read_once_but_a_shared_gene_is_not() {
    let aligned = ABC.replace("TTTGAC", "TTT--GAC");
    assert_eq!(read(&[ABC, &aligned]).records.len(), 3);
    assert_eq!(
        read(&[ABC, ">a\nACGTACGTTTGACCAGTAGA\n>z\nACGT\n"])
            .records
            .len(),
        5
    );
}

#[test]
fn a_comparison_of_nothing_chosen_opens_on_a_similar_pair() {
    let (lone, gene) = (letters(100, 1), letters(100, 2));
    let text = format!(">a;size=9; Aus bus\n{lone}\n>b Cus dus\n{gene}\n>c Cus eus\n{gene}\n");
    let run = crate::support::open(&sources(&[&text]), &Settings::default());
    let pair = Compare::Records([None, None]).answer(&run).unwrap();
    assert_eq!(pair.sides.map(|side| side.id), ["b", "c"]);
}
