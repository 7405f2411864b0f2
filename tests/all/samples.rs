//! A study's samples at each threshold, against scikit-bio; their metadata; and the mock check of one.

use std::fs;

use otulab::{
    cluster::Method,
    input::{Source, examples},
    results::{CheckMock, CompareSamples, Design, FindCauses, Pipeline, Query, Samples, Subject},
    settings::Settings,
};

use crate::support::{Row, fixture, fixture_rows, open, otulab, rows, threshold};

fn command(options: &str) -> Vec<Row> {
    let files = ["samples/counts.tsv", "samples/metadata.tsv"]
        .map(|it| fixture(it).to_str().unwrap().to_owned());
    let start = [
        "samples",
        "--example=soil100",
        &files[0],
        &files[1],
        "--threshold=97",
        "--depth=all",
    ];
    rows(&otulab(&Vec::from_iter(
        start.into_iter().chain(options.split_whitespace()),
    )))
}

fn assert_near(found: &str, expected: &str, sign: f64) {
    let [found, expected] = [found, expected].map(|it| it.parse::<f64>().unwrap());
    assert!(
        (sign * found - expected).abs() < 6e-5,
        "{found} is not {expected}"
    );
}

fn study(counts: &str, metadata: &str) -> Pipeline<'static> {
    let mut files = examples::find("soil100").unwrap().sources();
    files.extend([
        Source::new("counts.tsv", counts),
        Source::new("notes.txt", metadata),
    ]);
    open(&files, &Settings::default())
}

fn made_up() -> Pipeline<'static> {
    let [counts, metadata] = ["samples/counts.tsv", "samples/metadata.tsv"]
        .map(|it| fs::read_to_string(fixture(it)).unwrap());
    study(&counts, &metadata)
}

fn query(depth: Option<&str>, group: Option<&str>) -> CompareSamples {
    CompareSamples {
        method: Method::Average,
        design: Design {
            depth: depth.map(|it| it.parse().unwrap()),
            group: group.map(str::to_owned),
        },
    }
}

#[test]
fn indices_distances_axes_and_r_squared_are_scikit_bios() {
    let (expected, own, axes) = (
        fixture_rows("samples/each.tsv"),
        command(""),
        command("--pcoa"),
    );
    assert_eq!((own.len(), &*own[1]["group"]), (90, "forest"));
    for (at, expected) in expected.iter().enumerate() {
        assert_eq!(own[at]["richness"], expected["richness"]);
        assert_near(&own[at]["shannon"], &expected["shannon"], 1.0);
    }
    for axis in ["axis1", "axis2"] {
        let sign = if axes[0][axis].starts_with('-') == expected[0][axis].starts_with('-') {
            1.0
        } else {
            -1.0
        };
        axes.iter()
            .zip(&expected)
            .for_each(|(own, expected)| assert_near(&own[axis], &expected[axis], sign));
    }
    let distances = Vec::from_iter(
        command("--distances")
            .into_iter()
            .filter(|it| it["sample1"] == "s1"),
    );
    assert_eq!(distances.len(), 89);
    distances
        .iter()
        .zip(&expected[1..])
        .for_each(|(own, expected)| assert_near(&own["bray_curtis"], &expected["from_s1"], 1.0));
    let summary = command("--summary");
    fixture_rows("samples/all.tsv")[0]
        .iter()
        .for_each(|(name, value)| assert_near(&summary[0][name], value, 1.0));
}

#[test]
fn the_causes_of_a_change_add_up_to_it_with_every_algorithm() {
    let run = made_up();
    for method in Method::OFFERED
        .into_iter()
        .filter(|method| *method != Method::Conspecific)
    {
        let (study, threshold) = (
            CompareSamples {
                method,
                ..query(Some("100"), None)
            },
            threshold("96.4"),
        );
        let samples = study.answer(&run).unwrap();
        let (now, name) = (samples.at(threshold).unwrap(), |at: usize| {
            samples.sample_set.samples[at].name.clone()
        });
        let total = |subject| {
            FindCauses {
                study: study.clone(),
                threshold,
                subject,
            }
            .answer(&run)
            .unwrap()
            .0
            .iter()
            .map(|it| it.effect)
            .sum::<f64>()
        };
        let (pair, [was, is]) = now.most_changed_pairs[0];
        assert!((total(Subject::Pair(pair.map(name))) - (was - is)).abs() < 1e-8);
        assert!(
            (total(Subject::Sample(name(3))) - (samples.unclustered.shannon[3] - now.shannon[3]))
                .abs()
                < 1e-8
        );
        // The fit brings the picture no further from the unclustered one than it was.
        let before = &samples.unclustered.ordination;
        let apart = |points: &[[f64; 2]]| {
            points
                .iter()
                .zip(&before.points)
                .map(|(a, b)| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2))
                .sum::<f64>()
        };
        assert!(
            apart(&now.ordination.fitted_onto(before)) <= apart(&now.ordination.points) + 1e-12
        );
    }
}

/// `soilclone.2` and `soilclone.61` are one base apart.
const COUNTS: &str = "id\ta-1\ta-2\tb-1\tb-2\tempty\tshallow\n\
    soilclone.2\t900\t700\t0\t0\t0\t3\nsoilclone.61\t0\t0\t800\t1500\t0\t0\nsoilclone.5\t300\t900\t500\t0\t0\t2\n";

