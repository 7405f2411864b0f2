//! The tuned aligner and its bounds against plain dynamic programming.

use fearless_simd::Level;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use super::*;
use crate::{
    Error, Threshold,
    cluster::{Clusterer, Dendrogram, Linkage, Method, by_search},
    limits::{Limits, MAX_LENGTH},
    progress::{Progress, Stage, Unwatched},
    sequence::Sequence,
    settings::Definition,
    testing::{config, random},
};

fn dna(text: &str) -> Sequence {
    text.parse().unwrap()
}

fn bases(length: std::ops::Range<usize>) -> impl Strategy<Value = Vec<u8>> {
    vec(select(b"ACGT".as_slice()), length)
}

/// Random stretches and tandem repeats, which make optimal alignments tie.
fn ancestor() -> impl Strategy<Value = Vec<u8>> {
    let repeat = (bases(1..5), 2..12_usize).prop_map(|(unit, times)| unit.repeat(times));
    vec(prop_oneof![3 => bases(1..70), 1 => repeat], 0..9).prop_map(|parts| parts.concat())
}

#[derive(Clone, Debug)]
enum Edit {
    Replace(u8),
    Insert(Vec<u8>),
    Delete(usize),
    Duplicate(usize),
    TrimStart(usize),
    TrimEnd(usize),
    Extend(Vec<u8>),
}

fn edit() -> impl Strategy<Value = (Index, Edit)> {
    let edit = prop_oneof![
        12 => select(b"ACGT".as_slice()).prop_map(Edit::Replace),
        3 => select(b"NRYK".as_slice()).prop_map(Edit::Replace),
        3 => bases(1..3).prop_map(Edit::Insert),
        1 => bases(3..40).prop_map(Edit::Insert),
        3 => (1..3_usize).prop_map(Edit::Delete),
        1 => (3..40_usize).prop_map(Edit::Delete),
        1 => (1..20_usize).prop_map(Edit::Duplicate),
        2 => (1..60_usize).prop_map(Edit::TrimStart),
        2 => (1..60_usize).prop_map(Edit::TrimEnd),
        1 => bases(1..60).prop_map(Edit::Extend),
    ];
    (any::<Index>(), edit)
}

fn mutate(ancestor: &[u8], edits: Vec<(Index, Edit)>) -> Sequence {
    let mut bases = ancestor.to_vec();
    for (place, edit) in edits {
        let (at, end) = (place.index(bases.len() + 1), bases.len());
        let (range, new) = match edit {
            Edit::Replace(base) => (at..end.min(at + 1), vec![base]),
            Edit::Insert(new) => (at..at, new),
            Edit::Delete(length) => (at..end.min(at + length), vec![]),
            Edit::Duplicate(length) => (at..at, bases[at..end.min(at + length)].to_vec()),
            Edit::TrimStart(length) => (0..length.min(end), vec![]),
            Edit::TrimEnd(length) => (end.saturating_sub(length)..end, vec![]),
            Edit::Extend(new) => (end..end, new),
        };
        bases.splice(range, new);
    }
    Sequence::new(&bases).unwrap()
}

