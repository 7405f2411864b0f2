//! The examples' results, against sweeps that were computed with parasail, NumPy and scikit-learn.

use std::collections::BTreeMap;

use otulab::{
    Threshold,
    cluster::Method,
    metrics::Metric,
    progress::Unwatched,
    results::{Analyse, Optima, Query},
};

use crate::support::{analysis, fixture_rows, pipeline, threshold};

/// How far a sweep is from its fixture. parasail picks other alignments among those that tie, which
/// moves a few pairs across a threshold.
#[derive(Debug, Default, PartialEq)]
struct Gaps {
    /// The rows, of 164, that differ in the number of OTUs or in any of a score's four decimals.
    rows: u32,
    /// The largest difference in the number of OTUs.
    otus: u32,
    /// The largest difference in a score, in units of 0.0001.
    score: u32,
}

/// Measures the gaps, and asserts that every optimum is at a threshold where the fixture peaks.
fn compare(example: &'static str, region: &'static str, fixture: &str) -> Gaps {
    let analysis = analysis(example, region);
    let sweep = analysis.sweep(&Method::ALL, &Unwatched).unwrap();
    let rows = fixture_rows(&format!("sweeps/{fixture}.tsv"));
    assert_eq!(rows.len(), 4 * 41);
    let units = |score: &str| (score.parse::<f64>().unwrap() * 1e4).round() as i32;
    let (mut gaps, mut curves) = (Gaps::default(), BTreeMap::new());
    for row in &rows {
        let (method, at) = (row["method"].parse().unwrap(), threshold(&row["threshold"]));
        let scores = sweep.get(method, at).unwrap();
        let otus = scores.otus.abs_diff(row["otus"].parse().unwrap());
        let mut score = 0;
        for metric in Metric::SPECIES {
            let ours = units(&format!("{:.4}", scores.get(metric).unwrap()));
            let theirs = units(&row[metric.name()]);
            score = score.max(ours.abs_diff(theirs));
            let curve: &mut BTreeMap<_, _> = curves.entry((method, metric)).or_default();
            curve.insert(at, theirs);
        }
        gaps.rows += u32::from(otus > 0 || score > 0);
        gaps.otus = gaps.otus.max(otus);
        gaps.score = gaps.score.max(score);
    }
    let optima = Optima::new(&sweep);
    // Four decimals can hide which of two thresholds is the better, so any that ties will do.
    for ((method, metric), curve) in curves {
        let best = optima.get(method, metric).unwrap().threshold;
        let peak = curve.values().max();
        assert_eq!(curve.get(&best), peak, "{fixture}: {method} by {metric}");
    }
    gaps
}

#[test]
fn familiar_agrees() {
    let gaps = Gaps {
        rows: 5,
        otus: 0,
        score: 111,
    };
    assert_eq!(compare("familiar", "whole", "familiar"), gaps);
    assert_eq!(compare("familiar", "v4", "familiar-v4"), Gaps::default());
}

#[test]
fn paralogs_agree() {
    let gaps = Gaps {
        rows: 1,
        otus: 1,
        score: 29,
    };
    assert_eq!(compare("paralogs", "whole", "paralogs"), gaps);
}

#[test]
fn genomes_agree() {
    let gaps = Gaps {
        rows: 16,
        otus: 2,
        score: 12,
    };
    assert_eq!(compare("genomes", "whole", "genomes"), gaps);
    assert_eq!(compare("genomes", "v4", "genomes-v4"), Gaps::default());
}

#[test]
fn average_neighbour_peaks_near_99_percent_on_full_length_genes() {
    let results = Analyse::default()
        .answer(pipeline("genomes", "whole"))
        .unwrap();
    let optima = results.optima.unwrap();
    let value = |metric, at| {
        let scores = results.sweep.get(Method::Average, threshold(at)).unwrap();
        scores.get(metric).unwrap()
    };
    for (metric, at) in [
        (Metric::Rr, "99.4"),
        (Metric::MccSp, "99.0"),
        (Metric::Bij, "99.8"),
        (Metric::Nmi, "99.4"),
    ] {
        let peak = optima.get(Method::Average, metric).unwrap().value;
        assert!(peak - value(metric, at) <= 0.002, "{metric}");
    }
    assert!((value(Metric::MccSp, "99.0") - 0.83).abs() < 0.005);
}

