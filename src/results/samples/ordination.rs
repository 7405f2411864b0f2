//! Computes the first two principal coordinates (Gower 1966), and superimposes one ordination on another.

use linfa_linalg::eigh::{EigValsh, EighInto};
use ndarray::{Array1, Array2};

use super::bray_curtis::pairs;
use crate::results::prelude::*;

/// With more samples than this, the axes are found in a Krylov subspace of this dimension. A full
/// eigendecomposition at every threshold would take seconds.
const SPACE: usize = 80;

/// The variance that an axis explains needs every eigenvalue, which is too slow for more samples than this.
const MOST_WITH_SHARES: usize = 600;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ordination {
    pub points: Vec<[f64; 2]>,
    /// Each axis's eigenvalue divided by the sum of the positive eigenvalues, as in scikit-bio.
    pub explained: Option<[f64; 2]>,
}

impl Ordination {
    /// The sign of an eigenvector is arbitrary, so each axis is oriented to make its most extreme sample
    /// positive.
    pub(super) fn new(samples: usize, distances: &[f64], has_shares: bool) -> Self {
        let mut matrix = Array2::<f64>::zeros((samples, samples));
        for ((a, b), distance) in pairs(samples).zip(distances) {
            matrix[(a, b)] = -distance * distance / 2.0;
            matrix[(b, a)] = matrix[(a, b)];
        }
        let means = Array1::from_iter(matrix.outer_iter().map(|row| row.sum() / samples as f64));
        let mean = means.sum() / samples as f64;
        for ((a, b), cell) in matrix.indexed_iter_mut() {
            *cell += mean - means[a] - means[b];
        }
        let all = (has_shares && samples <= MOST_WITH_SHARES)
            .then(|| matrix.eigvalsh().expect("the matrix is square"));
        let positive = all.map(|values| values.iter().filter(|value| **value > 0.0).sum::<f64>());
        let (basis, small) = match samples > SPACE {
            true => krylov(&matrix),
            false => (Array2::eye(samples), matrix),
        };
        let (values, vectors) = small.eigh_into().expect("the matrix is square");
        let mut order = Vec::from_iter((0..values.len()).filter(|&at| values[at] > 1e-12));
        order.arrange_by(|&a, &b| values[b].total_cmp(&values[a]));
        let mut ordination = Self {
            points: vec![[0.0; 2]; samples],
            explained: positive
                .map(|sum| [0, 1].map(|axis| order.get(axis).map_or(0.0, |&at| values[at] / sum))),
        };
        for (axis, &at) in order.iter().take(2).enumerate() {
            let vector = times(&basis, &vectors.column(at).to_owned());
            let farther = |a: f64, &b: &f64| if b.abs() > a.abs() { b } else { a };
            let scale = libm::sqrt(values[at]).copysign(vector.iter().fold(0.0, farther));
            for (point, coordinate) in ordination.points.iter_mut().zip(&vector) {
                point[axis] = coordinate * scale;
            }
        }
        ordination
    }

    /// The points, rotated and perhaps mirrored to lie closest to `others` (a Procrustes fit without scaling).
    pub fn fitted_onto(&self, others: &Self) -> Vec<[f64; 2]> {
        let fit = |mirror: f64| {
            let both = self.points.iter().zip(&others.points);
            let sums = both.fold([0.0; 2], |[along, across], (&[x, y], &[u, v])| {
                [
                    along + x * u + mirror * y * v,
                    across + x * v - mirror * y * u,
                ]
            });
            (
                libm::hypot(sums[0], sums[1]),
                libm::atan2(sums[1], sums[0]),
                mirror,
            )
        };
        let (plain, mirrored) = (fit(1.0), fit(-1.0));
        let (_, angle, mirror) = if mirrored.0 > plain.0 {
            mirrored
        } else {
            plain
        };
        let (sin, cos) = libm::sincos(angle);
        self.points
            .iter()
            .map(|&[x, y]| [cos * x - sin * mirror * y, sin * x + cos * mirror * y])
            .collect()
    }
}

/// Returns an orthonormal basis that nearly contains the leading eigenvectors, and the matrix in that basis.
/// This is Lanczos's method, with each vector made orthogonal to all earlier ones.
fn krylov(matrix: &Array2<f64>) -> (Array2<f64>, Array2<f64>) {
    let samples = matrix.nrows();
    let fresh = |turn: usize| {
        Array1::from_shape_fn(samples, |at| libm::sin(((at + 1) * (at + turn + 2)) as f64))
    };
    let (mut basis, mut images): (Vec<Array1<f64>>, Vec<Array1<f64>>) = (Vec::new(), Vec::new());
    while basis.len() < SPACE {
        let orthogonal = |mut vector: Array1<f64>| {
            for earlier in basis.iter().chain(&basis) {
                let overlap = earlier.dot(&vector);
                vector.scaled_add(-overlap, earlier);
            }
            let length = libm::sqrt(vector.dot(&vector));
            (length > 1e-9).then(|| vector / length)
        };
        // Two interleaved sequences find both vectors of a double eigenvalue.
        let next = basis
            .len()
            .checked_sub(2)
            .and_then(|at| orthogonal(images[at].clone()));
        let Some(next) = next.or_else(|| orthogonal(fresh(basis.len()))) else {
            break;
        };
        images.push(times(matrix, &next));
        basis.push(next);
    }
    let size = basis.len();
    let small = Array2::from_shape_fn((size, size), |(a, b)| {
        basis[a.max(b)].dot(&images[a.min(b)])
    });
    (
        Array2::from_shape_fn((samples, size), |(row, at)| basis[at][row]),
        small,
    )
}

fn times(matrix: &Array2<f64>, vector: &Array1<f64>) -> Array1<f64> {
    Array1::from_iter(matrix.outer_iter().map(|row| row.dot(vector)))
}
