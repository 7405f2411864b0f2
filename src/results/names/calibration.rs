//! Tests the predicted probabilities on labelled data. The model does not see the labels.

use crate::{results::prelude::*, sets::pairs_among, settings::Sampling};

/// The pairs whose predicted probability falls in one tenth of the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProbabilityBin {
    pub pairs: u64,
    pub conspecific: u64,
    /// The sum of their probabilities.
    pub expected: f64,
}

/// The predicted and observed fractions of conspecific pairs, over all labelled pairs that are at least 97%
/// identical.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub sampling: Sampling,
    /// In order of ascending probability.
    pub tenths: [ProbabilityBin; 10],
    /// The mean squared error. A perfect prediction scores 0, and predicting 50% for every pair scores 0.25.
    pub brier: f64,
}

impl ProbabilityBin {
    /// The predicted and the observed fraction of conspecific pairs, or `None` if the bin is empty.
    pub(super) fn fractions(self) -> Option<[f64; 2]> {
        let sums = [self.expected, self.conspecific as f64];
        (self.pairs > 0).then(|| sums.map(|sum| sum / self.pairs as f64))
    }
}

impl Calibration {
    pub fn table(&self) -> Table {
        let rows = (0..).zip(self.tenths).map(|(at, bin)| {
            let [from, to] = [at, at + 1].map(|edge| Cell::Number {
                value: f64::from(edge) / 10.0,
                decimals: 1,
            });
            let [predicted, observed] =
                [0, 1].map(|side| Cell::score(bin.fractions().map(|both| both[side])));
            [
                from,
                to,
                bin.pairs.into(),
                bin.conspecific.into(),
                predicted,
                observed,
            ]
        });
        Table::new(
            [
                "from",
                "to",
                "pairs",
                "conspecific",
                "predicted",
                "observed",
            ],
            rows,
        )
    }
}

/// Compares the predicted probabilities of a dataset's pairs with its known species. For isolates, every pair
/// of records counts. For a community, every pair of distinct sequences counts once, and is conspecific if
/// some species has both sequences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibrate;

impl Query for Calibrate {
    type Answer = Calibration;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Calibration> {
        let pipeline = pipeline.with(|settings| settings.rank = Rank::Species);
        pipeline
            .named(false)
            .dataset()?
            .check_labels("test the probabilities on")?;
        let estimator = pipeline.estimator()?;
        let (analysis, mut tenths, mut errors) =
            (estimator.analysis(), [ProbabilityBin::default(); 10], 0.0);
        let (truth, sampling) = (analysis.truth(), estimator.sampling);
        for b in 0..analysis.dataset().sequences.len() as u32 {
            pipeline.progress.advance(0)?;
            for ([a, b], identity) in analysis.pairs_of(b, Threshold::CONVENTIONAL) {
                let count = |x: u32, y: u32| {
                    if a == b {
                        pairs_among(x.into())
                    } else {
                        u64::from(x) * u64::from(y)
                    }
                };
                let within = |x: &(u32, u32)| {
                    Some(count(
                        x.1,
                        truth.species_of(b).iter().find(|y| y.0 == x.0)?.1,
                    ))
                };
                let all = [
                    count(truth.records_of(a), truth.records_of(b)),
                    truth.species_of(a).iter().filter_map(within).sum(),
                ];
                let [pairs, conspecific] = match sampling {
                    Sampling::Isolates => all,
                    Sampling::Community => all.map(|count| u64::from(a != b && count > 0)),
                };
                let probability = estimator.context_or([a, b], identity).probability().value;
                let bin = &mut tenths[((10.0 * probability) as usize).min(9)];
                bin.pairs += pairs;
                bin.conspecific += conspecific;
                bin.expected += probability * pairs as f64;
                errors += conspecific as f64 * (1.0 - probability).powi(2)
                    + (pairs - conspecific) as f64 * probability.powi(2);
            }
        }
        match tenths.iter().map(|bin| bin.pairs).sum::<u64>() {
            0 => Err(Error::unsuitable(
                "The probabilities cannot be tested, because no two labelled sequences are at least 97% identical.",
            )),
            pairs => Ok(Calibration {
                sampling,
                tenths,
                brier: errors / pairs as f64,
            }),
        }
    }
}
