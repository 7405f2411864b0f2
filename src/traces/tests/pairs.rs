//! Which reads are paired into one isolate, by their names, folders and sheets.

use super::*;

/// The isolates of some files, each with its number of reads.
fn isolates_of(files: &[Source]) -> String {
    let plate = open(files, &[]).plate().unwrap();
    let isolates = plate.isolates.iter();
    let described = isolates.map(|isolate| format!("{}:{}", isolate.id, isolate.reads.len()));
    Vec::from_iter(BTreeSet::from_iter(described)).join(" ")
}

/// The two traces of each isolate, given its name up to the primer and the index of its gene.
fn traces_of(isolates: &[(&str, usize)]) -> Vec<Source> {
    let traces = isolates
        .iter()
        .enumerate()
        .flat_map(|(run, &(name, gene))| {
            let [forward, reverse] = ends(&GENES[20 * gene].1, 800 + run);
            [
                good(&format!("{name}27F"), &forward),
                good(&format!("{name}1492R"), &reverse),
            ]
        });
    traces.collect()
}

#[test]
fn folders_tell_isolates_apart_unless_they_hold_repeats() {
    let repeated = [("a/x_", 0), ("a/y_", 1), ("b/x_", 0), ("b/y_", 1)];
    assert_eq!(isolates_of(&traces_of(&repeated)), "x:4 y:4");
    let two_orders = [("a/x_", 0), ("a/y_", 1), ("b/x_", 0), ("b/y_", 2)];
    assert_eq!(
        isolates_of(&traces_of(&two_orders)),
        "a_x:2 a_y:2 b_x:2 b_y:2"
    );
    let folder_each = [("all/x/", 0), ("all/y/", 0), ("all/z/", 0)];
    assert_eq!(isolates_of(&traces_of(&folder_each)), "x:2 y:2 z:2");
}

#[test]
fn headers_with_spaces_keep_their_isolates_and_numbers() {
    let [forward, reverse] = ends(&gene("Escherichia_coli"), 800);
    let reads = [3, 7, 8]
        .map(|at| format!(">Isolate {at} 27F\n{forward}\n>Isolate {at} 1492R\n{reverse}\n"));
    assert_eq!(
        isolates_of(&[Source::new("all.fasta", reads.concat())]),
        "Isolate_3:2 Isolate_7:2 Isolate_8:2"
    );
}

#[test]
fn a_column_of_sources_pairs_no_reads_but_a_column_of_isolates_does() {
    for (heading, isolates) in [("Sample", "x:2 y:2"), ("Isolate", "pond:4")] {
        let mut files = traces_of(&[("x_", 0), ("y_", 0)]);
        let rows = files.iter().map(|file| format!("{},pond\n", file.name));
        let sheet = format!("File,{heading}\n{}", String::from_iter(rows));
        files.push(Source::new("sheet.csv", sheet));
        assert_eq!(isolates_of(&files), isolates);
    }
}

#[test]
fn a_facilitys_contig_is_no_second_isolate_but_a_reference_gene_is_kept() {
    let mut files = traces_of(&[("x_", 0), ("y_", 1)]);
    for name in ["x_contig", "type"] {
        let fasta = format!(">{name}\n{}\n", GENES[0].1);
        files.push(Source::new(format!("{name}.txt"), fasta));
    }
    let collection = open(&files, &[]).collection().unwrap();
    let ids = BTreeSet::from_iter(collection.records.iter().map(|record| &*record.id));
    assert_eq!(ids, ["type", "x", "y"].into());
    assert_eq!(collection.plan.unused(), ["x_contig.txt"]);
}

#[test]
fn names_pair_by_direction_primer_and_well() {
    for (reads, isolates) in [
        ("DRO-1_F DRO-1_R DRO-2_F", "DRO-1 DRO-1 DRO-2"),
        ("a_27F_A01 a_1492R_B01 a_515f_C01", "a a a"),
        ("A01_x-fwd A02_x-Rev", "x x"),
        ("s_27F_A01_001 s_1492R_B01_003", "s s"),
        (
            "iso_8F iso_8R iso_9F iso_9R 12F 12R",
            "iso_8 iso_8 iso_9 iso_9 12 12",
        ),
        ("A1_F A1_R A2_F A2_R", "A1 A1 A2 A2"),
        (
            "soil_A01_F soil_A01_R soil_A02_F soil_A02_R",
            "soil_A01 soil_A01 soil_A02 soil_A02",
        ),
        ("soil_A1_27F soil_A2_27F", "soil_A1 soil_A2"),
        (
            "p_A01 p_A02 p_A03 p_A04 p_F07",
            "p_A01 p_A02 p_A03 p_A04 p_F07",
        ),
        ("r8 r9 r27 s_R1492", "r8 r9 r27 s"),
        ("CA219_A02 k_F_27F k_F_1492R", "CA219 k_F k_F"),
        (
            "Soil(2)_27F Soil(2)_1492R Soil(3)_27F",
            "Soil(2) Soil(2) Soil(3)",
        ),
        ("K12+_F K12+_R K12-_F K12-_R", "K12+ K12+ K12- K12-"),
        ("a_SeqF a_SeqR b_SeqF b_SeqR", "a a b b"),
        ("Pond_1_27F Pond_2_1492R", "Pond_1 Pond_2"),
        ("Pond_1F Pond_2R", "Pond_1F Pond_2R"),
        ("Pond_101F_A01 Pond_102R_B01", "Pond_A01 Pond_B01"),
        ("Pond_8F Pond_338R", "Pond Pond"),
        ("Pond_1F Pond_1R", "Pond_1 Pond_1"),
        ("My_pond_A_F My_pond_B_R", "My_pond_A My_pond_B"),
        ("a_90001_27F a_90002_1492R", "a a"),
        ("a_27_F a_1492_R", "a a"),
        ("F1 R1 F2 R2 F10 R10", "1 1 2 2 10 10"),
        (
            "a_27F a_1492R b_27F b_1492R a_27F_redo c_27F_2 c_1492R a_x_27F",
            "a a b b a c c a_x",
        ),
    ] {
        let reads = Vec::from_iter(reads.split(' '));
        let primer = |name: &&str| {
            let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
            let position = if has(&["515f"]) { 515 } else { 0 };
            names::Primer {
                is_reversed: has(&["R"]) && !name.ends_with("_F"),
                position: Some(position),
            }
        };
        let primers = Vec::from_iter(reads.iter().map(primer));
        let found = names::isolates(&reads, &primers, &|_| true, &|_, _| true);
        assert_eq!(found.join(" "), isolates);
    }
}

