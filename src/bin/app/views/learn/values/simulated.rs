//! Values of the read simulator.

use otulab::{
    plot::words,
    reads::{Class, Mock},
    results::{Run, Simulate},
};

use super::{Family, Value};
use crate::{state::*, views::learn::simulator};

pub const SIMULATED: Family = Family {
    names: &[
        "mixed",
        "reads",
        "naive",
        "uparse",
        "zotus",
        "spurious",
        "spurious_zotus",
        "read_ratio",
    ],
    work: |address, name| Box::pin(simulated(address, name)),
};

async fn simulated(address: &Address, name: &str) -> Value {
    let recipe = simulator::recipe(address);
    let trial = backend().ask(&Run::default(), Simulate { recipe }).await?;
    let [naive, uparse, zotus] = &trial.mocks;
    let otus = |mock: &Mock| mock.verdicts.len() as u64;
    let reads = || trial.shares.iter().map(|share| share.reads);
    let count = match name {
        "mixed" => Some(trial.shares.len() as u64),
        "reads" => Some(trial.reads),
        "naive" => Some(otus(naive)),
        "uparse" => Some(otus(uparse)),
        "zotus" => Some(otus(zotus)),
        "spurious" => Some(otus(naive) - naive.count(Class::Exact)),
        "spurious_zotus" => Some(otus(zotus) - zotus.count(Class::Exact)),
        _ => (reads().max().zip(reads().min()))
            .and_then(|(most, least)| (most + least / 2).checked_div(least)),
    };
    Ok(count.map(words::count))
}
