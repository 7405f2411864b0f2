//! Labels and counts in tables.

use super::*;
use crate::support::fixture;

const NAMES: [&str; 3] = ["Aus bus", "Aus bus", "Cus dus"];

#[test]
fn a_teachers_table_is_read_however_it_is_typed() {
    for table in [
        "id,species\na,Aus bus\nb,Aus bus\nc,Cus dus\n",
        "c\tCus dus\nb\tAus bus K1\na\tAus_bus",
        "a Aus bus\nb Aus bus\nc Cus dus\n",
        "sep=;\nID;Species;pH\na;Aus bus;7,1\nb;Aus bus;6,5\nc;Cus dus;7\n",
        "Class 4b,,\nExported,2024,\n,,\nIsolate,Organism,Year\n A , Aus bus ,2021\n,,\nB,\"Aus bus, K1\",2022\nC,Cus dus,2020\nTotal,3,\n",
        ",,\n,Student,Name of the bug,Tube\n,Ann,Aus bus,a\n,Bo,Aus bus,b\n,Cy,Cus dus,c\n",
        "Strain|Genus|Species\na|Aus|bus\nb|Aus|A. bus\nc|Cus|Cus dus\n",
        "id,host,species,class\na,Homo sapiens,Aus bus,4b\nb,Mus musculus,Aus bus,4b\nc,Zea mays,Cus dus,4a\n",
        "\"species\" \"site\"\n\"a\" \"Aus bus\" \"x\"\n\"b\" \"Aus bus\" \"y\"\n\"c\" \"Cus dus\" \"x\"\n",
        "Feature ID\tTaxon\n#q2:types\tcategorical\na\td__Bacteria; g__Aus; s__bus\nb\td__Bacteria; g__Aus; s__Aus_bus\nc\td__Bacteria; g__Cus; s__dus\n",
        "a\tBacteria;P;C;O;F;Aus;bus;\nb\tBacteria;P;C;O;F;Aus;bus;\nc\tBacteria;P;C;O;F;Cus;dus;\n",
        "a Bacteria;P;C;O;F;Aus;bus;\nb Bacteria;P;C;O;F;Aus;bus;\nc Bacteria;P;C;O;F;Cus;dus;\n",
        "id,species,reads kept\na,Aus bus,3\nb,Aus bus,4\nc,Cus dus,0.5\n",
    ] {
        for collection in [read(&[ABC, table]), read(&[table, ABC])] {
            assert_eq!(species(&collection), NAMES, "{table}");
            assert_eq!(counts(&collection), "a=1, b=1, c=1", "{table}");
        }
    }
}

#[test]
fn a_workbook_is_read_like_its_text() {
    let workbook = std::fs::read(fixture("survey/species.xlsx")).unwrap();
    let fasta = Source::new("1", ">001\nACGT\n>002\nACGA\n>c\nACGC\n");
    let collection = read_with(&[fasta, Source::new("2", workbook)], &Settings::default());
    assert_eq!(species(&collection.unwrap()), NAMES);
}

#[test]
fn a_table_can_hold_the_sequences_too() {
    let table = "name,species,sequence\na,Aus bus,ACGTACGTTTGACCAGTAGA\nb,Aus bus,ACGTACGTTTGACCAGTAGA\nc,Cus dus,gggtacctttgacaagttgc\n";
    let collection = read(&[table]);
    assert_eq!(species(&read(&[table.split_once('\n').unwrap().1])), NAMES);
    assert_eq!(
        read(&["a,ACGTACGTTTGACCAGTAGA\nb,ACGTACGTTTGACCAGTAGC\n"])
            .records
            .len(),
        2
    );
    assert_eq!(
        read(&["Family,Genus,\nF,Aus,ACGTACGTTTGACCAGTAGA\n"]).records[0].id,
        "ASV1"
    );
    assert_eq!(species(&collection), NAMES);
    assert_eq!(
        collection.records[2].sequence.to_string(),
        "GGGTACCTTTGACAAGTTGC"
    );
}

