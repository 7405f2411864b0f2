//! Two sequences side by side, the selection that picks them, and what is borrowed for them.

use std::fs;

use otulab::{
    results::{Compare, Comparison, Find, Found},
    settings::{Definition, Region},
    span::Coverage,
};

use crate::support::{Row, analysis, ask, dataset, otulab, rows, run};

const STAPHYLOCOCCI: [&str; 2] = ["GCA_000013425.1", "GCA_000011925.1"];

fn gene(id: &str) -> String {
    let dataset = analysis("twelve", "whole").dataset();
    dataset.sequences[dataset.select(id).unwrap()[0].sequence as usize].to_string()
}

fn texts(a: &str, b: &str) -> otulab::Result<Comparison> {
    Comparison::of_texts([a, b], &Region::Whole)
}

/// The rows that a command prints for a FASTA text, and its messages.
fn on_text(fasta: &str, arguments: &[&str]) -> (Vec<Row>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.fasta");
    fs::write(&path, fasta).unwrap();
    let output = run(&[arguments, &[path.to_str().unwrap()]].concat());
    let [out, messages] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{messages}");
    (rows(&out), messages)
}

#[test]
fn known_pairs_of_the_genomes_have_their_identities() {
    let [whole, v4] = ["whole", "v4"].map(|region| dataset("genomes", region));
    for (dataset, ids, expected) in [
        (&whole, STAPHYLOCOCCI, "98.8"),
        (&v4, STAPHYLOCOCCI, "100.0"),
        (&whole, ["GCA_000018805.1", "GCA_000834415.1"], "100.0"),
        (&whole, ["GCA_003017145.1", "GCA_000020285.1"], "90.2"),
    ] {
        let pair = Comparison::of_records(dataset, ids).unwrap();
        let identity = pair.tally().identity(Definition::Overlap);
        assert_eq!(format!("{:.1}", identity.percent()), expected);
        assert_eq!(pair.coverage, dataset.coverage);
    }
}

#[test]
fn compare_gives_the_range_and_every_nearest_species() {
    let [a, b] = STAPHYLOCOCCI;
    let arguments = ["compare", "--example=twelve", "--region=v4", "--pair", a, b];
    let row = &rows(&otulab(&arguments))[0];
    assert_eq!([&row["differences"], &row["length"]], ["0", "253"]);
    // Dozens of staphylococci share this V4, so it says little.
    let [low, own, high] = ["probability_low", "probability", "probability_high"]
        .map(|it| row[it].parse::<f64>().unwrap());
    assert!(low <= own && own <= high, "{row:?}");
    let counted = [
        "conspecific",
        "--example=familiar",
        "--region=v4",
        "--taxon=Staphylococcus",
    ];
    let truth: f64 = rows(&otulab(&counted)).last().unwrap()["probability"]
        .parse()
        .unwrap();
    assert!(
        own < 0.4 && (own - truth).abs() < 0.1,
        "{own} against {truth}"
    );
    assert!(row["reason"].contains("named species fit"));
    for species in ["Staphylococcus aureus", "Staphylococcus epidermidis"] {
        assert!(row["nearest1"].contains(species), "{row:?}");
    }
}

#[test]
fn each_definition_counts_its_own_columns() {
    let pair = texts("TACGGAGGGTGCAAGCGTTAATC", "GGAGGATGCAATTAATC").unwrap();
    let counts = pair
        .identities()
        .map(|(name, it)| (name, it.matches(), it.columns()));
    assert_eq!(
        counts,
        [
            ("overlap", 16, 20),
            ("columns", 16, 23),
            ("onegap", 16, 19),
            ("cd-hit", 16, 17)
        ]
    );
    assert_eq!(pair.differences().rows.len(), 7);
}

#[test]
fn a_pasted_pair_is_read_however_it_is_written() {
    let [a, b] = STAPHYLOCOCCI.map(gene);
    let expected = texts(&a, &b).unwrap().tally();
    let is_reversed = b
        .parse::<otulab::sequence::Sequence>()
        .unwrap()
        .reverse_complement();
    let lines = b.as_bytes().chunks(60).enumerate();
    let numbered: Vec<_> = lines
        .map(|(at, line)| format!("{:>6} {}", 60 * at + 1, str::from_utf8(line).unwrap()))
        .collect();
    for (first, second) in [
        (
            format!("\u{feff}\r\n>x one\r\n{a}\r\n\r\n"),
            format!(">x\n{b}"),
        ),
        (a.to_lowercase().replace('t', "u"), numbered.join("\n")),
        (
            format!("My two isolates\n\n>a\n{a}\n>b\n{b}\n"),
            String::new(),
        ),
        (format!(">a\r{a}\r"), is_reversed.to_string()),
    ] {
        assert_eq!(
            texts(&first, &second).unwrap().tally(),
            expected,
            "{:?}",
            &first[..20]
        );
    }
}

