//! The logistic regression that turns the terms of a pair into a probability.
//!
//! `scripts/model/fit.py` writes the table of coefficients. Each row is a term or a product of terms, with
//! its coefficient in each of the [`FITS`]. A row also gives its mean and its highest value in the training
//! data.

use std::sync::LazyLock;

use super::terms::{Evidence, TERMS, Terms};
use crate::settings::Sampling;

/// The number of fits. The first uses all communities, and each of the other ten favours one kind of
/// community.
pub(super) const FITS: usize = 11;

/// The fit for one way of sampling and one length of sequence.
struct Model {
    sampling: Sampling,
    length: f64,
    highest: Terms,
    typical: Terms,
    rows: Vec<Row>,
}

/// A term, or a product of terms.
struct Row {
    /// The terms to multiply.
    factors: Vec<usize>,
    mean: f64,
    coefficients: [f64; FITS],
}

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    const VALID: &str = "a test reads the model";
    let lines = include_str!("../../assets/reference/model.tsv").lines();
    let lines = Vec::from_iter(lines.skip(1).map(|line| Vec::from_iter(line.split('\t'))));
    let number = |text: &str| text.parse::<f64>().expect(VALID);
    let term = |name| TERMS.iter().position(|term| term.0 == name).expect(VALID);
    let row = |cells: &Vec<&'static str>| Row {
        factors: cells[2].split('*').map(term).collect(),
        mean: number(cells[3]),
        coefficients: std::array::from_fn(|fit| number(cells[5 + fit])),
    };
    let model = |lines: &[Vec<&'static str>]| {
        let column = |at: usize| {
            Terms(TERMS.map(|term| {
                lines
                    .iter()
                    .find(|cells| cells[2] == term.0)
                    .map_or(0.0, |cells| number(cells[at]))
            }))
        };
        Model {
            sampling: lines[0][0].parse().expect(VALID),
            length: number(lines[0][1]),
            typical: column(3),
            highest: column(4),
            rows: lines.iter().map(row).collect(),
        }
    };
    lines.chunk_by(|a, b| a[..2] == b[..2]).map(model).collect()
});

/// The logit of the probability under each fit. For a length between V4 and the whole gene, the two models
/// are mixed. The terms of any `ignored` evidence are set to their typical values.
pub(super) fn logits(
    terms: &Terms,
    sampling: Sampling,
    length: u32,
    ignored: &[Evidence],
) -> [f64; FITS] {
    let mut models = MODELS.iter().filter(|model| model.sampling == sampling);
    let (short, long) = (models.next().zip(models.next())).expect("a test reads the model");
    let share =
        libm::log(f64::from(length.max(1)) / short.length) / libm::log(long.length / short.length);
    let share = share.clamp(0.0, 1.0);
    let mut logits = [0.0; FITS];
    for (model, weight) in [(short, 1.0 - share), (long, share)]
        .into_iter()
        .filter(|mix| mix.1 > 0.0)
    {
        // The probability must keep falling with distance. The other terms are capped at the highest value in
        // the training data.
        let values: [f64; TERMS.len()] = std::array::from_fn(|at| match TERMS[at].1 {
            Evidence::Identity => terms.0[at],
            evidence if ignored.contains(&evidence) => model.typical.0[at],
            _ => terms.0[at].min(model.highest.0[at]),
        });
        for row in &model.rows {
            // The terms are correlated, so the mean of their product is not the product of their means.
            let value = match row.factors.iter().all(|&at| ignored.contains(&TERMS[at].1)) {
                true => row.mean,
                false => row.factors.iter().map(|&at| values[at]).product(),
            };
            for (logit, coefficient) in logits.iter_mut().zip(row.coefficients) {
                *logit += coefficient * (weight * value);
            }
        }
    }
    logits
}
