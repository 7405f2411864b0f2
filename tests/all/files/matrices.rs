//! Distance matrices in place of sequences.

use otulab::{Threshold, cluster::Method};
use proptest::prelude::*;

use super::*;
use crate::support::{self, threshold};

/// A sparse matrix that ends just above 97%, as one of mothur's does.
const CHAIN: &str = "b a 0.01\nc b 0.027\n";

/// Each pair as `a-b identity`.
fn pairs(text: &str) -> Vec<String> {
    let collection = read(&[text]);
    let pair = |pair: &otulab::align::Pair| {
        let mut ids = [pair.a, pair.b].map(|at| collection.records[at as usize].id.as_str());
        ids.sort_unstable();
        format!("{} {}", ids.join("-"), pair.identity.percent())
    };
    let mut pairs: Vec<String> = collection.pairs.iter().flatten().map(pair).collect();
    pairs.sort();
    pairs
}

/// The OTUs as `a,b c`.
fn otus(analysis: &Analysis, method: Method, threshold: Threshold) -> Result<String> {
    let groups = analysis.cluster(method, threshold, &Unwatched)?.groups();
    let id = |&sequence: &u32| analysis.dataset().representative(sequence).id.as_str();
    let otu = |group: &Vec<u32>| group.iter().map(id).collect::<Vec<_>>().join(",");
    Ok(groups.iter().map(otu).collect::<Vec<_>>().join(" "))
}

#[test]
fn every_layout_gives_the_same_pairs() {
    for text in [
        "b a 0.01\nc a 0.05\nc b 0.03\n",
        "a\tb\t1e-2\nb\ta\t0.01\na\ta\t0\n\nc\ta\t0.0500000007\nb\tc\t0.0299999993\n",
        "seq1,seq2,distance\nb,a,0.01\nc,a,0.05\nc,b,0.03\n",
        "\"b\";\"a\";0,01\nc;a;0,05\nc;b;0,03\n",
        "3\na         \nb         \t0.01\nc         \t0.05\t0.03\n",
        "\t3\na\t0\t0.01\t0.05\nb\t0.01\t0\t0.03\nc\t0.05\t0.03\t0\n",
        "    3\na 0.0 0.01\n  0.05\nb 0.01 0.0\n  0.03\nc 0.05 0.03\n  0.0\n",
    ] {
        assert_eq!(pairs(text), ["a-b 99", "a-c 95", "b-c 97"], "{text}");
    }
    assert_eq!(pairs("2 1 0.01\n3 1 0\n"), ["1-2 99", "1-3 100"]);
    assert_eq!(
        pairs("Aus_bus Aus_cus 0.01\nAus_cus Aus_dus 0.02\n").len(),
        2
    );
}

#[test]
fn other_files_name_the_sequences_that_a_sparse_matrix_leaves_out() {
    let matrix = "b a 0.01\nc b 0.03\n";
    for other in [
        "a\ta\nb\tb\nc\tc\nd\td,e\n",
        "Representative_Sequence\ttotal\na\t1\nb\t1\nc\t1\nd\t1\n",
        "a\tAus bus\nb\tAus bus\nc\tAus cus\nd\tAus dus\n",
        &format!("{ABC}>d\nACGT\n"),
    ] {
        let (_, analysis) = analyse(&sources(&[matrix, other]), &Settings::default()).unwrap();
        assert_eq!(
            analysis
                .cluster(Method::Nearest, threshold("97"), &Unwatched)
                .unwrap()
                .count(),
            2,
            "{other}"
        );
    }
    assert!(read(&[matrix]).notes[0].contains("the OTUs of such sequences are missing"));
}

#[test]
fn average_linkage_is_weighted_by_the_counts() {
    let matrix = "b a 0.01\nc b 0.02\nc a 0.04\n";
    let at = |counts| {
        let (_, analysis) = analyse(&sources(&[matrix, counts]), &Settings::default()).unwrap();
        otus(&analysis, Method::Average, threshold("97.8")).unwrap()
    };
    assert_eq!(at("a,1\nb,1\nc,1\n"), "a,b c");
    assert_eq!(at("a,1\nb,9\nc,1\n"), "b,a,c");
}

#[test]
fn average_linkage_stops_where_the_cutoff_is_a_guess() {
    let files = sources(&[CHAIN]);
    let mut settings = Settings::default();
    let (_, guessed) = analyse(&files, &settings).unwrap();
    assert_eq!(
        otus(&guessed, Method::Nearest, threshold("97")).unwrap(),
        "a,b,c"
    );
    assert_eq!(
        otus(&guessed, Method::Average, threshold("97.4")).unwrap(),
        "a,b c"
    );
    assert!(otus(&guessed, Method::Average, threshold("97.3")).is_err());
    settings.cutoff = Some(threshold("90"));
    let (_, stated) = analyse(&files, &settings).unwrap();
    assert_eq!(
        otus(&stated, Method::Average, threshold("97")).unwrap(),
        "a,b c"
    );
}

#[test]
fn the_floor_is_what_the_matrix_proves_but_for_mothurs_usual_cutoff() {
    for (matrix, floor) in [
        (CHAIN, "97"),
        ("b a 0.01\nc b 0.025\n", "97.5"),
        ("b a 0.01\nc b 0.0129\n", "98.8"),
        ("b a 0.01\nc b 0.1\n", "96"),
        // Whole groups, which may have been linked at as much as 98.4%.
        ("b a 0.01\nc b 0.0155\nc a 0.027\ne d 0.001\n", "98.4"),
    ] {
        let (_, analysis) = analyse(&sources(&[matrix]), &Settings::default()).unwrap();
        assert_eq!(analysis.identities().floor(), threshold(floor), "{matrix}");
    }
}

