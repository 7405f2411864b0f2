//! The reading plan: what the data's own evidence settles, what is asked, and how edits overrule it.

use otulab::Error;
use proptest::prelude::*;

use super::*;

fn edited(texts: &[&str], edits: &[&str]) -> Result<Collection> {
    read_but(&sources(texts), |it| {
        it.edits = edits.iter().map(|it| it.parse().unwrap()).collect()
    })
}

/// The values of the remedies of a question.
fn answers(texts: &[&str]) -> Vec<String> {
    let error = edited(texts, &[]).unwrap_err();
    (error.remedies().iter())
        .map(|it| it.value.clone().unwrap())
        .collect()
}

fn asvs(count: usize) -> String {
    (1..=count)
        .map(|it| format!(">ASV_{it}\n{}\n", letters(40 + it, it as u64)))
        .collect()
}

#[test]
fn the_line_names_every_column_of_numbers_that_is_no_sample() {
    let table = "No,id,pond,soil,Sum,share\n1,ASV_1,5,0,5,0.25\n2,ASV_2,0,7,7,0.35\n3,ASV_3,3,1,4,0.2\n4,ASV_4,0,4,4,0.2\n";
    let collection = read(&[&asvs(4), table]);
    assert_eq!(
        collection.line(),
        "4 ASVs, 2 samples, 20 reads; not used: No, Sum, share"
    );
    let plan = otulab::tsv::tsv(&collection.plan.table());
    assert!(
        plan.contains("2\tSum\tsum\tit is the sum of other columns\n"),
        "{plan}"
    );
}

#[test]
fn each_answer_to_a_question_gives_its_reading() {
    let files = [ABC, "id,pond,depth\na,5,0\nb,0,9\nc,1,2\n"];
    let [reads, not] = &answers(&files)[..] else {
        panic!()
    };
    assert_eq!([reads, not], ["2:depth=sample", "2:depth=measure"]);
    assert_eq!(edited(&files, &[reads]).unwrap().samples, ["depth", "pond"]);
    assert_eq!(edited(&files, &[not]).unwrap().samples, ["pond"]);
}

#[test]
fn every_guess_can_be_overruled() {
    let table = "id,x,y,all\na,5,0,5\nb,0,7,7\nc,3,1,4\nsum,8,8,16\n";
    let with = |edits: &[&str]| counts(&edited(&[ABC, table], edits).unwrap());
    assert_eq!(with(&[]), "a=5 x:5, b=7 y:7, c=4 x:3 y:1");
    assert_eq!(
        with(&["all=sample", "column 3=ignore"]),
        "a=10 all:5 x:5, b=7 all:7, c=7 all:4 x:3"
    );
    assert!(with(&["sum=record"]).ends_with("sum=16 x:8 y:8"));
    assert_eq!(with(&["2=ignore"]), "a=1, b=1, c=1");
    let notes = edited(&[ABC, table], &["z=sample"]).unwrap().notes.concat();
    assert!(notes.contains("“z=sample” has no effect"), "{notes}");
}

#[test]
fn a_table_that_gives_nothing_is_an_error_with_remedies() {
    let files = [ABC, "id,kind\na,red\nb,red\nc,blue\n"];
    assert_eq!(answers(&files), ["2:kind=species", "2=ignore"]);
    assert_eq!(
        species(&edited(&files, &["kind=species"]).unwrap()),
        ["red", "red", "blue"]
    );
}

#[test]
fn one_of_mothurs_clusterings_is_picked() {
    let shared = "label\tGroup\tnumOtus\ta\tb\tc\n0.01\tS\t3\t5\t0\t2\n0.03\tS\t3\t7\t0\t0\n";
    assert_eq!(
        answers(&[ABC, shared]),
        ["2/0.01=transposed", "2/0.03=transposed"]
    );
    assert_eq!(
        counts(&edited(&[ABC, shared], &["0.03=transposed"]).unwrap()),
        "a=7 S:7, b=0, c=0"
    );
}

