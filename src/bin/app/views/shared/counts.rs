//! The number of OTUs by threshold.

use otulab::{Threshold, plot::Figure, results as draw};

use crate::{lessons, state::Analysis};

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