#[test]
fn a_classifiers_table_is_not_the_truth() {
    let lineage = "d__Bacteria; g__Aus; s__bus";
    let tables = [
        format!("Feature ID\tTaxon\tConfidence\na\t{lineage}\t0.98\n").into_bytes(),
        b"a\tk__Bacteria; g__Aus; s__bus\n".to_vec(),
        b"a\tBacteria(100);P(100);C(99);O(99);F(98);Aus(90);bus(81);\n".to_vec(),
        b"a\td:Bacteria(1.00),g:Aus(0.90),s:Aus_bus(0.85)\t+\td:Bacteria,g:Aus,s:Aus_bus\n"
            .to_vec(),
        b"id,Top BLAST hit\na,Aus bus\n".to_vec(),
        artifact(
            "taxonomy.tsv",
            format!("Feature ID\tTaxon\na\t{lineage}\n").as_bytes(),
            "classify_sklearn",
        ),
    ];
    for table in tables {
        let text = String::from_utf8_lossy(&table).into_owned();
        let files = [Source::new("1", ABC), Source::new("2", table)];
        assert_eq!(overruled(&files), ["Aus bus", "-", "-"], "{text}");
        let auto = read_with(&files, &Settings::default()).unwrap();
        assert_eq!(counts(&auto), "a=1, b=1, c=1", "{text}");
    }
}

#[test]
fn a_column_that_is_chosen_without_a_table_is_noted() {
    let read = read_but(&sources(&[ABC]), |it| it.column = Some("NCBI".into()));
    let notes = read.unwrap().notes.concat();
    assert!(notes.contains("no effect without a table"), "{notes}");
}

#[test]
fn two_columns_of_species_wait_for_the_user() {
    let files = sources(&[
        ABC,
        "id,NCBI,GTDB\na,Aus bus,Aus bus_A\nb,Aus bus,Aus eus\nc,Cus dus,Cus dus_B\n",
    ]);
    let with = |column: Option<&str>| read_but(&files, |it| it.column = column.map(Into::into));
    let question = with(None).unwrap_err();
    let answers = question.remedies().iter().map(|it| it.value.as_deref());
    assert!(answers.eq([Some("2:NCBI=species"), Some("2:GTDB=species")]));
    assert_eq!(species(&with(Some("ncbi")).unwrap()), NAMES);
    assert_eq!(species(&with(Some("3")).unwrap())[1], "Aus eus");
    assert!(
        with(Some("SILVA"))
            .unwrap_err()
            .to_string()
            .contains("The headings are id, NCBI, GTDB.")
    );
}

#[test]
fn ids_that_do_not_match_are_shown_side_by_side() {
    for table in [
        "id,species\nx,Aus bus\ny,Cus dus\n",
        "id\tS1\tS2\nx\t1\t2\n",
    ] {
        assert!(
            refusal(&[ABC, table])
                .contains("(such as “x”) match none of the sequences (such as “a”)")
        );
    }
}

#[test]
fn a_genomes_row_names_all_its_copies_unless_one_has_its_own() {
    let fasta = ">a;assembly=G1.1\nACGT\n>b;assembly=G1.1\nACGA\n>c;assembly=G1.1\nACGC\n";
    assert_eq!(species(&read(&[fasta, "c\tCus dus\nG1\tAus bus\n"])), NAMES);
}

#[test]
fn every_kind_of_count_table_gives_the_same_counts() {
    for table in [
        "Representative_Sequence\ttotal\tS1\tS2\na\t1203\t1200\t3\nb\t2\t0\t2\nc\t1\t1\t0\n",
        "#Compressed Format: groupIndex,abundance.\n#1,S1\t2,S2\t\nRepresentative_Sequence\ttotal\tS1\tS2\na\t1203\t1,1200\t2,3\nb\t2\t2,2\nc\t1\t1,1\n",
        "# Constructed from biom file\n#OTU ID\tS1\tS2\na\t1200.0\t3.0\nb\t0.0\t2.0\nc\t1.0\t0.0\n",
        "\"\",\"S2\",\"S1\"\n\"a\",3,1.2e+03\n\"b\",2,0\n\"c\",NA,1\n",
        "S1\tS2\nc\t1\t0\nb\t0\t2\na\t1,200\t3\n",
        "Run 4;;;\nid;S1;S2;Sum\na;1.200;3;1.203\nb;;2;2\nc;1;0;1\nTotal;1.201;5;1.206\n",
        "sample,a,b,c\nS1,1200,0,1\nS2,3,2,0\n",
        "label\tGroup\tnumOtus\ta\tb\tc\n0.03\tS1\t3\t1200\t0\t1\n0.03\tS2\t3\t3\t2\t0\n",
        "#OTU ID\tS1\tS2\ttaxonomy\na\t1200\t3\tk__Bacteria; g__Aus\nb\t0\t2\tk__Bacteria\nc\t1\t0\tUnassigned\n",
    ] {
        let expected = "a=1203 S1:1200 S2:3, b=2 S2:2, c=1 S1:1";
        assert_eq!(counts(&read(&[ABC, table])), expected, "{table}");
        assert_eq!(counts(&read(&[table, ABC, table])), expected, "{table}");
    }
}