#[test]
fn a_group_file_counts_the_reads_of_a_names_file() {
    let files = [
        Source::new("x.fasta", ABC),
        Source::new("x.groups", "a\tS1\nx\tS2\ny\tS2\nb\tS1\nc\tS2\n"),
        Source::new("x.names", "a\ta,x,y\nb\tb\nc\tc\n"),
    ];
    let collection = read_with(&files, &Settings::default()).unwrap();
    assert_eq!(counts(&collection), "a=3 S1:1 S2:2, b=1 S1:1, c=1 S2:1");
}

/// A heading and its cells.
type Column = (String, Vec<String>);

fn column<T: ToString>(heading: &str, cells: impl IntoIterator<Item = T>) -> Column {
    (
        heading.to_owned(),
        cells.into_iter().map(|it| it.to_string()).collect(),
    )
}

fn sample_name() -> impl Strategy<Value = String> {
    let traps = [
        "Activated sludge",
        "Mus musculus",
        "Total",
        "Sum",
        "length",
        "pH",
        "No",
        "Species",
        "Genus",
        "taxonomy",
        "id",
        "size",
        "#1",
        "101",
        "2021-03-01",
        "group",
        "Bacteria",
        "confidence",
        "NA",
    ];
    prop_oneof![
        prop::sample::select(traps.to_vec()).prop_map(str::to_owned),
        "[A-Za-z0-9é#][A-Za-z0-9 _.-]{0,8}[a-z0-9]"
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..testing::config(400) })]

    #[test]
    fn no_form_of_a_table_changes_a_samples_total_in_silence(
        names in prop::collection::btree_set(sample_name(), 2..6),
        cells in prop::collection::vec(prop_oneof![Just(0_u64), 1..2_000_u64], 60),
        rows in 6..12_usize,
        extras in prop::array::uniform7(any::<bool>()),
        sum_name in prop::sample::select(vec!["Grand Total", "all", "Σ"]),
        places in prop::collection::vec(any::<u16>(), 12),
    ) {
        let cell = |row: usize, sample: usize| cells[row * 5 + sample];
        let totals = Vec::from_iter((0..names.len()).map(|it| (0..rows).map(|row| cell(row, it)).sum::<u64>()));
        let [row_sums, column_sums, numbered, lengths, identities, lineages, is_transposed] = extras;
        let mut columns = vec![column("ASV", (1..=rows).map(|it| format!("ASV_{it}")))];
        columns.extend(names.iter().enumerate().map(|(at, name)| column(name, (0..rows).map(|row| cell(row, at)))));
        if column_sums {
            columns[0].1.push(sum_name.to_owned());
            (columns[1..].iter_mut().zip(&totals)).for_each(|(it, total)| it.1.push(total.to_string()));
        }
        let sum = |row: usize| columns[1..].iter().map(|it| it.1[row].parse::<u64>().unwrap()).sum::<u64>();
        let added = [
            row_sums.then(|| column(sum_name, (0..columns[0].1.len()).map(sum))),
            numbered.then(|| column("n°", 1..=rows)),
            lengths.then(|| column("nt", 41..=40 + rows)),
            identities.then(|| column("match %", (0..rows).map(|it| 97.25 + it as f64 / 5.0))),
            lineages.then(|| column("Lineage", (0..rows).map(|_| "k__Bacteria; p__Bacillota"))),
        ];
        columns.extend(added.into_iter().flatten());
        let mut order = Vec::from_iter(columns.iter().zip(&places));
        order.sort_by_key(|it| it.1);
        let text = |column: &Column, row: usize| [&column.0].into_iter().chain(&column.1).nth(row).cloned().unwrap_or_default();
        let height = columns[0].1.len() + 1;
        let lines: Vec<Vec<String>> = match is_transposed {
            true => [&columns[0]].into_iter().chain(order.iter().map(|it| it.0).filter(|it| it.0 != "ASV")).map(|it| (0..height).map(|row| text(it, row)).collect()).collect(),
            false => (0..height).map(|row| order.iter().map(|it| text(it.0, row)).collect()).collect(),
        };
        let table: String = lines.iter().map(|cells| cells.join("\t") + "\n").collect();

        match edited(&[&asvs(rows), &table], &[]) {
            Ok(collection) => {
                let mut found = vec![0; collection.samples.len()];
                (collection.records.iter().flat_map(|it| &it.counts)).for_each(|it| found[it.0 as usize] += it.1);
                let mut found = Vec::from_iter(collection.samples.iter().zip(found));
                found.sort();
                prop_assert_eq!(found, Vec::from_iter(names.iter().zip(totals)), "{}", table);
            }
            Err(Error::Unsuitable(question)) => {
                let is_named = columns.iter().any(|it| question.text.contains(&format!("“{}”", it.0)));
                prop_assert!(is_named && question.remedies.len() == 2, "{}\n{}", question, table);
            }
            Err(error) => prop_assert!(false, "{}\n{}", error, table),
        }
    }
}

