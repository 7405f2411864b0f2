//! The probability that two sequences are of one species, from their identity, their nearest named
//! species and the company that they keep.

use libm::{log, log1p, sqrt};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{FITS, Naming, Terms, Verdict, model};
use crate::{
    Threshold,
    align::Identity,
    cluster::Graph,
    input::is_feature_id,
    prepare::Dataset,
    settings::Sampling,
    words::{self, counted},
};

/// An amplicon of a survey is at most so long. A Sanger read is longer.
const SHORT: u16 = 600;

/// How data was most likely sampled.
pub fn sampling_of(dataset: &Dataset) -> Sampling {
    let members = || dataset.members.iter();
    let is_most = |count: usize| 2 * count > dataset.members.len();
    let genomes = Vec::from_iter(members().filter_map(|it| it.assembly.as_ref()));
    let is_community = match is_most(genomes.len()) {
        _ if is_most(members().filter(|it| it.is_traced).count()) => false,
        true => 10 * FxHashSet::from_iter(&genomes).len() < 9 * genomes.len(),
        false => {
            !dataset.samples.is_empty()
                || members().any(|it| it.size > 1)
                || is_most(members().filter(|it| is_feature_id(&it.id)).count())
                || (dataset.members.len() > 2
                    && dataset.span.is_some_and(|it| it.length() <= SHORT))
        }
    };
    if is_community {
        Sampling::Community
    } else {
        Sampling::Isolates
    }
}

/// How closely the sequences of a dataset are packed.
#[derive(Clone, Copy, Debug)]
pub struct Crowd<'a>(pub &'a Graph);

impl Crowd<'_> {
    /// The terms from `partners` on.
    fn terms(self, sequences: [u32; 2], identity: Identity) -> [f64; 4] {
        let graph = self.0;
        let level = |tenths: u16| Threshold::from_tenths(tenths.max(graph.floor().tenths()));
        let pairs = |from: u16| level(from).map_or(0, |it| graph.close_pairs(it)) as f64;
        let each = |pairs: f64| log((1.0 + pairs) / f64::from(graph.sequences()));
        let partners = |tenths: u16| {
            let count =
                |&it: &u32| level(tenths).map_or(0, |level| graph.partners(it, level).len());
            sequences
                .iter()
                .map(|it| log1p(count(it) as f64))
                .sum::<f64>()
                / 2.0
        };
        let (wide, own) = (Threshold::CONVENTIONAL.tenths(), identity.tenths());
        let own = own.max(wide);
        [
            partners(wide),
            partners(own),
            each(pairs(wide) - pairs(990)),
            each(pairs(own)),
        ]
    }
}

/// All that bears on a pair.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// Without overhangs.
    pub identity: Identity,
    pub namings: [&'a Naming; 2],
    pub sampling: Sampling,
    /// Their dataset and their places in it, unless they stand alone.
    pub crowd: Option<(Crowd<'a>, [u32; 2])>,
}

/// The probability that a pair is of one species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    pub probability: f64,
    /// Its spread over kinds of community and over resampled genera.
    pub range: [f64; 2],
    /// What the reference says of the pair, as a clause.
    pub reason: String,
}

impl Odds {
    /// A probability by each fit → the estimate and its range, which leaves out the two extremes.
    pub fn summary(mut fits: [f64; FITS]) -> (f64, [f64; 2]) {
        let probability = fits[0];
        fits[1..].sort_by(f64::total_cmp);
        (
            probability,
            [fits[2].min(probability), fits[FITS - 2].max(probability)],
        )
    }

    /// `72% (55–84%)`.
    pub fn percent(probability: f64, range: [f64; 2]) -> String {
        let probability = words::percent(probability.clamp(1e-9, 1.0 - 1e-9));
        match range.map(|it| words::percent(it.clamp(1e-9, 1.0 - 1e-9))) {
            [low, high] if low == high => probability,
            [low, high] => format!("{probability} ({}–{high})", low.trim_end_matches('%')),
        }
    }
}

/// How many names two lists share. Each is sorted in two parts.
fn shared(
    a: &[String],
    Naming {
        candidates, ties, ..
    }: &Naming,
    among: usize,
) -> usize {
    let (nearest, others) = candidates[..among].split_at(*ties);
    let has = |name| nearest.binary_search(name).is_ok() || others.binary_search(name).is_ok();
    a.iter().filter(|name| has(*name)).count()
}

impl Context<'_> {
    /// What the model knows of the pair.
    pub fn terms(&self) -> Terms {
        let [a, b] = self.namings;
        let distance = 100.0 - self.identity.percent();
        let [x, y] = self
            .namings
            .map(|it| 100.0 - it.identity.map_or(75.0, Identity::percent));
        let same = shared(a.nearest(), b, b.ties) > 0;
        let both = shared(&a.candidates, b, b.candidates.len());
        let either = (a.candidates.len() + b.candidates.len() - both).max(1);
        let mean_log = |count: fn(&Naming) -> usize| {
            (log(count(a).max(1) as f64) + log(count(b).max(1) as f64)) / 2.0
        };
        let [partners, closer, crowd, density] = (self.crowd)
            .map_or([f64::NAN; 4], |(crowd, pair)| {
                crowd.terms(pair, self.identity)
            });
        Terms([
            1.0,
            distance,
            sqrt(distance),
            same.into(),
            both as f64 / either as f64,
            mean_log(|it| it.ties),
            mean_log(|it| it.candidates.len()),
            sqrt(x.max(y)),
            sqrt(x.min(y)),
            (!same && x.max(y) < distance).into(),
            partners,
            closer,
            crowd,
            density,
        ])
    }

    /// The probability by each fit. Two records with one sequence are never copies in one genome, so
    /// they count as isolates.
    pub fn fits(&self) -> [f64; FITS] {
        let sampling = if self.identity.differences() == 0 {
            Sampling::Isolates
        } else {
            self.sampling
        };
        model::probabilities(&self.terms(), sampling, self.identity.columns())
    }

    pub fn probability(&self) -> f64 {
        self.fits()[0]
    }

    pub fn odds(&self) -> Odds {
        let (probability, range) = Odds::summary(self.fits());
        Odds {
            probability,
            range,
            reason: self.reason(),
        }
    }

    fn reason(&self) -> String {
        let [a, b] = self.namings;
        let common = Vec::from_iter(a.nearest().iter().filter(|it| b.nearest().contains(it)));
        let first = |it: &Naming| match it.nearest() {
            [only] => only.clone(),
            several => format!("{} species that tie", several.len()),
        };
        match (&common[..], [a, b].map(Naming::is_named)) {
            _ if a.verdict == Verdict::Organelle || b.verdict == Verdict::Organelle => {
                "one is from an organelle, which is of no species, so this means little".to_owned()
            }
            (_, [false, false]) => {
                "neither is near enough to a named species to be of it, so this rests mostly on their identity"
                    .to_owned()
            }
            ([only], _) if a.ties + b.ties == 2 => format!("both are nearest to {only} alone"),
            ([only], _) => format!("both are nearest to {only}, though other species tie with it"),
            ([_, _, ..], _) => format!(
                "{} fit both equally well",
                counted(common.len(), "named species")
            ),
            ([], [true, true]) => format!(
                "one is nearest to {}, and the other to {}",
                first(a),
                first(b)
            ),
            ([], [is_first, _]) => format!(
                "one is nearest to {}, and the other is too far from all to be named",
                first(if is_first { a } else { b })
            ),
        }
    }
}
