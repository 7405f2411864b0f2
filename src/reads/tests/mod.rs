//! Files of reads as people have them, from bytes to table.

mod naive;
mod roles;
mod streams;
mod truth;

use std::sync::LazyLock;

use super::*;
use crate::{
    Result,
    engine::Session,
    imported::Intake,
    input::{FilesId, Source, examples},
    limits::Limits,
    progress::Unwatched,
    results::Run,
    sequence::Sequence,
    settings::{Settings, Treatment},
};

static COMMUNITY: LazyLock<Community> = LazyLock::new(|| {
    let sources = examples::find(Recipe::EXAMPLE).unwrap().sources();
    let all = Community::new(&import(&Settings::default(), &sources).unwrap().collection);
    all.choose(&Recipe::default()).unwrap()
});

/// The R1 and R2 texts of a simulated sample.
fn sample(number: u32, depth: u32) -> [String; 2] {
    let recipe = Recipe {
        depth,
        ..Recipe::default()
    };
    (COMMUNITY.reads(&recipe, number)).map(|file| String::from_utf8(file.bytes).unwrap())
}

fn read_with(settings: &Settings, files: &[(&str, &str)]) -> Result<Intake> {
    let sources: Vec<_> = files
        .iter()
        .map(|&(name, text)| Source::new(name, text))
        .collect();
    import(settings, &sources)
}

fn import(settings: &Settings, sources: &[Source]) -> Result<Intake> {
    let session = Session::new(Limits::PAGE);
    let run = Run {
        settings: settings.clone(),
        files: FilesId(1000),
        ..Run::default()
    };
    session.add_files(run.files, sources.to_vec());
    let pipeline = session.pipeline(run, &Unwatched);
    pipeline.importer.read(&pipeline, None)?.with_records()
}

fn read(files: &[(&str, &str)]) -> Result<Intake> {
    read_with(&Settings::default(), files)
}

fn feature_table(files: &[(&str, &str)]) -> FeatureTable {
    read(files).unwrap().feature_table.unwrap()
}

fn refusal(files: &[(&str, &str)]) -> String {
    read(files).unwrap_err().to_string()
}

fn samples(feature_table: &FeatureTable) -> Vec<(&str, u64)> {
    feature_table
        .samples
        .iter()
        .map(|stats| (&*stats.sample, stats.raw))
        .collect()
}

/// A FASTQ text with each read, given as its number and its four lines, written anew.
fn rewrite(text: &str, write: impl Fn(usize, &[&str]) -> String) -> String {
    let lines: Vec<_> = text.lines().collect();
    lines
        .chunks(4)
        .enumerate()
        .map(|(at, read)| write(at, read))
        .collect()
}

fn gene(index: usize) -> String {
    COMMUNITY.0.values().nth(index).unwrap()[0].to_string()
}

/// FASTA reads, with the given number of copies of each sequence.
fn fasta(reads: &[(&str, usize)]) -> String {
    let all = reads.iter().flat_map(|&(bases, count)| vec![bases; count]);
    all.enumerate()
        .map(|(at, bases)| format!(">read{at}\n{bases}\n"))
        .collect()
}

#[test]
fn mates_are_one_sample_however_they_are_named() {
    let [a, b] = sample(1, 600);
    let clean = feature_table(&[("gut_R1.fastq", &a), ("gut_R2.fastq", &b)]);
    assert_eq!(samples(&clean), [("gut", 600)]);
    let bare = |text| {
        rewrite(text, |at, read| {
            format!("@x{at}\n{}\n", read[1..].join("\n"))
        })
    };
    let second: Vec<_> = b.lines().collect();
    let woven = rewrite(&a, |at, read| {
        [read, &second[4 * at..][..4]].concat().join("\n") + "\n"
    });
    let old = |text| {
        let shifted = |line: &str| {
            line.bytes()
                .map(|score| char::from(score + 31))
                .collect::<String>()
        };
        rewrite(text, |_, read| {
            format!("{}\n{}\n+\n{}\n", read[0], read[1], shifted(read[3]))
        })
    };
    let typed = |text| {
        rewrite(text, |_, read| {
            format!(
                "{}\r\n{}\r\n+\r\n{}\r\n\r\n",
                read[0],
                read[1].to_lowercase(),
                read[3]
            )
        })
    };
    for files in [
        &[
            ("gut_S1_L001_R2_001.fastq", &*b),
            ("gut_S1_L001_R1_001.fastq", &a),
        ][..],
        &[("gut_1.fq", &bare(&a)), ("gut_2.fq", &bare(&b))],
        &[("gut.fq", &a), ("back.fq", &b)],
        &[("gut.fastq", &woven)],
        &[
            ("gut_R1.fq", &a),
            ("gut_R1.fq.gz", &a),
            ("gut_R2.fq", &b),
            ("gut_R2.fq.gz", &b),
        ],
        &[("gut.r1.fq", &old(&a)), ("gut.r2.fq", &old(&b))],
        &[
            ("gut/forward.fq", &typed(&a)),
            ("gut/reverse.fq", &typed(&b)),
            ("MANIFEST", "a,b"),
        ],
    ] {
        let found = feature_table(files);
        assert_eq!(
            (&found.samples, &found.features),
            (&clean.samples, &clean.features),
            "{}",
            files[0].0
        );
    }
}

