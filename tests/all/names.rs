//! Names from the reference, and the probabilities and the advice that follow from them.

use std::{collections::BTreeMap, fs};

use otulab::{
    input::{Source, examples},
    reference::{Assumption, Reference},
    results::{Calibrate, Query},
    settings::Sampling,
};

use crate::support::{Row, dataset, fixture_rows, otulab, pipeline, rows, run};

fn on(example: &str, command: &str) -> Vec<Row> {
    rows(&otulab(&Vec::from_iter(
        command.split(' ').chain(["--example", example]),
    )))
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn the_isolates_have_the_nearest_species_that_vsearch_finds() {
    let (ours, theirs) = (
        on("isolates", "identify"),
        fixture_rows("vsearch-names.tsv"),
    );
    assert_eq!(ours.len(), 48);
    let close = Vec::from_iter(theirs.iter().filter(|row| number(row, "identity") >= 95.0));
    assert!(close.len() > 24);
    for its in close {
        let own = ours.iter().find(|row| row["id"] == its["id"]).unwrap();
        // VSEARCH stops early, and so may miss a nearer gene.
        let lead = number(own, "identity") - number(its, "identity");
        let is_candidate = own["candidates"]
            .split("; ")
            .any(|name| name == its["species"]);
        assert!(
            lead > if is_candidate { -0.3 } else { 0.4 },
            "{own:?} {its:?}"
        );
        if lead.abs() < 0.1 {
            assert!(is_candidate, "{own:?} {its:?}");
        }
    }
}

#[test]
fn the_nearest_species_has_a_gene_with_the_stated_identity() {
    let sources = examples::find(Reference::EXAMPLE).unwrap().sources();
    let run = crate::support::open(&sources, &Default::default());
    let (genes, isolates) = (run.collection().unwrap(), dataset("isolates", "whole"));
    for row in on("isolates", "identify") {
        let isolate = isolates
            .members
            .iter()
            .find(|it| it.id == row["id"])
            .unwrap();
        let sequence = &isolates.sequences[isolate.sequence as usize];
        let mut of_species = (genes.records.iter()).filter(|gene| {
            gene.taxonomy.name(otulab::Rank::Species) == row["nearest"].split("; ").next()
        });
        let has_identity = of_species.any(|gene| {
            let tally = otulab::align::align(sequence, &gene.sequence).tally();
            (tally.identity(Default::default()).percent() - number(&row, "identity")).abs() < 0.05
        });
        assert!(has_identity, "{row:?}");
    }
}

#[test]
fn genomes_of_known_species_get_that_species_and_no_other_genus() {
    let known = on("twelve", "inspect");
    for (row, truth) in on("twelve", "identify").iter().zip(&known) {
        let candidates = Vec::from_iter(row["candidates"].split("; "));
        assert!(candidates.contains(&truth["species"].as_str()), "{row:?}");
        let mut others = known
            .iter()
            .filter(|other| other["genus"] != truth["genus"]);
        assert!(
            others.all(|other| !row["candidates"].contains(&other["genus"])),
            "{row:?}"
        );
    }
}

#[test]
fn the_built_in_reference_is_read_as_any_file_would_be() {
    let sources = examples::find(Reference::EXAMPLE).unwrap().sources();
    let run = crate::support::open(&sources, &Default::default());
    let (reference, collection) = (run.reference().unwrap(), run.collection().unwrap());
    assert_eq!(collection.records.len(), 26_273);
    for (at, record) in (0..).zip(&collection.records) {
        let taxonomy = reference.strain(at).0.taxonomy();
        assert!(
            taxonomy.lineage().eq(record.taxonomy.lineage()),
            "{}",
            record.header
        );
    }
}

#[test]
fn a_users_reference_takes_the_place_of_the_built_in_one_unless_it_has_no_names() {
    let folder = tempfile::tempdir().unwrap();
    let identify = |example: &str| {
        let Source { name, bytes, .. } = examples::find(example).unwrap().sources().remove(0);
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        run(&[
            "identify",
            "--example=twelve",
            "--reference",
            path.to_str().unwrap(),
        ])
    };
    let own = rows(&String::from_utf8(identify("twelve").stdout).unwrap());
    let known = on("twelve", "inspect");
    assert!(
        own.iter()
            .map(|it| &it["nearest"])
            .eq(known.iter().map(|it| &it["species"]))
    );
    let refused = identify("soil100");
    assert_eq!(refused.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&refused.stderr)
            .contains("The reference cannot be used. None of its sequences has a species name")
    );
}

#[test]
fn sampling_follows_from_the_data() {
    use Sampling::*;
    for (example, region, sampling) in [
        ("soil100", "whole", Community),
        ("isolates", "whole", Isolates),
        ("paralogs", "whole", Community),
        ("twelve", "v4", Isolates),
    ] {
        assert_eq!(
            Assumption::of(&dataset(example, region)).sampling,
            sampling,
            "{example}"
        );
    }
}

