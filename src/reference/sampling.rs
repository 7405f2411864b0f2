//! Judges from a whole dataset whether its sequences are a community or isolates.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{
    input::{NO_SAMPLE, is_feature_id},
    prepare::{Dataset, Member},
    settings::Sampling,
};

/// An amplicon of a survey has at most this many bases. A Sanger read has more.
const SHORT: u32 = 600;

/// The assumed way in which the sequences were sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    pub sampling: Sampling,
    /// Whether the evidence is weak, in which case the answer for the other sampling is shown too.
    pub is_weak: bool,
}

impl Assumption {
    /// A sampling that the user has chosen, or that the data shows.
    pub fn firm(sampling: Sampling) -> Self {
        Self {
            sampling,
            is_weak: false,
        }
    }

    /// The guess for sequences of which only the length is known.
    pub fn by_length(bases: u32) -> Self {
        let sampling = if bases <= SHORT {
            Sampling::Community
        } else {
            Sampling::Isolates
        };
        Self {
            sampling,
            is_weak: true,
        }
    }

    /// Infers the sampling from a dataset. Each sign must appear in many records, so that a single record
    /// never decides.
    pub fn of(dataset: &Dataset) -> Self {
        let all = dataset.members.len();
        let count = |test: &dyn Fn(&Member) -> bool| {
            dataset.members.iter().filter(|member| test(member)).count()
        };
        let is_most = |test: &dyn Fn(&Member) -> bool| count(test) > (all / 2).max(1);
        let has_sample = |member: &Member| {
            member
                .counts
                .iter()
                .any(|count| dataset.samples[count.0 as usize] != NO_SAMPLE)
        };
        if 2 * count(&|member| member.is_traced) > all {
            Self::firm(Sampling::Isolates)
        } else if is_most(&|member| member.assembly.is_some()) {
            let genomes =
                FxHashSet::from_iter(dataset.members.iter().map(|member| &member.assembly));
            let further_copies =
                count(&|member| member.assembly.is_some()).saturating_sub(genomes.len());
            Self::firm(if further_copies > (all / 10).max(1) {
                Sampling::Community
            } else {
                Sampling::Isolates
            })
        } else if is_most(&has_sample)
            || is_most(&|member| is_feature_id(&member.id))
            || count(&|member| member.size > 1) > (all / 10).max(1)
        {
            Self::firm(Sampling::Community)
        } else {
            let guess = Self::by_length(dataset.span.map_or(u32::MAX, |span| span.length().into()));
            // Nobody sequences dozens of isolates with a short amplicon.
            Self {
                is_weak: guess.sampling == Sampling::Isolates || all < 20,
                ..guess
            }
        }
    }
}
