//! Bad input gets a message with its file, line, cause and remedy, and never a panic.

use otulab::{Error, prepare::Summary};
use proptest::prelude::*;

use super::*;
use crate::support::fixture;

#[test]
fn each_bad_file_is_named_with_its_cause_and_remedy() {
    let packed = gzip(format!(">a\n{}\n", letters(3000, 1)).as_bytes());
    let cases: [(&[u8], Option<u64>, &str, &str); 16] = [
        (b"", None, "is empty", "saved or downloaded"),
        (b" \r\n\n", None, "is empty", "saved or downloaded"),
        (
            b">a\nACGT\n>p\nMKLVFFPEEILQ\n",
            Some(4),
            "looks like protein",
            "DNA or RNA",
        ),
        (b">a\nACGT\nAC!T\n", Some(3), "“!” in “a”", "write N"),
        (
            b">a\nACGT>b\nACGT\n",
            Some(2),
            "middle of this line",
            "new line",
        ),
        (
            b">a;size=many;\nACGT\n",
            Some(1),
            "“many” is not a count",
            ";size=12;",
        ),
        (
            b"ACGTACGTTTGACCAGTAGA\n",
            Some(1),
            "no header",
            "above each sequence",
        ),
        (
            b"ACGTACGTTTGACCAGTAGA\n>b\nACGT\n",
            Some(1),
            "no header",
            "above each sequence",
        ),
        (
            b"@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII",
            Some(5),
            "a different number of quality scores",
            "truncated",
        ),
        (
            &packed[..packed.len() / 2],
            None,
            "truncated or damaged",
            "again",
        ),
        (b"%PDF-1.7\n", None, "a PDF", "FASTA"),
        (
            &artifact("feature-table.biom", b"\x89HDF\r\n", "denoise"),
            None,
            "HDF5",
            "biom convert -i",
        ),
        (
            &zip(&[("word/document.xml", b"x")]),
            None,
            "Word document",
            "plain text",
        ),
        (
            b"<!DOCTYPE html>\n<html>",
            None,
            "a web page",
            "the file itself",
        ),
        (b"LOCUS       X1 1500 bp\n", None, "GenBank", "FASTA"),
        (
            b"hello\n",
            Some(1),
            "does not hold sequences",
            "starts with",
        ),
    ];
    for (bytes, line, cause, remedy) in cases {
        let files = [Source::new("good", ABC), Source::new("bad", bytes)];
        let Err(Error::Input(error)) = read_with(&files, &Settings::default()) else {
            panic!("{cause}: no error")
        };
        assert!(
            error.file.starts_with("bad") && error.line == line,
            "{error}"
        );
        assert!(
            error.cause.contains(cause) && error.remedy.contains(remedy),
            "{error}"
        );
    }
}

#[test]
fn an_archive_is_read_without_its_pictures_but_never_without_a_table() {
    let open = |members: &[(&str, &[u8])]| {
        let files = [Source::new("run.zip", zip(members))];
        let read = analyse(&files, &Settings::default());
        read.map(|it| it.0).map_err(|error| error.to_string())
    };
    let (genes, picture) = (("genes.fasta", ABC.as_bytes()), ("a.png", &b"\x89PNG"[..]));
    let collection = open(&[genes, picture, ("bill.pdf", b"%PDF-1.7\n")]).unwrap();
    assert_eq!(collection.records.len(), 3);
    assert!(
        collection.notes[0].ends_with("no table: run.zip/a.png, run.zip/bill.pdf."),
        "{:?}",
        collection.notes
    );

    let alone = open(&[picture, ("names.csv", b"id,species\na,Aus bus\n")]).unwrap_err();
    assert!(
        alone.starts_with("run.zip/a.png: ") && alone.contains("an image"),
        "{alone}"
    );
    let table = open(&[genes, ("counts.xls", b"\xD0\xCF\x11\xE0")]).unwrap_err();
    assert!(
        table.starts_with("run.zip/counts.xls: ") && table.contains("the other files"),
        "{table}"
    );

    let mut damaged = zip(&[genes]);
    damaged[45] ^= 0xFF;
    let read = read_with(&[Source::new("run.zip", damaged)], &Settings::default());
    assert!(
        read.unwrap_err()
            .to_string()
            .starts_with("run.zip/genes.fasta: ")
    );
}

