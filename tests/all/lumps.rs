//! Lumps and splits, the pairs behind them, and where along the gene they differ.

use std::collections::{BTreeMap, BTreeSet};

use otulab::{
    align::{Column, align},
    cluster::Method,
    prepare::Member,
    progress::Unwatched,
    results::{CountFates, Fate, FatesAt, LocateDifferences, PairsAt},
};

use crate::support::{analysis, ask, otulab, rows, threshold};

#[test]
fn the_twelve_go_from_lumped_through_matched_to_split() {
    let fates = |at: &str| {
        let rows = rows(&otulab(&["species", "--example=twelve", "--threshold", at]));
        rows.iter()
            .map(|row| row["fate"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        fates("97"),
        ["lumped", "lumped", "lumped", "lumped", "matched", "matched"]
    );
    assert_eq!(fates("99"), ["matched"; 6]);
    assert_eq!(
        fates("100").iter().filter(|fate| *fate == "split").count(),
        4
    );
}

#[test]
fn fates_follow_their_definitions() {
    let analysis = analysis("paralogs", "whole");
    let members = &analysis.dataset().members;
    for at in ["97", "99.4", "100"].map(threshold) {
        let clustering = analysis.cluster(Method::Average, at, &Unwatched).unwrap();
        let otu = |member: &Member| clustering.otu(member.sequence);
        for species in ask(
            "paralogs",
            FatesAt {
                method: Method::Average,
                threshold: at,
            },
        )
        .species
        {
            let (own, others): (Vec<_>, Vec<_>) = members
                .iter()
                .partition(|it| it.label == Some(species.label));
            let mut genomes = BTreeMap::<_, BTreeSet<u32>>::new();
            for member in &own {
                genomes
                    .entry(&member.assembly)
                    .or_default()
                    .insert(otu(member));
            }
            let otus: BTreeSet<_> = genomes.values().flatten().collect();
            let is_lumped = others.iter().any(|other| otus.contains(&otu(other)));
            assert_eq!(matches!(species.fate, Fate::Lumped | Fate::Both), is_lumped);
            assert_eq!(
                matches!(species.fate, Fate::Split | Fate::Both),
                otus.len() > 1
            );
            assert_eq!(species.cause().is_some(), otus.len() > 1);
            assert_eq!(
                species.split_genomes as usize,
                genomes.values().filter(|it| it.len() > 1).count()
            );
            let apart = genomes
                .values()
                .any(|a| genomes.values().any(|b| a.is_disjoint(b)));
            assert_eq!(species.strains_apart, apart);
        }
    }
}

#[test]
fn matched_species_are_those_of_the_bijection() {
    let analysis = analysis("familiar", "whole");
    let sweep = analysis.sweep(&[Method::OptiClust], &Unwatched).unwrap();
    let lumping = ask(
        "familiar",
        CountFates {
            method: Method::OptiClust,
        },
    );
    for (at, count) in &lumping.counts {
        let agreement = sweep.get(Method::OptiClust, *at).unwrap().species.unwrap();
        assert_eq!(
            (count.unwrap().fates[0], count.unwrap().species()),
            (agreement.matched, 90)
        );
    }
    assert!(!lumping.has_paralogs());
}

#[test]
fn pairs_within_a_genome_are_told_from_pairs_between_strains() {
    let analysis = analysis("paralogs", "whole");
    let members = &analysis.dataset().members;
    let mut expected = [0, 0];
    for (at, a) in members.iter().enumerate() {
        for b in members[..at].iter().filter(|b| b.label == a.label) {
            expected[usize::from(a.assembly != b.assembly)] += 1;
        }
    }
    let lumping = ask(
        "paralogs",
        CountFates {
            method: Method::Average,
        },
    );
    let total = |kind: usize| lumping.variation.iter().map(|it| it.1[kind]).sum::<u64>();
    assert_eq!([total(0), total(1)], expected);
    // 211 genomes have distinct copies, of which some differ only in their overhangs.
    let split = lumping.counts.last().unwrap().1.unwrap().split_genomes;
    assert!((180..=211).contains(&split), "{split}");
}

#[test]
fn a_species_leads_to_its_pairs_even_below_the_floor() {
    let arguments = [
        "species",
        "--example=twelve",
        "--floor=99.9",
        "--threshold=100",
        "--pairs",
    ];
    let pairs = rows(&otulab(&[&arguments[..], &["Staphylococcus"]].concat()));
    assert_eq!(pairs.len(), 6);
    assert!(pairs.iter().all(|pair| pair["identity"] != "NA"));
    assert_eq!(
        [&pairs[0]["relation"], &pairs[5]["relation"]],
        ["different species", "same species"]
    );
}

#[test]
fn a_lumped_species_has_a_pair_with_every_species_in_its_otus() {
    let run = |more: &[&str]| {
        rows(&otulab(
            &[more, &["--example=familiar", "--method=nn"]].concat(),
        ))
    };
    let otus = run(&["cluster", "--summary"]);
    let lumps = otus
        .iter()
        .map(|otu| Vec::from_iter(otu["species"].split("; ")));
    let lump = lumps.max_by_key(Vec::len).unwrap();
    assert!(lump.len() > 3, "{lump:?}");
    let pairs = run(&["species", "--pairs", lump[0]]);
    for other in &lump[1..] {
        let with = pairs.iter().filter(|pair| pair["species2"] == *other);
        assert_eq!(with.count(), 1, "{other}");
    }
}

#[test]
fn a_bin_leads_to_the_pairs_that_it_counts() {
    let analysis = analysis("twelve", "whole");
    for bin in &analysis.conspecific().unwrap().bins[1..] {
        let at = otulab::Threshold::from_tenths(bin.span.from).unwrap();
        let pairs = ask(
            "twelve",
            PairsAt {
                threshold: at,
                most: usize::MAX,
            },
        )
        .pairs;
        assert!(
            pairs
                .iter()
                .all(|pair| bin.span.holds(pair.identity.unwrap().tenths()))
        );
        assert_eq!(pairs.is_empty(), bin.pairs == 0);
        assert_eq!(
            pairs.iter().any(|pair| pair.names[0] == pair.names[1]),
            bin.conspecific > 0
        );
    }
}

#[test]
fn the_differences_of_two_records_are_those_of_their_alignment() {
    let dataset = analysis("twelve", "whole").dataset();
    let pair = dataset.select("Escherichia coli").unwrap();
    let [a, b] = [0, 1].map(|at| &dataset.sequences[pair[at].sequence as usize]);
    let expected: u32 = (align(a, b).runs().iter())
        .map(|&(column, length)| match column {
            Column::Transition | Column::Transversion | Column::OnlyA => length,
            Column::OnlyB => 1,
            _ => 0,
        })
        .sum();
    let variation = ask(
        "twelve",
        LocateDifferences {
            selection: Some("Escherichia coli".into()),
        },
    );
    assert!(expected > 0);
    assert_eq!(variation.total(), f64::from(expected));
}

#[test]
fn the_staphylococci_differ_but_not_in_v4() {
    let windows = rows(&otulab(&[
        "variation",
        "--example=twelve",
        "--group=Staphylococcus",
    ]));
    let sum = |range: std::ops::Range<u32>| -> f64 {
        let inside = windows
            .iter()
            .filter(|row| range.contains(&row["from"].parse().unwrap()));
        inside
            .map(|row| row["differences"].parse::<f64>().unwrap())
            .sum()
    };
    assert_eq!(sum(531..781), 0.0);
    assert!((10.0..16.0).contains(&sum(1..1542)), "{}", sum(1..1542));
}
