//! The barcode gap, and markers other than 16S.

use otulab::{
    align::align,
    input::Source,
    results::{Analyse, MeasureGaps, Pipeline, Query},
    settings::{Definition, Settings},
};
use rand::{Rng, SeedableRng};

use crate::support::{analysis, ask, open, threshold};

#[test]
fn each_gap_is_that_of_aligning_every_pair() {
    let (gaps, dataset) = (
        ask("twelve", MeasureGaps),
        analysis("twelve", "whole").dataset(),
    );
    for species in &gaps.species {
        let (mut within, mut between) = (Vec::new(), Vec::new());
        for a in dataset
            .members
            .iter()
            .filter(|it| it.name() == species.name)
        {
            for b in dataset.members.iter().filter(|it| it.id != a.id) {
                let [x, y] = [a, b].map(|it| &dataset.sequences[it.sequence as usize]);
                let pairs = if a.label == b.label {
                    &mut within
                } else {
                    &mut between
                };
                pairs.push(align(x, y).tally().identity(Definition::Overlap));
            }
        }
        let highest = between
            .into_iter()
            .max()
            .filter(|it| it.is_close(gaps.floor));
        assert_eq!(
            (species.least(), species.highest()),
            (within.into_iter().min(), highest)
        );
    }
    assert_eq!(
        (
            gaps.with_gap(),
            gaps.suited(threshold("99")),
            gaps.suited(threshold("97"))
        ),
        (6, 6, 2)
    );
}

/// Random genes of some lengths, each a species of three records that differ in `changes` of every 100 bases.
fn marker(lengths: &[usize], changes: usize, is_labelled: bool) -> String {
    let (mut dice, mut fasta) = (rand_pcg::Pcg64::seed_from_u64(1), String::new());
    for (species, &length) in lengths.iter().enumerate() {
        let gene = Vec::from_iter((0..length).map(|_| dice.random_range(0..4_u32) as usize));
        for record in 0..3 {
            let base = |(at, &base): (usize, &usize)| {
                char::from(
                    b"ACGT"[(base
                        + record * usize::from(at % 100 % 13 == 5 && at % 100 < 13 * changes))
                        % 4],
                )
            };
            let name = if is_labelled {
                format!(";species=Aus_b{}us", char::from(b'a' + species as u8))
            } else {
                String::new()
            };
            fasta += &format!(
                ">g{species}x{record}{name}\n{}\n",
                String::from_iter(gene.iter().enumerate().map(base))
            );
        }
    }
    fasta
}

fn run(fasta: &str) -> Pipeline<'static> {
    open(&[Source::new("its.fasta", fasta)], &Settings::default())
}

#[test]
fn a_marker_that_is_short_by_nature_stays_and_a_piece_of_one_does_not() {
    for is_labelled in [true, false] {
        let fasta = marker(&[300, 300, 300, 150], 1, is_labelled);
        let (header, bases) = fasta.split_once('\n').unwrap();
        let dataset = run(&format!(
            "{fasta}{}\n{}\n",
            header.replace("g0x0", "piece"),
            &bases[..150]
        ))
        .dataset()
        .unwrap();
        assert_eq!(dataset.members.len(), 12);
        assert!(dataset.members.iter().all(|it| it.id != "piece"));
    }
}

#[test]
fn the_floor_is_lowered_until_no_optimum_sits_on_it() {
    // The records of a species are 93% identical, so that from 96% up no threshold is better than the floor.
    let run = run(&marker(&[300; 5], 7, true));
    let results = Analyse::default().answer(&run).unwrap();
    assert!(
        results.sweep.floor < threshold("96")
            && results
                .floor_note
                .unwrap()
                .text
                .contains("lowered from 96% to")
    );
    assert_eq!(
        results.optima.unwrap().consensus().unwrap().median,
        threshold("93")
    );
    let kept = Analyse {
        keeps_floor: true,
        extra: None,
    }
    .answer(&run)
    .unwrap();
    assert_eq!((kept.sweep.floor, kept.floor_note), (threshold("96"), None));
}
