//! Lowers the floor (the minimum identity) for genes that vary more than 16S.

use crate::{Message, plot::words, results::prelude::*, span::Coverage};

/// The floors to try after the default, in tenths of a percent.
const LOWER: [u16; 6] = [940, 920, 900, 850, 800, 700];

impl Pipeline<'_> {
    /// Lowers the floor until no best threshold falls on it, and returns the new run with a note for the user.
    /// This applies only to genes other than 16S, and only if the floor is the default.
    pub fn with_floor_under_optima(&self) -> Result<(Self, Option<Message>)> {
        let (dataset, mut run) = (self.dataset()?, self.clone());
        if dataset.coverage != Coverage::Not16S
            || dataset.why_no_optimum().is_some()
            || self.settings.floor != Threshold::DEFAULT_FLOOR
        {
            return Ok((run, None));
        }
        for floor in LOWER.into_iter().filter_map(Threshold::from_tenths) {
            let analysis = run.analysis()?;
            let cells = &analysis.optima(self.progress)?.cells;
            let mut optima = cells.iter().filter_map(|(_, _, optimum)| *optimum);
            // A lower threshold cannot beat a perfect score.
            let is_stuck = optima.any(|best| best.at_floor && best.value < 1.0 - super::ROUNDING);
            let lower = run.with(|settings| settings.floor = floor);
            if !is_stuck || matches!(lower.analysis(), Err(Error::TooLarge(_))) {
                break;
            }
            run = lower;
        }
        let [from, to] = [self, &run].map(|run| words::threshold(run.settings.floor));
        let note = format!(
            "The minimum identity was lowered from {from} to {to}, because a best threshold may be below {from}."
        );
        Ok((run, (from != to).then(|| note.into())))
    }
}