#[test]
fn lanes_are_pooled_and_numbered_and_empty_samples_kept_apart() {
    let ([a, b], [c, d]) = (sample(1, 400), sample(2, 300));
    let lanes = feature_table(&[
        ("x_S1_L001_R1_001.fastq", &a),
        ("x_S1_L001_R2_001.fastq", &b),
        ("x_S1_L002_R1_001.fastq", &c),
        ("x_S1_L002_R2_001.fastq", &d),
        ("x_S1_L001_I1_001.fastq", &a),
        ("blank_S2_L001_R1_001.fastq", ""),
        ("blank_S2_L001_R2_001.fastq", ""),
    ]);
    assert_eq!(samples(&lanes), [("blank", 0), ("x", 700)]);
    assert_eq!(lanes.table().columns, ["otu", "blank", "x"]);
    let numbered = |text| {
        rewrite(text, |at, read| {
            format!("@read{at}\n{}\n", read[1..].join("\n"))
        })
    };
    let two = feature_table(&[
        ("soil_1.fastq", &numbered(&a)),
        ("soil_2.fastq", &numbered(&c)),
    ]);
    assert_eq!(samples(&two), [("soil_1", 400), ("soil_2", 300)]);
    let alike = feature_table(&[
        ("x_S1_L001_R1_001.fastq", &a),
        ("x_S2_L001_R1_001.fastq", &c),
    ]);
    assert_eq!(samples(&alike), [("x_S1", 400), ("x_S2", 300)]);
}

#[test]
fn labels_sort_the_reads_of_one_file_into_samples() {
    let [a, _] = sample(1, 1_200);
    for label in [
        |sample, at| format!("{sample}_{at}"),
        |sample, at| format!("r{at};sample={sample};"),
    ] as [fn(&str, usize) -> String; 2]
    {
        let text = rewrite(&a, |at, read| {
            format!(">{}\n{}\n", label(["a", "a", "b"][at % 3], at), read[1])
        });
        assert_eq!(
            samples(&feature_table(&[("seqs.fna", &text)])),
            [("a", 800), ("b", 400)]
        );
    }
}

#[test]
fn every_read_is_accounted_for_in_the_dataset() {
    let ([a, b], [c, d]) = (sample(1, 900), sample(2, 50));
    let intake = read(&[
        ("a_R1.fq", &a),
        ("a_R2.fq", &b),
        ("b_R1.fq", &c),
        ("b_R2.fq", &d),
    ])
    .unwrap();
    assert_eq!(intake.collection.samples, ["a", "b"]);
    for (index, stats) in (0..).zip(intake.feature_table.unwrap().samples) {
        assert!(
            stats.raw >= stats.merged
                && stats.merged > stats.filtered
                && stats.filtered >= stats.assigned
        );
        let counts = intake
            .collection
            .records
            .iter()
            .flat_map(|record| &record.counts);
        assert_eq!(
            counts
                .filter(|(sample, _)| *sample == index)
                .map(|(_, reads)| reads)
                .sum::<u64>(),
            stats.assigned
        );
    }
}

