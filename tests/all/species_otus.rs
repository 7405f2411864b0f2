//! Species-level OTUs, and the steadiness of the probabilities behind them.

use std::sync::{
    LazyLock,
    atomic::{AtomicU32, Ordering},
};

use otulab::{
    engine::Session,
    input::{FilesId, Source},
    limits::Limits,
    progress::Unwatched,
    reference::Probability,
    results::{Compare, EstimateSpecies, JudgePair, Judged, PairsAt, Query, Run},
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{Row, dataset, otulab, pipeline, rows};

/// Judges the first two of some records, as the page and `otulab compare` do.
fn judge(records: &[(String, Vec<u8>)]) -> Judged {
    static SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(Limits::PAGE));
    static NEXT: AtomicU32 = AtomicU32::new(1000);
    let entries = records
        .iter()
        .map(|(header, bases)| format!(">{header}\n{}\n", String::from_utf8_lossy(bases)));
    let files = FilesId(NEXT.fetch_add(1, Ordering::Relaxed));
    SESSION.add_files(
        files,
        vec![Source::new("data.fasta", String::from_iter(entries))],
    );
    let run = SESSION.pipeline(Run::new(files, Default::default()), &Unwatched);
    let pair = Compare::Records([Some("r0".to_owned()), Some("r1".to_owned())])
        .answer(&run)
        .unwrap();
    JudgePair::new(&pair, true).answer(&run).unwrap()
}

fn named(sequences: &[Vec<u8>]) -> Vec<(String, Vec<u8>)> {
    (0..)
        .zip(sequences)
        .map(|(at, bases)| (format!("r{at}"), bases.clone()))
        .collect()
}

fn probability(sequences: &[Vec<u8>]) -> Probability {
    judge(&named(sequences)).explained.unwrap().probability
}

fn sequences(example: &str) -> Vec<Vec<u8>> {
    dataset(example, "whole")
        .sequences
        .iter()
        .map(|sequence| sequence.bases().to_vec())
        .collect()
}

/// A sequence with some substitutions away from its ends.
fn mutant(bases: &[u8], count: usize, dice: &mut Pcg64) -> Vec<u8> {
    let mut mutant = bases.to_vec();
    for _ in 0..count {
        let at = dice.random_range(30..bases.len() as u32 - 30) as usize;
        mutant[at] = if bases[at] == b'A' { b'G' } else { b'A' };
    }
    mutant
}

#[test]
fn unrelated_sequences_do_not_move_a_pair() {
    let (soil, mut dice) = (sequences("soil100"), Pcg64::seed_from_u64(1));
    let others = Vec::from_iter(
        dataset("twelve", "v4")
            .sequences
            .iter()
            .map(|it| it.bases().to_vec()),
    );
    for own in soil.iter().step_by(10) {
        let pair = [own.clone(), mutant(own, 2, &mut dice)];
        let alone = probability(&pair);
        for count in [1, others.len()] {
            assert_eq!(probability(&[&pair[..], &others[..count]].concat()), alone);
        }
    }
}

#[test]
fn one_size_among_isolates_changes_nothing() {
    let mut all = sequences("isolates");
    all[1] = mutant(&all[0], 6, &mut Pcg64::seed_from_u64(2));
    let mut records = named(&all);
    let plain = judge(&records);
    for field in [";size=2;", ";sample=pond;"] {
        records[7].0 = format!("r7{field}");
        assert_eq!(judge(&records), plain);
    }
    assert!(
        plain
            .otherwise
            .is_some_and(|community| community.value > plain.explained.unwrap().probability.value)
    );
}

#[test]
fn trimming_a_few_bases_keeps_a_pair_near_its_probability() {
    let mut dice = Pcg64::seed_from_u64(3);
    for (example, step) in [("soil100", 5), ("isolates", 4)] {
        for own in sequences(example).iter().step_by(step) {
            let other = mutant(own, 1, &mut dice);
            let whole = probability(&[own.clone(), other.clone()]);
            let shorter = probability(&[own.clone(), own[..own.len() - 1].to_vec()]);
            assert!(
                shorter.value >= whole.value - 0.01,
                "{example} {shorter:?} {whole:?}"
            );
            let trimmed = probability(&[own.clone(), other[..other.len() - 5].to_vec()]);
            assert!(
                (trimmed.value - whole.value).abs() < 0.1,
                "{example} {trimmed:?} {whole:?}"
            );
        }
    }
}

