//! The first two principal coordinates (Gower 1966), and the fit of one such picture onto another.

use nalgebra::{DMatrix, DVector};

use super::bray_curtis::pairs;
use crate::results::prelude::*;

/// With more samples than this, the axes are sought in a Krylov space of this size: a whole
/// decomposition at every threshold would take seconds.
const SPACE: usize = 80;

/// Samples in a plane.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ordination {
    pub points: Vec<[f64; 2]>,
    /// Each axis's eigenvalue, as a share of the sum of all.
    pub explained: [f64; 2],
}

impl Ordination {
    /// Each axis points to the side of its farthest sample.
    pub(super) fn new(samples: usize, distances: &[f64]) -> Self {
        let mut matrix = DMatrix::<f64>::zeros(samples, samples);
        for ((a, b), distance) in pairs(samples).zip(distances) {
            (matrix[(a, b)], matrix[(b, a)]) =
                (-distance * distance / 2.0, -distance * distance / 2.0);
        }
        let (means, mean) = (matrix.column_mean(), matrix.mean());
        let matrix = matrix.map_with_location(|a, b, it| it - means[a] - means[b] + mean);
        let (basis, small) = if samples > SPACE {
            krylov(&matrix)
        } else {
            (DMatrix::identity(samples, samples), matrix.clone())
        };
        let eigen = small.symmetric_eigen();
        let mut order = Vec::from_iter(0..eigen.eigenvalues.len());
        order.arrange_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let mut ordination = Self {
            points: vec![[0.0; 2]; samples],
            explained: [0.0; 2],
        };
        for (axis, &at) in order
            .iter()
            .take(2)
            .enumerate()
            .filter(|it| eigen.eigenvalues[*it.1] > 1e-12)
        {
            let (value, vector) = (
                eigen.eigenvalues[at],
                &basis * eigen.eigenvectors.column(at),
            );
            let scale = libm::sqrt(value).copysign(vector[vector.iamax()]);
            (ordination.points.iter_mut().zip(&vector))
                .for_each(|(point, it)| point[axis] = it * scale);
            ordination.explained[axis] = value / matrix.trace();
        }
        ordination
    }

    /// The points, turned or mirrored to lie nearest to `others` (Procrustes, without scaling).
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

/// An orthonormal basis in which the outermost eigenvectors nearly lie, and the matrix in that basis
/// (Lanczos's method, with each vector made orthogonal to all before it).
fn krylov(matrix: &DMatrix<f64>) -> (DMatrix<f64>, DMatrix<f64>) {
    let fresh = |turn: usize| {
        DVector::from_fn(matrix.nrows(), |at, _| {
            libm::sin(((at + 1) * (at + turn + 2)) as f64)
        })
    };
    let (mut basis, mut images): (Vec<DVector<f64>>, Vec<DVector<f64>>) = (Vec::new(), Vec::new());
    while basis.len() < SPACE {
        let orthogonal = |mut vector: DVector<f64>| {
            basis
                .iter()
                .chain(&basis)
                .for_each(|it| vector.axpy(-it.dot(&vector), it, 1.0));
            vector.try_normalize(1e-9)
        };
        // Two interleaved sequences find both vectors of a double eigenvalue.
        let next = basis
            .len()
            .checked_sub(2)
            .and_then(|at| orthogonal(images[at].clone()));
        let Some(next) = next.or_else(|| orthogonal(fresh(basis.len()))) else {
            break;
        };
        images.push(matrix * &next);
        basis.push(next);
    }
    let small = DMatrix::from_fn(basis.len(), basis.len(), |a, b| {
        basis[a.max(b)].dot(&images[a.min(b)])
    });
    (DMatrix::from_columns(&basis), small)
}