#[test]
fn faults_of_pairs_are_named() {
    let ([a, b], [c, d]) = (sample(1, 200), sample(2, 200));
    let short = rewrite(&b, |at, read| {
        if at < 150 {
            read.join("\n") + "\n"
        } else {
            String::new()
        }
    });
    for (files, cause) in [
        (
            &[("a_R1.fq", &*a), ("a_R2.fq", &d)][..],
            "a_R2.fq, line 1: The paired files do not match",
        ),
        (
            &[("a_R1.fq", &a), ("b_R2.fq", &d)],
            "are not the mates of the R1 reads in a_R1.fq",
        ),
        (
            &[("a_R1.fq", &a), ("a_R2.fq", &short)],
            "has 150 reads, and a_R1.fq has 200 reads",
        ),
        (&[("a_R1.fq", &a), ("a_R2.fq", "")], "has 0 reads"),
        (
            &[("a_R1.fq", &a), ("a_R2.fq", &b[..b.len() - 9])],
            "a_R2.fq, line 797: ",
        ),
        (
            &[("a_R1.fq", &a), ("a_R2.fq", &b), ("b_R1.fq", &c)],
            "b_R1.fq: The other file of this pair is missing",
        ),
        (
            &[("a_R1.fq", &a), ("a_R2.fq", &a)],
            "No read pair could be merged",
        ),
    ] {
        let message = refusal(files);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn too_few_reads_are_named_as_the_cause() {
    let [a, b] = sample(1, 12);
    let message = refusal(&[("a_R1.fq", &a), ("a_R2.fq", &b)]);
    assert!(
        message.starts_with("There are too few reads to denoise"),
        "{message}"
    );
}

#[test]
fn primers_and_strands_do_not_split_a_zotu() {
    let primed = format!("GTGCCAGCAGCCGCGGTAA{}ATTAGATACCCTGGTAGTCC", gene(0));
    let reversed = primed
        .parse::<Sequence>()
        .unwrap()
        .reverse_complement()
        .to_string();
    let found = feature_table(&[(
        "a.fa",
        &fasta(&[(&primed, 50), (&reversed, 70), (&gene(0), 5)]),
    )]);
    assert_eq!(found.features.len(), 1);
    assert_eq!(
        (
            found.features[0].sequence.to_string(),
            found.features[0].size()
        ),
        (gene(0), 125)
    );
    assert_eq!(
        (found.samples[0].stripped, found.primers),
        (120, vec!["515F".to_owned(), "806R".to_owned()])
    );
}

#[test]
fn the_filter_allows_exactly_one_expected_error_and_no_n() {
    let entry = |bases: &str, doubtful| {
        format!(
            "@read\n{bases}\n+\n{:~<1$}\n",
            "+".repeat(doubtful),
            bases.len()
        )
    };
    let (good, unknown) = (gene(0), gene(0).replacen('G', "N", 1));
    let text = entry(&good, 10).repeat(8)
        + &entry(&good, 11)
        + &entry(&unknown, 0)
        + &entry(&good[..31], 0);
    let FilterStats { raw, filtered, .. } = feature_table(&[("a.fq", &text)]).samples[0];
    assert_eq!((raw, filtered), (11, 8));
}

#[test]
fn a_variant_is_an_error_only_at_an_eighth_and_a_chimera_only_at_a_sixteenth() {
    let (a, b) = (gene(0), gene(1));
    let (gapped, chimera) = (
        [&a[..100], &a[101..]].concat(),
        [&a[..120], &b[120..]].concat(),
    );
    let zotus = |other: &str, count| {
        feature_table(&[("a.fa", &fasta(&[(&a, 160), (&b, 160), (other, count)]))])
            .features
            .len()
    };
    assert_eq!([zotus(&gapped, 20), zotus(&gapped, 21)], [2, 3]);
    assert_eq!([zotus(&chimera, 10), zotus(&chimera, 11)], [2, 3]);
}

#[test]
fn databases_and_isolates_are_not_taken_for_reads() {
    for example in examples::ALL {
        let intake = import(&Settings::default(), &example.sources()).unwrap();
        assert!(
            intake.feature_table.is_none() && intake.genomes.is_empty(),
            "{}",
            example.name
        );
    }
    let long = gene(0).repeat(4);
    let sanger = format!("@isolate1\n{long}\n+\n{}\n", "I".repeat(long.len()));
    assert!(
        read(&[("isolate1_forward.fastq", &sanger)])
            .unwrap()
            .feature_table
            .is_none()
    );
    let unnamed = fasta(&[(&gene(0), 200)]).replace("read", "s");
    assert!(read(&[("a.fa", &unnamed)]).unwrap().feature_table.is_none());
    let settings = Settings {
        treat_as: Treatment::Reads,
        ..Settings::default()
    };
    assert_eq!(
        read_with(&settings, &[("a.fa", &unnamed)])
            .unwrap()
            .collection
            .records
            .len(),
        1
    );
}