#[test]
fn totals_alone_become_sizes() {
    for table in [
        "a\ta,x,y\nb\tb\nc\tc,z\n",
        "Representative_Sequence\ttotal\na\t3\nb\t1\nc\t2\n",
        "a,3\nb,1\nc,2\n",
    ] {
        assert_eq!(counts(&read(&[ABC, table])), "a=3, b=1, c=2", "{table}");
    }
}

#[test]
fn numbers_can_be_ids_and_samples() {
    let fasta = ">1\nACGT\n>2\nACGA\n>3\nACGC\n";
    for table in [
        "OTU\t1\t2\n1\t2\t3\n2\t1\t0\n3\t3\t1\n",
        ",1,2\n1,2,3\n2,1,0\n3,3,1\n",
    ] {
        assert_eq!(
            counts(&read(&[fasta, table])),
            "1=5 1:2 2:3, 2=1 1:1, 3=4 1:3 2:1",
            "{table}"
        );
    }
}

#[test]
fn counts_without_a_sequence_stay_and_a_sequence_without_counts_has_none() {
    let collection = read(&[ABC, "id\tS1\na\t4\nb\t2\nx\t7\n"]);
    assert_eq!(counts(&collection), "a=4 S1:4, b=2 S1:2, c=0, x=7 S1:7");
    assert!(collection.notes[0].contains("no row for 1 sequence: c."));
}

#[test]
fn a_table_of_samples_changes_nothing() {
    let collection = read(&[
        ABC,
        "sample-id\tsite\tdays\tage\nS1\tgut\t0\t3\nS2\ttongue\t84\t0\n",
    ]);
    assert_eq!(counts(&collection), "a=1, b=1, c=1");
    assert_eq!(collection.line(), "3 sequences; not used: 2");
}

#[test]
fn dada2_tables_load_as_r_writes_them() {
    let [x, y, z] = [1, 2, 3].map(|seed| letters(60, seed));
    let seqtabs = [
        format!("\"\",\"{x}\",\"{y}\",\"{z}\"\n\"S1\",1,50,0\n\"S2\",2,0,7\n"),
        format!("\"{x}\" \"{y}\" \"{z}\"\n\"S1\" 1 50 0\n\"S2\" 2 0 7\n"),
        format!("{x}\t{y}\t{z}\nS1\t1\t50\t0\nS2\t2\t0\t7\n"),
        format!("{z},{x},,{y},Remarks\n-,-,,-,\n0,1,S1,50,checked\n7,2,S2,0,checked\n"),
        format!("\tS1\tS2\n{x}\t1\t2\n{y}\t50\t0\n{z}\t0\t7\n"),
        format!("\"S1\";\"S2\"\n\"{x}\";1;2\n\"{y}\";50;0\n\"{z}\";0;7\n"),
    ];
    let taxa = format!(
        "\"\",\"Kingdom\",\"Phylum\",\"Class\",\"Order\",\"Family\",\"Genus\",\"Species\"\n\
         \"{z}\",\"Bacteria\",\"P\",NA,NA,NA,NA,NA\n\
         \"{y}\",\"Bacteria\",\"P\",\"C\",\"O\",\"F\",\"Aus\",\"bus\"\n\
         \"{x}\",\"Bacteria\",\"P\",\"C\",\"O\",\"F\",\"Aus\",\"bus/cus\"\n"
    );
    for seqtab in &seqtabs {
        for taxa in [
            taxa.clone(),
            taxa[3..].replace(',', " "),
            taxa[3..].replace(',', "\t").replace('"', ""),
        ] {
            let mut collection = read(&[&taxa, seqtab]);
            assert_eq!(
                counts(&collection),
                "ASV1=50 S1:50, ASV2=7 S2:7, ASV3=3 S1:1 S2:2",
                "{seqtab}"
            );
            assert_eq!(species(&collection), ["-"; 3]);
            collection.records.sort_by(|a, b| a.id.cmp(&b.id));
            let names: Vec<_> = collection
                .records
                .iter()
                .map(|it| it.taxonomy.lowest())
                .collect();
            assert_eq!(names, [Some("Aus bus"), Some("P"), Some("Aus")], "{taxa}");
            assert_eq!(collection.records[0].given_id.as_ref(), Some(&y));
        }
        let named = read(&[seqtab, &format!(">p\n{x}\n>q\n{y}\n>r\n{z}\n")]);
        assert_eq!(counts(&named), "p=3 S1:1 S2:2, q=50 S1:50, r=7 S2:7");
    }
}

