//! Values of a whole dataset, and of the `genomes` example.

use otulab::{
    Threshold, cluster::Method, metrics::Metric, plot::words, results::Results, settings::Region,
};

use super::{Family, Value, run, threshold};
use crate::state::*;

pub const OWN: Family = Family {
    names: &[
        "otus",
        "species",
        "sequences",
        "matched",
        "most_matched",
        "rr",
        "nmi",
        "mcc_sp",
        "bij",
        "mcc_sw",
        "best",
        "best_range",
        "best_rr",
        "best_nmi",
        "best_mcc_sp",
        "best_bij",
        "pairs",
        "probability",
        "triplets",
        "triplet_share",
    ],
    work: |address, name| Box::pin(own(address, name)),
};

pub const GENOMES: Family = Family {
    names: &["reference_all", "reference_two"],
    work: |address, name| Box::pin(genomes(address, name)),
};

async fn own(address: &Address, name: &str) -> Value {
    let run = run(address).await?;
    let results = backend().ask(&run, data::analyse(address)).await?;
    Ok(pick(&results, method_of(address), threshold(address), name))
}

fn pick(results: &Results, method: Method, threshold: Threshold, name: &str) -> Option<String> {
    let (triplets, scores) = (&results.triplets, results.sweep.get(method, threshold));
    let bin = || results.conspecific.as_ref()?.bin(threshold.tenths());
    Some(match name {
        "otus" => words::count(scores?.otus.into()),
        "species" => words::count(triplets.species.into()),
        "sequences" => words::count(triplets.sequences.into()),
        "matched" => words::count(scores?.species?.matched.into()),
        "most_matched" => {
            let peak = results.optima.as_ref()?.get(method, Metric::Bij)?;
            pick(results, method, peak.threshold, "matched")?
        }
        "best" => words::threshold(results.optima.as_ref()?.consensus()?.best.threshold),
        "best_range" => results.optima.as_ref()?.consensus()?.best.range(),
        "pairs" => words::count(match bin() {
            Some(bin) => bin.pairs,
            None => {
                let mut bins = results.pairs.iter();
                bins.find(|(span, _)| span.holds(threshold.tenths()))?.1
            }
        }),
        "probability" => words::percent(bin()?.probability()?),
        "triplets" => words::count(triplets.get(threshold)?.triplets),
        "triplet_share" => words::percent(triplets.sequence_share(triplets.get(threshold)?)?),
        _ => match name.strip_prefix("best_") {
            Some(metric) => {
                let optimum = results.optima.as_ref()?.get(method, metric.parse().ok()?)?;
                words::threshold(optimum.threshold)
            }
            None => words::score(scores?.get(name.parse::<Metric>().ok()?)),
        },
    })
}

async fn genomes(address: &Address, name: &str) -> Value {
    let region @ (Region::Whole | Region::V4) = address.get(REGION).unwrap_or_default() else {
        return Ok(None);
    };
    let curves = genome_curves(region).await?;
    let curve = if name == "reference_all" {
        curves.all
    } else {
        curves.balanced
    };
    let bin = curve.bin(threshold(address).tenths());
    Ok(bin.and_then(|bin| bin.probability()).map(words::percent))
}
