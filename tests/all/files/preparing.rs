//! Strands, regions, draws and the records that are set aside.

use std::collections::{BTreeMap, BTreeSet};

use otulab::{
    cluster::Method,
    prepare::{Dataset, Exclusion, Placement, Summary},
    primer::Primer,
    results::{FindOutliers, Query},
    sequence::{Sequence, mask},
    span::Coverage,
};
use proptest::prelude::*;

use super::*;
use crate::support::{self, settings, threshold};

fn load(text: &str, settings: &Settings) -> (Collection, Dataset) {
    support::load(&sources(&[text]), settings).unwrap()
}

/// The species and the gene of each record of an example.
fn genes(example: &str) -> Vec<(String, Sequence)> {
    let dataset = support::dataset(example, "whole");
    let gene = |member: &otulab::prepare::Member| {
        (
            member.name().replace(' ', "_"),
            dataset.sequences[member.sequence as usize].clone(),
        )
    };
    dataset.members.iter().map(gene).collect()
}

fn fasta(genes: impl IntoIterator<Item = (String, Sequence)>) -> String {
    let entry = |(at, (species, gene))| format!(">r{at};species={species}\n{gene}\n");
    genes.into_iter().enumerate().map(entry).collect()
}

fn excluded(dataset: &Dataset) -> Vec<Option<Exclusion>> {
    dataset
        .statuses
        .iter()
        .map(|status| status.excluded)
        .collect()
}

#[test]
fn v4_of_the_genomes_is_what_lies_between_the_primers() {
    let (whole, cut) = (
        support::dataset("genomes", "whole"),
        support::dataset("genomes", "v4"),
    );
    assert_eq!(
        (
            whole.members.len(),
            whole.sequences.len(),
            whole.labels.len()
        ),
        (5194, 3523, 1643)
    );
    assert_eq!(
        (whole.coverage, cut.coverage),
        (Coverage::FullLength, Coverage::V4)
    );
    assert_eq!(
        (cut.members.len(), &cut.lost_species[..]),
        (5186, &["Sphaerochaeta globosa".to_owned()][..])
    );
    let by_id: BTreeMap<_, _> = cut.members.iter().map(|it| (&it.id, it.sequence)).collect();
    let mut compared = 0;
    for member in &whole.members {
        let gene = whole.sequences[member.sequence as usize].to_string();
        if let Some((_, rest)) = gene.split_once("GTGCCAGCAGCCGCGGTAA")
            && let Some((v4, _)) = rest.split_once("ATTAGATACCCTGGTAGTCC")
        {
            assert_eq!(cut.sequences[by_id[&member.id] as usize].to_string(), v4);
            compared += 1;
        }
    }
    assert!(compared > 4000, "{compared}");
}

#[test]
fn a_preset_loses_only_genes_that_stop_short_of_it_or_mismatch_its_primers() {
    let presets = [
        ("v3-v4", 380..450, 358..784),
        ("v1-v3", 410..540, 28..517),
        ("v1-v9", 1350..1540, 28..1491),
    ];
    let files = input::examples::find("familiar").unwrap().sources();
    for (region, lengths, between) in presets {
        let (collection, dataset) = support::load(&files, &settings(region)).unwrap();
        for (status, name) in dataset.statuses.iter().zip(species(&collection)) {
            let span = status.span.unwrap();
            let is_covered = span.start < between.start + 20 && span.end + 20 > between.end;
            // Bifidobacteria differ from 27F in three letters.
            assert!(
                status.excluded.is_none() || !is_covered || name.starts_with("Bifido"),
                "{region}: {name} {span}"
            );
        }
        for sequence in &dataset.sequences {
            assert!(
                lengths.contains(&sequence.len()),
                "{region}: {}",
                sequence.len()
            );
        }
    }
}

#[test]
fn asking_for_v4_of_v4_keeps_the_data_and_own_primers_cut_like_the_preset() {
    assert_eq!(
        support::dataset("soil100", "v4").sequences,
        support::dataset("soil100", "whole").sequences
    );
    let v4 = support::dataset("twelve", "v4").sequences;
    for primers in [
        "GTGCCAGCMGCCGCGGTAA,GGACTACHVGGGTWTCTAAT",
        "5'-GGA CTA CHV GGG TWT CTA AT-3', gtgccagcmgccgcggtaa",
    ] {
        assert_eq!(
            support::dataset("twelve", primers).sequences,
            v4,
            "{primers}"
        );
    }
    let short = fasta(v4.iter().map(|it| (String::new(), it.slice(0..150))));
    assert!(
        load(&short, &settings("v4"))
            .1
            .sequences
            .iter()
            .all(|it| it.len() == 150)
    );
    let files = input::examples::find("soil100").unwrap().sources();
    let error = support::load(&files, &settings("v1-v3")).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("no sequence covers the region v1-v3"),
        "{error}"
    );
}