/// How facilities and students name reads. `{i}` is the isolate, `{p}` the primer, `{n}` a serial
/// number, `{w}` the well and `{t}` the time of the run.
const SCHEMES: [&str; 9] = [
    "{i}_{p}",
    "{p}_{i}",
    "{i}-{p}_{w}",
    "{w}_{i}_{p}",
    "{n}_{i}_[{p}]",
    "{i}.{p}_{w}_{n}",
    "{i}_{p}_{w}_2026-03-04_{t}",
    "order77_{n}_{i}_{p}",
    "{i} {p}",
];
const PRIMERS: [[&str; 2]; 6] = [
    ["F", "R"],
    ["27F", "1492R"],
    ["SeqF", "SeqR"],
    ["fwd", "rev"],
    ["T7", "SP6"],
    ["16S-for", "16S-back"],
];
const ISOLATES: [&str; 5] = ["iso{}", "DRO-{}", "Soil({})", "lab_3_{}", "K{}+"];

/// The names of a plate's reads in a random order, each with its isolate and whether it is reversed.
fn plate_names(
    isolates: usize,
    [scheme, primers, style]: [usize; 3],
    seed: u64,
) -> Vec<(String, usize, bool)> {
    let mut reads = Vec::from_iter((0..2 * isolates).map(|serial| {
        let (isolate, is_reversed) = (serial / 2, serial % 2 == 1);
        let well = format!(
            "{}{:02}",
            char::from(b'A' + (serial % 8) as u8),
            serial / 8 % 12 + 1
        );
        let name = SCHEMES[scheme]
            .replace(
                "{i}",
                &ISOLATES[style].replace("{}", &(isolate + 1).to_string()),
            )
            .replace("{p}", PRIMERS[primers][usize::from(is_reversed)])
            .replace("{n}", &(90_001 + serial).to_string())
            .replace("{w}", &well)
            .replace("{t}", &format!("{:02}h{:02}", serial / 60, serial % 60));
        (name, isolate, is_reversed)
    }));
    rand::seq::SliceRandom::shuffle(&mut reads[..], &mut Pcg64::seed_from_u64(seed));
    reads
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn any_consistent_naming_scheme_gives_the_same_isolates(
        isolates in prop_oneof![4 => 1..6_usize, 4 => 6..100_usize, 1 => 100..=1000_usize],
        style in (0..SCHEMES.len(), 0..PRIMERS.len(), 0..ISOLATES.len()),
        seed: u64,
    ) {
        let reads = plate_names(isolates, style.into(), seed);
        let names = Vec::from_iter(reads.iter().map(|read| read.0.as_str()));
        let primers = Vec::from_iter(reads.iter().map(|read| names::Primer { is_reversed: read.2, position: None }));
        // Every fifth isolate is of the same species, so agreement alone cannot pair the reads.
        let agree = |a: usize, b: usize| reads[a].1 % 5 == reads[b].1 % 5;
        let found = names::isolates(&names, &primers, &|_| true, &agree);
        let pairs = BTreeSet::from_iter(found.iter().zip(reads.iter().map(|read| read.1)));
        prop_assert_eq!((pairs.len(), BTreeSet::from_iter(&found).len()), (isolates, isolates), "{:?}", &names[..2]);
    }
}

#[test]
fn a_plate_of_a_thousand_reads_keeps_every_reverse_read() {
    let fasta = plate_names(500, [5, 2, 1], 1)
        .into_iter()
        .map(|(name, isolate, is_reversed)| {
            let read = &ends(&GENES[isolate % GENES.len()].1, 800)[usize::from(is_reversed)];
            format!(">{name}\n{read}\n")
        });
    let plate = open(&[Source::new("plate.fasta", String::from_iter(fasta))], &[])
        .plate()
        .unwrap();
    assert_eq!(plate.isolates.len(), 500);
    assert!(
        plate
            .isolates
            .iter()
            .all(|isolate| isolate.reads.len() == 2 && isolate.sequence.len() > 1100)
    );
}
