//! What the reference says of two sequences.

use std::sync::Arc;

use crate::{
    reference::{Context, Crowd, Naming, Odds},
    results::{Comparison, prelude::*},
    sequence::Sequence,
    settings::{Definition, Sampling},
};

/// The nearest species of each of a pair, and the odds that they are one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub namings: [Arc<Naming>; 2],
    pub sampling: Sampling,
    /// None unless they are comparable parts of 16S.
    pub odds: Option<Odds>,
}

/// Judges a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgePair {
    pub sequences: [Sequence; 2],
    /// Without overhangs, if they are comparable parts of 16S.
    pub identity: Option<Identity>,
    /// Whether they are of the run's data, which then gives their sampling and their company.
    pub is_own: bool,
}

impl JudgePair {
    pub fn new(pair: &Comparison, is_own: bool) -> Self {
        let is_fit = pair.is_comparable && pair.coverage.is_16s();
        Self {
            sequences: pair.sides.each_ref().map(|it| it.sequence.clone()),
            identity: is_fit.then(|| pair.tally().identity(Definition::Overlap)),
            is_own,
        }
    }
}

impl Query for JudgePair {
    type Answer = Judged;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Judged> {
        let namings = pipeline.name(&self.sequences)?;
        let namings = [0, 1].map(|side| namings[side].clone());
        let sampling = match self.is_own {
            true => pipeline.sampling()?,
            false => pipeline.settings.sampling.unwrap_or(Sampling::Isolates),
        };
        // Only the odds in a community depend on the other sequences.
        let has_company = self.is_own
            && sampling == Sampling::Community
            && pipeline.dataset()?.sequences.len() > 2;
        let company = has_company.then(|| pipeline.company()).transpose()?;
        let crowd = company.as_ref().and_then(|analysis| {
            let place = |own| analysis.dataset().sequences.iter().position(|it| it == own);
            let pair = [
                place(&self.sequences[0])? as u32,
                place(&self.sequences[1])? as u32,
            ];
            Some((Crowd(analysis.clusterer().graph()), pair))
        });
        let odds = self.identity.map(|identity| {
            let namings = namings.each_ref().map(|it| &**it);
            Context {
                identity,
                namings,
                sampling,
                crowd,
            }
            .odds()
        });
        Ok(Judged {
            namings,
            sampling,
            odds,
        })
    }
}
