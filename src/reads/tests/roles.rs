//! Which role each kind of file gets, and which files are refused.

use super::*;
use crate::{settings::Role, testing::random};

fn edited(edit: &str) -> Settings {
    Settings {
        edits: [edit.parse().unwrap()].into_iter().collect(),
        ..Settings::default()
    }
}

fn roles(intake: &Intake) -> Vec<Role> {
    let parts = intake.collection.plan.parts.iter();
    parts
        .filter(|part| part.name.is_empty())
        .map(|part| part.role)
        .collect()
}

/// A FASTA text with `count` copies of one sequence.
fn copies(count: usize, header: impl Fn(usize) -> String) -> String {
    let bases = gene(0);
    (0..count)
        .map(|at| format!(">{}\n{bases}\n", header(at)))
        .collect()
}

fn fastq(count: usize, bases: &str, scores: &str, header: impl Fn(usize) -> String) -> String {
    (0..count)
        .map(|at| format!("@{}\n{bases}\n+\n{scores}\n", header(at)))
        .collect()
}

#[test]
fn gene_copies_are_no_reads_whatever_the_first_header() {
    for header in [
        |at| format!("NC_9{:05}_{:02}", at / 50, at % 50),
        |at| format!("strain{}_{}", at / 7, at % 7),
        |at| format!("copy_{at} Bacillus subtilis [gene=rrs]"),
        |at| format!("{}{at}", if at == 0 { "SRR1." } else { "s" }),
    ] as [fn(usize) -> String; 4]
    {
        let intake = read(&[("a.fa", &copies(1_000, header))]).unwrap();
        assert_eq!(roles(&intake), [Role::Sequences], "{}", header(1));
    }
}

#[test]
fn usearch_labels_give_samples_and_too_few_a_question() {
    let label = |at: usize| format!("{}.{at}", ["pond_1", "SRR12"][at % 2]);
    let many = feature_table(&[("all.fa", &copies(1_000, label))]);
    assert_eq!(samples(&many), [("SRR12", 500), ("pond_1", 500)]);
    let few = [("all.fa", &*copies(200, label))];
    assert_eq!(read(&few).unwrap_err().remedies().len(), 2);
    for (edit, records) in [("all.fa=reads", 1), ("all.fa=sequences", 200)] {
        let intake = read_with(&edited(edit), &few).unwrap();
        assert_eq!(intake.collection.records.len(), records);
    }
}

#[test]
fn first_mates_named_r2_are_a_replicate_and_the_user_can_part_mates() {
    let ([a, b], [c, _]) = (sample(1, 300), sample(2, 200));
    let replicates = feature_table(&[("x_R1.fq", &a), ("x_R2.fq", &c)]);
    assert_eq!(samples(&replicates), [("x_R1", 300), ("x_R2", 200)]);
    let mates = [("x_R1.fq", &*a), ("x_R2.fq", &b)];
    let evidence = &read(&mates).unwrap().collection.plan.parts[1].evidence;
    assert!(evidence.ends_with("second mates of sample x"), "{evidence}");
    let parted = read_with(&edited("x_R2.fq=sample"), &mates).unwrap();
    assert_eq!(parted.collection.samples, ["x_R1", "x_R2"]);
}

#[test]
fn noisy_long_reads_are_refused_but_not_sangers_or_hifi() {
    let bases = &gene(0).repeat(4)[..1_000];
    let file = |scores: &str| fastq(8, bases, scores, |at| format!("s{at}"));
    let noisy = [("a.fq", &*file(&"5+".repeat(500)))];
    assert!(refusal(&noisy).contains("Nanopore"));
    let sanger = ["#".repeat(40), "W".repeat(700), "&".repeat(260)].concat();
    for intake in [
        read_with(&edited("a.fq=sequences"), &noisy),
        read(&[("a.fq", &file(&sanger))]),
        read(&[("a.fq", &file(&"~?".repeat(500)))]),
    ] {
        assert_eq!(intake.unwrap().collection.records.len(), 8);
    }
}

#[test]
fn mates_joined_end_to_end_are_refused_whatever_the_gene() {
    let other = Sequence::new(&random(250, 3)).unwrap();
    for (amplicon, length) in [(gene(0).parse().unwrap(), 110), (other, 200)] {
        let (first, second) = (
            amplicon.to_string(),
            amplicon.reverse_complement().to_string(),
        );
        let bases = [&first[..length], &second[..length]].concat();
        let text = fastq(20, &bases, &"I".repeat(2 * length), |at| format!("x{at}"));
        assert!(refusal(&[("a.fq", &text)]).contains("end to end"));
    }
}

#[test]
fn two_files_of_one_name_both_stay() {
    let ([a, _], [b, _]) = (sample(1, 300), sample(2, 200));
    let both = feature_table(&[("x.fq", &a), ("x.fq", &b), ("x.fq", &a)]);
    assert_eq!(samples(&both), [("x", 300), ("x (2)", 200)]);
    // Long files differ only past what is read of them at first.
    let (long, longer) = (a.repeat(4), a.repeat(5));
    let both = feature_table(&[("x.fq", &long), ("x.fq", &longer), ("x.fq", &long)]);
    assert_eq!(samples(&both), [("x", 1200), ("x (2)", 1500)]);
}

#[test]
fn windows_1252_and_unicode_give_the_same_ids() {
    let text = format!(">Müller\n{}\n>Möller_Peña\n{}\n", gene(0), gene(1));
    let marked = format!("\u{feff}{text}");
    for bytes in [
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.clone().into_bytes(),
    ] {
        let intake = import(&Settings::default(), &[Source::new("a.fa", bytes)]).unwrap();
        let ids: Vec<_> = intake
            .collection
            .records
            .iter()
            .map(|record| &record.id)
            .collect();
        assert_eq!(ids, ["Müller", "Möller_Peña"]);
    }
}

#[test]
fn undetermined_reads_are_ignored_only_beside_samples() {
    let bases = gene(0);
    let text = fastq(20, &bases, &"I".repeat(bases.len()), |at| {
        format!("M1:1:X:1:1:{at}:2")
    });
    let files =
        ["Undetermined_S0_L001_R1_001.fq", "A_S1_L001_R1_001.fq"].map(|name| (name, &*text));
    assert_eq!(roles(&read(&files).unwrap()), [Role::Ignore, Role::Reads]);
    assert_eq!(roles(&read(&files[..1]).unwrap()), [Role::Reads]);
}
