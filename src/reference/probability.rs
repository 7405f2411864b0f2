//! The probability that two sequences are of one species, and the reason for it.

use serde::{Deserialize, Serialize};

use super::{
    Naming, Profile, Terms, Verdict, model,
    terms::{Evidence, TERMS},
};
use crate::{
    Rank,
    align::Identity,
    prose::italic,
    settings::Sampling,
    words::{self, counted},
};

/// Evidence that moves the logit by less than this is not worth naming.
const SLIGHT: f64 = 0.2;

/// An estimated probability, with its range over the kinds of community that the model was fitted on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probability {
    pub value: f64,
    pub range: [f64; 2],
}

impl Probability {
    /// A probability as a percentage, which is never rounded to certainty.
    pub fn percent(value: f64) -> String {
        words::percent(value.clamp(1e-9, 1.0 - 1e-9))
    }
}

impl std::fmt::Display for Probability {
    /// `72% (55–84%)`.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&Self::percent(self.value))?;
        match self.range.map(Self::percent) {
            [low, high] if low == high => Ok(()),
            [low, high] if low.starts_with('<') || high.starts_with('>') => {
                write!(formatter, " ({low} to {high})")
            }
            [low, high] => write!(formatter, " ({}–{high})", low.trim_end_matches('%')),
        }
    }
}

/// The probability of a pair, with a sentence that says what moved it most.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub probability: Probability,
    /// In [prose](crate::plot::prose), with species names in italics.
    pub reason: String,
}

/// Everything that is known about a pair.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The identity of the pair, without overhangs.
    pub identity: Identity,
    pub namings: [&'a Naming; 2],
    pub profiles: [&'a Profile; 2],
    pub sampling: Sampling,
}

impl Context<'_> {
    /// What the model knows of the pair.
    pub fn terms(&self) -> Terms {
        Terms::new(self.identity, self.profiles)
    }

    pub fn probability(&self) -> Probability {
        let logits = model::logits(&self.terms(), self.sampling, self.identity.columns(), &[]);
        let logistic = |logit: f64| 1.0 / (1.0 + libm::exp(-logit));
        let ends = [f64::min, f64::max].map(|pick| logits.into_iter().fold(logits[0], pick));
        Probability {
            value: logistic(logits[0]),
            range: ends.map(logistic),
        }
    }

    pub fn explained(&self) -> Explained {
        Explained {
            probability: self.probability(),
            reason: self.reason(),
        }
    }

    /// Names the evidence that moves the probability furthest from that of a typical pair of this identity.
    fn reason(&self) -> String {
        if self
            .namings
            .iter()
            .any(|naming| naming.verdict == Verdict::Organelle)
        {
            return "This probability means little, because a chloroplast or mitochondrion does not belong to a bacterial species.".to_owned();
        }
        let terms = self.terms();
        let logit = |ignored: &[Evidence]| {
            model::logits(&terms, self.sampling, self.identity.columns(), ignored)[0]
        };
        let kinds = [
            Evidence::Novelty,
            Evidence::Sharing,
            Evidence::Ties,
            Evidence::Neighbours,
            Evidence::Lineage,
        ];
        let [_novelty, others @ ..] = kinds;
        let actual = logit(&[]);
        // Novelty also scales the other kinds of evidence. Its own effect is measured on an otherwise typical
        // pair, so that it is not credited with their effects.
        let effect = |kind| match kind {
            Evidence::Novelty => logit(&others) - logit(&kinds),
            _ => actual - logit(&[kind]),
        };
        // Identical sequences always have the same nearest species, so that would explain nothing.
        let is_identical = self.identity.tenths() == 1000;
        match kinds
            .into_iter()
            .filter(|kind| !is_identical || *kind != Evidence::Sharing)
            .map(|kind| (kind, effect(kind)))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
        {
            Some((kind, effect)) if effect.abs() >= SLIGHT => {
                let moved = if effect > 0.0 { "raised" } else { "lowered" };
                let fact = self.fact(kind, &terms);
                format!("The probability is {moved} because {fact}.")
            }
            _ => "The probability rests mostly on the identity of the pair.".to_owned(),
        }
    }

    /// Describes one kind of evidence about the pair, as a clause.
    fn fact(&self, kind: Evidence, terms: &Terms) -> String {
        let [a, b] = self.namings;
        let term = |name| {
            TERMS
                .iter()
                .position(|term| term.0 == name)
                .map_or(0.0, |at| terms.0[at])
        };
        match kind {
            Evidence::Sharing => {
                let [x, y] = self.namings.map(Naming::nearest);
                match (
                    x.iter().find(|name| y.contains(name)),
                    x.first().zip(y.first()),
                ) {
                    (Some(name), _) if x.len() + y.len() == 2 => {
                        format!("both sequences are closest to {}", italic(name))
                    }
                    (Some(_), _) if x == y => format!(
                        "both sequences are closest to the same {}",
                        counted(x.len(), "named species")
                    ),
                    (Some(_), _) => {
                        "the two sequences share only some of their closest named species"
                            .to_owned()
                    }
                    (None, Some((x, y))) => {
                        let [x, y] = [x, y].map(|name| italic(name));
                        format!("one sequence is closest to {x} and the other to {y}")
                    }
                    (None, None) => "the sequences have no named relative in common".to_owned(),
                }
            }
            Evidence::Ties => match a.candidates.len().max(b.candidates.len()) {
                0 | 1 => "only one named species fits each sequence best".to_owned(),
                count @ 2..=3 => format!(
                    "only {count} named species fit one of the sequences about equally well"
                ),
                count => format!(
                    "{} fit one of the sequences about equally well",
                    counted(count, "named species")
                ),
            },
            Evidence::Novelty => match a.identity.max(b.identity).map(words::identity) {
                Some(identity) if a.is_named() || b.is_named() => {
                    format!(
                        "the pair is very close to a named species, at up to {identity} identity"
                    )
                }
                Some(identity) => {
                    format!("neither sequence is more than {identity} identical to a named species")
                }
                None => "neither sequence resembles any named species".to_owned(),
            },
            Evidence::Lineage => {
                let taxon = [Rank::Family, Rank::Order]
                    .into_iter()
                    .find_map(|rank| a.taxonomy.name(rank).or(b.taxonomy.name(rank)));
                let amount = if term("lineage") > 0.0 {
                    "less"
                } else {
                    "more"
                };
                format!(
                    "in {} the rest of the gene usually differs {amount} than this region suggests",
                    taxon.unwrap_or("this lineage")
                )
            }
            Evidence::Neighbours | Evidence::Identity => {
                let amount = match term("partners") {
                    ..0.01 => "no other sequence in the data is",
                    ..1.0 => "few other sequences in the data are",
                    _ => "many other sequences in the data are",
                };
                format!("{amount} at least 97% identical to the pair")
            }
        }
    }
}
