//! Which species regions tell apart, and which records primers fit.

use std::collections::{BTreeMap, BTreeSet};

use otulab::{
    Threshold,
    input::Source,
    results::{CompareRegions, CountNamed, PrimerFit, Query, Resolution, Verdict},
    settings::{Region, Settings},
};

use crate::support::{analysis, ask, open, pipeline};

fn compare(genus: Option<&str>, own: &str) -> CompareRegions {
    CompareRegions {
        own: own.parse().unwrap(),
        selection: genus.map(str::to_owned),
    }
}

fn primer<'a>(all: &'a Resolution, name: &str) -> &'a PrimerFit {
    all.primers.iter().find(|it| it.name == name).unwrap()
}

fn statuses(all: &Resolution, region: Region) -> Vec<&str> {
    let result = all.regions.iter().find(|it| it.region == region).unwrap();
    result.statuses().collect()
}

#[test]
fn the_confused_species_are_those_that_the_aligner_finds_identical() {
    let all = ask("familiar", compare(None, "whole"));
    assert_eq!((all.regions.len(), all.compared()), (7, 81));
    for result in &all.regions {
        let cut = pipeline("familiar", "whole")
            .with(|it| (it.region, it.floor) = (result.region.clone(), Threshold::MAX));
        let analysis = cut.analysis().unwrap();
        let (dataset, mut expected) = (analysis.dataset(), BTreeMap::<_, BTreeSet<_>>::new());
        for member in &dataset.members {
            let partners = analysis
                .clusterer()
                .graph()
                .partners(member.sequence, Threshold::MAX)
                .iter();
            let same = partners
                .map(|it| it.sequence())
                .chain([member.sequence])
                .flat_map(|it| dataset.members_of(it));
            expected
                .entry(member.name())
                .or_default()
                .extend(same.map(|it| it.name()).filter(|it| *it != member.name()));
        }
        // A cut by primers loses the records that those miss, and with them their confusions.
        let is_whole = dataset.members.len() == 447;
        for (name, verdict) in all.verdicts(result).filter(|it| {
            expected.contains_key(it.0)
                && matches!(it.1, Verdict::Resolved | Verdict::Confused { .. })
        }) {
            let found = match verdict {
                Verdict::Confused { with, .. } => all.names(with).collect(),
                _ => BTreeSet::new(),
            };
            assert!(
                found == expected[name] || (!is_whole && found.is_superset(&expected[name])),
                "{name} in {}: {found:?}",
                result.region
            );
        }
    }
}

#[test]
fn a_primer_that_misses_and_a_record_that_ends_early_are_told_apart() {
    let twelve = analysis("twelve", "whole").dataset();
    let fasta = |start: usize| {
        // The genes of S. aureus start after V1.
        let entries = twelve.members.iter().map(|member| {
            let mut bases = twelve.sequences[member.sequence as usize].to_string();
            if member.name() == "Streptococcus pyogenes" {
                bases = bases.replace("GTGCCAGCAGCCGCGGTAA", "GTGAAAGCAGCCGCGTTAA");
                bases.drain(..start);
            }
            format!(
                ">{};species={};\n{bases}\n",
                member.id,
                member.name().replace(' ', "_")
            )
        });
        open(
            &[Source::new("a.fasta", String::from_iter(entries))],
            &Settings::default(),
        )
    };
    let all = compare(None, "whole").answer(&fasta(45)).unwrap();
    assert_eq!(
        statuses(&all, Region::V4),
        [
            "resolved",
            "resolved",
            "not compared",
            "confused",
            "resolved",
            "resolved"
        ]
    );
    let (missing, early) = (primer(&all, "515F"), primer(&all, "27F"));
    assert_eq!(
        (missing.fits(), missing.misses(), &*missing.sites[0].site),
        (10, 2, "...AA..........T...")
    );
    assert_eq!((early.misses(), early.unjudged, all.compared()), (0, 6, 5));

    // A mix fits where either of its primers does, and changes no other region's verdicts.
    let mixed = compare(
        None,
        "GTGCCAGCAGCCGCGGTAA+GTGAAAGCAGCCGCGTTAA,GGACTACHVGGGTWTCTAAT",
    )
    .answer(&fasta(45))
    .unwrap();
    assert_eq!(
        (primer(&mixed, "Your forward").exact, &mixed.regions[..7]),
        (12, &all.regions[..])
    );
    assert_eq!(mixed.regions[7].verdicts, all.regions[4].verdicts);
    let cut = fasta(45).with(|it| it.region = mixed.regions[7].region.clone());
    assert_eq!(cut.dataset().unwrap().members.len(), 12);

    let short = compare(None, "whole").answer(&fasta(120)).unwrap();
    assert_eq!(
        (
            statuses(&short, Region::V1V3)[5],
            statuses(&short, Region::V4)[5]
        ),
        ("lost", "not compared")
    );
    assert!(short.finding().contains(" of the 4 species** of this data"));
    assert!(short.notes()[0].starts_with("The comparison excludes 2 species"));
}

