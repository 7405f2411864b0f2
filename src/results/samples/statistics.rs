//! Spearman's rank correlation and PERMANOVA's R².

use super::{Sample, bray_curtis::pairs};

/// The ranks of the values, centred on zero. Tied values get their mean rank.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
    // The values are never negative, so sorting their bits sorts the values.
    let mut order = Vec::from_iter(values.iter().map(|value| value.to_bits()).zip(0..));
    order.sort_unstable();
    let (mut ranks, mut before) = (vec![0.0; values.len()], 0);
    for run in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = (2 * before + run.len()) as f64 / 2.0 - values.len() as f64 / 2.0;
        run.iter()
            .for_each(|tied: &(u64, usize)| ranks[tied.1] = rank);
        before += run.len();
    }
    ranks
}

/// Spearman's correlation of two lists of [`ranks`]. It needs at least three values that are not all equal.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let product = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let scale = libm::sqrt(product(a, a) * product(b, b));
    (a.len() > 2 && scale > 0.0).then(|| product(a, b) / scale)
}

/// PERMANOVA's R² (Anderson 2001), over the samples that have a group. It needs at least two groups, and one
/// of them must have two samples.
pub(super) fn r_squared(samples: &[Sample], groups: usize, distances: &[f64]) -> Option<f64> {
    let (mut sizes, mut within, mut total) = (vec![0_u32; groups], vec![0.0; groups], 0.0);
    for group in samples.iter().filter_map(|sample| sample.group) {
        sizes[group] += 1;
    }
    for ((a, b), distance) in pairs(samples.len()).zip(distances) {
        if let Some((x, y)) = samples[a].group.zip(samples[b].group) {
            total += distance * distance;
            within[x] += if x == y { distance * distance } else { 0.0 };
        }
    }
    let all: u32 = sizes.iter().sum();
    let within: f64 = within
        .iter()
        .zip(&sizes)
        .map(|(sum, &size)| sum / f64::from(size))
        .sum();
    (groups > 1 && all as usize > groups && total > 0.0)
        .then(|| 1.0 - within * f64::from(all) / total)
}
