//! Computes the `{values}` that a lesson's text quotes, by asking the worker for the same results that the views
//! show. Start with [`fill`]. Each other file has one or more families of values.

mod estimate;
mod gap;
mod pair;
mod simulated;
mod subset;
mod sweep;

use futures::future::LocalBoxFuture;
use leptos::prelude::untrack;
use otulab::{
    Threshold,
    lesson::{Step, query},
    results::Run,
};

use crate::state::*;

/// Every family of values. `docs/lesson-format.md` lists them too.
const FAMILIES: &[Family] = &[
    sweep::OWN,
    sweep::GENOMES,
    estimate::ESTIMATE,
    gap::GAP,
    pair::PAIR,
    estimate::JUDGED,
    estimate::NAMED,
    subset::SUBSET,
    subset::TRAITS,
    simulated::SIMULATED,
];

/// A value as it is written in a sentence, or `None` if the data has no such value.
type Value = Result<Option<String>, Failure>;

/// Values that come from one query.
struct Family {
    names: &'static [&'static str],
    work: for<'a> fn(&'a Address, &'a str) -> LocalBoxFuture<'a, Value>,
}

/// The dataset of an address. An example is downloaded only if the worker asks for it.
async fn run(address: &Address) -> Result<Run, Failure> {
    let files = match Source::of(address) {
        Source::Example(example) => example.id(),
        source => source.load().await?,
    };
    Ok(Run {
        reference: untrack(own_reference),
        ..Run::new(files, data::settings(address))
    })
}

fn threshold(address: &Address) -> Threshold {
    address.get(THRESHOLD).unwrap_or(Threshold::CONVENTIONAL)
}

/// Fills in a step's values. Each is computed for the address at which the step starts.
pub async fn fill(step: &Step) -> Result<Step, String> {
    let check = |fields: &[&str], query: &str| {
        let mut pairs = query.split('&');
        pairs.try_for_each(|pair| {
            Address::parse(pair)
                .map(drop)
                .map_err(|fault| step.lines.blame(fields, pair.trim_end_matches('='), &fault))
        })
    };
    check(&["set", "case"], &step.set)?;
    step.free
        .iter()
        .try_for_each(|key| check(&["free"], &format!("{key}=")))?;
    let mut values = Vec::new();
    for written in step.values() {
        let blame = |fault: String| step.lines.blame(&[], &format!("{{{written}}}"), &fault);
        let (name, changes) = written
            .trim()
            .split_once(' ')
            .unwrap_or((written.trim(), ""));
        let name = name.to_ascii_lowercase();
        let Some(family) = FAMILIES
            .iter()
            .find(|family| family.names.contains(&name.as_str()))
        else {
            let names: Vec<_> = FAMILIES
                .iter()
                .flat_map(|family| family.names)
                .copied()
                .collect();
            return Err(blame(format!(
                "There is no value “{name}”. Use one of {}.",
                names.join(", ")
            )));
        };
        let address = Address::parse(&format!("{}&{}", step.set, query(changes))).map_err(blame)?;
        // A lesson may be a stranger's, and it could put a value into a link. So it must never see the user's files.
        if matches!(Source::of(&address), Source::Own(_)) {
            return Err("A lesson is not allowed to read a visitor’s own files.".to_owned());
        }
        let value = (family.work)(&address, &name)
            .await
            .map_err(|failure| match failure {
                Failure::Download(_) => failure.to_string(),
                _ => blame(failure.to_string()),
            })?;
        let value = value.ok_or_else(|| {
            blame(format!(
                "The value {{{written}}} cannot be computed for this data."
            ))
        })?;
        values.push((written, value));
    }
    let filled = step.filled(&|written| {
        let value = values.iter().find(|value| value.0 == written);
        value.map(|value| value.1.clone()).unwrap_or_default()
    })?;
    check(&["then"], &filled.then).map(|()| filled)
}