fn on(arguments: &str) -> Vec<Row> {
    rows(&otulab(&Vec::from_iter(arguments.split(' '))))
}

#[test]
fn the_expected_species_are_the_otus_of_every_export() {
    let species = on("advise --example soil100")[0]["species"]
        .parse::<usize>()
        .unwrap();
    let summary = on("cluster --example soil100 --method conspecific --summary");
    let real = summary
        .iter()
        .filter(|otu| otu["chimera_of"] == "NA")
        .count();
    assert!(real == species && summary.iter().all(|otu| otu["taxon"] != "NA"));
    assert!(
        summary
            .iter()
            .all(|otu| (otu["sequences"] == "1") == (otu["probability"] == "NA"))
    );
    for format in ["table", "taxonomy"] {
        assert_eq!(
            on(&format!(
                "export --example soil100 --method conspecific --format {format}"
            ))
            .len(),
            summary.len()
        );
    }
    let list = otulab(&[
        "export",
        "--example=soil100",
        "--method=conspecific",
        "--format=list",
    ]);
    assert!(list.contains(&format!("\nconspecific\t{}\t", summary.len())));
    let samples = on("samples --example soil-clones --method conspecific --summary");
    assert_eq!(
        samples[0]["richness"],
        samples[samples.len() - 1]["richness"]
    );
}

#[test]
fn clustering_by_probability_is_level_and_beats_the_customary_threshold() {
    let sweep = on("sweep --example paralogs --method an,conspecific");
    let bij = |method: &'static str| {
        sweep
            .iter()
            .filter(move |row| row["method"] == method)
            .map(|row| row["bij"].parse::<f64>().unwrap())
    };
    let level = bij("conspecific").next().unwrap();
    assert!(bij("conspecific").all(|score| score == level) && bij("an").all(|score| score < level));
}

#[test]
fn whole_genes_confirm_the_pairs_that_their_own_identities_do() {
    let (cut, whole) = (
        pipeline("grassland", "v4"),
        pipeline("grassland", "whole").analysis().unwrap(),
    );
    let (regions, genes) = (cut.analysis().unwrap(), whole.dataset());
    let gene = |record| {
        genes
            .members
            .iter()
            .find(|it| it.record == record)
            .map(|it| it.sequence)
    };
    let behind = |sequence| {
        regions
            .dataset()
            .members_of(sequence)
            .iter()
            .filter_map(|it| gene(it.record))
    };
    let (mut pairs, mut confirmed) = (0, 0);
    for b in 0..regions.dataset().sequences.len() as u32 {
        for ([a, b], _) in regions
            .pairs_of(b, "99.5".parse().unwrap())
            .filter(|pair| pair.1.tenths() < 1000)
        {
            let is_close = |x, y| {
                x == y
                    || whole
                        .identities()
                        .get(x, y)
                        .is_some_and(|it| it.percent() >= 98.65)
            };
            let records =
                regions.dataset().members_of(a).len() * regions.dataset().members_of(b).len();
            pairs += records;
            confirmed +=
                records * usize::from(behind(a).any(|x| behind(b).any(|y| is_close(x, y))));
        }
    }
    let estimate = EstimateSpecies.answer(cut).unwrap();
    assert!(pairs > 50, "{pairs}");
    assert_eq!(
        estimate.bin(995).unwrap().confirmed,
        Some(confirmed as f64 / pairs as f64)
    );
}

#[test]
fn another_part_of_the_gene_gets_the_papers_threshold() {
    let advice = &on("advise --example grassland --region v6-v8")[0];
    assert_eq!([&advice["threshold"], &advice["paper"]], ["100.0"; 2]);
}

#[test]
fn one_distance_from_named_species_never_both_raises_and_lowers_a_probability() {
    for example in ["soil100", "fuel-cells"] {
        let mut verbs = std::collections::BTreeMap::new();
        for tenths in (970..1000).step_by(5) {
            let threshold = otulab::Threshold::from_tenths(tenths).unwrap();
            let most = 1000;
            let named = pipeline(example, "whole").named(true);
            for pair in (PairsAt { threshold, most }).answer(&named).unwrap().pairs {
                let reason = pair.explained.unwrap().reason;
                if let Some((verb, fact)) = reason.split_once(" because neither sequence ") {
                    let first = verbs.entry(fact.to_owned()).or_insert(verb.to_owned());
                    assert_eq!(first, verb, "{example}: {reason}");
                }
            }
        }
        assert!(verbs.len() > 3, "{example}: {verbs:?}");
    }
}
