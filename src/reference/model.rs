//! The logistic regression that turns the terms of a pair into a probability.
//!
//! `scripts/model/fit.py` writes its table. A row is a term, or a product of terms, with the range and
//! the mean that it had in the fit, and its coefficient in each of the [`FITS`].

use std::sync::LazyLock;

use crate::settings::Sampling;

/// The fit to all communities, and then those to each kind with its genera resampled.
pub const FITS: usize = 21;

/// What is known of a pair, in the order of [`NAMES`](Self::NAMES). An unknown term is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Terms(pub [f64; Self::NAMES.len()]);

impl Terms {
    /// `docs/naming.md` says what each is.
    pub const NAMES: [&str; 14] = [
        "one",
        "distance",
        "root",
        "same",
        "overlap",
        "ties",
        "candidates",
        "far",
        "near",
        "apart",
        "partners",
        "closer",
        "crowd",
        "density",
    ];
}

struct Row {
    factors: Vec<usize>,
    low: f64,
    centre: f64,
    high: f64,
    coefficients: [f64; FITS],
}

/// The rows for one way of sampling and one length of sequence.
struct Model {
    sampling: Sampling,
    length: f64,
    rows: Vec<Row>,
}

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    const VALID: &str = "a test reads the model";
    let lines = include_str!("../../assets/reference/model.tsv").lines();
    let lines = Vec::from_iter(lines.skip(1).map(|line| Vec::from_iter(line.split('\t'))));
    let number = |text: &str| text.parse::<f64>().expect(VALID);
    let term = |name| Terms::NAMES.iter().position(|it| *it == name).expect(VALID);
    let row = |cells: &Vec<&'static str>| Row {
        factors: cells[2].split('*').map(term).collect(),
        low: number(cells[3]),
        centre: number(cells[4]),
        high: number(cells[5]),
        coefficients: std::array::from_fn(|fit| number(cells[6 + fit])),
    };
    let model = |lines: &[Vec<&'static str>]| Model {
        sampling: lines[0][0].parse().expect(VALID),
        length: number(lines[0][1]),
        rows: lines.iter().map(row).collect(),
    };
    lines.chunk_by(|a, b| a[..2] == b[..2]).map(model).collect()
});

/// The probability by each fit. Between the lengths of V4 and of the whole gene, their log odds are
/// mixed. A term is held to the range that it was fitted on, and an unknown one is taken as its mean.
pub(super) fn probabilities(terms: &Terms, sampling: Sampling, length: u32) -> [f64; FITS] {
    let mut models = MODELS.iter().filter(|it| it.sampling == sampling);
    let (short, long) = (models.next().zip(models.next())).expect("a test reads the model");
    let share =
        libm::log(f64::from(length.max(1)) / short.length) / libm::log(long.length / short.length);
    let mut logits = [0.0; FITS];
    for (model, weight) in [(short, 1.0 - share), (long, share)] {
        for row in model.rows.iter().filter(|_| weight > 0.0) {
            let value: f64 = row.factors.iter().map(|&it| terms.0[it]).product();
            let value = weight.min(1.0) * (value.clamp(row.low, row.high) - row.centre);
            for (logit, coefficient) in logits.iter_mut().zip(row.coefficients) {
                *logit += if value.is_nan() {
                    0.0
                } else {
                    coefficient * value
                };
            }
        }
    }
    logits.map(|it| 1.0 / (1.0 + libm::exp(-it)))
}