#[test]
fn a_doubtful_table_is_refused_with_its_line() {
    for (table, message) in [
        (
            "id\tS1\na\t1\n\nb\t0.25\n",
            "2, line 4: “0.25” is not a count.",
        ),
        ("id\tS1\na\t1.000\n", "2, line 2: “1.000” is not a count."),
        ("id\tS1\na\t-1\n", "2, line 2: “-1” is not a count."),
        (
            "id\tS1\tS2\na\t1\t2\nb\t1\n",
            "2, line 3: The number of cells in this row does not match",
        ),
        (
            "id\tS1\tS1\na\t1\t2\n",
            "2, line 1: The sample “S1” appears twice.",
        ),
        (
            "id\tS1\na\t1\na\t2\n",
            "2, line 3: The table has two sets of counts for “a”.",
        ),
        (
            "Representative_Sequence\ttotal\tS1\na\t5\t4\n",
            "2, line 2: The counts in this row do not add up",
        ),
        (
            "id,species\na,Aus bus\na,Aus cus\n",
            "2, line 3: “a” is labelled Aus cus here, but Aus bus in another row.",
        ),
        (
            "id,species\na,\"Aus bus\nb,Aus cus\n",
            "2, line 2: A quotation mark opens here",
        ),
    ] {
        let refusal = refusal(&[ABC, table]);
        assert!(refusal.starts_with(message), "{table}: {refusal}");
    }
    assert!(refusal(&["id\tS1\na\t1\n"]).contains("There are no sequences"));
}

#[test]
fn a_sample_that_is_named_like_a_measure_is_never_lost_in_silence() {
    let sites = read(&[ABC, "id,NO,PH,SE\na,5,0,1\nb,0,2,1\nc,7,3,0\n"]);
    assert_eq!(
        counts(&sites),
        "a=6 NO:5 SE:1, b=3 PH:2 SE:1, c=10 NO:7 PH:3"
    );
    assert!(sites.notes.is_empty(), "{:?}", sites.notes);
    let measured = read(&[ABC, "id,No.,length,SE\na,0,20,1\nb,1,20,1\nc,2,20,4\n"]);
    assert_eq!(counts(&measured), "a=1 SE:1, b=1 SE:1, c=4 SE:4");
    assert!(measured.line().ends_with("not used: No., length"));
}

#[test]
fn an_accent_is_the_same_whether_or_not_it_is_joined_to_its_letter() {
    let spellings = ["ë", "e\u{308}"];
    for (one, other) in [(0, 1), (1, 0), (1, 1)].map(|(a, b)| (spellings[a], spellings[b])) {
        let collection = read(&[
            &format!(">Zo{one} Iso{one}tes lacustris\nACGT\n>No{one}l\nACGA\n"),
            &format!("id,species\nNo{other}l,Iso{other}tes lacustris\n"),
            &format!("id\tCitro{other}n\nZo{other}\t3\nNo{other}l\t4\n"),
        ]);
        assert_eq!(species(&collection), ["Isoëtes lacustris"; 2]);
        assert_eq!(counts(&collection), "Noël=4 Citroën:4, Zoë=3 Citroën:3");
    }
    let named = read_with(&[Source::new("Zoe\u{308}.fna", ABC)], &Settings::default());
    assert_eq!(named.unwrap().files[0].name, "Zoë.fna");
}

#[test]
fn samples_are_in_the_order_of_their_numbers() {
    let collection = read(&[ABC, "id,S10,S2,S02,S1b,R\na,1,2,3,4,5\n"]);
    assert_eq!(collection.samples, ["R", "S1b", "S02", "S2", "S10"]);
}

#[test]
fn another_studys_counts_are_no_metadata_though_their_samples_have_the_same_names() {
    let (own, other) = (
        "id\tS1\tS2\na\t1\t2\nb\t3\t0\n",
        "id\tS1\tS2\nx\t5\t1\ny\t0\t7\n",
    );
    assert!(refusal(&[ABC, own, other]).contains("(such as “x”) match none of the sequences"));
}
