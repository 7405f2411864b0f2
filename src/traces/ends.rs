//! Finds the ends of a read that differ from its nearest type strain as its middle does not.
//!
//! Each base is evidence for "noise" against "like the middle", as the logarithm of a likelihood ratio.
//! What lies outside the stretch with the lowest sum is cut, if its own sum is high enough.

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
    /// The share of its bases that differ.
    rate: f64,
    /// The least evidence for a cut.
    evidence: f64,
    /// Whether a base that cannot be checked speaks for noise.
    is_wary: bool,
}

impl Noise {
    /// Poor calls, in a read that has no qualities to tell them by. Little is lost by a needless cut.
    pub const ERRORS: Self = Self {
        rate: 0.15,
        evidence: 2.0,
        is_wary: true,
    };
    /// Good calls of something else, such as a second PCR product. The most variable region of a new
    /// genus gives about half this evidence.
    pub const FOREIGN: Self = Self {
        rate: 0.5,
        evidence: 80.0,
        is_wary: false,
    };
}

/// How many more bases go with a noisy end, whose last errors lie too far apart to show.
const MARGIN: usize = 20;

/// For each base of a read, which is the first sequence of `alignment`: whether it differs, if that can be told.
pub(super) fn differences(alignment: &Alignment, noise: Noise) -> Vec<Option<bool>> {
    let (mut differs, mut follows_gap) = (Vec::new(), false);
    for (column, ..) in alignment.columns() {
        match column {
            Column::OverhangB | Column::OnlyB => {}
            Column::Ambiguous | Column::OverhangA => differs.push(noise.is_wary.then_some(true)),
            _ => differs.push(Some(follows_gap || column != Column::Match)),
        }
        follows_gap = column == Column::OnlyB;
    }
    differs
}

/// The bases to keep of such a read.
pub(super) fn like_the_middle(alignment: &Alignment, noise: Noise) -> Range<usize> {
    let differs = differences(alignment, noise);
    let share = |part: &[Option<bool>]| {
        part.iter().filter(|it| **it == Some(true)).count() as f64 / part.len() as f64
    };
    let mut fifths = Vec::from_iter(differs.chunks(differs.len().div_ceil(5).max(1)).map(share));
    fifths.arrange_by(f64::total_cmp);
    let middle = fifths.get(2).map_or(1.0, |it| it.max(0.005));
    if middle > 0.25 {
        return 0..differs.len();
    }
    let rate = noise.rate.max(3.0 * middle);
    let weights = [log((1.0 - rate) / (1.0 - middle)), log(rate / middle)];
    let weights = Vec::from_iter(
        differs
            .iter()
            .map(|it| it.map_or(0.0, |it| weights[usize::from(it)])),
    );
    let core = highest_sum(weights.iter().map(|it| -it));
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
