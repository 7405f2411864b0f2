mod pairs;

use std::{collections::BTreeSet, sync::LazyLock};

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::{
    cluster::Method,
    engine::Session,
    input::{FilesId, Source, entries::Entries, examples, unpack_all},
    limits::Limits,
    progress::Unwatched,
    results::{Compare, FindPeaks, Identify, ListIsolates, Pipeline, Query, Run},
    sequence::{Sequence, code},
    settings::{Sampling, Settings},
    testing::{config, random},
};

/// One gene of each species of `familiar`, with its species.
static GENES: LazyLock<Vec<(String, Sequence)>> = LazyLock::new(|| {
    let sources = examples::find("familiar").unwrap().sources();
    let files = unpack_all(&sources, &Limits::PAGE).unwrap();
    let (text, mut seen) = (files[0].text().unwrap(), BTreeSet::new());
    let entries = Entries::new("", &text).map(Result::unwrap);
    let genes = entries.map(|entry| {
        (
            entry
                .header
                .split("species=")
                .nth(1)
                .unwrap()
                .split(';')
                .next()
                .unwrap()
                .to_owned(),
            entry.sequence().unwrap(),
        )
    });
    genes
        .filter(|(species, gene)| gene.len() >= 1450 && seen.insert(species.clone()))
        .collect()
});

fn gene(name: &str) -> Sequence {
    GENES
        .iter()
        .find(|(species, _)| species == name)
        .unwrap()
        .1
        .clone()
}

/// A run in a session that all tests share, so that the reference is read once.
fn open(files: &[Source], options: &[(&str, &str)]) -> Pipeline<'static> {
    use std::sync::atomic::{AtomicU32, Ordering};
    static SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(Limits::COMMAND_LINE));
    static NEXT: AtomicU32 = AtomicU32::new(1000);
    let (id, mut settings) = (
        FilesId(NEXT.fetch_add(1, Ordering::Relaxed)),
        Settings::default(),
    );
    for (name, value) in options {
        (Settings::find(name).unwrap().set)(&mut settings, value).unwrap();
    }
    SESSION.add_files(id, files.to_vec());
    SESSION.pipeline(Run::new(id, settings), &Unwatched)
}

/// An ABIF file of some tagged arrays, with its directory at the end as sequencers write it.
fn file(arrays: &[(&[u8; 4], u32, Vec<u8>)]) -> Vec<u8> {
    let entry = |tag: &[u8; 4], numbers: [u32; 6]| {
        [&tag[..], numbers.map(u32::to_be_bytes).as_flattened()].concat()
    };
    let (mut data, mut directory) = (vec![0; 128], Vec::new());
    for (tag, number, bytes) in arrays {
        let inline = || {
            u32::from_be_bytes(std::array::from_fn(|at| {
                bytes.get(at).copied().unwrap_or(0)
            }))
        };
        let (size, offset) = (
            bytes.len() as u32,
            if bytes.len() <= 4 {
                inline()
            } else {
                data.len() as u32
            },
        );
        directory.extend(entry(tag, [*number, 0, size, size, offset, 0]));
        data.extend(bytes);
    }
    let root = entry(
        b"tdir",
        [
            1,
            0,
            arrays.len() as u32,
            directory.len() as u32,
            data.len() as u32,
            0,
        ],
    );
    data[..34].copy_from_slice(&[&b"ABIF\0e"[..], &root].concat());
    [data, directory].concat()
}

/// A trace with a peak for each call, and a lower one for each of `second`.
fn trace(calls: &[u8], qualities: &[u8], second: &[u8]) -> Vec<u8> {
    let mut channels = [0; 4].map(|_| vec![10_i16; 4 * calls.len()]);
    for (bases, height) in [(second, 600), (calls, 1000)] {
        for (at, &base) in bases.iter().enumerate().take(calls.len()) {
            channels[usize::from(code(base) & 3)][4 * at + 2] = height;
        }
    }
    let bytes = |values: &[i16]| {
        values
            .iter()
            .flat_map(|value| value.to_be_bytes())
            .collect()
    };
    let peaks = Vec::from_iter((0..calls.len() as i16).map(|at| 4 * at + 2));
    let mut arrays = vec![
        (b"PBAS", 2, calls.to_vec()),
        (b"PCON", 2, qualities.to_vec()),
        (b"PLOC", 2, bytes(&peaks)),
        (b"FWO_", 1, b"GATC".to_vec()),
    ];
    arrays.extend(
        (9..)
            .zip([2, 0, 3, 1])
            .map(|(number, at)| (b"DATA", number, bytes(&channels[at]))),
    );
    file(&arrays)
}

