//! The mock check and the simulator.

use super::*;

#[test]
fn the_right_count_for_the_wrong_reasons_is_caught() {
    let named = |name: &str, bases: String| NamedSequence {
        name: name.into(),
        sequence: bases.parse().unwrap(),
    };
    let mut truth = [0, 1, 2, 3].map(|at| named(&format!("t{at}"), gene(at)));
    truth[0].sequence = truth[0].sequence.reverse_complement();
    let otus = [
        named("piece", gene(0)[10..200].into()),
        named("gapped", [&gene(1)[..100], &gene(1)[101..]].concat()),
        named("joined", [&gene(2)[..120], &gene(3)[120..]].concat()),
        named("stranger", gene(6)),
    ];
    let mock = Mock::new(&otus, &truth, &Unwatched).unwrap();
    assert_eq!(
        mock.verdicts
            .iter()
            .map(|verdict| verdict.class)
            .collect::<Vec<_>>(),
        Class::ALL
    );
    assert_eq!(mock.verdicts[2].sources, ["t2", "t3"]);
    assert_eq!(mock.missed(), ["t1", "t2", "t3"]);
}

#[test]
fn errors_make_spurious_otus_and_copies_make_reads() {
    let trial = |errors: &str, chimeras: &str| {
        let (errors, chimeras) = (errors.parse().unwrap(), chimeras.parse().unwrap());
        let recipe = Recipe {
            errors,
            chimeras,
            ..Recipe::default()
        };
        Trial::new(&COMMUNITY, &recipe, &Limits::PAGE, &Unwatched).unwrap()
    };
    let spurious = |trial: &Trial| {
        trial
            .mocks
            .each_ref()
            .map(|mock| mock.verdicts.len() as u64 - mock.count(Class::Exact))
    };
    let (clean, noisy) = (trial("0", "0"), trial("1", "5"));
    assert_eq!(spurious(&clean), [0; 3]);
    let [naive, uparse, zotus] = spurious(&noisy);
    assert!(
        naive > 100 && uparse <= 1 && zotus == 0,
        "{naive} {uparse} {zotus}"
    );
    let copies: u64 = clean.shares.iter().map(|species| species.copies).sum();
    for share in clean.shares {
        let expected = (5_000 * share.copies / copies) as f64;
        assert!(
            (share.reads as f64 - expected).abs() < 4.0 * expected.sqrt(),
            "{share:?}"
        );
    }
}

#[test]
fn the_simulator_makes_errors_at_the_rate_asked_for() {
    let recipe = Recipe {
        species: vec!["helicobacter_pylori".into()],
        errors: "2".parse().unwrap(),
        ..Recipe::default()
    };
    let [first, _] = COMMUNITY.choose(&recipe).unwrap().reads(&recipe, 1);
    let (text, truth) = (String::from_utf8(first.bytes).unwrap(), gene(6));
    let bases = text
        .lines()
        .skip(1)
        .step_by(4)
        .flat_map(|line| line.bytes().zip(truth.bytes()));
    let rate = bases.filter(|(a, b)| a != b).count() as f64 / (5_000.0 * 150.0);
    assert!((0.018..0.022).contains(&rate), "{rate}");
}
