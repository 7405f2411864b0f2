//! Infers the identity down to which a sparse distance matrix lists every pair. The file never says.

use super::distances::Matrix;
use crate::{Threshold, identity::Identity, input::Cutoff, sets::DisjointSets};

/// In tenths of a percent. A matrix whose lowest identity is in this range may have been cut at mothur's usual
/// distance of 0.03.
const USUAL: std::ops::Range<u16> = 970..975;

impl Cutoff {
    /// Most programs list all pairs down to a cutoff. Others, like the `dist` export, list all pairs inside the
    /// groups that are linked at the cutoff, and some of those pairs are far below the cutoff.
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

/// Whether a matrix was clearly cut at a distance below 0.03. Distances rise in steps (0.004 for one base of
/// V4), so a matrix that was cut at 0.03 ends within one step of 0.03.
fn stops_short(matrix: &Matrix) -> bool {
    // Distances are in ten-thousandths. Only the steps that end above `NEAR` are measured.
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

/// Counts the pairs inside the single-linkage groups at a threshold, which is in tenths of a percent.
fn linked(matrix: &Matrix, tenths: u16) -> u64 {
    let mut groups = DisjointSets::new(matrix.names.len());
    for pair in &matrix.pairs {
        if pair.identity.tenths() >= tenths {
            groups.join(pair.a, pair.b);
        }
    }
    groups.pairs_within()
}
