//! What a study's samples say, in sentences of [prose](crate::plot::prose).

use super::Samples;
use crate::{
    plot::{prose::literal, words},
    results::prelude::*,
};

impl Samples {
    /// What R² assumes.
    pub const CAVEAT: &str = "R² also grows with the number of groups, and with a difference in their spread. A P-value \
        for it would take the samples to be independent, which those of one subject or site are not, so none is given.";

    /// What a threshold changes.
    pub fn finding(&self, threshold: Threshold) -> Option<String> {
        let (now, before, at) = (
            self.at(threshold)?,
            &self.unclustered,
            words::threshold(threshold),
        );
        if now.richness == before.richness && now.distance == before.distance {
            return Some(format!(
                "At {at} **nothing changes**: no two sequences of these samples are merged in a way that shows."
            ));
        }
        let loss = words::percent(1.0 - now.mean_richness() / before.mean_richness());
        // The order is no steadier than the least steady of the three.
        let order = now
            .agreement
            .into_iter()
            .flatten()
            .reduce(f64::min)
            .map(|least| {
                let change = match least {
                    1.0.. => "stays the same",
                    0.95.. => "barely changes",
                    0.8.. => "changes a little",
                    _ => "changes much",
                };
                format!(", and the order of samples **{change}**")
            });
        let groups = (self
            .sample_set
            .column
            .as_ref()
            .zip(now.r_squared.zip(before.r_squared)))
        .map(|(column, (now, before))| {
            format!(
                " Grouping by {} explains **{}** of their variation, against {} unclustered.",
                literal(column),
                words::percent(now),
                words::percent(before)
            )
        });
        Some(format!(
            "At {at} a sample loses **{loss}** of its richness{}.{}",
            order.unwrap_or_default(),
            groups.unwrap_or_default()
        ))
    }
}