/// Good calls between 30 and 80 poor ones.
fn good(name: &str, bases: &Sequence) -> Source {
    let calls = [&random(30, 1), bases.bases(), &random(80, 2)].concat();
    let qualities = [vec![8; 30], vec![50; bases.len()], vec![8; 80]].concat();
    Source::new(format!("{name}.ab1"), trace(&calls, &qualities, &[]))
}

fn ends(gene: &Sequence, length: usize) -> [Sequence; 2] {
    [
        gene.slice(50..50 + length),
        gene.slice(1430 - length..1430).reverse_complement(),
    ]
}

fn statuses(plate: &Plate) -> Vec<Option<Failure>> {
    plate.reads.iter().map(|read| read.plan.failure).collect()
}

#[test]
fn two_traces_are_trimmed_and_joined_and_the_better_call_wins() {
    let gene = gene("Bacillus_subtilis");
    let [forward, reverse] = ends(&gene, 800);
    let (mut calls, mut qualities) = (forward.bases().to_vec(), vec![50; 800]);
    // A wrong base and a base too many where the other read is better, and a poor call where there is none.
    (calls[700], qualities[700], qualities[300]) =
        (if calls[700] == b'A' { b'C' } else { b'A' }, 25, 19);
    calls.insert(750, b'A');
    qualities.insert(750, 22);
    qualities[745..756].fill(22);
    calls.insert(100, b'N');
    qualities.insert(100, 15);
    let files = [
        Source::new("b_27F_A01.ab1", trace(&calls, &qualities, &[])),
        good("b_1492R_B01", &reverse),
    ];
    let run = open(&files, &[]);
    let plate = run.plate().unwrap();
    let mut expected = gene.bases()[50..1430].to_vec();
    expected[300] = b'N';
    assert_eq!((plate.isolates.len(), &*plate.isolates[0].id), (1, "b"));
    assert_eq!(plate.isolates[0].sequence.bases(), expected);
    assert_eq!(
        crate::tsv::tsv(&plate.summary()).lines().nth(2),
        Some("b_1492R_B01\tb\t910\t31\t830\tkept")
    );

    // A base in the overlap leads back to both reads, even after the record is cut to a region.
    let cut = run.with(|settings| settings.region = "v4".parse().unwrap());
    let base = cut.dataset().unwrap().sequences[0].bases()[200];
    let peaks = FindPeaks(vec![(200, "b".to_owned())]).answer(&cut).unwrap();
    let calls = peaks
        .iter()
        .map(|peak| (peak.trace.calls.bases()[peak.call], peak.is_reversed));
    assert_eq!(
        Vec::from_iter(calls),
        [(base, false), (crate::sequence::complement(base), true)]
    );
}

#[test]
fn reads_that_do_not_meet_leave_a_gap_that_does_not_count() {
    let gene = gene("Escherichia_coli");
    let ([a, b], [c, d]) = (ends(&gene, 450), ends(&gene, 800));
    let files = [
        good("gap_F", &a),
        good("gap_R", &b),
        good("whole_F", &c),
        good("whole_R", &d),
        good("back_R", &b),
        good("front_F", &a),
    ];
    let run = open(&files, &[]);
    let (plate, dataset) = (run.plate().unwrap(), run.dataset().unwrap());
    assert_eq!(plate.isolates[0].sequence.ambiguities(), 1380 - 900);
    assert_eq!(
        (dataset.members.len(), run.sampling().unwrap().sampling),
        (4, Sampling::Isolates)
    );
    let pair = |a: &str, b: &str| {
        Compare::Records([a, b].map(|id| Some(id.to_owned())))
            .answer(&run)
            .unwrap()
    };
    let identity = pair("gap", "whole").tally().identity(Default::default());
    assert_eq!((identity.matches(), identity.columns()), (900, 900));
    assert!(pair("back", "whole").is_comparable && !pair("back", "front").is_comparable);
    let rows = ListIsolates.answer(&run).unwrap().0;
    assert!(rows.iter().all(|row| row.naming.is_named()));
    assert!(rows[2].remarks[0].starts_with("It cannot be compared with front,"));
}

