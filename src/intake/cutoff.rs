//! How far down a sparse distance matrix can be trusted. No such file states it.

use super::distances::Matrix;
use crate::{Threshold, identity::Identity, input::Cutoff, sets::DisjointSets};

/// In tenths: a matrix that ends here may be one of mothur's usual cutoff of 0.03.
const USUAL: std::ops::Range<u16> = 970..975;

impl Cutoff {
    /// A program lists either all pairs down to a cutoff or, like the `dist` export, all pairs
    /// inside the groups that are linked at one. Those reach far lower than the cutoff.
    pub(super) fn new(matrix: &Matrix, stated: Option<Threshold>) -> Self {
        let exactly = |certain| Self {
            certain,
            likely: certain,
        };
        if let Some(stated) = stated {
            return exactly(stated);
        }
        let identities = matrix.pairs.iter().map(|pair| pair.identity);
        let lowest = identities.min().unwrap_or(Identity::FULL);
        let rounded_up = (1000 * u64::from(lowest.matches())).div_ceil(lowest.columns().into());
        let certain = Threshold::from_tenths(rounded_up as u16).unwrap_or(Threshold::MIN);

        let listed = matrix.pairs.len() as u64;
        if linked(matrix, 0) == listed {
            let higher: Vec<Threshold> = certain.and_above().collect();
            let whole = higher.partition_point(|at| linked(matrix, at.tenths()) == listed);
            exactly(higher[whole.saturating_sub(1)])
        } else if USUAL.contains(&certain.tenths()) && !stops_short(matrix) {
            let likely = Threshold::CONVENTIONAL;
            Self { certain, likely }
        } else {
            exactly(certain)
        }
    }
}

/// Whether a matrix was evidently cut before 0.03. Distances rise in steps, of 0.004 for a letter
/// of V4, so one that was cut at 0.03 ends within a step of it.
fn stops_short(matrix: &Matrix) -> bool {
    // In ten-thousandths. The steps that count are those that end past `NEAR`.
    const NEAR: usize = 200;
    const END: usize = 300;
    let mut is_listed = [false; END + 1];
    for pair in &matrix.pairs {
        let (differences, columns) = (pair.identity.differences(), pair.identity.columns());
        let distance = (10_000 * u64::from(differences)).div_ceil(columns.into());
        is_listed[END.min(distance as usize)] = true;
    }
    let (mut last, mut step) = (0, 0);
    for distance in (0..=END).filter(|&distance| is_listed[distance]) {
        if distance > NEAR {
            step = step.max(distance - last);
        }
        last = distance;
    }
    last + step < END
}

/// How many pairs lie inside the groups that identities of at least so many tenths link.
fn linked(matrix: &Matrix, tenths: u16) -> u64 {
    let mut groups = DisjointSets::new(matrix.names.len());
    for pair in &matrix.pairs {
        if pair.identity.tenths() >= tenths {
            groups.join(pair.a, pair.b);
        }
    }
    groups.pairs_within()
}
