//! Trees, the algorithms side by side, samples of triplets, and the confusion matrices.

use std::{collections::BTreeSet, convert::Infallible};

use otulab::{
    align::align_plainly,
    cluster::{Clustering, Linkage, Method},
    input::Source,
    results::{
        self, CompareMethods, FindSubset, Leaves, MethodComparison, Query, SampleTriplets, Subset,
        SubsetChoice, TreeOf, Triplets,
    },
    settings::{Definition, Settings},
};

use crate::support::{
    Row, analysis, ask, fixture_rows, open, otulab, pipeline, rows, run, threshold,
};

fn soil() -> String {
    let numbers = [4, 7, 12, 14, 16, 33, 35, 36, 49, 53, 55, 72, 73, 83, 84];
    numbers.map(|it| format!("soilclone.{it}")).join(",")
}

fn subset_of(example: &'static str, choice: SubsetChoice, most: usize) -> Subset {
    (FindSubset { choice, most }.find(pipeline(example, "whole"))).unwrap()
}

fn comparison(
    example: &'static str,
    around: SubsetChoice,
    at: &str,
    even: bool,
) -> MethodComparison {
    let (subset, threshold) = (
        FindSubset {
            choice: around,
            most: 16,
        },
        threshold(at),
    );
    ask(
        example,
        CompareMethods {
            subset,
            threshold,
            even,
        },
    )
}

#[test]
fn fifteen_soil_sequences_make_different_otus_under_each_algorithm() {
    let table = rows(&otulab(&[
        "algorithms",
        "--example=soil100",
        "--among",
        &soil(),
    ]));
    let otus = |method| {
        table
            .iter()
            .map(|row| &row[method])
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!(table.len(), 15);
    assert_eq!(["nn", "an", "fn", "agc"].map(otus), [3, 6, 7, 6]);
}

#[test]
fn the_moves_of_every_algorithm_lead_to_its_result() {
    for at in ["96", "96.5", "97", "98", "99", "100"] {
        for even in [false, true] {
            let comparison = comparison("soil100", SubsetChoice::List(soil()), at, even);
            assert_eq!(comparison.traces.len(), 5);
            for trace in &comparison.traces {
                let last = trace.moves.last().map_or(&comparison.start, |last| &last.1);
                assert_eq!(*last, trace.result, "{} at {at}", trace.method);
            }
        }
    }
}

#[test]
fn abundance_steers_the_greedy_rule_and_not_nearest_neighbour() {
    let [sized, even] =
        [false, true].map(|it| comparison("soil100", SubsetChoice::List(soil()), "97", it));
    let differs = |method| sized.get(method).unwrap().result != even.get(method).unwrap().result;
    assert_eq!(
        [Method::Greedy, Method::Nearest].map(differs),
        [true, false]
    );
}

#[test]
fn a_whole_dataset_is_clustered_as_it_is_everywhere_else() {
    for at in ["96", "97.3", "99", "100"] {
        for trace in comparison("twelve", SubsetChoice::Anywhere, at, false).traces {
            assert_eq!(trace.within_all, Some(trace.result.otus));
        }
    }
}

#[test]
fn with_nothing_chosen_a_network_is_a_loose_chain_on_which_the_algorithms_disagree() {
    for example in ["familiar", "soil100"] {
        let comparison = comparison(example, SubsetChoice::Anywhere.for_network(), "97", false);
        let otus = |method| comparison.get(method).unwrap().result.otus.count();
        assert_eq!(otus(Method::Nearest), 1, "{example}");
        assert!(otus(Method::Furthest) > 1, "{example}");
        assert!(comparison.start.pairs.alike <= 2 * comparison.subset.leaves.len() as u64);
    }
}

#[test]
fn the_tree_of_a_distance_matrix_goes_only_as_far_as_it_is_known() {
    let tree = |matrix: &str, linkage| {
        let run = open(&[Source::new("few.dist", matrix)], &Settings::default());
        let subset = Some(FindSubset {
            choice: SubsetChoice::Anywhere,
            most: 9,
        });
        TreeOf { subset, linkage }.answer(&run).unwrap()
    };
    // The cutoff is guessed to be 97%, so a pair at 97.2% may be missing.
    let guessed = tree("b a 0.01\nc b 0.027\n", Linkage::Average).dendrogram;
    assert_eq!(guessed.cut(threshold("98.5")).unwrap().count(), 2);
    assert!(guessed.cut(threshold("97.2")).is_err());

    // d is nearer to a than c is, but its pairs are not stored.
    let full = "4\na\nb 0.01\nc 0.07 0.03\nd 0.05 0.05 0.2\n";
    let levels: Vec<_> = tree(full, Linkage::Complete)
        .merges()
        .map(|it| it.tenths)
        .collect();
    assert_eq!(levels, [990]);
}

#[test]
fn pairs_below_the_floor_get_the_identity_of_plain_alignment() {
    let (subset, dataset) = (
        subset_of("soil100", SubsetChoice::List(soil()), 16),
        analysis("soil100", "whole").dataset(),
    );
    let letters = |at: usize| &dataset.sequences[subset.leaves[at].sequence as usize];
    for (a, b) in subset.pairs() {
        let plain = align_plainly(letters(a), letters(b))
            .tally()
            .identity(Definition::Overlap);
        assert_eq!(subset.identity(a, b), Some(plain));
    }
}

#[test]
fn trees_merge_at_the_heights_that_scipy_gives() {
    let expected = fixture_rows("scipy/tree-heights.tsv");
    for method in ["nn", "an", "fn"] {
        let command = ["tree", "--example=twelve", "--method", method];
        let height = |row: &Row| row["identity"].parse::<f64>().unwrap();
        let ours: Vec<_> = rows(&otulab(&command)).iter().map(height).collect();
        let theirs: Vec<_> = expected
            .iter()
            .filter(|row| row["method"] == method)
            .map(height)
            .collect();
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            assert!(
                (ours - theirs).abs() < 2e-4,
                "{method}: {ours} and {theirs}"
            );
        }
    }
}

