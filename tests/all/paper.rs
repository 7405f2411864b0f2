//! The paper's claims, on the examples and on data that cannot test them.

use otulab::{
    align::Template,
    engine::Session,
    input::examples,
    limits::Limits,
    progress::Unwatched,
    results::{
        Pipeline, Query, Run,
        paper::{Claim, Evidence, GatherEvidence, Support, claims, tradeoff},
    },
};

use crate::support::pipeline;

fn gather(run: &Pipeline, is_own: bool) -> Evidence {
    let template = Template::bundled().into();
    GatherEvidence { is_own, template }.answer(run).unwrap()
}

fn having(all: &[Claim], verdict: Support) -> Vec<&str> {
    all.iter()
        .filter(|claim| claim.verdict() == verdict)
        .map(|claim| claim.id)
        .collect()
}

#[test]
fn the_readme_counts_the_claims_that_the_examples_reproduce() {
    let session = Session::new(Limits::PAGE);
    for name in Evidence::EXAMPLES {
        let example = examples::find(name).unwrap();
        session.add_files(example.id(), example.sources());
    }
    let evidence = gather(&session.pipeline(Run::default(), &Unwatched), false);
    let all = claims(&evidence);
    assert!(having(&all, Support::Untestable).is_empty());
    let [whole, partly] =
        [Support::Reproduced, Support::Partly].map(|verdict| having(&all, verdict).len());
    let sentence =
        format!("reproduce {whole} of the paper's 9 claims in full, and {partly} in part");
    assert!(
        include_str!("../../README.md")
            .replace('\n', " ")
            .contains(&sentence),
        "{sentence}"
    );

    // The paper gives these two medians in §4.4, and its three shares in §3.3.
    let papers =
        |claim: usize| Vec::from_iter(all[claim].checks.iter().map(|check| check.paper.as_str()));
    assert!(papers(0)[3].starts_with("median 100%"));
    assert_eq!(papers(5), ["31%", "53%", "31%", "53%", "25%"]);
    let ours = Vec::from_iter(all[6].checks.iter().map(|check| check.ours.as_str()));
    assert_eq!([ours[0], ours[2]], ["0 of 174", "44 of 174"]);

    assert!(
        evidence
            .tradeoffs
            .iter()
            .all(|own| own.by_probability.is_some())
    );
    assert_eq!(
        tradeoff(&evidence.tradeoffs).table.rows.len(),
        2 * (41 + 3 + 1)
    );
}

#[test]
fn data_says_which_claims_it_cannot_test() {
    let untested = |example, region| {
        having(
            &claims(&gather(pipeline(example, region), true)),
            Support::Untestable,
        )
        .join(" ")
    };
    assert_eq!(
        untested("soil100", "whole"),
        "thresholds algorithms metrics data probability mcc zotus"
    );
    assert_eq!(untested("familiar", "v4"), "data probability");
    assert_eq!(untested("familiar", "whole"), "");
}

#[test]
fn the_otus_that_lump_are_counted() {
    let evidence = gather(pipeline("twelve", "whole"), true);
    let count = evidence.tradeoffs[0]
        .lumping
        .at("97".parse().unwrap())
        .unwrap();
    // Of the four OTUs, one holds two staphylococci and one holds Escherichia and Salmonella.
    assert_eq!((count.otus, count.lumping_otus), (4, 2));
}
