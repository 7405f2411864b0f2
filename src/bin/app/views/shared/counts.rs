//! The number of OTUs by threshold.

use otulab::{Threshold, plot::Figure, results as draw};

use crate::{
    lessons,
    state::{Analysis, keys::FLOOR},
    ui::words,
};

/// The chart of OTUs by threshold.
pub fn otu_counts(analysis: &Analysis) -> Option<Figure> {
    Some(draw::otu_counts(
        analysis.results(),
        analysis.rank(),
        &lessons::marks(analysis),
    ))
}

/// The note on ragged ends, while the slider or the best threshold is at 100%.
pub fn ragged_ends(analysis: &Analysis) -> String {
    let marks = analysis.marks();
    let matters = marks.threshold == Threshold::MAX
        || marks
            .best
            .is_some_and(|best| best.threshold == Threshold::MAX);
    draw::ragged_ends(analysis.results(), &marks)
        .filter(|_| matters)
        .unwrap_or_default()
}

/// Offers a lower floor, if the best threshold may lie under the present one.
pub fn floor_offer(analysis: &Analysis) -> String {
    let lower = [940, 900, 850, 800]
        .into_iter()
        .filter_map(Threshold::from_tenths)
        .find(|floor| floor.tenths() + 30 < analysis.floor().tenths());
    let offer = lower
        .filter(|_| analysis.best().is_some_and(|best| best.at_floor))
        .map(|lower| {
            let link = FLOOR.select(lower).link(&format!(
                "Try thresholds down to {}",
                words::threshold(lower)
            ));
            format!(
                "Thresholds below {} were not tried, and one of them may do better. {link}.",
                words::threshold(analysis.floor())
            )
        });
    offer.unwrap_or_default()
}
