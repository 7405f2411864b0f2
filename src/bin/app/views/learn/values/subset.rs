//! Values of the small subset on which the algorithms are compared, and of the table of traits.

use otulab::{
    cluster::Method,
    plot::words::{self, identity},
    results::{MethodComparison, Run, Tree, grouping},
};

use super::{Family, Value, run, threshold};
use crate::{
    state::*,
    views::{learn::traits, otus::algorithms},
};

pub const SUBSET: Family = Family {
    names: &[
        "few",
        "few_otus",
        "few_groups",
        "few_mcc_sw",
        "least",
        "close_pairs",
        "cut",
        "joined",
        "moves",
        "perfect_ways",
        "undefined_ways",
        "tied_ways",
    ],
    work: |address, name| Box::pin(of_subset(address, name)),
};

pub const TRAITS: Family = Family {
    names: &["trait_otus", "traits_shared"],
    work: |address, name| Box::pin(of_traits(address, name)),
};

async fn of_subset(address: &Address, name: &str) -> Value {
    let (run, threshold) = (run(address).await?, threshold(address));
    let comparison = backend()
        .ask(&run, algorithms::query(address, threshold))
        .await?;
    Ok(pick(&comparison, method_of(address), name))
}

fn pick(comparison: &MethodComparison, method: Method, name: &str) -> Option<String> {
    let (subset, trace) = (&comparison.subset, comparison.get(method)?);
    let (result, ways) = (&trace.result, comparison.ways());
    let scores = || ways.iter().map(|way| way.pairs.mcc());
    let scoring = |score| scores().filter(|&other| other == score).count() as u64;
    Some(words::count(match name {
        "few_groups" => return Some(grouping(&result.otus)),
        "few_mcc_sw" => return Some(words::score(result.pairs.mcc())),
        "least" => {
            let identities = subset.pairs().map(|(a, b)| subset.identity(a, b));
            return identities.min()?.map(identity);
        }
        "few" => subset.leaves.len() as u64,
        "few_otus" => result.otus.count() as u64,
        "close_pairs" => result.pairs.alike,
        "cut" => result.pairs.false_negatives(),
        "joined" => result.pairs.false_positives(),
        "moves" => trace.moves.len() as u64,
        _ if ways.is_empty() => return None,
        "perfect_ways" => ways.iter().filter(|way| way.is_perfect()).count() as u64,
        "undefined_ways" => scoring(None),
        _ => scoring(Some(scores().flatten().reduce(f64::max)?)),
    }))
}

async fn of_traits(address: &Address, name: &str) -> Value {
    let Tree {
        subset, dendrogram, ..
    } = backend().ask(&Run::default(), traits::QUERY).await?;
    if name == "trait_otus" {
        let otus = dendrogram.cut(traits::threshold(address))?;
        return Ok(Some(otus.count().to_string()));
    }
    let [a, b] = [address.text(RECORD), address.text(OTHER)].map(|name| {
        subset
            .leaves
            .iter()
            .position(|leaf| Some(&leaf.id) == name.as_ref())
    });
    let shared = a.zip(b).and_then(|(a, b)| subset.identity(a, b));
    Ok(shared.map(|identity| identity.matches().to_string()))
}