#[test]
fn data_past_a_limit_is_refused() {
    let limits = Limits {
        bytes: 1 << 20,
        records: 4,
        pairs: 2,
        ..Limits::PAGE
    };
    let bomb = gzip(&vec![b'A'; 2 << 20]);
    let cases = [
        (bomb.clone(), "over 1 MB"),
        (zip(&[("a.gz", &bomb)]), "over 1 MB"),
        (
            zip(&[("xl/workbook.xml", &vec![b' '; 2 << 20])]),
            "over 1 MB",
        ),
        (">a\nACGT\n".repeat(5).into_bytes(), "over 4 records"),
        (
            b"b a 0.01\nc a 0.01\nc b 0.01\n".to_vec(),
            "over 2 distances",
        ),
        (b"3\na\nb 0.1\nc 0.1 0.1\n".to_vec(), "over 2 distances"),
    ];
    for (bytes, limit) in cases {
        let run = crate::support::open(&[Source::new("big", bytes)], &Settings::default());
        let read = otulab::results::Pipeline {
            limits: &limits,
            ..run
        }
        .collection();
        let Err(Error::TooLarge(message)) = read else {
            panic!("{limit}: not refused")
        };
        assert!(
            message.starts_with("big") && message.contains(limit),
            "{message}"
        );
    }
    let long = sources(&[&format!("{ABC}>long\n{}\n", letters(5001, 1))]);
    let message = analyse(&long, &Settings::default())
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("1, line 7: “long” has 5,001 bases"),
        "{message}"
    );
}

/// Reads files, and takes whatever is accepted through to every export.
fn survive(files: &[Source], settings: &Settings) {
    match analyse(files, settings) {
        Ok(analysed) => {
            let summary = Summary::new(&analysed.0, analysed.1.dataset());
            assert!(summary.kept > 0 && summary.kept <= summary.records);
            let export = export_at(&analysed, "100");
            let written =
                Format::ALL.map(|it| export.part(it, 0, &Limits::PAGE, &Unwatched).is_ok());
            assert!(written[0]);
        }
        Err(error) => assert!(error.to_string().ends_with(['.', '”']), "{error}"),
    }
}

/// The pieces that the formats are made of.
const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r",
    "\t",
    "\t",
    ",",
    ",",
    ";",
    ";",
    " ",
    " ",
    "|",
    "\"",
    ">",
    "@",
    "+",
    "#",
    "_",
    "=",
    ".",
    ":",
    "(",
    ")",
    "[",
    "]",
    "é",
    "\u{feff}",
    "İ",
    "a",
    "b",
    "c",
    "A",
    "0",
    "1",
    "2",
    "0.01",
    "1e30",
    "-1",
    "NA",
    "ACGTACGTTTGACCAGTAGA",
    "Aus",
    "bus",
    "E.c",
    "sp",
    "Bacteria",
    "Root",
    "g__",
    "s__",
    "k__",
    "d:",
    "(99)",
    "size=",
    "species=",
    "tax=",
    "sample=",
    "Lineage=",
    "genus",
    "species",
    "id",
    "total",
    "#1,S",
    "Candidatus",
    "Representative_Sequence",
    "99999999999999999999",
];

const SEEDS: &[&str] = &[
    ">a;size=2;sample=S;tax=d:Bacteria,g:Aus,s:Aus_bus;\nACGT\n>b|Aus bus Bacteria;P;Aus;Aus bus\nACGA\n",
    "@a Aus bus\nACGT\n+\nIIII\n",
    "id,Genus,Species,S1,S2\na,Aus,bus,0,1\nb,Aus,cus,2,3\n",
    "#1,S1\t2,S2\nRepresentative_Sequence\ttotal\tS1\tS2\na\t3\t1,1\t2,2\n",
    "a\tk__Bacteria; g__Aus; s__bus\nb\tBacteria(100);Aus(9);\n",
    "\"\",\"ACGTACGTTTGACCAGTAGA\",\"ACGTACGTTTGACCAGTAGC\"\n\"S\",1,2\n",
    "a\ta,x\nb\tb\n",
    "b a 0.01\nc b 0.02\n",
    "3\na\nb 0.01\nc 0.02 0.03\n",
];