#[test]
fn mixed_strands_give_the_same_dataset_for_16s_and_for_another_gene() {
    let other = letters(600, 1);
    let relative = |seed| {
        (
            String::new(),
            format!("{}{}", &other[..500], letters(100, seed))
                .parse()
                .unwrap(),
        )
    };
    for genes in [genes("twelve"), (2..14).map(relative).collect()] {
        let turn = |(at, (name, gene)): (usize, &(String, Sequence))| {
            (
                name.clone(),
                if at % 3 == 0 {
                    gene.reverse_complement()
                } else {
                    gene.clone()
                },
            )
        };
        let mixed = fasta(genes.iter().enumerate().map(turn));
        let (_, is_reversed) = load(&mixed, &Settings::default());
        assert_eq!(
            is_reversed.sequences,
            load(&fasta(genes), &Settings::default()).1.sequences
        );
        assert_eq!(
            is_reversed
                .statuses
                .iter()
                .filter(|status| status.is_reversed)
                .count(),
            4
        );
    }
}

#[test]
fn high_quality_drops_whole_assemblies_and_identical_copies() {
    let [x, y] = [1, 2].map(|seed| letters(100, seed));
    let text = format!(
        ">a;assembly=1\n{x}\n>b;assembly=1\n{y}NA\n>d;assembly=2\n{x}\n>c;assembly=2\n{x}\n>e;assembly=2\n{y}\n>f\n{x}\n"
    );
    let mut settings = Settings::default();
    assert_eq!(excluded(&load(&text, &settings).1), [None; 6]);
    settings.high_quality = true;
    let (low, copy) = (Some(Exclusion::LowQuality), Some(Exclusion::IdenticalCopy));
    assert_eq!(
        excluded(&load(&text, &settings).1),
        [low, low, copy, None, None, None]
    );
}

#[test]
fn a_draw_takes_whole_assemblies_and_depends_on_the_seed_alone() {
    let all = support::dataset("paralogs", "whole");
    let entry = |it: &otulab::prepare::Member| {
        let (genome, gene) = (
            it.assembly.as_ref().unwrap(),
            &all.sequences[it.sequence as usize],
        );
        format!(
            ">{};species={};assembly={genome}\n{gene}\n",
            it.id,
            it.name()
        )
    };
    let texts: [String; 2] = [
        all.members.iter().map(entry).collect(),
        all.members.iter().rev().map(entry).collect(),
    ];
    let draw = |text: &str, seed| {
        let mut settings = Settings::default();
        (settings.per_species, settings.seed) = (1.try_into().ok(), seed);
        let members = load(text, &settings).1.members;
        let genomes: BTreeSet<_> = members.iter().map(|it| it.assembly.clone()).collect();
        let copies = all
            .members
            .iter()
            .filter(|it| genomes.contains(&it.assembly));
        assert_eq!((genomes.len(), members.len()), (346, copies.count()));
        genomes
    };
    assert_eq!(draw(&texts[0], 0), draw(&texts[1], 0));
    assert_ne!(draw(&texts[0], 0), draw(&texts[0], 1));
}

#[test]
fn fragments_and_ambiguous_records_are_set_aside_at_their_limits() {
    let gene = letters(400, 1);
    let unsure = |count| format!("{}{}{}", &gene[..1], "N".repeat(count), &gene[1 + count..]);
    let text = [
        &gene,
        &gene[..300],
        &gene[..299],
        &unsure(8),
        &unsure(9),
        "",
    ]
    .map(|it| format!(">x\n{it}\n"))
    .concat();
    let mut settings = Settings::default();
    let [short, unsure, empty] =
        [Exclusion::Fragment, Exclusion::Ambiguous, Exclusion::Empty].map(Some);
    assert_eq!(
        excluded(&load(&text, &settings).1),
        [None, None, short, None, unsure, empty]
    );
    settings.keep_all = true;
    assert_eq!(load(&text, &settings).1.members.len(), 5);
}

#[test]
fn any_rank_can_be_the_truth_and_any_taxon_the_filter() {
    let (text, mut settings) = (fasta(genes("familiar")), Settings::default());
    settings.rank = Rank::Genus;
    assert_eq!(load(&text, &settings).1.labels.len(), 15);
    settings.taxon = Some("bacillus, Escherichia_coli".into());
    assert_eq!(load(&text, &settings).1.labels, ["Bacillus", "Escherichia"]);
}

/// Five reads each of twelve genes of different genera, with ragged ends and ambiguity codes.
/// Every fifteenth is from the far end, on the other strand, and every seventh is turned.
fn isolates() -> String {
    let genera: BTreeMap<_, _> = (genes("familiar").into_iter())
        .map(|(name, gene)| (name.split('_').next().unwrap().to_owned(), (name, gene)))
        .filter(|(genus, _)| !["Escherichia", "Salmonella", "Shigella"].contains(&genus.as_str()))
        .collect();
    let genes: Vec<_> = genera.into_values().take(12).collect();
    fasta((0..60).map(|at| {
        let (name, gene) = &genes[at / 5];
        let range = match at % 15 {
            14 => gene.len() - 950..gene.len() - 50,
            _ => 30 + at * 7 % 50..880 + at * 37 % 150,
        };
        let mut letters = gene.bases()[range].to_vec();
        for (place, code) in [(3, b'N'), (200 + at * 9, b'R'), (790 - at, b'N')]
            .into_iter()
            .take(at % 4)
        {
            letters[place] = code;
        }
        let read = Sequence::new(&letters).unwrap();
        (
            name.clone(),
            if at % 15 == 14 || at % 7 == 0 {
                read.reverse_complement()
            } else {
                read
            },
        )
    }))
}

