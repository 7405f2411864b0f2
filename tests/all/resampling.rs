//! Intervals from resampled species, and the spread over draws of assemblies.

use std::num::NonZeroU32;

use otulab::{
    cluster::Method,
    progress::Unwatched,
    results::{Analysis, DRAWS, DrawAssemblies, Query},
};

use crate::support::{Row, otulab, pipeline, rows, run};

fn familiar(command: &str, arguments: &[&str]) -> Vec<Row> {
    rows(&otulab(
        &[&[command, "--example=familiar", "--region=v4"], arguments].concat(),
    ))
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn intervals_depend_on_the_seed_and_not_on_the_threads() {
    let intervals =
        |arguments: &[&str]| familiar("resample", &[&["--conspecific"], arguments].concat());
    let one = intervals(&["--threads=1"]);
    assert_eq!(one, intervals(&["--threads=2"]));
    assert_ne!(one, intervals(&["--seed=1"]));
    for bin in &one {
        assert!(
            (number(bin, "low")..=number(bin, "high")).contains(&number(bin, "probability")),
            "{bin:?}"
        );
    }
    // Were the pairs independent, the interval would be a fraction of this.
    let identical = one.last().unwrap();
    let share = number(identical, "probability");
    let binomial = 4.0 * (share * (1.0 - share) / number(identical, "pairs")).sqrt();
    assert!(
        number(identical, "high") - number(identical, "low") > 3.0 * binomial,
        "{identical:?}"
    );
}

#[test]
fn resamples_keep_the_best_threshold_of_v4_far_above_97() {
    let spread = familiar("resample", &[]);
    assert_eq!(spread.len(), 21);
    assert_eq!(
        [
            &spread[0]["metric"],
            &spread[0]["threshold"],
            &spread[0]["high"]
        ],
        ["all", "100.0", "100.0"]
    );
    assert!(number(&spread[0], "low") >= 99.0, "{:?}", spread[0]);
}

/// The seed of a draw picks only its assemblies: OptiClust keeps the seed of the run in all draws.
#[test]
fn a_draw_is_the_run_with_that_seed() {
    let (whole, most) = (pipeline("familiar", "v4"), NonZeroU32::new(2).unwrap());
    let spread = DrawAssemblies { most }.answer(whole).unwrap();
    let run = |seed| {
        let drawn = whole.with(|it| (it.per_species, it.seed) = (Some(most), seed));
        let analysis = drawn.analysis().unwrap();
        let (dataset, identities) = (analysis.dataset().clone(), analysis.identities().clone());
        let reseeded = Analysis::new(dataset, identities, whole.settings.seed);
        [&*analysis, &reseeded].map(|it| it.optima(&Unwatched).unwrap().clone())
    };
    let runs: Vec<_> = (0..DRAWS as u64).map(run).collect();
    assert_eq!(spread.cells.len(), 20);
    for (metric, method, scatter) in spread.cells {
        let best = runs.iter().map(|[own, reseeded]| {
            let optima = if method == Method::OptiClust {
                reseeded
            } else {
                own
            };
            optima.get(method, metric).unwrap().threshold
        });
        let mut best: Vec<_> = best.collect();
        best.sort_unstable();
        assert_eq!(scatter.variants, best, "{method} by {metric}");
    }
}

#[test]
fn data_without_an_optimum_is_told_why() {
    for (arguments, reason) in [
        (
            ["--example=soil100", "--seed=0"],
            "No sequence has a known species",
        ),
        (
            ["--example=twelve", "--draws=1"],
            "Drawing at most 1 per species leaves too little data. Each species has only one sequence",
        ),
    ] {
        let output = run(&[&["resample"], &arguments[..]].concat());
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(reason),
            "{message}"
        );
    }
}