#[test]
fn reads_of_two_organisms_stay_apart_unless_the_user_joins_them() {
    for length in [500, 850] {
        let [forward, _] = ends(&gene("Escherichia_coli"), length);
        let [_, reverse] = ends(&gene("Bacillus_subtilis"), length);
        let files = [good("x_F", &forward), good("x_R", &reverse)];
        let plate = open(&files, &[]).plate().unwrap();
        assert_eq!(
            Vec::from_iter(plate.isolates.iter().map(|isolate| &*isolate.id)),
            ["x_F", "x_R"]
        );
        assert!(plate.notes()[1].contains("do not agree"));
        assert_eq!(
            open(&files, &[("isolate", "x_R=x")])
                .plate()
                .unwrap()
                .isolates
                .len(),
            1
        );
    }
}

#[test]
fn each_failed_read_is_named_with_its_cause_and_the_rest_are_used() {
    let [forward, _] = ends(&gene("Escherichia_coli"), 700);
    let whole = good("fine", &forward);
    let files = [
        good("short", &forward.slice(0..199)),
        Source::new(
            "mixed.ab1",
            trace(forward.bases(), &[35; 700], &random(700, 3)),
        ),
        Source::new("cut.ab1", &whole.bytes[..3000]),
        Source::new(
            "uncalled.ab1",
            file(&[(b"DATA", 1, vec![0; 90]), (b"FWO_", 1, b"GATC".to_vec())]),
        ),
        Source::new("sizes.fsa", file(&[(b"DATA", 105, vec![0; 90])])),
        Source::new("notes.ab1", "no trace"),
        Source::new("packed.ab1.gz", b"\x1f\x8b\x08"),
        // A facility's own export of the calls.
        Source::new("fine.seq", forward.bases()),
        whole,
    ];
    let run = open(&files, &[]);
    use Failure::*;
    let causes = [Short, Mixed, Damaged, NoCalls, Fragments, NoTrace, Damaged];
    assert_eq!(
        statuses(&run.plate().unwrap()),
        Vec::from_iter(causes.map(Some).into_iter().chain([None]))
    );
    let collection = run.collection().unwrap();
    assert_eq!(collection.line(), "1 isolate; not used: fine.seq");
    assert!(
        collection.notes.contains(
            &"Excluded 1 read (mixed culture: second peaks stay high): mixed.".to_owned()
        )
    );

    let overruled = open(
        &files[..2],
        &[("as", "mixed.ab1=traces"), ("trim", "short=20-260")],
    )
    .plate()
    .unwrap();
    assert_eq!(
        (statuses(&overruled), overruled.reads[0].plan.used.clone()),
        (vec![None; 2], 19..260)
    );
    let failed = open(&files[..2], &[]);
    assert!(
        failed
            .collection()
            .unwrap_err()
            .to_string()
            .contains("too short")
    );
    assert_eq!(failed.plate().unwrap().failed(), 2);
}

#[test]
fn good_calls_of_another_product_do_not_make_a_new_species() {
    let own = gene("Staphylococcus_simulans")
        .slice(300..800)
        .reverse_complement();
    let read = Sequence::new(&[&random(200, 4), own.bases()].concat()).unwrap();
    let run = open(&[good("odd", &read)], &[]);
    let plate = run.plate().unwrap();
    assert_eq!(plate.reads[0].plan.kept, 30..730);
    assert!((225..260).contains(&plate.reads[0].plan.used.start));
    assert!(plate.isolates[0].remarks[0].contains("second PCR product"));
    assert!(Identify.answer(&run).unwrap().namings[0].is_named());
}

#[test]
fn no_end_of_a_really_new_species_is_taken_for_foreign() {
    let sources = examples::find("isolates").unwrap().sources();
    let text = String::from_utf8(sources[0].bytes.clone()).unwrap();
    let genes = Entries::new("", &text).map(|entry| entry.unwrap().sequence().unwrap());
    let reads = genes.enumerate().flat_map(|(at, gene)| {
        let (half, all) = (gene.len() / 2 + 40, gene.len());
        [
            good(&format!("s{at}_F"), &gene.slice(0..half)),
            good(
                &format!("s{at}_R"),
                &gene.slice(all - half..all).reverse_complement(),
            ),
        ]
    });
    let plate = open(&Vec::from_iter(reads), &[]).plate().unwrap();
    assert_eq!(
        (plate.isolates.len(), plate.notes().len()),
        (48, 1),
        "{:?}",
        plate.notes()
    );
}

