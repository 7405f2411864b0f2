//! Values of the barcode gap.

use otulab::{plot::words, results::MeasureGaps};

use super::{Family, Value, run, threshold};
use crate::state::*;

pub const GAP: Family = Family {
    names: &["gap_species", "gaps", "in_gap", "most_in_gap"],
    work: |address, name| Box::pin(gap(address, name)),
};

async fn gap(address: &Address, name: &str) -> Value {
    let gaps = backend().ask(&run(address).await?, MeasureGaps).await?;
    let count = match name {
        "gap_species" => gaps.plotted().count(),
        "gaps" => gaps.with_gap(),
        "in_gap" => gaps.suited(threshold(address)),
        _ => gaps.suited(gaps.best()),
    };
    Ok(Some(words::count(count as u64)))
}
