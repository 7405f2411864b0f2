use proptest::prelude::*;

use super::*;
use crate::{
    align::{Identity, align_plainly},
    progress::Unwatched,
    settings::{Definition, Sampling},
    testing::{config, random},
};

/// Substitutions, ambiguity codes, insertions and deletions, each at a place and of a kind.
fn edited(bases: &[u8], edits: &[(usize, usize)]) -> Vec<u8> {
    let mut bases = bases.to_vec();
    for &(place, kind) in edits {
        let at = place % bases.len();
        match kind {
            0..5 => bases[at] = b"ACGTN"[kind],
            5 => bases.insert(at, b'A'),
            _ => drop(bases.remove(at)),
        }
    }
    bases
}

fn edits(most: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    prop::collection::vec((0..1000_usize, 0..7_usize), 0..most)
}

fn reference(genes: &[(&str, Vec<u8>)]) -> Reference {
    let entry = |(lineage, bases): &(&str, Vec<u8>)| {
        format!(
            ">x;tax=d:Bacteria,{lineage};\n{}\n",
            String::from_utf8_lossy(bases)
        )
    };
    let text: String = genes.iter().map(entry).collect();
    Reference::of_files(&[Source::new("reference", text)], &Limits::PAGE).unwrap()
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn close_hits_are_those_of_aligning_against_every_gene(
        genes in prop::collection::vec((edits(30), 0..200_usize, 0..200_usize), 60),
        queries in prop::collection::vec((edits(12), 0..350_usize, 60..150_usize), 3),
        seed: u64,
    ) {
        let root = random(500, seed);
        let genes = Vec::from_iter(genes.iter().map(|(edits, from, short)| Sequence::new(&edited(&root[*from..500 - short], edits)).unwrap()));
        let queries = Vec::from_iter(queries.iter().map(|(edits, from, length)| Sequence::new(&edited(&root[*from..from + length], edits)).unwrap()));
        let found = Library::new(genes.clone()).best(&Vec::from_iter(&queries), Naming::REACH, &Unwatched, |it| it);
        for (query, found) in queries.iter().zip(found.unwrap()) {
            let identity = |gene| align_plainly(query, gene).tally().identity(Definition::Overlap);
            let mut all = Vec::from_iter((0..).zip(&genes).map(|(reference, gene)| Hit { reference, identity: identity(gene) }));
            all.sort_by_key(|it| std::cmp::Reverse(it.identity));
            let best = all[0].identity;
            all.retain(|it| it.identity.percent() >= best.percent() - 0.5 - 1e-9);
            if best.is_close(Naming::REACH.exact) {
                prop_assert_eq!(found, all);
            }
        }
    }
}

#[test]
fn a_name_is_as_deep_as_the_candidates_and_the_identity_bear() {
    let gene = random(1000, 1);
    let changed = |count: usize, from: usize| {
        let mut bases = gene.clone();
        (0..count)
            .for_each(|at| bases[from + 7 * at] = crate::sequence::complement(gene[from + 7 * at]));
        bases
    };
    let reference = reference(&[
        ("f:Aaceae,g:Aus,s:Aus_bus", gene.clone()),
        ("f:Aaceae,g:Aus,s:Aus_cus", changed(8, 900)),
        ("o:Chloroplast", random(1000, 2)),
    ]);
    let queries = [
        gene.clone(),
        changed(4, 900),
        changed(20, 10),
        changed(80, 10),
        random(1000, 2),
        random(1000, 3),
    ];
    let namings = reference
        .name(&queries.map(|it| Sequence::new(&it).unwrap()), &Unwatched)
        .unwrap();
    let found = namings
        .iter()
        .map(|it| (it.verdict.name(), it.taxonomy.lowest(), it.nearest().len()));
    let expected = [
        ("one", Some("Aus bus"), 1),
        ("several", Some("Aus"), 2),
        ("unnamed", Some("Aus"), 1),
        ("unnamed", Some("Aaceae"), 1),
        ("organelle", Some("Chloroplast"), 1),
        ("none", None, 0),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn all_else_being_equal_the_probability_never_rises_as_identity_falls(
        gaps in prop::collection::vec((0..8_u32, 0..5_u32, any::<bool>()), 1..12),
        novelty in 0..200_u32,
        length in 100..1600_u32,
        is_community: bool,
    ) {
        let naming = |side: bool| {
            let own = || gaps.iter().enumerate().filter(move |(at, gap)| *at == 0 || gap.2 == side);
            Naming {
                identity: Some(Identity::new(1000 - novelty, 1000)),
                candidates: own().map(|(_, gap)| gap.0.to_string()).collect(),
                identities: own().map(|(_, gap)| Identity::new(1000 - novelty - gap.1, 1000)).collect(),
                ..Naming::default()
            }
        };
        let namings = [naming(false), naming(true)];
        let profiles = namings.each_ref().map(Profile::new);
        let sampling = if is_community { Sampling::Community } else { Sampling::Isolates };
        let falling = Vec::from_iter((0..length / 5).map(|differences| {
            let identity = Identity::new(length - differences, length);
            Context { identity, namings: namings.each_ref(), profiles: profiles.each_ref(), sampling }.probability()
        }));
        prop_assert!(falling.is_sorted_by(|a, b| a.value > b.value) && falling[falling.len() - 1].value < 0.02, "{falling:?}");
        prop_assert!(falling.iter().all(|it| it.range[0] <= it.value && it.value <= it.range[1]));
    }
}