#[test]
fn every_otu_is_one_run_of_the_rows_of_a_tree() {
    let subset = subset_of(
        "familiar",
        SubsetChoice::Selection("bacillus".to_owned()),
        60,
    );
    for linkage in [Linkage::Single, Linkage::Average, Linkage::Complete] {
        let tree = subset.clone().tree(linkage).unwrap();
        for at in threshold("96").and_above() {
            let otus: Clustering = tree.dendrogram.cut(at).unwrap();
            let runs = tree
                .order()
                .chunk_by(|&a, &b| otus.otus()[a] == otus.otus()[b])
                .count();
            assert_eq!(runs, otus.count());
        }
    }
}

#[test]
fn a_genus_that_does_not_fit_keeps_every_species() {
    let genus = || SubsetChoice::Selection("Streptococcus".to_owned());
    let species = |subset: &Subset| -> BTreeSet<String> {
        subset
            .leaves
            .iter()
            .map(|leaf| leaf.names[0].clone())
            .collect()
    };
    let (all, some) = (
        subset_of("familiar", genus(), 100),
        subset_of("familiar", genus(), 20),
    );
    assert_eq!(
        (some.leaves.len(), some.excluded as usize),
        (20, all.leaves.len() - 20)
    );
    assert_eq!(species(&some), species(&all));
    assert_eq!(some.title, "a sample of Streptococcus");
}

#[test]
fn an_assembly_names_its_paralogs_and_an_unknown_name_is_refused() {
    let subset = subset_of("paralogs", SubsetChoice::List("CP000247".to_owned()), 16);
    let least = subset
        .pairs()
        .filter_map(|(a, b)| subset.identity(a, b))
        .min()
        .unwrap();
    assert_eq!(
        (subset.leaves.len(), least.matches(), least.columns()),
        (5, 1524, 1552)
    );
    let refusal = run(&["tree", "--example=twelve", "--among=Escherichia,Vibrio"]);
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("no sequence or taxon “Vibrio”"));
}