#[test]
fn a_matrix_that_was_cut_just_short_of_97_percent_is_not_taken_to_reach_it() {
    for (region, cutoff, floor) in [
        ("whole", 0.026, "97.5"),
        ("whole", 0.027, "97.4"),
        ("whole", 0.028, "97.3"),
        ("whole", 0.029, "97.2"),
        ("whole", 0.03, "97"),
        // Seven letters of V4 are 0.028, and eight are 0.032.
        ("v4", 0.03, "97"),
    ] {
        let truth = support::analysis("familiar", region);
        let count = truth.dataset().sequences.len() as u32;
        let all = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let line = |(a, b)| {
            let distance = 1.0 - truth.identities().get(a, b)?.percent() / 100.0;
            (distance <= cutoff).then(|| format!("s{a} s{b} {distance:.5}\n"))
        };
        let matrix: String = all.filter_map(line).collect();
        let (_, analysis) = analyse(&sources(&[&matrix]), &Settings::default()).unwrap();
        let found = analysis.identities().floor();
        assert_eq!(found, threshold(floor), "{region}, {cutoff}");
    }
}

#[test]
fn an_exported_matrix_gives_no_wrong_otus_below_its_own_floor() {
    let files = input::examples::find("soil100").unwrap().sources();
    let at = |floor| Settings {
        floor: threshold(floor),
        ..Settings::default()
    };
    let again = |analysed: &(Collection, Arc<Analysis>), floor| {
        let formats = [Format::Distances, Format::CountTable];
        analyse(
            &downloads(&export_at(analysed, "100"), &formats),
            &at(floor),
        )
        .unwrap()
    };
    let truth = analyse(&files, &at("90")).unwrap();
    let mut copies = Vec::from(
        ["96", "97.2", "98", "99"].map(|it| again(&analyse(&files, &at(it)).unwrap(), "90")),
    );
    copies.push(again(&again(&truth, "99"), "90"));
    for (_, copy) in &copies {
        assert!(copy.identities().floor() < Threshold::MAX);
        for at in copy.identities().floor().and_above() {
            let count =
                |it: &Analysis| it.cluster(Method::Nearest, at, &Unwatched).unwrap().count();
            assert_eq!(count(copy), count(&truth.1), "{at}");
            assert!(
                copy.cluster(Method::Average, at, &Unwatched).is_ok(),
                "{at}"
            );
        }
    }
}

proptest! {
    #![proptest_config(testing::config(200))]

    #[test]
    fn a_sparse_matrix_gives_the_full_ones_average_linkage_or_none(
        distances in prop::collection::vec(0..500_u32, 21),
        cutoff in 50..450_u32,
    ) {
        let ids = ["a", "b", "c", "d", "e", "f", "g"];
        let names: String = ids.iter().map(|id| format!("{id}\t{id}\n")).collect();
        let all = (0..7).flat_map(|i| (0..i).map(move |j| (ids[i], ids[j]))).zip(&distances);
        let up_to = |most: u32| {
            let lines = all.clone().filter(|(_, distance)| **distance <= most);
            let text: String = lines.map(|((a, b), it)| format!("{a} {b} 0.{it:04}\n")).collect();
            let files = [Source::new("x.dist", text), Source::new("x.names", names.as_str())];
            analyse(&files, &Settings::default()).map(|(_, analysis)| analysis)
        };
        prop_assume!(distances.iter().any(|&distance| distance <= cutoff));
        let (full, sparse) = (up_to(u32::MAX).unwrap(), up_to(cutoff).unwrap());
        prop_assert!(otus(&sparse, Method::Average, Threshold::MAX).is_ok());
        for threshold in Threshold::DEFAULT_FLOOR.and_above() {
            if let Ok(found) = otus(&sparse, Method::Average, threshold) {
                prop_assert_eq!(found, otus(&full, Method::Average, threshold).unwrap());
            }
        }
    }
}

#[test]
fn a_doubtful_matrix_is_refused() {
    for (text, message) in [
        (
            "b a 0.01\nc a 0.02\nc b\n",
            "1, line 3: This line should hold two ids and a distance.",
        ),
        ("b a 99.1\nc b 97\n", "1, line 1: “99.1” is not a distance"),
        ("b a 0.01\nc b nan\n", "1, line 2: “nan” is not a distance"),
        ("2\na 1 0.9\nb 0.9 1\n", "1, line 2: “1” is not a distance"),
        (
            "3\na\nb 0.01\nc 0.02\n",
            "1, line 1: This line announces 3 sequences",
        ),
        ("2\na\na 0.01\n", "1, line 3: The name “a” has two rows."),
        (
            "b a 0.01\na b 0.02\n",
            "1: “b” and “a” have two different distances.",
        ),
        ("99999999999\na\n", "1: The data has over 200,000 records"),
    ] {
        let refusal = refusal(&[text]);
        assert!(refusal.starts_with(message), "{text}: {refusal}");
    }
    assert!(refusal(&["2\na\nb 0.01\n", "a,1\nb,1\nc,1\n"]).contains("no row for c"));
}

#[test]
fn part_of_a_sparse_matrix_is_as_doubtful_as_the_whole() {
    let (_, whole) = analyse(&sources(&[CHAIN]), &Settings::default()).unwrap();
    let part = whole.filtered(&|member| member.id != "c");
    assert_eq!(
        otus(&part, Method::Average, threshold("97.3")).unwrap(),
        "a,b"
    );
    assert!(otus(&part, Method::Average, threshold("97.2")).is_err());
}