#[test]
fn a_bad_paste_says_what_is_wrong_and_where() {
    let message = |a, b| texts(a, b).unwrap_err().to_string();
    assert!(message("ACGT", "ACGT\nAC!T").starts_with("Sequence B, line 2: “!”"));
    assert!(message("ACGT", "").ends_with("the input has 1 sequence."));
    assert!(message(">a\nACGT\n>b\nACGT", "ACGT").ends_with("the input has 3 sequences."));
    assert!(message(&"ACGT".repeat(2000), "ACGT").contains("the limit is"));
}

#[test]
fn the_two_ends_of_a_gene_are_not_comparable() {
    let gene = gene(STAPHYLOCOCCI[0]);
    let fasta = format!(">start\n{}\n>end\n{}\n", &gene[..400], &gene[380..800]);
    let (rows, messages) = on_text(&fasta, &["compare"]);
    assert_eq!(
        [&rows[0]["identity"], &rows[0]["probability_low"]],
        ["NA", "NA"]
    );
    assert!(messages.contains("Not comparable"), "{messages}");
}

#[test]
fn a_read_against_a_gene_covers_only_the_read() {
    let [a, b] = STAPHYLOCOCCI.map(gene);
    let Coverage::Range(span) = texts(&a, &b[300..450]).unwrap().coverage else {
        panic!("150 letters are a range");
    };
    assert!((140..160).contains(&span.length()), "{span}");
}

#[test]
fn nothing_is_estimated_for_another_gene() {
    let fasta = format!(
        ">a\n{}\n>b\n{}\n",
        "ACGGTCATTG".repeat(20),
        "ACGGTCATTC".repeat(20)
    );
    let (rows, messages) = on_text(&fasta, &["conspecific"]);
    assert!(
        messages.contains("estimated only for 16S sequences"),
        "{messages}"
    );
    assert!(rows.iter().all(|row| row["reference_low"] == "NA"));
}

#[test]
fn a_selection_is_an_id_or_a_name_in_any_case() {
    let twelve = analysis("twelve", "whole").dataset();
    let count = |text| twelve.select(text).map(|members| members.len()).ok();
    assert_eq!(
        [
            "GCA_000013425.1",
            "escherichia_COLI ",
            "Streptococcus",
            "Strepto"
        ]
        .map(count),
        [Some(1), Some(2), Some(4), None]
    );
    assert_eq!(twelve.select_group("GCA_000013425.1").unwrap().len(), 2);
    assert_eq!(twelve.selected("staphylococcus").unwrap().species.len(), 2);

    let find = |text: &str, most| {
        ask(
            "twelve",
            Find {
                otus: (Default::default(), otulab::Threshold::MAX),
                text: text.to_owned(),
                most,
            },
        )
    };
    let taxon = |name: &str, records| Found::Taxon {
        is_predicted: false,
        name: name.to_owned(),
        records,
    };
    assert_eq!(
        find("staph", 2),
        [
            taxon("Staphylococcus", 4),
            taxon("Staphylococcus aureus", 2)
        ]
    );
    assert_eq!(find("S. aureus", 1), [taxon("Staphylococcus aureus", 2)]);
    assert!(matches!(&find("13425", 9)[..], [Found::Record { id, .. }] if id == STAPHYLOCOCCI[0]));
}

#[test]
fn an_open_partner_is_the_nearest_record_of_another_species() {
    let pair = ask(
        "twelve",
        Compare::Records([Some("Escherichia coli".into()), None]),
    );
    assert_eq!(pair.sides[1].name.as_deref(), Some("Salmonella enterica"));
}

#[test]
fn an_initial_stands_for_the_start_of_a_genus() {
    let taxa = |text: &str| -> Vec<String> {
        let (text, most) = (text.to_owned(), 8);
        let names = ask(
            "genomes",
            Find {
                text,
                most,
                otus: (Default::default(), otulab::Threshold::MAX),
            },
        )
        .into_iter()
        .map(|found| match found {
            Found::Taxon { name, .. } => name,
            Found::Record { name, .. } => name.unwrap(),
        });
        names.collect()
    };
    for (text, name) in [
        ("E. coli", "Escherichia coli"),
        ("s. pneumoniae", "Streptococcus pneumoniae"),
        ("c.coli", "Campylobacter coli"),
    ] {
        let found = taxa(text);
        assert_eq!(found[0], name);
        assert!(found.iter().all(|it| it[..1] == name[..1]), "{found:?}");
    }
}

#[test]
fn no_record_is_compared_with_itself() {
    let twelve = analysis("twelve", "whole").dataset();
    for member in &twelve.members {
        for first in [Some(member.name().to_owned()), None] {
            let pair = ask("twelve", Compare::Records([first, Some(member.id.clone())]));
            assert_ne!(pair.sides[0].id, member.id);
            assert_eq!(pair.sides[1].id, member.id);
        }
    }
    let refusal = twelve.select_pair([STAPHYLOCOCCI[0]; 2]).unwrap_err();
    assert!(
        refusal.to_string().contains("the same sequence"),
        "{refusal}"
    );
}

#[test]
fn an_error_in_bare_text_quotes_no_empty_name() {
    for text in ["ACGT!ACGT", "MKLFFEEILPQQ"] {
        let error = texts("ACGTACGT", text).unwrap_err().to_string();
        assert!(
            error.contains("this sequence") && !error.contains("“”"),
            "{error}"
        );
    }
}
