//! Values that are estimated from the reference, without looking at any labels.

use otulab::{
    plot::prose::literal,
    plot::words,
    reference::{Odds, Verdict},
    results::{Identify, JudgePair, identity},
};

use super::{Family, Value, pair::compared, run, threshold};
use crate::state::*;

pub const ESTIMATE: Family = Family {
    names: &[
        "estimate",
        "estimate_low",
        "estimate_high",
        "advised",
        "expected_species",
        "with_relative",
    ],
    work: |address, name| Box::pin(of_data(address, name)),
};

pub const JUDGED: Family = Family {
    names: &["pair_probability", "nearest_species"],
    work: |address, name| Box::pin(of_pair(address, name)),
};

pub const NAMED: Family = Family {
    names: &[
        "nearest",
        "nearest_identity",
        "candidates",
        "taxon",
        "unnamed",
    ],
    work: |address, name| Box::pin(of_record(address, name)),
};

/// A probability as the figures write it, without its range.
fn percent(probability: f64) -> String {
    Odds::percent(probability, [probability; 2])
}

async fn of_data(address: &Address, name: &str) -> Value {
    let estimate = data::estimate(&run(address).await?).await?;
    let odds = (estimate.bin(threshold(address).tenths())).and_then(|bin| bin.odds);
    Ok(match name {
        "estimate" => odds.map(|it| percent(it.0)),
        "estimate_low" => odds.map(|it| percent(it.1[0])),
        "estimate_high" => odds.map(|it| percent(it.1[1])),
        "advised" => Some(words::threshold(estimate.advice.threshold)),
        "expected_species" => Some(words::count(estimate.advice.species.into())),
        _ => Some(words::count(estimate.within.into())),
    })
}

async fn of_pair(address: &Address, name: &str) -> Value {
    let (run, (pair, is_own)) = (run(address).await?, compared(address).await?);
    load_reference(run.reference).await?;
    let judged = backend().ask(&run, JudgePair::new(&pair, is_own)).await?;
    Ok(match name {
        "pair_probability" => judged.odds.map(|it| percent(it.probability)),
        _ => Some(words::count(judged.namings[0].ties as u64)),
    })
}

async fn of_record(address: &Address, name: &str) -> Value {
    let run = run(address).await?;
    load_reference(run.reference).await?;
    let (identified, record) = (backend().ask(&run, Identify).await?, address.text(RECORD));
    let naming = identified
        .rows()
        .find(|it| Some(it.0) == record.as_deref())
        .map(|it| it.1);
    Ok(match name {
        "unnamed" => Some(words::count(identified.count(Verdict::Unnamed) as u64)),
        "nearest" => naming.and_then(|it| Some(literal(it.nearest().first()?))),
        "nearest_identity" => naming.and_then(|it| it.identity).map(identity),
        "candidates" => naming.map(|it| words::count(it.candidates.len() as u64)),
        _ => naming.and_then(|it| it.taxonomy.lowest()).map(literal),
    })
}