fn pieces(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

/// A sound file with a few stretches replaced, or a jumble of pieces.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, pieces(3)), 0..4);
    let edited = (prop::sample::select(SEEDS), edits).prop_map(|(seed, edits)| {
        let mut bytes = seed.as_bytes().to_vec();
        for (place, length, text) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..(start + length).min(bytes.len()), text.bytes());
        }
        bytes
    });
    prop_oneof![
        4 => edited,
        1 => pieces(40).prop_map(String::into_bytes),
        2 => pieces(14).prop_map(|header| format!(">{header}\nACGT\n").into_bytes()),
        1 => pieces(10).prop_map(|label| format!("id\tspecies\na\t{label}\n").into_bytes()),
    ]
}

proptest! {
    #![proptest_config(testing::config(6000))]

    #[test]
    fn no_text_panics(
        texts in prop::collection::vec(damaged(), 1..3),
        has_fasta: bool,
        header in prop::sample::select(&["auto", "auto", "auto", "id", "description", "field2"][..]),
        column in prop::option::weighted(0.1, "[0-3]|species"),
    ) {
        let mut files: Vec<_> = texts.into_iter().map(|text| Source::new("x", text)).collect();
        files.extend(has_fasta.then(|| Source::new("abc", ABC)));
        let mut settings = Settings::default();
        (settings.header, settings.column) = (header.parse().unwrap(), column);
        survive(&files, &settings);
    }
}

proptest! {
    #![proptest_config(testing::config(600))]

    #[test]
    fn no_damaged_archive_panics(kind in 0..5_usize, flips in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = match kind {
            0 => gzip(ABC.as_bytes()),
            1 => artifact("dna-sequences.fasta", ABC.as_bytes(), "denoise"),
            _ => {
                let name = ["species.xlsx", "counts.hdf5.biom", "counts.json.biom"][kind - 2];
                std::fs::read(fixture(&format!("survey/{name}"))).unwrap()
            }
        };
        for (place, byte) in flips {
            *place.get_mut(&mut bytes) = byte;
        }
        survive(&[Source::new("x", bytes)], &Settings::default());
    }

    #[test]
    fn no_workbook_panics(
        place in "[A-Z]{0,9}[0-9]{0,12}",
        kind in "s|n|b|e|d|str|inlineStr|x",
        value in "[0-9]{0,3}|[0-9]{25}|x",
    ) {
        let sheet = format!(
            "<worksheet><dimension ref=\"B2:{place}\"/><sheetData><row><c r=\"{place}\" t=\"{kind}\" s=\"9\"><v>{value}</v></c></row></sheetData></worksheet>"
        );
        let workbook = zip(&[
            ("xl/workbook.xml", b"<workbook><sheets><sheet name=\"S\" r:id=\"r\"/></sheets></workbook>"),
            ("xl/_rels/workbook.xml.rels", b"<Relationships><Relationship Id=\"r\" Target=\"worksheets/1.xml\"/></Relationships>"),
            ("xl/worksheets/1.xml", sheet.as_bytes()),
        ]);
        survive(&[Source::new("x", workbook)], &Settings::default());
    }

    #[test]
    fn no_region_of_any_piece_of_a_gene_panics(
        ranges in prop::collection::vec((0..1500_usize, 0..1500_usize), 1..4),
        region in "v4|v3-v4|v1-v3|v1-v9|common|1-2|700-1542|ATTACCGCGGCTGCTGG,CCAGCAGCCGCGGTAAT",
    ) {
        let gene = include_str!("../../../assets/examples/twelve.fasta").lines().nth(1).unwrap();
        let entry = |&(a, b): &(usize, usize)| format!(">x\n{}\n", &gene[a.min(b)..a.max(b)]);
        survive(&sources(&[&ranges.iter().map(entry).collect::<String>()]), &crate::support::settings(&region));
    }
}
