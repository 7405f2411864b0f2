//! What the reference says of two sequences.

use std::sync::Arc;

use crate::{
    reference::{Assumption, Context, Explained, Naming, Probability, Profile},
    results::{pairs::comparison::Comparison, prelude::*},
    sequence::Sequence,
    settings::{Definition, Sampling},
};

/// The nearest species of each of a pair, and the probability that they are one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub namings: [Arc<Naming>; 2],
    pub sampling: Sampling,
    /// None unless they are comparable parts of 16S.
    pub explained: Option<Explained>,
    /// The probability under the other sampling, if little speaks for the assumed one.
    pub otherwise: Option<Probability>,
    /// The identity of the whole genes, if the two were cut from such.
    pub whole: Option<Identity>,
}

/// Judges a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgePair {
    pub sequences: [Sequence; 2],
    /// Without overhangs, if they are comparable parts of 16S.
    pub identity: Option<Identity>,
    /// Their ids, if they are of the run's data, which then gives their sampling and their neighbours.
    pub ids: Option<[String; 2]>,
}

impl JudgePair {
    pub fn new(pair: &Comparison, is_own: bool) -> Self {
        let is_fit = pair.is_comparable && pair.coverage.is_16s();
        Self {
            sequences: pair.sides.each_ref().map(|it| it.sequence.clone()),
            identity: is_fit.then(|| pair.tally().identity(Definition::Overlap)),
            ids: is_own.then(|| pair.sides.each_ref().map(|side| side.id.clone())),
        }
    }
}

impl Query for JudgePair {
    type Answer = Judged;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Judged> {
        let namings = pipeline.name(&self.sequences)?;
        let namings = [0, 1].map(|side| namings[side].clone());
        let length = self.identity.map_or(0, Identity::columns);
        let Assumption { sampling, is_weak } = match self.ids {
            Some(_) => pipeline.sampling()?,
            None => pipeline
                .settings
                .sampling
                .map_or(Assumption::by_length(length), Assumption::firm),
        };
        let mut profiles = namings.each_ref().map(|naming| Profile::new(naming));
        // Only the probability in a community depends on the other sequences.
        if self.ids.is_some()
            && (is_weak || sampling == Sampling::Community)
            && pipeline.dataset()?.sequences.len() > 2
        {
            let analysis = pipeline.model_analysis()?;
            for (side, profile) in profiles.iter_mut().enumerate() {
                if let Some(place) = analysis
                    .dataset()
                    .sequences
                    .iter()
                    .position(|own| *own == self.sequences[side])
                {
                    *profile =
                        Profile::among(&namings[side], analysis.clusterer().graph(), place as u32);
                }
            }
        }
        let context = |sampling| {
            let namings = namings.each_ref().map(|naming| &**naming);
            Some(Context {
                identity: self.identity?,
                namings,
                profiles: profiles.each_ref(),
                sampling,
            })
        };
        let whole = match &self.ids {
            Some(ids) => pipeline
                .whole_genes()?
                .and_then(|genes| genes.identity(ids)),
            None => None,
        };
        Ok(Judged {
            explained: context(sampling).map(|context| context.explained()),
            otherwise: context(sampling.other())
                .filter(|_| is_weak)
                .map(|context| context.probability()),
            namings,
            sampling,
            whole,
        })
    }
}

impl Judged {
    /// What else bears on the probability, in full sentences. There may be none.
    pub fn remarks(&self) -> String {
        let otherwise = self.otherwise.map(|probability| match self.sampling {
            Sampling::Community => format!("That holds for a community. If they are from two isolates, the probability is {probability}."),
            Sampling::Isolates => format!("That holds for two isolates. If they are from a community, the probability is {probability}."),
        });
        let whole = self.whole.map(|identity| {
            format!(
                "Their whole genes are {} identical.",
                crate::words::identity(identity)
            )
        });
        Vec::from_iter(otherwise.into_iter().chain(whole)).join(" ")
    }
}
