//! Names two sequences, and estimates the probability that they are the same species.

use std::sync::Arc;

use crate::{
    reference::{Assumption, Context, Explained, Naming, Probability, Profile},
    results::{pairs::comparison::Comparison, prelude::*},
    sequence::Sequence,
    settings::{Definition, Sampling},
};

/// The nearest named species of both sequences, and their conspecific probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub namings: [Arc<Naming>; 2],
    pub sampling: Sampling,
    /// `None` unless the sequences are overlapping parts of 16S.
    pub explained: Option<Explained>,
    /// The probability under the other kind of sampling, if the assumed kind is only a weak guess.
    pub otherwise: Option<Probability>,
    /// The identity of the whole genes, if the two sequences were cut from whole genes.
    pub whole: Option<Identity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgePair {
    pub sequences: [Sequence; 2],
    /// The identity without overhangs, if the sequences are overlapping parts of 16S.
    pub identity: Option<Identity>,
    /// The ids, if the sequences are from the run's data. That data then provides their sampling and their
    /// neighbours.
    pub ids: Option<[String; 2]>,
}

impl JudgePair {
    pub fn new(pair: &Comparison, is_own: bool) -> Self {
        let is_fit = pair.is_comparable && pair.coverage.is_16s();
        Self {
            sequences: pair.sides.each_ref().map(|side| side.sequence.clone()),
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
                let mut sequences = analysis.dataset().sequences.iter();
                if let Some(place) = sequences.position(|own| *own == self.sequences[side]) {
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
    /// Further facts that affect the probability, in full sentences. The text may be empty.
    pub fn remarks(&self) -> String {
        let (assumed, other) = match self.sampling {
            Sampling::Community => ("one community", "two isolates"),
            Sampling::Isolates => ("two isolates", "one community"),
        };
        let otherwise = self.otherwise.map(|probability| {
            format!(
                "This assumes that the sequences come from {assumed}. If they come from {other}, \
                 the probability is {probability}. The assumption matters because, in a community, they could be \
                 two gene copies from one cell."
            )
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