#[test]
fn sixty_sanger_isolates_give_their_species() {
    let files = sources(&[&isolates()]);
    // Nothing in these records shows that they are raw reads, so the four from the far end are only
    // set aside, and the common region is offered.
    let (collection, analysis) = analyse(&files, &Settings::default()).unwrap();
    let summary = Summary::new(&collection, analysis.dataset());
    assert_eq!(
        (summary.kept, summary.common.map(|common| common.regained)),
        (56, Some(4))
    );

    // As Sanger reads those four stay, though they are comparable with no forward read.
    let settings = |region| settings(region).with("treat-as", "traces");
    for (region, otus, matched) in [("whole", 16, 8), ("common", 12, 12)] {
        let (collection, analysis) = analyse(&files, &settings(region)).unwrap();
        let summary = Summary::new(&collection, analysis.dataset());
        assert_eq!((summary.kept, summary.common), (60, None), "{region}");
        assert_eq!(
            summary.notes.concat().contains("to compare 4 isolates"),
            region == "whole"
        );
        let sweep = analysis.sweep(&Method::ALL, &Unwatched).unwrap();
        for method in Method::ALL {
            let scores = sweep.get(method, threshold("99.5")).unwrap();
            assert_eq!(
                (scores.otus, scores.species.unwrap().matched),
                (otus, matched),
                "{region} {method}"
            );
        }
    }
}

#[test]
fn data_that_cannot_answer_the_question_is_told_why() {
    for (names, reason) in [
        (
            ["Aus_bus", "Aus_bus"],
            "All labelled sequences are Aus bus.",
        ),
        (["Aus_bus", "Aus_cus"], "Each species has only one sequence"),
        (["", "Aus_sp"], "No sequence has a known species"),
    ] {
        let text = fasta(names.map(|name| (name.to_owned(), letters(50, 1).parse().unwrap())));
        assert!(
            load(&text, &Settings::default())
                .1
                .why_no_optimum()
                .unwrap()
                .starts_with(reason)
        );
    }
}

#[test]
fn a_swapped_label_is_flagged_with_the_species_that_it_resembles() {
    let mut genes = genes("familiar");
    genes.retain(|(name, _)| {
        ["Bacillus_subtilis", "Staphylococcus_aureus"].contains(&name.as_str())
    });
    let outliers = |genes: &[(String, Sequence)]| {
        let run = support::open(&sources(&[&fasta(genes.to_vec())]), &Settings::default());
        FindOutliers.answer(&run).unwrap().records
    };
    assert_eq!(outliers(&genes), []);
    let at = genes
        .iter()
        .position(|(name, _)| name == "Bacillus_subtilis")
        .unwrap();
    genes[at].0 = "Staphylococcus_aureus".to_owned();
    let [found] = &outliers(&genes)[..] else {
        panic!("one outlier")
    };
    assert_eq!(
        (&found.id, found.close, found.is_suspect()),
        (&format!("r{at}"), 0, true)
    );
    assert_eq!(found.foreign.as_ref().unwrap().species, "Bacillus subtilis");
}

#[test]
fn any_piece_of_a_gene_is_placed_on_its_strand_and_random_letters_are_not() {
    for (at, (_, gene)) in genes("paralogs").iter().enumerate().step_by(13) {
        let start = at * 31 % (gene.len() - 250);
        let piece = gene.slice(start..start + 250);
        let [plus, minus] =
            [&piece, &piece.reverse_complement()].map(|it| Placement::of(it.bases()).unwrap());
        assert_eq!(
            (plus.reversed, minus.reversed, plus.span()),
            (false, true, minus.span())
        );
        assert!(usize::from(plus.span().start).abs_diff(start) < 150, "{at}");
        assert!(Placement::of(&testing::random(100 + at, at as u64)).is_none());
    }
}

proptest! {
    #![proptest_config(testing::config(300))]

    #[test]
    fn a_primer_is_found_where_a_plain_search_finds_it(primer in "[ACMN]{10,12}", text in "[AAACCCG]{0,60}") {
        let mismatches = |window: &[u8]| {
            window.iter().zip(primer.bytes()).filter(|(a, b)| mask(**a) & mask(*b) == 0).count()
        };
        let plain = text.as_bytes().windows(primer.len()).map(mismatches).zip(0..).min();
        let site = primer.parse::<Primer>().unwrap().matcher().best::<2>(text.as_bytes());
        prop_assert_eq!(site.map(|it| (it.mismatches, it.start)), plain.filter(|it| it.0 <= 2));
    }
}