/// Relatives of one ancestor, near and far.
fn family(size: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Sequence>> {
    let edits = prop_oneof![4 => vec(edit(), 0..8), 1 => vec(edit(), 8..60)];
    (ancestor(), vec(edits, size)).prop_map(|(ancestor, all)| {
        all.into_iter()
            .map(|edits| mutate(&ancestor, edits))
            .collect()
    })
}

fn closeness() -> impl Strategy<Value = Closeness> {
    (
        prop_oneof![1 => 700..930_u16, 4 => 930..=1000_u16],
        select(Definition::ALL.as_slice()),
    )
        .prop_map(|(tenths, definition)| Closeness {
            floor: Threshold::from_tenths(tenths).unwrap(),
            definition,
        })
}

fn all_pairs(sequences: &[Sequence], definition: Definition) -> Vec<Pair> {
    let pair = |a: usize, b: usize| Pair {
        a: a as u32,
        b: b as u32,
        identity: align_plainly(&sequences[a], &sequences[b])
            .tally()
            .identity(definition),
    };
    (0..sequences.len())
        .flat_map(|b| (0..b).map(move |a| pair(a, b)))
        .collect()
}

fn stored(identities: &Identities) -> Vec<(u32, u32, u32, u32)> {
    let mut pairs = Vec::new();
    for members in identities.components().iter().map(Component::members) {
        for (at, &b) in members.iter().enumerate() {
            let row = identities
                .row(b, &members[..at])
                .into_iter()
                .map(Option::unwrap);
            pairs.extend(
                row.zip(members)
                    .map(|(it, &a)| (a, b, it.matches(), it.columns())),
            );
        }
    }
    pairs
}

/// The pairs that clusterers see without asking for an alignment.
fn close(identities: &Identities) -> Vec<Option<Identity>> {
    let rows = identities
        .components()
        .iter()
        .flat_map(|it| (0..it.members().len()).flat_map(|row| it.row(row)));
    rows.map(|it| it.filter(|it| it.is_close(identities.floor())))
        .collect()
}

fn assert_lossless(sequences: &[Sequence], Closeness { floor, definition }: Closeness) {
    let pairs = all_pairs(sequences, definition);
    let naive =
        Identities::from_pairs(sequences.len(), floor, pairs.into_iter(), &Limits::PAGE).unwrap();
    let tuned = identities(sequences, floor, definition, &Limits::PAGE, &Unwatched).unwrap();
    assert_eq!(close(&tuned), close(&naive));
    assert_eq!(stored(&tuned), stored(&naive));
    // Under so low a limit, any data is dense.
    let limits = Limits {
        pairs: sequences.len().pow(2) as u64 / 2,
        ..Limits::PAGE
    };
    let dense = identities(sequences, floor, definition, &limits, &Unwatched).unwrap();
    assert_eq!(close(&dense), close(&naive));
    let some = Vec::from_iter((0..sequences.len() as u32).filter(|it| it % 3 != 1));
    assert_eq!(stored(&tuned.part(&some)), stored(&naive.part(&some)));
    let abundances = Vec::from_iter((0..sequences.len() as u64).map(|it| 1 + it * it % 5));
    let clusterer = Clusterer::new(naive.clone().into(), abundances.clone());
    for method in [Method::Greedy, Method::DistanceGreedy] {
        let searched = by_search(
            sequences,
            method,
            Closeness { floor, definition },
            &Unwatched,
        );
        assert_eq!(
            searched.unwrap(),
            clusterer.cluster(method, floor, 1, &Unwatched).ok()
        );
    }
    for linkage in [Linkage::Average, Linkage::Complete] {
        let tree = |of| Dendrogram::new(linkage, of, &abundances, &Unwatched).unwrap();
        let (tuned, naive) = (tree(&tuned), tree(&naive));
        for threshold in floor.and_above() {
            assert_eq!(tuned.cut(threshold).unwrap(), naive.cut(threshold).unwrap());
        }
    }
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn every_vector_width_gives_the_plain_alignment(family in family(2..24), unrelated in ancestor()) {
        let unrelated = Sequence::new(&unrelated).unwrap();
        let targets: Vec<&Sequence> = family.iter().chain([&unrelated]).collect();
        let plain: Vec<Alignment> = targets.iter().map(|target| align_plainly(&family[0], target)).collect();
        let tallies: Vec<Tally> = plain.iter().map(Alignment::tally).collect();
        for level in [Level::baseline(), Level::new()] {
            let mut aligner = Aligner::at(level);
            prop_assert_eq!(&aligner.alignments(&family[0], &targets), &plain);
            prop_assert_eq!(&aligner.tallies(&family[0], &targets), &tallies);
            // Alone, a pair has no neighbour to widen its band.
            for (target, tally) in targets.iter().zip(&tallies) {
                prop_assert_eq!(&aligner.tallies(&family[0], &[target])[0], tally);
            }
        }
    }

    #[test]
    fn identity_does_not_depend_on_which_sequence_is_first(pair in family(2..3)) {
        let (there, back) = (align(&pair[0], &pair[1]).tally(), align(&pair[1], &pair[0]).tally());
        prop_assert_eq!(there.lengths, [pair[0].len() as u32, pair[1].len() as u32]);
        prop_assert_eq!(Tally { lengths: there.lengths, ..back }, there);
    }

    #[test]
    fn bounds_lose_no_pair(first in family(0..9), second in family(0..4), closeness in closeness()) {
        assert_lossless(&[first, second].concat(), closeness);
    }

    /// The floor is a pair's own identity, where every bound is at its tightest.
    #[test]
    fn a_pair_on_the_floor_is_kept(family in family(2..12), definition in select(Definition::ALL.as_slice())) {
        let targets = Vec::from_iter(family.iter().map(target::Target::new));
        let targets = Vec::from_iter(&targets);
        let mut aligners = [Level::baseline(), Level::new()].map(Aligner::at);
        for (at, other) in family.iter().enumerate() {
            let identity = align_plainly(&family[0], other).tally().identity(definition);
            let Some(floor) = Threshold::from_tenths(identity.tenths()) else { continue };
            let closeness = Closeness { floor, definition };
            prop_assert!(aligners[0].promising(&family[0], &targets, closeness).contains(&(at, identity)));
            prop_assert_eq!(aligners[1].promising(&family[0], &targets[at..=at], closeness), [(0, identity)]);
            let found = search(&[&family[0]], &[other], closeness, Wanted::All, &Unwatched, |hits| hits.len());
            prop_assert_eq!(found, Ok(vec![1]));
        }
    }

    #[test]
    fn search_finds_every_close_reference(family in family(3..10), closeness in closeness()) {
        let all: Vec<&Sequence> = family.iter().collect();
        let (queries, references) = all.split_at(2);
        let found = search(queries, references, closeness, Wanted::All, &Unwatched, |hits| hits).unwrap();
        for (query, hits) in queries.iter().zip(found) {
            let mut naive: Vec<Hit> = (0..)
                .zip(references)
                .map(|(reference, other)| Hit { reference, identity: align_plainly(query, other).tally().identity(closeness.definition) })
                .filter(|hit| hit.identity.is_close(closeness.floor))
                .collect();
            naive.sort_by_key(|hit| std::cmp::Reverse(hit.identity));
            prop_assert_eq!(hits, naive);
        }
    }
}

/// The best score of any alignment, by trying them all.
fn exhaustive(a: &[u8], b: &[u8]) -> i32 {
    fn from(a: &[u8], b: &[u8]) -> i32 {
        if a.is_empty() || b.is_empty() {
            return 0;
        }
        let pair = scoring::gain(scoring::paired(a[0], b[0])) + from(&a[1..], &b[1..]);
        let down = (1..a.len()).map(|gap| from(&a[gap..], b) - scoring::gap_cost(gap));
        let right = (1..b.len()).map(|gap| from(a, &b[gap..]) - scoring::gap_cost(gap));
        down.chain(right).fold(pair, i32::max)
    }
    let starts = (0..=a.len())
        .map(|i| from(&a[i..], b))
        .chain((0..=b.len()).map(|j| from(a, &b[j..])));
    starts.max().unwrap()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn no_alignment_beats_the_plain_one(a in bases(6..9), cut in 2..5_usize, extra in bases(0..2)) {
        let b = [&a[..cut], &extra, &a[cut + 1..]].concat();
        let score = align_plainly(&Sequence::new(&a).unwrap(), &Sequence::new(&b).unwrap()).tally().score();
        prop_assert_eq!(score, exhaustive(&a, &b));
    }
}

#[test]
fn the_worst_case_for_kmer_bounds_is_still_found() {
    // Just over 80% overlap, with differences and codes spread so that each breaks its own k-mers.
    let gene = random(1200, 1);
    for (spacing, code_spacing) in [(25, 1000), (26, 53), (34, 17), (100, 12)] {
        let mut other = gene[190..].to_vec();
        other
            .iter_mut()
            .step_by(spacing)
            .skip(1)
            .for_each(|base| *base = crate::sequence::complement(*base));
        other
            .iter_mut()
            .skip(7)
            .step_by(code_spacing)
            .for_each(|base| *base = b'N');
        let length = if code_spacing > 100 { 1000 } else { 1100 };
        let pair = [
            Sequence::new(&gene[..length]).unwrap(),
            Sequence::new(&other).unwrap(),
        ];
        let identity = align_plainly(&pair[0], &pair[1])
            .tally()
            .identity(Definition::Overlap);
        let floor = Threshold::from_tenths(identity.tenths()).unwrap();
        assert!(floor >= Threshold::DEFAULT_FLOOR);
        assert_lossless(
            &pair,
            Closeness {
                floor,
                definition: Definition::Overlap,
            },
        );
    }
}

#[test]
fn components_span_blocks_of_the_screen() {
    let sequences: Vec<Sequence> = (0..300)
        .map(|number| {
            let mut bases = random(90 + number % 7, number as u64 % 7);
            (0..number % 4).for_each(|change| bases[(number + 31 * change) % 90] = b'A');
            Sequence::new(&bases[number % 5..]).unwrap()
        })
        .collect();
    assert_lossless(
        &sequences,
        Closeness {
            floor: Threshold::CONVENTIONAL,
            definition: Definition::Overlap,
        },
    );
}

#[test]
fn the_longest_sequences_neither_overflow_nor_exhaust_memory() {
    let gene = random(2 * MAX_LENGTH, 2);
    let piece = |start: usize, end: usize| Sequence::new(&gene[start..end]).unwrap();
    let query = piece(2500, 7500);
    let mut aligner = Aligner::new();
    for targets in [
        vec![query.clone(), piece(2510, 7510)],
        vec![piece(0, 5000), piece(7400, 7500), piece(7500, 10_000)],
    ] {
        let plain: Vec<Tally> = targets
            .iter()
            .map(|target| align_plainly(&query, target).tally())
            .collect();
        assert_eq!(
            aligner.tallies(&query, &targets.iter().collect::<Vec<_>>()),
            plain
        );
    }
}

#[test]
fn each_definition_counts_its_own_columns() {
    // GGGATTACAGGCTAACGTCATCCTGAACGGTT
    // --GATTACAGGCTAAC---ATCNTGAACGATT
    let tally = align(
        &dna("GGGATTACAGGCTAACGTCATCCTGAACGGTT"),
        &dna("GATTACAGGCTAACATCNTGAACGATT"),
    )
    .tally();
    let fraction = |definition| {
        (
            tally.identity(definition).matches(),
            tally.identity(definition).columns(),
        )
    };
    assert_eq!(fraction(Definition::Overlap), (25, 29));
    assert_eq!(fraction(Definition::Columns), (25, 31));
    assert_eq!(fraction(Definition::OneGap), (25, 28));
}

#[test]
fn a_short_overlap_is_not_full_identity() {
    let gene = random(300, 3);
    let tally = align(
        &Sequence::new(&gene[..200]).unwrap(),
        &Sequence::new(&gene[100..]).unwrap(),
    )
    .tally();
    assert!(!tally.is_comparable());
    assert_eq!(tally.identity(Definition::Overlap), Identity::new(100, 300));
}

#[test]
fn too_many_pairs_are_refused() {
    let sequences: Vec<Sequence> = (0..20)
        .map(|cut| Sequence::new(&random(200, 4)[cut..]).unwrap())
        .collect();
    let run = |pairs| {
        identities(
            &sequences,
            Threshold::MAX,
            Definition::Overlap,
            &Limits {
                pairs,
                ..Limits::PAGE
            },
            &Unwatched,
        )
    };
    assert_eq!(stored(&run(190).unwrap()).len(), 190);
    assert!(matches!(run(189), Err(Error::TooLarge(_))));
}

#[test]
fn a_job_that_could_pass_the_limit_loses_no_pair() {
    // Every eighth or twelfth base differs, so a screen for 97% passes neither.
    let mut sequences =
        Vec::from_iter((0..6).map(|seed| Sequence::new(&random(240, seed)).unwrap()));
    for spacing in [12, 8] {
        let mut bases = random(240, 0);
        (bases.iter_mut().step_by(spacing)).for_each(|it| *it = crate::sequence::complement(*it));
        sequences.push(Sequence::new(&bases).unwrap());
    }
    let floor = Threshold::from_tenths(850).unwrap();
    let run = |pairs| {
        let limits = Limits {
            pairs,
            ..Limits::PAGE
        };
        stored(&identities(&sequences, floor, Definition::Overlap, &limits, &Unwatched).unwrap())
    };
    assert_eq!(run(3).len(), 3);
    assert_eq!(run(3), run(28));
}

#[test]
fn a_cancelled_job_stops() {
    struct Cancelling;
    impl Progress for Cancelling {
        fn begin(&self, _: Stage, _: u64) {}
        fn advance(&self, _: u64) -> crate::Result<()> {
            Err(Error::Cancelled)
        }
    }
    let run = identities(
        &[dna("ACGT"), dna("ACGA")],
        Threshold::MIN,
        Definition::Overlap,
        &Limits::PAGE,
        &Cancelling,
    );
    assert_eq!(run.err(), Some(Error::Cancelled));
}
