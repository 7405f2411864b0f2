//! What a study's samples say, in sentences of [prose](crate::plot::prose).

use super::Samples;
use crate::{
    plot::{prose::literal, words},
    results::prelude::*,
};

/// A change of R² by this much is a change of the conclusions.
const NOTABLE_SHIFT: f64 = 0.05;

impl Samples {
    /// What R² assumes.
    pub const CAVEAT: &str = "R² also grows with the number of groups, and with a difference in their spread. A P-value \
        for it would take the samples to be independent, which those of one subject or site are not, so none is given.";

    /// What a threshold changes.
    pub fn finding(&self, threshold: Threshold) -> Option<String> {
        let (now, before, at) = (
            self.at(threshold)?,
            &self.unclustered,
            words::at(self.method, threshold),
        );
        let loss = words::percent(1.0 - now.mean_richness() / before.mean_richness());
        // The order is no steadier than the least steady of richness, the Shannon index and the distances.
        let least = now.agreement.into_iter().flatten().reduce(f64::min);
        let shift = now
            .r_squared
            .zip(before.r_squared)
            .map_or(0.0, |(now, before)| (now - before).abs());
        let verdict = match least {
            None => "",
            Some(0.95..) if shift < NOTABLE_SHIFT => "**No, the conclusions barely change.** ",
            Some(0.8..) if shift < 2.0 * NOTABLE_SHIFT => {
                "**Yes, the conclusions change a little.** "
            }
            Some(_) => "**Yes, the conclusions change.** ",
        };
        let order = least.map(|least| match least {
            0.95.. => ", but the samples keep their order",
            0.8.. => ", and some samples change their order",
            _ => ", and the order of the samples changes a lot",
        });
        let groups = (self
            .sample_set
            .column
            .as_ref()
            .zip(now.r_squared.zip(before.r_squared)))
        .map(|(column, (now, before))| {
            format!(
                " Grouping by {} explains {} of their variation, against {} without clustering.",
                literal(column),
                words::percent(now),
                words::percent(before)
            )
        });
        if now.richness == before.richness && now.distance == before.distance {
            return Some(format!(
                "**No, nothing changes.** {at} every sample keeps all of its richness.{}",
                groups.unwrap_or_default()
            ));
        }
        Some(format!(
            "{verdict}{at} a sample loses {loss} of its richness{}.{}",
            order.unwrap_or_default(),
            groups.unwrap_or_default()
        ))
    }
}
