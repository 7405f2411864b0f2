//! The chart of OTUs by threshold, and sentences about those counts.

use otulab::{Threshold, plot::Figure, results as draw};

use crate::{
    lessons,
    state::Analysis,
    ui::{agreeing, words},
};

/// The chart of OTUs by threshold.
pub fn otu_counts(analysis: &Analysis) -> Option<Figure> {
    let (results, marks) = (analysis.results(), lessons::marks(analysis));
    Some(draw::otu_counts(results, analysis.rank(), &marks))
}

/// A note on sequences that differ only in their ends. It matters only if the slider or the best threshold is
/// at 100%.
pub fn ragged_ends_note(analysis: &Analysis) -> String {
    let marks = analysis.marks();
    let matters = marks.threshold == Threshold::MAX
        || marks
            .best
            .is_some_and(|best| best.threshold == Threshold::MAX);
    draw::ragged_ends_note(analysis.results(), &marks)
        .filter(|_| matters)
        .unwrap_or_default()
}

/// Offers to lower the minimum identity, if the best threshold may lie below it.
pub fn floor_offer(analysis: &Analysis) -> String {
    let lower = [940, 900, 850, 800]
        .into_iter()
        .filter_map(Threshold::from_tenths)
        .find(|floor| floor.tenths() + 30 < analysis.floor().tenths());
    let is_at_floor = analysis.best().is_some_and(|best| best.at_floor);
    let Some(lower) = lower.filter(|_| is_at_floor) else {
        return String::new();
    };
    let [floor, lowest] = [analysis.floor(), lower].map(words::threshold);
    format!(
        "Thresholds below {floor} were not tried, and the best threshold may be among them. [Try thresholds down to \
         {lowest}](?floor={lower})."
    )
}

/// Says of a number of species that they are matched. It follows that number in a sentence.
pub fn are_matched(species: impl TryInto<u64>) -> &'static str {
    let singular = "has exactly one OTU to itself";
    agreeing(species, singular, "have exactly one OTU to themselves")
}