#[test]
fn a_bin_is_the_mean_of_its_pairs_and_the_advice_lies_in_its_range() {
    let (pairs, bins) = (
        on("soil100", "pairs --probability"),
        on("soil100", "conspecific"),
    );
    let mut by_bin = BTreeMap::<u32, Vec<f64>>::new();
    for pair in &pairs {
        by_bin
            .entry((2.0 * number(pair, "identity")) as u32)
            .or_default()
            .push(number(pair, "probability"));
    }
    assert!(by_bin.len() > 3);
    for (half, all) in by_bin {
        let bin = bins
            .iter()
            .find(|row| 2.0 * number(row, "from") == f64::from(half))
            .unwrap();
        let [low, mean, high] =
            ["reference_low", "probability", "reference_high"].map(|it| number(bin, it));
        assert!(
            (all.iter().sum::<f64>() / all.len() as f64 - mean).abs() < 2e-4
                && low <= mean
                && mean <= high
        );
    }
    let advice = &on("soil100", "advise")[0];
    assert!(
        ["lowest", "threshold", "highest"]
            .map(|it| number(advice, it))
            .is_sorted()
    );
    assert!((50.0..100.0).contains(&number(advice, "species")));
}

#[test]
fn probabilities_do_not_depend_on_labels_or_on_the_floor() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bare.fasta");
    let twelve = dataset("twelve", "whole");
    let entries = twelve.members.iter().map(|it| {
        format!(
            ">r{}\n{}\n",
            it.record, twelve.sequences[it.sequence as usize]
        )
    });
    fs::write(&path, entries.collect::<String>()).unwrap();
    let bare = rows(&otulab(&[
        "pairs",
        "--probability",
        "--floor=90",
        "--sampling=community",
        path.to_str().unwrap(),
    ]));
    let known = on(
        "twelve",
        "pairs --probability --floor=99 --sampling=community",
    );
    assert!(known.len() >= 6);
    assert!(known.iter().all(|it| {
        bare.iter()
            .any(|other| other["probability"] == it["probability"])
    }));
}

#[test]
fn unlabelled_data_is_exported_with_predicted_names_and_never_scored_by_them() {
    let names = on("isolates", "export --format taxonomy");
    assert!(
        names
            .iter()
            .any(|row| row["Taxon"].contains("g__Kribbella"))
    );
    assert!(
        on("isolates", "optimum")
            .iter()
            .all(|row| row["threshold"] == "NA")
    );
    assert!(!otulab(&["export", "--format=sequences", "--example=isolates"]).contains("Kribbella"));
}

#[test]
fn calibration_counts_the_pairs_that_the_data_has() {
    let calibration = Calibrate.answer(pipeline("familiar", "v4")).unwrap();
    let bins = crate::support::analysis("familiar", "v4")
        .conspecific()
        .unwrap()
        .bins;
    let close = bins
        .iter()
        .filter(|it| it.span.from >= 970)
        .map(|it| [it.pairs, it.conspecific]);
    let sum = |a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]];
    let tenths = calibration.tenths.map(|it| [it.pairs, it.conspecific]);
    assert_eq!(tenths.into_iter().reduce(sum), close.reduce(sum));
    assert!(calibration.brier < 0.15, "{}", calibration.brier);
}

#[test]
fn the_merges_on_the_first_screen_are_those_of_average_linkage_with_the_probability_of_their_pairs()
{
    let pipeline = crate::support::pipeline("soil100", "whole");
    let trees = crate::support::ask("soil100", otulab::results::EstimateSpecies).merges;
    let (analysis, estimator) = (pipeline.analysis().unwrap(), pipeline.estimator().unwrap());
    let are_one = |sequences: &[u32], tenths| {
        let threshold = otulab::Threshold::from_tenths(tenths).unwrap();
        let otus = analysis
            .cluster(
                otulab::cluster::Method::Average,
                threshold,
                pipeline.progress,
            )
            .unwrap();
        otus.groups()
            .iter()
            .any(|it| sequences.iter().all(|sequence| it.contains(sequence)))
    };
    assert!(trees.iter().any(|it| it.sequences.len() == 2) && trees.len() > 4);
    for tree in trees {
        assert!(
            are_one(&tree.sequences, tree.tenths) && !are_one(&tree.sequences, tree.tenths + 1)
        );
        if let [a, b] = tree.sequences[..] {
            assert_eq!(
                tree.probability,
                estimator.context([a, b]).map(|it| it.probability().value)
            );
        }
    }
}

#[test]
fn the_commonest_of_close_species_is_shown_first() {
    let (known, named) = (on("familiar", "inspect"), on("familiar", "identify"));
    for species in ["Escherichia coli", "Staphylococcus aureus"] {
        let own = Vec::from_iter(
            known
                .iter()
                .zip(&named)
                .filter(|(truth, _)| truth["species"] == species),
        );
        let first = own
            .iter()
            .filter(|(_, row)| row["candidates"].starts_with(species))
            .count();
        assert!(own.len() == 6 && first >= 5, "{own:?}");
    }
    assert_eq!(
        otulab::reference::current_name("Lactobacillus sakei"),
        Some("Latilactobacillus sakei")
    );
}
