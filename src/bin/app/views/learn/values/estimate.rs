//! Values that are estimated from the reference, without looking at any labels.

use otulab::{
    plot::{
        prose::literal,
        words::{self, identity},
    },
    reference::{Probability, Verdict},
    results::{Identify, JudgePair},
};

use super::{Family, Value, pair::compared, run, threshold};
use crate::state::*;

pub const ESTIMATE: Family = Family {
    names: &[
        "estimate",
        "estimate_low",
        "estimate_high",
        "confirmed",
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

async fn of_data(address: &Address, name: &str) -> Value {
    let estimate = data::estimate(&run(address).await?).await?;
    let bin = estimate.bin(threshold(address).tenths());
    let mean = bin.and_then(|bin| bin.probability);
    Ok(match name {
        "estimate" => mean.map(|mean| Probability::percent(mean.value)),
        "estimate_low" => mean.map(|mean| Probability::percent(mean.range[0])),
        "estimate_high" => mean.map(|mean| Probability::percent(mean.range[1])),
        "confirmed" => bin.and_then(|bin| bin.confirmed).map(words::percent),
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
        "pair_probability" => judged
            .explained
            .map(|estimate| Probability::percent(estimate.probability.value)),
        _ => Some(words::count(judged.namings[0].nearest().len() as u64)),
    })
}

async fn of_record(address: &Address, name: &str) -> Value {
    let run = run(address).await?;
    load_reference(run.reference).await?;
    let (identified, record) = (backend().ask(&run, Identify).await?, address.text(RECORD));
    let naming = identified
        .rows()
        .find(|row| Some(row.0) == record.as_deref())
        .map(|row| row.1);
    Ok(match name {
        "unnamed" => Some(words::count(identified.count(Verdict::Unnamed) as u64)),
        "nearest" => naming.and_then(|naming| Some(literal(naming.nearest().first()?))),
        "nearest_identity" => naming.and_then(|naming| naming.identity).map(identity),
        "candidates" => naming.map(|naming| words::count(naming.candidates.len() as u64)),
        _ => naming
            .and_then(|naming| naming.taxonomy.lowest())
            .map(literal),
    })
}