#[test]
fn noisy_fasta_reads_of_twenty_species_give_twenty_groups() {
    // Species that the whole gene tells apart at 97%.
    let mut genes: Vec<&Sequence> = Vec::new();
    for (_, gene) in GENES.iter() {
        let is_far = |other: &&Sequence| {
            crate::align::align(gene, other)
                .tally()
                .identity(Default::default())
                .percent()
                < 96.5
        };
        genes.extend((genes.len() < 20 && genes.iter().all(is_far)).then_some(gene));
    }
    for seed in 0..3 {
        let (mut dice, mut fasta) = (Pcg64::seed_from_u64(seed), String::new());
        for isolate in 0..24 {
            for (primer, read) in ["27F", "1492R"]
                .into_iter()
                .zip(ends(genes[isolate % 20], 880))
            {
                fasta += &format!(">iso{isolate}_{primer}\n");
                for (at, &base) in read.bases().iter().enumerate() {
                    let rate = if at < 30 {
                        0.25
                    } else {
                        0.3 * at.saturating_sub(800) as f64 / 80.0
                    };
                    let wrong =
                        ["", "N", "A", "C", "G", "T", "AT"][dice.random_range(0..7_u32) as usize];
                    if dice.random_bool(rate) {
                        fasta += wrong
                    } else {
                        fasta.push(base.into())
                    }
                }
                fasta.push('\n');
            }
        }
        let run = open(&[Source::new("reads.fasta", fasta)], &[]);
        let analysis = run.analysis().unwrap();
        assert_eq!(analysis.dataset().members.len(), 24);
        for threshold in ["97", "99.8"] {
            assert_eq!(
                analysis
                    .cluster(Method::Average, threshold.parse().unwrap(), &Unwatched)
                    .unwrap()
                    .count(),
                20
            );
        }
        assert!(run.collection().unwrap().notes[1].starts_with("Trimmed the noisy ends of 4"));
        // Unjoined, the reads share only their tails, so no common region is offered.
        let raw = run.with(|settings| settings.treat_as = "sequences".parse().unwrap());
        assert_eq!(crate::results::Describe.answer(&raw).unwrap().common, None);
    }
}

#[test]
fn a_long_tail_of_noise_takes_nothing_else_with_it() {
    for read in ends(&gene("Escherichia_coli"), 750) {
        let fasta = [b">a_F\n", read.bases(), &random(450, 6)].concat();
        let plate = open(&[Source::new("a.fasta", fasta)], &[]).plate().unwrap();
        assert!(
            plate.reads[0].plan.kept.start == 0
                && (725..760).contains(&plate.reads[0].plan.kept.end)
        );
    }
}

#[test]
fn a_table_names_an_isolate_by_itself_or_by_a_read() {
    let [a, b] = ends(&gene("Escherichia_coli"), 800);
    for id in ["e", "e_R.ab1"] {
        let table = Source::new("names.csv", format!("id,species\n{id},Escherichia coli\n"));
        let run = open(&[good("e_F", &a), good("e_R", &b), table], &[]);
        assert_eq!(run.dataset().unwrap().labels, ["Escherichia coli"]);
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn no_file_panics_or_takes_more_memory_than_its_size(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..12),
        length in any::<prop::sample::Index>(),
        is_cut in prop::bool::weighted(0.2),
    ) {
        let mut bytes = trace(&random(12, 5), &[40; 12], &[]);
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(if is_cut { length.index(bytes.len()) } else { usize::MAX });
        if let Ok(trace) = abif::read(&bytes) {
            let signal = trace.signal.iter().flat_map(|signal| signal.channels.iter().map(Vec::len).chain([signal.peaks.len()]));
            let size = trace.calls.len() + trace.qualities.as_ref().map_or(0, Vec::len) + 2 * signal.sum::<usize>();
            prop_assert!(size <= bytes.len());
            prop_assert!(!trace.is_mixed(trace.best_stretch()));
        }
    }

    #[test]
    fn motts_stretch_has_the_highest_sum_of_any(qualities in prop::collection::vec(0..45_u8, 0..40)) {
        let sum = |part: &[u8]| part.iter().map(|&score| 0.01 - 10_f64.powf(f64::from(score) / -10.0)).sum::<f64>();
        let all = (0..=qualities.len()).flat_map(|end| (0..=end).map(move |start| start..end));
        let best = all.map(|stretch| sum(&qualities[stretch])).fold(0.0, f64::max);
        let stretch = Trace { qualities: Some(qualities.clone()), ..Trace::default() }.best_stretch();
        prop_assert!((sum(&qualities[stretch]) - best).abs() < 1e-9);
    }

    #[test]
    fn any_name_can_be_taken_apart(name in "[aFrİß12_ .é0-9-]{0,12}") {
        let primer = names::Primer { is_reversed: false, position: None };
        prop_assert!(!names::isolates(&[&name], &[primer], &|_| true, &|_, _| true)[0].is_empty());
    }
}
