//! Lays out a network of sequences, so that similar sequences are drawn near each other.

use crate::{plot::*, results::otus::subset::Subset};

const ROUNDS: usize = 120;
const STARTS: usize = 6;

/// A position in the unit square for each leaf. The positions do not depend on the threshold, so the points
/// stay still when the slider moves.
pub(crate) fn places(subset: &Subset) -> Vec<Point> {
    let count = subset.leaves.len();
    match count {
        1 => return vec![(0.5, 0.5)],
        2 => return vec![(0.15, 0.5), (0.85, 0.5)],
        3 => return triangle(subset),
        _ => {}
    }
    // Limit the edge lengths at both ends: identical sequences need room, and distant groups need not be far
    // apart.
    let reach = 101.0 - subset.floor.percent();
    let mut wanted = vec![0.0; count * count];
    for (a, b) in subset.pairs() {
        let distance = subset
            .identity(a, b)
            .map_or(reach, |identity| 100.0 - identity.percent());
        let length = 0.45 + distance.min(reach) / reach;
        (wanted[a * count + b], wanted[b * count + a]) = (length, length);
    }
    let tries = (0..STARTS).map(|start| relax(&wanted, count, start));
    let best = tries.min_by(|a, b| a.1.total_cmp(&b.1));
    let mut places = best.map(|best| best.0).unwrap_or_default();
    fit(&mut places);
    separate(&mut places);
    places
}

/// Lays out three sequences as a triangle, with the least similar pair as its base.
fn triangle(subset: &Subset) -> Vec<Point> {
    let base = subset.pairs().min_by_key(|&(a, b)| subset.identity(a, b));
    let (left, right) = base.unwrap_or((0, 1));
    let mut places = vec![(0.5, 0.0); 3];
    (places[left], places[right]) = ((0.0, 1.0), (1.0, 1.0));
    places
}

/// Runs stress majorisation (Gansner, Koren and North 2004) from one starting layout. Returns the positions
/// and their remaining stress.
fn relax(wanted: &[f64], count: usize, start: usize) -> (Vec<Point>, f64) {
    let scattered = |at: usize, step: f64| ((at + start * count) as f64 * step).fract();
    let mut places: Vec<Point> = (0..count)
        .map(|at| (scattered(at, 0.754_877_7), scattered(at, 0.569_840_3)))
        .collect();
    let mut stress = 0.0;
    for _ in 0..ROUNDS {
        stress = 0.0;
        for a in 0..count {
            let (mut sum, mut weights) = ((0.0, 0.0), 0.0);
            for b in (0..count).filter(|&b| b != a) {
                let (length, (dx, dy, apart)) = (wanted[a * count + b], gap(places[a], places[b]));
                let weight = 1.0 / (length * length);
                sum.0 += weight * (places[b].0 + length * dx / apart);
                sum.1 += weight * (places[b].1 + length * dy / apart);
                weights += weight;
                stress += weight * (apart - length) * (apart - length);
            }
            places[a] = (sum.0 / weights, sum.1 / weights);
        }
    }
    (places, stress)
}

fn gap(a: Point, b: Point) -> (f64, f64, f64) {
    let (dx, dy) = (a.0 - b.0, a.1 - b.1);
    (dx, dy, (dx * dx + dy * dy).sqrt().max(1e-9))
}

/// Stretches the places to fill the square.
fn fit(places: &mut [Point]) {
    let range = |part: fn(&Point) -> f64| {
        let low = places.iter().map(part).fold(f64::MAX, f64::min);
        (
            low,
            places.iter().map(part).fold(low + 1e-9, f64::max) - low,
        )
    };
    let (x, y) = (range(|place| place.0), range(|place| place.1));
    for place in places {
        *place = ((place.0 - x.0) / x.1, (place.1 - y.0) / y.1);
    }
}

/// Pushes apart the points that would overlap.
fn separate(places: &mut [Point]) {
    let least = 0.74 / (places.len() as f64).sqrt().max(3.0);
    for _ in 0..ROUNDS {
        for a in 0..places.len() {
            for b in (0..places.len()).filter(|&b| b != a) {
                let (dx, dy, apart) = gap(places[a], places[b]);
                let push = (least - apart).max(0.0) / apart / 4.0;
                let (x, y) = (places[a].0 + push * dx, places[a].1 + push * dy);
                places[a] = (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
            }
        }
    }
}