#[test]
fn a_sample_of_triplets_is_part_of_the_list_and_says_whether_it_is_all() {
    let analysis = analysis("soil100", "whole");
    for at in ["96", "97", "98", "100"].map(threshold) {
        let mut all = BTreeSet::new();
        let mut keep = |triplet| {
            all.insert(triplet);
            Ok::<_, Infallible>(())
        };
        Triplets::list(analysis.clusterer(), at, &mut keep).unwrap();
        for (most, with) in [(5, None), (all.len(), None), (10_000, Some("soilclone.12"))] {
            let is_wanted = |it: &&[u32; 3]| {
                let id = |&sequence: &u32| analysis.dataset().representative(sequence).id.as_str();
                with.is_none_or(|with| it.iter().map(id).any(|id| id == with))
            };
            let wanted: BTreeSet<_> = all.iter().filter(is_wanted).copied().collect();
            let sample = ask(
                "soil100",
                SampleTriplets {
                    threshold: at,
                    selection: with.map(str::to_owned),
                    most,
                },
            );
            let found = sample
                .triplets
                .iter()
                .map(|it| it.leaves.each_ref().map(|leaf| leaf.sequence));
            let found: BTreeSet<_> = found.collect();
            assert!(found.is_subset(&wanted));
            assert_eq!(
                (found.len(), sample.complete),
                (most.min(wanted.len()), most >= wanted.len())
            );
        }
    }
}

#[test]
fn on_a_triplet_mcc_sw_is_undefined_twice_and_ties_twice() {
    let triplet = SubsetChoice::List("soilclone.4,soilclone.7,soilclone.12".to_owned());
    let ways = comparison("soil100", triplet, "97", false).ways();
    let scores: Vec<_> = ways.iter().map(|way| way.pairs.mcc()).collect();
    assert_eq!(scores, [None, Some(-1.0), Some(0.5), Some(0.5), None]);
}

#[test]
fn the_confusion_matrices_count_the_pairs_of_twelve_genomes() {
    // OTUs of 4, 4, 2 and 2 records hold 14 pairs, of which 6 are of one species.
    assert_eq!(
        otulab(&["confusion", "--example=twelve"]),
        "metric\ttp\tfp\tfn\ttn\tmcc\nmcc_sw\t14\t0\t0\t52\t1.0000\nmcc_sp\t6\t8\t0\t52\t0.6094\n"
    );
}

#[test]
fn figures_of_one_sequence_and_of_many_hold_only_finite_places() {
    for around in [
        "soilclone.4".to_owned(),
        "soilclone.4,soilclone.7".to_owned(),
        soil(),
    ] {
        let comparison = comparison("soil100", SubsetChoice::List(around), "97", false);
        let tree = comparison.subset.clone().tree(Linkage::Average).unwrap();
        for figure in [
            results::tree(&tree, Leaves::Sequences, threshold("97"), true),
            results::side_by_side(&comparison),
            results::after_moves(&comparison, &comparison.traces[0], 1),
        ] {
            for svg in [320.0, 1100.0].map(|width| figure.svg(width)) {
                assert!(!svg.contains("NaN") && !svg.contains("214748364"), "{svg}");
            }
        }
    }
}

#[test]
fn a_large_heat_map_joins_cells_of_one_shade() {
    let subset = subset_of(
        "familiar",
        SubsetChoice::Selection("Bacillus".to_owned()),
        60,
    );
    let (cells, tree) = (
        subset.pairs().count() * 2,
        subset.tree(Linkage::Average).unwrap(),
    );
    let svg = results::tree(&tree, Leaves::Sequences, threshold("99"), true).inline_svg(1100.0);
    assert!(cells > 3000 && svg.matches("data-hint").count() < cells / 3);
}
