//! How the answer depends on the genus, the region and the run.

use std::fs;

use otulab::{
    Rank, Threshold,
    align::Identity,
    cluster::Method,
    input::examples,
    metrics::Metric,
    prepare::Member,
    progress::Unwatched,
    results::{Compare, CompareRegions, JudgeGenera, Optima, Query, Verdict},
    settings::{Definition, Region},
};

use crate::support::{analysis, ask, open, otulab, rows, settings};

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
fn species_that_v4_confuses_are_listed_apart_from_those_that_it_loses() {
    let twelve = analysis("twelve", "whole").dataset();
    let mut fasta = String::new();
    for member in &twelve.members {
        let mut letters = twelve.sequences[member.sequence as usize].to_string();
        if member.name() == "Streptococcus pyogenes" || member.id == "GCA_000988425.1" {
            letters = letters.replace("GTGCCAGCAGCCGCGGTAA", "GTGAAAGCATTCGCTTTAA");
        }
        fasta += &format!(
            ">{};species={};\n{letters}\n",
            member.id,
            member.name().replace(' ', "_")
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutants.fasta");
    fs::write(&path, fasta).unwrap();

    let verdicts = rows(&otulab(&["regions", path.to_str().unwrap()]));
    let statuses = |region: &str| -> Vec<&str> {
        verdicts
            .iter()
            .filter(|row| row["region"] == region)
            .map(|row| &*row["status"])
            .collect()
    };
    assert_eq!(
        statuses("v4"),
        [
            "resolved", "resolved", "confused", "confused", "resolved", "lost"
        ]
    );
    assert_eq!(
        statuses("whole"),
        [
            "resolved",
            "resolved",
            "resolved",
            "resolved",
            "resolved",
            "not compared"
        ]
    );
    assert_eq!(verdicts[8]["identical_to"], "Staphylococcus epidermidis");

    let summary = rows(&otulab(&[
        "regions",
        path.to_str().unwrap(),
        "--summary",
        "--region=v3-v4",
    ]));
    assert_eq!(summary.len(), 3);
    assert_eq!(
        [&summary[1]["records"], &summary[1]["lost_records"]],
        ["9", "3"]
    );
}

#[test]
fn a_species_of_another_genus_confuses_too() {
    let mut settings = settings("whole");
    settings.taxon = Some("Escherichia,Shigella".to_owned());
    let run = open(&examples::find("genomes").unwrap().sources(), &settings);
    let query = CompareRegions {
        method: Method::Average,
        regions: vec![Region::V4],
        selection: Some("Escherichia coli".to_owned()),
    };
    let genus = query.answer(&run).unwrap();
    assert_eq!(genus.species, ["Escherichia albertii", "Escherichia coli"]);
    let Verdict::Confused { with, .. } = &genus.regions[1].verdicts[1] else {
        panic!("V4 cannot tell E. coli from Shigella");
    };
    assert!(with.contains(&"Shigella flexneri".to_owned()), "{with:?}");
    for region in &genus.regions {
        let told_apart = f64::from(region.count("resolved")) / 2.0;
        assert!(region.best.unwrap().value <= told_apart, "{region:?}");
    }
    assert_eq!(genus.regions[1].best.unwrap().value, 0.5);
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
