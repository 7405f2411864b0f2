//! Writes the headline about a study's samples, as [prose](crate::plot::prose).

use super::Samples;
use crate::{
    plot::{prose::literal, words},
    results::prelude::*,
};

/// If R² changes by this much, the conclusions count as changed.
const NOTABLE_SHIFT: f64 = 0.05;

impl Samples {
    pub const CAVEAT: &str = "R² also grows with the number of groups, and when the groups differ in \
        spread. No P-value is given, because the test would assume independent samples. Samples from the same \
        subject or site are not independent.";

    /// Says whether clustering at `threshold` changes the conclusions.
    pub fn finding(&self, threshold: Threshold) -> Option<String> {
        let now = self.at(threshold)?;
        let before = &self.unclustered;
        let at = words::at(self.method, threshold);
        let loss = words::percent(1.0 - now.mean_richness() / before.mean_richness());
        // Judge the order by the lowest of the three correlations: richness, the Shannon index and the
        // distances.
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
            0.95.. => ", but the samples rank almost the same by diversity",
            0.8.. => ", and some samples change rank",
            _ => ", and the ranking of the samples changes a lot",
        });
        let groups = match (&self.sample_set.column, now.r_squared, before.r_squared) {
            (Some(column), Some(now), Some(before)) => format!(
                " The column “{}” explains {} of the variation between samples, compared with {} without clustering.",
                literal(column),
                words::percent(now),
                words::percent(before)
            ),
            _ => String::new(),
        };
        if now.richness == before.richness && now.distance == before.distance {
            return Some(format!(
                "**No, nothing changes.** {at}, every sample keeps all of its richness.{groups}"
            ));
        }
        Some(format!(
            "{verdict}{at}, richness is on average {loss} lower than without clustering{}.{groups}",
            order.unwrap_or_default()
        ))
    }
}
