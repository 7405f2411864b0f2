//! BIOM tables. `scripts/fixtures/biom_tables.py` has the `biom` library write those of the survey.

use super::*;
use crate::support::fixture;

fn feature_table(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("survey/{name}"))).unwrap()
}

fn with_sequences(table: Vec<u8>) -> [Source; 2] {
    let sequences = artifact(
        "dna-sequences.fasta",
        &feature_table("sequences.fasta"),
        "denoise",
    );
    [
        Source::new("rep-seqs.qza", sequences),
        Source::new("table", table),
    ]
}

fn json(kind: &str, [first, second]: [&str; 2], data: &str) -> String {
    format!(
        r#"{{"rows": [{{"id": "{first}", "metadata": ["Bacteria", "Pota"]}}, {{"id": "{second}"}}],
            "columns": [{{"id": "total"}}, {{"id": "day"}}], "matrix_type": "{kind}", "data": {data}}}"#
    )
}

#[test]
fn both_versions_give_the_counts_of_the_same_table_as_text() {
    let read = |table| read_with(&with_sequences(table), &Settings::default()).unwrap();
    let (expected, hdf5) = (
        counts(&read(feature_table("counts.tsv"))),
        feature_table("counts.hdf5.biom"),
    );
    let packed = artifact("feature-table.biom", &hdf5, "denoise");
    for table in [feature_table("counts.json.biom"), gzip(&hdf5), hdf5, packed] {
        let collection = read(table.clone());
        assert_eq!(counts(&collection), expected);
        assert_eq!(collection.files[1].format, "BIOM table");
        let names = collection.records.iter().map(|it| it.taxonomy.lowest());
        assert!(names.take(3).eq([Some("Aus bus"), Some("Cus"), None]));
        assert_eq!(overruled(&with_sequences(table))[0], "Aus bus");
    }
}

#[test]
fn any_name_is_a_sample_and_ids_may_be_sequences() {
    let dense = read(&[ABC, &json("dense", ["a", "b"], "[[1, 0], [2.0, 3]]")]);
    assert_eq!(counts(&dense), "a=1 total:1, b=5 day:3 total:2, c=0");
    assert_eq!(dense.records[0].taxonomy.name(Rank::Phylum), Some("Pota"));
    let ids = [1, 2].map(|seed| letters(60, seed));
    let alone = read(&[&json(
        "sparse",
        [&ids[0], &ids[1]],
        "[[0, 0, 1], [1, 1, 3]]",
    )]);
    assert_eq!(counts(&alone), "ASV1=3 day:3, ASV2=1 total:1");
}

#[test]
fn the_exported_table_and_taxonomy_can_be_read_back() {
    let analysed = analyse(
        &with_sequences(feature_table("counts.hdf5.biom")),
        &Settings::default(),
    );
    let analysed = analysed.unwrap();
    let again = |formats: &[Format]| {
        let files = downloads(&export_at(&analysed, "99"), formats);
        let collection = read_with(&files, &Settings::default()).unwrap();
        let names = (collection.records.iter()).map(|it| it.taxonomy.lowest().map(str::to_owned));
        (counts(&collection), Vec::from_iter(names))
    };
    let (counts, names) = again(&[Format::Representatives, Format::OtuTable, Format::Taxonomy]);
    assert!(names.contains(&Some("Aus bus".to_owned())), "{names:?}");
    assert_eq!(
        again(&[Format::Representatives, Format::Biom]),
        (counts, names)
    );
}

#[test]
fn a_doubtful_table_is_refused() {
    for (ids, data, message) in [
        (
            ["a", "b"],
            "[[1, 1, 0.25]]",
            "2: “b” has the value 0.25 in sample “day”, which is not a count.",
        ),
        (
            ["a", "b"],
            "[[2, 0, 1]]",
            "2: The table has counts outside its rows",
        ),
        (
            ["a", "b"],
            "[[-1, 0, 1]]",
            "2: This JSON file could not be read as a BIOM table",
        ),
        (
            ["a", "b"],
            "[[0, 0, 1], [0, 0, 1]]",
            "2: “a” has two counts in sample “total”.",
        ),
        (
            ["a", "a"],
            "[]",
            "2: The table has two sets of counts for “a”.",
        ),
        (
            ["x", "y"],
            "[]",
            "2/taxonomy, line 2: The ids in this table (such as “x”) match none",
        ),
    ] {
        let refusal = refusal(&[ABC, &json("sparse", ids, data)]);
        assert!(refusal.starts_with(message), "{refusal}");
    }
}
