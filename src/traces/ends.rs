//! Finds the ends of a read that differ from the nearest type strain much more than the middle of the read does.
//!
//! Each base gets a log-likelihood ratio for "this is noise" against "this is like the middle". The stretch with
//! the lowest sum is the core of the read. An end outside the core is cut off if its own sum is high enough.

use std::ops::Range;

use libm::log;

use super::trace::highest_sum;
use crate::{
    Arrange,
    align::{Alignment, Column},
};

/// What an end that does not belong looks like.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// The fraction of its bases that differ from the type strain.
    rate: f64,
    /// The log-likelihood ratio that an end must exceed to be cut off.
    evidence: f64,
    /// Whether a base that cannot be checked counts as a difference.
    counts_unknown: bool,
}

impl Noise {
    /// Poor base calls, in a read with no quality scores. Little evidence is needed, because a needless cut is
    /// cheap.
    pub const ERRORS: Self = Self {
        rate: 0.15,
        evidence: 2.0,
        counts_unknown: true,
    };
    /// Good base calls from another molecule, such as a second PCR product. The most variable region of a new
    /// genus reaches only about half of this evidence.
    pub const FOREIGN: Self = Self {
        rate: 0.5,
        evidence: 80.0,
        counts_unknown: false,
    };
}

/// How many extra bases are cut with a noisy end, because its innermost errors are too sparse to detect.
const MARGIN: usize = 20;

/// Says whether each base of a read differs, or `None` if that is unknown. The read is the first sequence of
/// `alignment`.
pub(super) fn differences(alignment: &Alignment, noise: Noise) -> Vec<Option<bool>> {
    let (mut differs, mut follows_gap) = (Vec::new(), false);
    for (column, ..) in alignment.columns() {
        match column {
            Column::OverhangB | Column::OnlyB => {}
            Column::Ambiguous | Column::OverhangA => {
                differs.push(noise.counts_unknown.then_some(true))
            }
            _ => differs.push(Some(follows_gap || column != Column::Match)),
        }
        follows_gap = column == Column::OnlyB;
    }
    differs
}

/// The fraction of these bases that are known to differ.
pub(super) fn difference_rate(differs: &[Option<bool>]) -> f64 {
    let count = differs.iter().filter(|&&base| base == Some(true)).count();
    count as f64 / differs.len() as f64
}

/// The bases of a read that are left once its noisy ends are cut off.
pub(super) fn like_the_middle(alignment: &Alignment, noise: Noise) -> Range<usize> {
    let differs = differences(alignment, noise);
    let fifth = differs.len().div_ceil(5).max(1);
    let mut fifths = Vec::from_iter(differs.chunks(fifth).map(difference_rate));
    fifths.arrange_by(f64::total_cmp);
    let middle = fifths.get(2).map_or(1.0, |rate| rate.max(0.005));
    if middle > 0.25 {
        return 0..differs.len();
    }
    let rate = noise.rate.max(3.0 * middle);
    let weights = [log((1.0 - rate) / (1.0 - middle)), log(rate / middle)];
    let weight = |base: &Option<bool>| base.map_or(0.0, |differs| weights[usize::from(differs)]);
    let weights = Vec::from_iter(differs.iter().map(weight));
    let core = highest_sum(weights.iter().map(|weight| -weight));
    let is_noise = |end: Range<usize>| weights[end].iter().sum::<f64>() > noise.evidence;
    let start = if is_noise(0..core.start) {
        core.start + MARGIN
    } else {
        0
    };
    let end = if is_noise(core.end..weights.len()) {
        core.end.saturating_sub(MARGIN)
    } else {
        weights.len()
    };
    start.min(end)..end
}
