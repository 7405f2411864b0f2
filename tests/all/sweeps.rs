//! The examples' results, against sweeps that were computed with parasail, NumPy and scikit-learn.

use otulab::{
    Threshold,
    cluster::Method,
    metrics::Metric,
    progress::Unwatched,
    results::{Analyse, Query},
};

use crate::support::{analysis, fixture_rows, pipeline, threshold};

/// parasail settles ties between optimal alignments its own way, hence the tolerances.
fn assert_agrees(example: &'static str, region: &'static str, fixture: &str) {
    let analysis = analysis(example, region);
    let sweep = analysis.sweep(&Method::ALL, &Unwatched).unwrap();
    let rows = fixture_rows(&format!("sweeps/{fixture}.tsv"));
    assert_eq!(rows.len(), 4 * 41);
    for row in rows {
        let (method, at) = (row["method"].parse().unwrap(), threshold(&row["threshold"]));
        let scores = sweep.get(method, at).unwrap();
        let otus: u32 = row["otus"].parse().unwrap();
        assert!(
            scores.otus.abs_diff(otus) <= (otus / 100).max(1),
            "{} OTUs, against {row:?}",
            scores.otus
        );
        for metric in Metric::SPECIES {
            let ours = scores.get(metric).unwrap();
            let theirs: f64 = row[metric.name()].parse().unwrap();
            assert!((ours - theirs).abs() <= 0.02, "{metric} {ours}: {row:?}");
        }
    }
}

#[test]
fn familiar_agrees() {
    assert_agrees("familiar", "whole", "familiar");
    assert_agrees("familiar", "v4", "familiar-v4");
}

#[test]
fn paralogs_agree() {
    assert_agrees("paralogs", "whole", "paralogs");
}

#[test]
fn genomes_agree() {
    assert_agrees("genomes", "whole", "genomes");
    assert_agrees("genomes", "v4", "genomes-v4");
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
