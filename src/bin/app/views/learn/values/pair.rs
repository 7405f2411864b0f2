//! Values of two sequences: those that are typed in the step, or two records.

use otulab::{
    plot::words::{self, identity},
    results::{Compare, Comparison},
    settings::{Definition, Region},
};

use super::{Family, Value, run};
use crate::{state::*, views::shared::selection};

pub const PAIR: Family = Family {
    names: &[
        "identity",
        "identity_cdhit",
        "matches",
        "differences",
        "columns",
    ],
    work: |address, name| Box::pin(pair(address, name)),
};

/// Compares the pair that an address names. The flag says whether the pair is from the data, rather than typed.
pub async fn compared(address: &Address) -> Result<(Comparison, bool), Failure> {
    let query = match TYPED.map(|key| address.text(key)) {
        [Some(a), Some(b)] => Compare::Texts([a, b], Region::Whole),
        _ => Compare::Records([selection::of(address), address.text(OTHER)]),
    };
    let is_own = matches!(query, Compare::Records(..));
    Ok((backend().ask(&run(address).await?, query).await?, is_own))
}

async fn pair(address: &Address, name: &str) -> Value {
    let (pair, _) = compared(address).await?;
    let definition: Definition = address.get(IDENTITY).unwrap_or_default();
    let (value, [.., (_, cd_hit)]) = (pair.tally().identity(definition), pair.identities());
    Ok(Some(match name {
        "identity" => identity(value).replace(".0%", "%"),
        "identity_cdhit" => identity(cd_hit).replace(".0%", "%"),
        "matches" => words::count(value.matches().into()),
        "differences" => words::count(value.differences().into()),
        _ => words::count(value.columns().into()),
    }))
}