#[test]
fn a_small_example_flatters_and_27f_misses_bifidobacteria() {
    let run = open(
        &otulab::input::examples::find("genomes").unwrap().sources(),
        &Settings::default(),
    );
    let all = compare(Some("Bifidobacterium"), "whole")
        .answer(&run)
        .unwrap();
    let site = &primer(&all, "27F").sites[0];
    assert_eq!((site.mismatches(), site.records), (3, 16));
    assert!(all.notes().concat().contains("27F (16 of 18)"));
    let named = CountNamed("Bifidobacterium".to_owned())
        .answer(&run)
        .unwrap();
    assert!(named > 80 && CountNamed::doubt(all.species.len(), named).is_some());

    // Species of other genera confuse too.
    let all = compare(Some("Escherichia coli"), "whole")
        .answer(&run)
        .unwrap();
    let Some((_, Verdict::Confused { with, .. })) = all
        .verdicts(&all.regions[4])
        .find(|it| it.0 == "Escherichia coli")
    else {
        panic!("V4 cannot tell E. coli from Shigella");
    };
    assert!(all.names(with).any(|it| it == "Shigella flexneri"));
}

fn of_example(example: &str, group: &str) -> Resolution {
    let run = open(
        &otulab::input::examples::find(example).unwrap().sources(),
        &Settings::default(),
    );
    compare(Some(group), "whole").answer(&run).unwrap()
}

#[test]
fn a_mismatch_in_the_last_bases_of_a_primer_is_a_miss() {
    let all = of_example("genomes", "Cutibacterium");
    assert_eq!(primer(&all, "515F").fits(), 0);
    let v4 = all
        .regions
        .iter()
        .find(|result| result.region == Region::V4)
        .unwrap();
    assert!(v4.failing_primer.is_some());
    assert!(!all.finding().contains("V4"), "{}", all.finding());
}

#[test]
fn the_best_region_is_one_whose_primers_fit() {
    let all = of_example("type-strains", "Bifidobacterium");
    let finding = all.finding();
    let best = finding
        .split("whose primers match")
        .nth(1)
        .unwrap()
        .split(", which")
        .next()
        .unwrap();
    assert!(!best.contains("V1"), "{finding}");
    assert!(finding.contains("but its primer 27F misses"), "{finding}");
}

#[test]
fn a_species_is_not_told_apart_by_a_region_that_its_twin_lacks() {
    let gene = |example: usize| {
        let text = include_str!("../../assets/examples/twelve.fasta");
        text.lines().nth(2 * example + 1).unwrap()
    };
    let text = format!(
        ">a;species=Aus_aus\n{0}\n>b;species=Aus_bus\n{1}\n>c;species=Aus_cus\n{2}\n>d;species=Aus_dus\n{3}\n",
        gene(0),
        &gene(0)[150..],
        gene(6),
        gene(11)
    );
    let run = open(
        &[otulab::input::Source::new("twins.fasta", text)],
        &Settings::default(),
    );
    let all = compare(None, "whole").answer(&run).unwrap();
    assert_eq!(statuses(&all, Region::V1V2)[..2], ["unknown", "lost"]);
}
