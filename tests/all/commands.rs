//! The columns and values of the paper's commands, and what must not change them.

use std::{fs, io::Read};

use flate2::read::GzDecoder;
use otulab::{cluster::Method, input::examples};
use rand::{SeedableRng, seq::SliceRandom};

use crate::support::{otulab, rows, run};

fn on(example: &str, command: &str) -> String {
    let mut words: Vec<_> = command.split(' ').collect();
    words.extend(["--example", example]);
    otulab(&words)
}

#[test]
fn each_command_has_its_fixed_columns() {
    for (command, columns) in [
        ("pairs", "id1 id2 matches columns identity"),
        ("cluster", "id otu"),
        ("sweep", "method threshold otus rr nmi mcc_sp bij mcc_sw"),
        ("optimum", "metric method maximum threshold lowest note"),
        ("conspecific", "from to pairs conspecific probability"),
        ("triplets", "a b c"),
        (
            "pairs --probability",
            "id1 id2 matches columns identity probability",
        ),
        (
            "identify",
            "id identity compared nearest candidates verdict taxon",
        ),
        (
            "advise",
            "threshold lowest highest species species_low species_high otus paper",
        ),
    ] {
        let printed = on("twelve", command);
        let header = printed.lines().next().unwrap();
        assert_eq!(header, columns.replace(' ', "\t"));
    }
}

#[test]
fn cluster_gives_each_record_its_otu() {
    let rows = rows(&on("twelve", "cluster --method an --threshold 99"));
    let mut otus: Vec<_> = rows.iter().map(|row| &row["otu"]).collect();
    otus.sort();
    let sizes: Vec<_> = otus.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert_eq!(sizes, [2; 6]);
}

#[test]
fn conspecific_counts_every_pair_of_records_once() {
    let rows = rows(&on("twelve", "conspecific"));
    let sum = |column| -> u32 {
        let values = rows.iter().map(|row| row[column].parse::<u32>().unwrap());
        values.sum()
    };
    assert_eq!((sum("pairs"), sum("conspecific")), (66, 6));
    let empty = rows.iter().find(|row| row["pairs"] == "0").unwrap();
    assert_eq!(empty["probability"], "NA");
}

#[test]
fn the_middle_of_each_triplet_is_close_to_both_ends() {
    let pairs = rows(&on("soil100", "pairs --floor 97"));
    let close = |a: &String, b: &String| {
        let mut ids = pairs.iter().map(|row| (&row["id1"], &row["id2"]));
        ids.any(|pair| pair == (a, b) || pair == (b, a))
    };
    let triplets = rows(&on("soil100", "triplets --threshold 97"));
    assert_eq!(triplets.len(), 17);
    for row in triplets {
        let [a, b, c] = ["a", "b", "c"].map(|name| &row[name]);
        assert!(close(a, b) && close(b, c) && !close(a, c), "{row:?}");
    }
}

#[test]
fn data_without_species_has_no_optimum_and_is_told_why() {
    let output = run(&["optimum", "--example", "soil100"]);
    let rows = rows(&String::from_utf8(output.stdout).unwrap());
    assert_eq!(rows.len(), 20);
    assert!(rows.iter().all(|row| row["threshold"] == "NA"));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("No sequence has a known species"));
}

#[test]
fn neither_the_order_of_records_nor_the_threads_change_any_output() {
    let mut text = String::new();
    let packed = examples::find("familiar").unwrap().sources().remove(0);
    (GzDecoder::new(&packed.bytes[..]).read_to_string(&mut text)).unwrap();
    let mut records: Vec<_> = text.split('>').skip(1).collect();
    records.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(97));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shuffled.fasta");
    fs::write(&path, format!(">{}", records.join(">"))).unwrap();

    for command in [
        "sweep",
        "sweep --region v4 --per-species 2",
        "pairs --identity onegap",
        "cluster --method oc",
        "cluster --method an --region v4",
        "conspecific",
        "triplets",
    ] {
        let mut words: Vec<_> = command.split(' ').collect();
        words.extend([path.to_str().unwrap(), "--threads", "2"]);
        let clean = on("familiar", &format!("{command} --threads 1"));
        assert!(clean.lines().count() > 10, "{command}");
        assert!(otulab(&words) == clean, "{command}");
    }
}

/// What a command says on standard error.
fn messages(command: &str) -> String {
    let words: Vec<_> = command.split(' ').collect();
    String::from_utf8(run(&words).stderr).unwrap()
}

#[test]
fn an_option_that_has_no_effect_is_named() {
    for (command, option) in [
        ("cluster", "--min-size=10"),
        ("cluster", "--cutoff=97"),
        ("inspect", "--floor=90"),
        ("variation", "--identity=columns"),
        ("mock", "--region=v4"),
        ("outliers", "--rank=genus"),
        ("diversity", "--method=dgc"),
        ("species --counts", "--threshold=99"),
        ("export --format=pairs", "--method=nn"),
        ("pairs --labels=predicted", "--per-species=1"),
    ] {
        let command = format!("{command} --example=twelve");
        assert!(!messages(&command).contains("no effect"), "{command}");
        let said = messages(&format!("{command} {option}"));
        let (name, _) = option.split_once('=').unwrap();
        assert!(
            said.contains(&format!("{name} has no effect")),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_misspelt_taxon_among_others_is_named() {
    let said = messages("inspect --example=twelve --taxon=escherichia_coli,Salmonela");
    assert!(said.contains("No sequence belongs to Salmonela."), "{said}");
}

#[test]
fn a_threshold_below_the_floor_is_refused_before_any_work() {
    for command in [
        "cluster",
        "triplets",
        "algorithms",
        "species --bin",
        "diversity --ranks",
    ] {
        let said = messages(&format!("{command} absent.fasta --floor=98"));
        assert!(
            said.contains("below the minimum identity of 98.0%"),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_question_that_the_data_cannot_answer_is_refused_before_the_identities_are_found() {
    // The step that finds the identities starts by saying that this matrix raises the floor.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sparse.dist");
    fs::write(&path, "b a 0.01\nc b 0.02\n").unwrap();
    let said = |command| messages(&format!("{command} {}", path.display()));
    assert!(said("tree").contains("the minimum identity is raised"));
    for (command, cause) in [
        ("species", "no species to lump or split"),
        ("species --counts", "no species to lump or split"),
        ("species --paralogs", "no species to lump or split"),
        ("species --pairs=Aus", "“Aus”"),
        ("genera", "No sequence has a known species"),
        ("regions", "no bases to align"),
        ("tree --around=Aus", "“Aus”"),
        ("algorithms --among=a,Aus", "“Aus”"),
    ] {
        let said = said(command);
        assert!(said.contains(cause), "{command}: {said}");
        assert!(
            !said.contains("the minimum identity is raised"),
            "{command}: {said}"
        );
    }
}

#[test]
fn the_otus_at_a_threshold_are_the_same_from_any_floor() {
    for method in Method::OFFERED {
        for command in ["cluster --summary", "export --format=uc"] {
            let command = format!("{command} --region=v4 --threshold=98.4 --method={method}");
            let from_below = on("familiar", &format!("{command} --floor=94"));
            assert!(on("familiar", &command) == from_below, "{command}");
        }
    }
}

#[test]
fn the_help_of_a_command_starts_with_what_is_its_own() {
    let help = otulab(&["cluster", "-h"]);
    assert!(help.starts_with("Assign each record to an OTU"), "{help}");
    assert!(help.find("--summary").unwrap() < help.find("--floor").unwrap());
}
