//! How well the odds hold on labelled data, whose labels the model does not see.

use crate::{results::prelude::*, sets::pairs_among, settings::Sampling};

/// The pairs that were given about one probability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tenth {
    pub pairs: u64,
    pub conspecific: u64,
    /// The sum of their probabilities.
    pub expected: f64,
}

/// Predicted against observed, over the labelled pairs at 97% or more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub sampling: Sampling,
    /// By rising probability.
    pub tenths: [Tenth; 10],
    /// The mean squared error: 0 is perfect, and saying 50% throughout gives 0.25.
    pub brier: f64,
}

impl Calibration {
    /// `from to pairs conspecific predicted observed`.
    pub fn table(&self) -> Table {
        let rows = (0..).zip(self.tenths).map(
            |(
                at,
                Tenth {
                    pairs,
                    conspecific,
                    expected,
                },
            )| {
                let [from, to] = [at, at + 1].map(|it| Cell::Number {
                    value: f64::from(it) / 10.0,
                    decimals: 1,
                });
                let share = |sum: f64| Cell::score((pairs > 0).then(|| sum / pairs as f64));
                [
                    from,
                    to,
                    pairs.into(),
                    conspecific.into(),
                    share(expected),
                    share(conspecific as f64),
                ]
            },
        );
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

/// Sets the odds of a dataset's pairs against its known species. Isolates count by pairs of records. A
/// community counts by distinct sequences, which are conspecific if some species has both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibrate;

impl Query for Calibrate {
    type Answer = Calibration;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Calibration> {
        let pipeline = pipeline.with(|it| it.rank = Rank::Species);
        pipeline
            .named(false)
            .dataset()?
            .check_labels("test the probabilities on")?;
        let estimator = pipeline.estimator()?;
        let (analysis, mut tenths, mut errors) =
            (estimator.analysis(), [Tenth::default(); 10], 0.0);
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
                    Sampling::Community => all.map(|it| u64::from(a != b && it > 0)),
                };
                let probability = estimator.context_or([a, b], identity).probability().value;
                let tenth = &mut tenths[((10.0 * probability) as usize).min(9)];
                tenth.pairs += pairs;
                tenth.conspecific += conspecific;
                tenth.expected += probability * pairs as f64;
                errors += conspecific as f64 * (1.0 - probability).powi(2)
                    + (pairs - conspecific) as f64 * probability.powi(2);
            }
        }
        match tenths.iter().map(|it| it.pairs).sum::<u64>() {
            0 => Err(Error::unsuitable(
                "No two labelled sequences are 97% identical, so there is nothing to test.",
            )),
            pairs => Ok(Calibration {
                sampling,
                tenths,
                brier: errors / pairs as f64,
            }),
        }
    }
}
