//! Against the answers of CLUSTALW and mothur, which `scripts/fixtures/peers.py` records.

use otulab::{
    align::{Identity, align},
    cluster::Method,
    metrics::Metric,
    progress::Unwatched,
    settings::Definition,
};

use crate::support::{analysis, dataset, fixture_rows, threshold};

/// The share of the recorded pairs of a region for which `agree` holds of our identity and theirs.
fn share_agreeing(region: &str, agree: fn(Identity, Identity) -> bool) -> f64 {
    let dataset = dataset("genomes", region);
    let sequence = |id: &str| {
        let member = dataset.members.iter().find(|member| member.id == id);
        &dataset.sequences[member.unwrap().sequence as usize]
    };
    let mut rows = fixture_rows("clustalw.tsv");
    rows.retain(|row| row["region"] == region);
    assert!(rows.len() >= 300);
    let agreeing = rows.iter().filter(|row| {
        let tally = align(sequence(&row["id1"]), sequence(&row["id2"])).tally();
        let [matches, columns] = ["matches", "columns"].map(|name| row[name].parse().unwrap());
        let theirs = Identity::new(matches, columns);
        agree(tally.identity(Definition::Columns), theirs)
    });
    let share = agreeing.count() as f64 / rows.len() as f64;
    println!("{region}: {share}");
    share
}

#[test]
fn v4_identities_equal_clustalws() {
    assert!(share_agreeing("v4", |ours, theirs| ours == theirs) >= 0.98);
}

#[test]
fn full_length_identities_are_within_a_tenth_of_clustalws() {
    let near = |ours: Identity, theirs: Identity| (ours.percent() - theirs.percent()).abs() <= 0.1;
    assert!(share_agreeing("whole", near) >= 0.95);
}

#[test]
fn opticlust_scores_as_well_as_mothurs_and_nearest_neighbour_is_the_same() {
    let rows: &[_] = fixture_rows("mothur.tsv").leak();
    assert!(rows.len() >= 12);
    for row in rows {
        let analysis = analysis(&row["example"], &row["region"]);
        let (methods, at) = (
            [Method::OptiClust, Method::Nearest],
            threshold(&row["threshold"]),
        );
        let sweep = analysis.sweep(&methods, &Unwatched).unwrap();
        let [opticlust, nearest] = methods.map(|method| sweep.get(method, at).unwrap());
        assert_eq!(opticlust.close.alike.to_string(), row["close_pairs"]);
        assert_eq!(nearest.otus.to_string(), row["nn_otus"]);
        let ours = opticlust.get(Metric::MccSw).unwrap();
        let theirs: f64 = row["oc_mcc"].parse().unwrap();
        println!("{:+.4}", ours - theirs);
        assert!(ours >= theirs - 0.005, "{ours}, against {row:?}");
    }
}
