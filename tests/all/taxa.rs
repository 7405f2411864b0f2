//! How the answer depends on the genus, the region and the run.

use otulab::{
    Rank, Threshold,
    align::Identity,
    cluster::Method,
    metrics::Metric,
    prepare::Member,
    progress::Unwatched,
    results::{Compare, JudgeGenera, Optima},
    settings::Definition,
};

use crate::support::{analysis, ask, otulab, rows};

#[test]
fn a_subset_scores_as_if_it_were_analysed_alone() {
    let whole = analysis("familiar", "whole");
    let genera = ask(
        "familiar",
        JudgeGenera {
            method: Method::Average,
        },
    );
    for name in ["Streptococcus", "Bacillus"] {
        let part = whole.filtered(&|member| member.taxonomy.name(Rank::Genus) == Some(name));
        let sweep = part.sweep(&Method::ALL, &Unwatched).unwrap();
        assert_eq!(
            otulab::tsv::tsv(&sweep.table()),
            otulab(&["sweep", "--example=familiar", "--taxon", name])
        );
        let genus = genera
            .genera
            .iter()
            .find(|genus| genus.name == name)
            .unwrap();
        let best = |optima: &Optima| optima.get(Method::Average, Metric::MccSp).unwrap();
        assert_eq!(best(&genus.optima), best(&Optima::new(&sweep)));
    }
}

#[test]
fn a_group_of_one_species_has_no_best_threshold() {
    let best = |group| {
        let summary = rows(&otulab(&[
            "regions",
            "--example=twelve",
            "--summary",
            "--group",
            group,
        ]));
        summary[0]["bij"].clone()
    };
    assert_eq!(
        [best("Escherichia"), best("Streptococcus")],
        ["NA", "1.0000"]
    );
}

#[test]
fn the_sixth_method_has_optima_wherever_it_is_asked_for() {
    for command in [
        "genera --example=twelve",
        "regions --summary --example=twelve",
        "versus --threshold=99 --example=twelve -- --example=twelve",
    ] {
        let printed = |method| {
            let mut words: Vec<_> = command.split(' ').collect();
            words.insert(1, method);
            otulab(&words)
        };
        // No record of these has a choice of centroids that matters.
        assert_eq!(
            printed("--method=dgc"),
            printed("--method=agc"),
            "{command}"
        );
    }
}

#[test]
fn a_record_is_compared_with_its_very_nearest_stranger() {
    let analysis = analysis("paralogs", "whole");
    let dataset = analysis.dataset();
    for member in &dataset.members {
        let strangers = dataset.members.iter().filter(|it| it.label != member.label);
        let identity = |other: &Member| match other.sequence == member.sequence {
            true => Some(Identity::FULL),
            false => analysis.identities().get(member.sequence, other.sequence),
        };
        let nearest = strangers.filter_map(identity).max();
        if let Some(nearest) = nearest.filter(|it| it.is_close(Threshold::DEFAULT_FLOOR)) {
            let pair = ask(
                "paralogs",
                Compare::Records([Some(member.id.clone()), None]),
            );
            assert_eq!(
                pair.tally().identity(Definition::Overlap),
                nearest,
                "{}",
                member.id
            );
        }
    }
}

#[test]
fn a_genus_needs_two_species_for_a_threshold() {
    let genera = rows(&otulab(&["genera", "--example=twelve"]));
    let bijections = genera.iter().filter(|row| row["metric"] == "bij");
    let found: Vec<_> = bijections
        .map(|row| [&row["genus"], &row["maximum"]])
        .collect();
    assert_eq!(
        found,
        [["Staphylococcus", "1.0000"], ["Streptococcus", "1.0000"]]
    );
}

#[test]
fn two_runs_are_set_side_by_side() {
    let table = rows(&otulab(&[
        "versus",
        "--example=twelve",
        "--",
        "--example=twelve",
        "--region=v4",
    ]));
    let otus = table
        .iter()
        .find(|row| row["measure"] == "OTUs at 97.0")
        .unwrap();
    assert_eq!([&otus["first"], &otus["second"]], ["4", "5"]);
}