#[test]
fn average_neighbour_peaks_at_100_percent_on_v4() {
    let results = Analyse::default()
        .answer(pipeline("genomes", "v4"))
        .unwrap();
    let optima = results.optima.unwrap();
    for metric in Metric::SPECIES {
        let optimum = optima.get(Method::Average, metric).unwrap();
        assert_eq!(optimum.threshold, Threshold::MAX, "{metric}");
    }
    let identical = results.conspecific.unwrap().bins.pop().unwrap();
    assert!((identical.probability().unwrap() - 0.68).abs() < 0.01);
}

#[test]
fn twelve_has_its_six_species_at_99_percent_but_not_in_v4() {
    let otus = |region| {
        ["97", "99", "100"].map(|at| {
            let cut =
                analysis("twelve", region).cluster(Method::Average, threshold(at), &Unwatched);
            cut.unwrap().count()
        })
    };
    assert_eq!((otus("whole"), otus("v4")), ([4, 6, 10], [5, 5, 5]));
}

#[test]
fn soil100_has_triplets_and_otus_but_no_optimum() {
    let results = Analyse::default()
        .answer(pipeline("soil100", "whole"))
        .unwrap();
    let at = Threshold::CONVENTIONAL;
    assert_eq!(results.triplets.get(at).unwrap().triplets, 17);
    let scores = results.sweep.get(Method::Nearest, at).unwrap();
    assert_eq!((scores.otus, scores.get(Metric::Rr)), (73, None));
    assert!(scores.get(Metric::MccSw).is_some());
    assert_eq!((results.optima, results.conspecific), (None, None));
}

#[test]
fn a_plateau_is_a_range_at_whose_best_every_score_peaks() {
    let two = pipeline("paralogs", "whole")
        .with(|it| it.taxon = Some("Helicobacter pylori,Vibrio cholerae".into()));
    let results = Analyse::default().answer(&two).unwrap();
    let (best, optima) = (
        results.best(None).unwrap(),
        results.optima.as_ref().unwrap(),
    );
    assert!(best.holds(Threshold::CONVENTIONAL) && best.lowest < best.threshold);
    for (method, metric) in Method::ALL
        .into_iter()
        .flat_map(|it| Metric::SPECIES.map(|metric| (it, metric)))
    {
        let score = results
            .sweep
            .get(method, best.threshold)
            .unwrap()
            .get(metric);
        assert!(optima.get(method, metric).unwrap().value - score.unwrap() < 1e-9);
    }
    let marks = results.marks(Method::Average, best.threshold, None);
    let headline = otulab::results::finding(&results, None, &marks, false);
    assert!(
        headline.ends_with("With so few species, this result may not hold for other data.")
            && headline.contains(&best.range()),
        "{headline}"
    );
}

#[test]
fn no_probability_is_given_where_the_pairs_are_not_known() {
    let at_100 = |example| {
        analysis(example, "whole")
            .conspecific()
            .unwrap()
            .bins
            .pop()
            .unwrap()
            .probability()
    };
    assert_eq!(at_100("paralogs"), None);
    assert!(at_100("familiar").is_some());

    let high = pipeline("twelve", "whole");
    let low = high.with(|it| it.floor = threshold("90"));
    let [low, high] = [&low, high].map(|it| Analyse::default().answer(it).unwrap());
    let table =
        otulab::results::Results::versus([&low, &high], [Method::Average; 2], threshold("93"));
    let row = table
        .rows
        .iter()
        .find(|row| row[0] == "Conspecific probability at 93.0".into());
    assert_eq!(row.unwrap()[2], otulab::table::Cell::Missing);
}