#[test]
fn metadata_is_read_as_people_save_it() {
    for text in [
        "#SampleID\tday\tsite\n#q2:types\tnumeric\tcategorical\na-1\t1\tA\na-2\t2\tA\nb-1\t1\tB\nb-2\t2\tB\nc-9\t1\tC\n",
        "group\tsite\na-1\tA\na-2\tA\nb-1\tB\nb-2\tB\n",
        "a-1 A\na-2 A\nb-1 B\nb-2 B\n",
        "My study;;\n\nNr;Tube;Site\n4;B.2;B\n3;B.1;B\n2;A.2;A\n1;A.1;A\n",
        "\"site\" \"note\"\n\"a-1\" \"A\" \"x\"\n\"a-2\" \"A\" \"x\"\n\"b-1\" \"B\" \"x\"\n\"b-2\" \"B\" \"x\"\n",
    ] {
        let run = study(COUNTS, text);
        let sample_set = query(None, None).answer(&run).unwrap().sample_set;
        assert_eq!(
            Vec::from_iter(
                sample_set
                    .samples
                    .iter()
                    .map(|it| sample_set.group_of(it).unwrap())
            ),
            ["A", "A", "B", "B"],
            "{text}"
        );
        let notes = run.collection().unwrap().notes.concat();
        assert!(
            notes.contains("has no row for 2 samples: empty, shallow.")
                && notes.contains("c-9") == text.contains("c-9"),
            "{notes}"
        );
    }
    let twice = study(COUNTS, "sample\tsite\na-1\tA\na-2\tA\nb-1\tB\na-1\tB\n")
        .collection()
        .unwrap_err();
    assert!(
        twice
            .to_string()
            .starts_with("notes.txt, line 5: The sample “a-1” has another row")
    );
}

#[test]
fn samples_are_rarefied_once_and_odd_groups_get_a_sensible_state() {
    let run = study(
        COUNTS,
        "sample\tsite\tall\tlone\na-1\tA\tx\tp\na-2\tA\tx\tp\nb-1\tB\tx\tp\nb-2\tB\tx\tq\n",
    );
    let samples = query(None, None).answer(&run).unwrap();
    assert_eq!(
        (samples.sample_set.depth, &samples.sample_set.dropped[..]),
        (
            Some(1200),
            &[("empty".to_owned(), 0), ("shallow".to_owned(), 5)][..]
        )
    );
    assert!(
        samples.unclustered.r_squared.unwrap()
            > samples.at(threshold("97")).unwrap().r_squared.unwrap()
    );
    // No sample has both of the sequences that merge, so none changes: the draw is the same at every threshold.
    assert!(
        samples
            .levels
            .iter()
            .all(|it| it.1.shannon == samples.unclustered.shannon)
    );
    let reseeded = query(None, None)
        .answer(&run.with(|it| it.seed = 1))
        .unwrap();
    assert_ne!(reseeded.unclustered.shannon, samples.unclustered.shannon);
    let lumps = FindCauses {
        study: query(None, None),
        threshold: threshold("97"),
        subject: Subject::Groups,
    };
    assert!(
        lumps.answer(&run).unwrap().0[0]
            .account
            .starts_with("1 typical of B")
    );

    let by = |depth, group| -> Samples { query(Some(depth), Some(group)).answer(&run).unwrap() };
    assert_eq!(
        (
            by("all", "all").unclustered.r_squared,
            by("all", "none").sample_set.samples.len()
        ),
        (None, 5)
    );
    assert!(
        by("5", "lone")
            .sample_set
            .notes()
            .concat()
            .contains("inflates R². This applies to q.")
    );
    let one = by("1600", "site");
    assert!(
        one.unclustered.distance.is_none()
            && one
                .finding(threshold("97"))
                .unwrap()
                .contains("nothing changes")
    );
    assert!(
        query(Some("9999"), None)
            .answer(&run)
            .unwrap_err()
            .to_string()
            .contains("1,600 reads")
    );
}

#[test]
fn the_mock_check_is_of_the_sample_that_fits_the_truth() {
    let run = study(
        "id\tgarden\tmock\nsoilclone.1\t50\t0\nsoilclone.2\t1\t40\nsoilclone.5\t0\t30\nsoilclone.9\t7\t0\n",
        "sample\tkind\nmock\tm\ngarden\tg\n",
    );
    let collection = run.collection().unwrap();
    let truth = collection
        .records
        .iter()
        .filter(|it| ["soilclone.2", "soilclone.5", "soilclone.9"].contains(&&*it.id));
    let truth = Vec::from_iter(truth.map(otulab::reads::NamedSequence::by_id));
    let check =
        |sample| otulab::reads::Mock::of(&collection, sample, &truth, run.progress).unwrap();
    let mock = check(None);
    assert_eq!(
        (mock.sample.as_deref(), mock.verdicts.len(), mock.missed()),
        (Some("mock"), 2, vec!["soilclone.9"])
    );
    assert_eq!(
        (
            check(Some("garden")).missed(),
            check(Some("all")).missed().len()
        ),
        (vec!["soilclone.5"], 0)
    );
    assert_eq!(
        CheckMock {
            truth: None,
            sample: None
        }
        .answer(&run),
        Ok(None)
    );
}

#[test]
fn blanks_do_not_set_the_depth_even_as_the_majority() {
    let id = COUNTS.lines().nth(1).unwrap().split('\t').next().unwrap();
    let counts = format!("id\ta\tb\tx\ty\tz\n{id}\t20000\t9000\t30\t31\t12\n");
    let run = study(&counts, "sample\tsite\na\tpond\nb\tsoil\n");
    let samples = query(None, None).answer(&run).unwrap().sample_set;
    assert_eq!((samples.depth, samples.dropped.len()), (Some(9000), 3));
}
