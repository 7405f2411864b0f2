//! The default floor suits 16S. Another marker may need a lower one.

use crate::{Message, plot::words, results::prelude::*, span::Coverage};

/// The floors that are tried after the default, in tenths.
const LOWER: [u16; 6] = [940, 920, 900, 850, 800, 700];

impl Pipeline<'_> {
    /// The same run with a floor that no optimum sits on, if it is of another marker than 16S and has the
    /// default floor. Then it also says what was done.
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
            let optima = analysis
                .optima(self.progress)?
                .cells
                .iter()
                .filter_map(|it| it.2);
            // Nothing under the floor can beat a perfect score.
            let is_stuck = optima
                .into_iter()
                .any(|it| it.at_floor && it.value < 1.0 - super::ROUNDING);
            let lower = run.with(|it| it.floor = floor);
            if !is_stuck || matches!(lower.analysis(), Err(Error::TooLarge(_))) {
                break;
            }
            run = lower;
        }
        let [from, to] = [self, &run].map(|it| words::threshold(it.settings.floor));
        let note = (from != to).then(|| format!("A best threshold sat on the default floor of {from}, so the floor is lowered to {to}.").into());
        Ok((run, note))
    }
}
