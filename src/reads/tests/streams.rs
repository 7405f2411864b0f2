//! Long files are streamed in batches, and must give the same result as reading them whole.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::*;

const DEPTH: u32 = 9_000;

fn gzipped(text: &str) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    packed.finish().unwrap()
}

#[test]
fn reads_past_the_limit_on_bytes_give_the_table_of_the_whole_texts() {
    let ([first, second], settings) = (sample(1, DEPTH), Settings::default());
    let names = ["a_R1.fastq", "a_R2.fastq"];
    let whole = [(names[0], &first), (names[1], &second)].map(|(name, text)| Text {
        name,
        text,
        body: None,
    });
    let pool = Pool::new(&whole, &settings, &Limits::PAGE, &Unwatched).unwrap();
    let expected = pool.feature_table(&settings, &Unwatched).unwrap();
    assert_eq!(expected.samples[0].raw, u64::from(DEPTH));

    let sources = [
        Source::new(names[0], gzipped(&first)),
        Source::new(names[1], second.replace('\n', "\r\n")),
    ];
    let session = Session::new(Limits {
        bytes: first.len() as u64 / 2,
        ..Limits::PAGE
    });
    let run = Run::new(FilesId(1000), settings);
    session.add_files(run.files, sources.into());
    let pipeline = session.pipeline(run, &Unwatched);
    let intake = pipeline.importer.read(&pipeline, None);
    assert_eq!(intake.unwrap().feature_table.unwrap(), expected);
}

#[test]
fn a_fault_deep_in_a_file_has_its_line_and_a_short_file_its_count() {
    let [first, second] = sample(1, DEPTH);
    let mut lines = Vec::from_iter(second.lines());
    let short = lines[..4 * 8_500].join("\n");
    let message = refusal(&[("a_R1.fastq", &first), ("a_R2.fastq", &short)]);
    assert!(
        message.contains("has 8,500 reads, and a_R1.fastq has 9,000 reads"),
        "{message}"
    );

    lines.remove(4 * 8_700 + 1);
    let message = refusal(&[("a_R1.fastq", &first), ("a_R2.fastq", &lines.join("\n"))]);
    assert!(
        message.contains("a_R2.fastq") && message.contains("line 34803"),
        "{message}"
    );
}

#[test]
fn a_long_file_that_is_taken_as_sequences_is_read_whole() {
    let [first, _] = sample(1, 1_500);
    let settings = Settings {
        treat_as: Treatment::Sequences,
        ..Settings::default()
    };
    let intake = read_with(&settings, &[("a_R1.fastq", &first)]).unwrap();
    assert_eq!(intake.collection.records.len(), 1_500);
}