const NUMBERED: &str = "id,1,2,3\na,500,0,70\nb,0,900,3\nc,1,2,0\n";

fn groups(collection: &Collection, column: &str) -> Vec<String> {
    let factor = collection
        .factors
        .iter()
        .find(|factor| factor.name == column);
    factor.unwrap().values.iter().flatten().cloned().collect()
}

#[test]
fn row_numbers_are_not_taken_for_the_names_of_numbered_samples() {
    for heading in ["No.", ""] {
        let sheet = format!("{heading},SampleID,feed\n1,3,rye\n2,1,hay\n3,2,oat\n");
        assert_eq!(
            groups(&read(&[ABC, NUMBERED, &sheet]), "feed"),
            ["hay", "oat", "rye"]
        );
    }
    let files = [
        ABC,
        NUMBERED,
        "order,tube,feed\n1,3,rye\n2,1,hay\n3,2,oat\n",
    ];
    assert_eq!(
        answers(&files),
        ["3:order=sample-name", "3:tube=sample-name"]
    );
    for edit in ["tube=sample-name", "order=ignore"] {
        assert_eq!(
            groups(&edited(&files, &[edit]).unwrap(), "feed"),
            ["hay", "oat", "rye"]
        );
    }
}

#[test]
fn metadata_matches_samples_that_excel_or_a_sequencer_renamed_and_may_have_units() {
    let table = "id,05,x_S2_L001\na,5,0\nb,0,9\nc,1,2\n";
    let collection = read(&[ABC, table, "sample,heat,feed\n,°C,\n5,20,hay\nx,30,oat\n"]);
    assert_eq!(groups(&collection, "feed"), ["hay", "oat"]);
    assert!(collection.factors[0].is_numeric);
}

#[test]
fn a_rarefied_copy_is_not_added_to_its_table() {
    let copy = "id,1,2,3\na,73,0,70\nb,0,73,3\nc,0,0,0\n";
    assert!(
        refusal(&[ABC, NUMBERED, copy]).starts_with("3: This table looks like a rarefied copy")
    );
    assert_eq!(read(&[ABC, copy]).samples.len(), 3);
}

#[test]
fn gene_copy_numbers_beside_a_count_table_are_no_sample() {
    let files = [ABC, NUMBERED, "id,rrn\na,1\nb,7\nc,2\n"];
    assert_eq!(answers(&files), ["3=table", "3=ignore"]);
    assert_eq!(edited(&files, &["3=table"]).unwrap().samples.len(), 4);
}

#[test]
fn numbers_that_follow_a_repeated_id_are_kept() {
    let fasta = ABC.replace(">a", ">Isolate 12").replace(">b", ">Isolate 3");
    let collection = read(&[&fasta]);
    let ids = Vec::from_iter(collection.records.iter().map(|record| &record.id));
    assert_eq!(ids, ["Isolate_12", "Isolate_3", "c"]);
}

#[test]
fn species_that_may_be_hosts_are_asked_about() {
    let genes = include_str!("../../../assets/examples/twelve.fasta")
        .split('>')
        .skip(1);
    let bases = genes.map(|entry| entry.split_once('\n').unwrap().1);
    let fasta = String::from_iter(
        ["k1", "k2"]
            .iter()
            .zip(bases)
            .map(|(id, bases)| format!(">{id}\n{bases}")),
    );
    let table = "id,Species,Bacterium\nk1,Apis mellifera,Escherichia coli\nk2,Apis cerana,Bacillus subtilis\n";
    assert_eq!(
        answers(&[&fasta, table]),
        ["2:Species=species", "2:Bacterium=species"]
    );
}
