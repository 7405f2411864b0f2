//! Gathers the results on which the paper's claims are tested.

use std::{num::NonZeroU32, sync::Arc};

use super::Tradeoff;
use crate::{
    input::{Source, examples},
    results::{
        overview::{Analyse, Results},
        pairs::{NastTrial, TryNast},
        prelude::*,
        species::CountFates,
        threshold::Published,
    },
    settings::Region,
    span::Coverage,
};

/// The paper's whole analysis of one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The paper's database that this dataset resembles. It is `None` for other regions and genes.
    pub like: Option<Published>,
    pub results: Results,
}

impl Trial {
    /// A few words that describe the dataset.
    pub fn name(&self) -> &'static str {
        match self.like {
            Some(Published::HiQFL) => "whole gene",
            Some(Published::HiQV4) => "V4",
            Some(Published::HiQFL1) => "whole gene, one assembly per species",
            Some(Published::HiQV41) => "V4, one assembly per species",
            None if self.results.optima.is_some() => "these sequences",
            None => "sequences of unknown species",
        }
    }
}

/// The results that the claims are tested on. A result is missing if the data cannot provide it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub trials: Vec<Trial>,
    pub nast: Option<NastTrial>,
    pub tradeoffs: Vec<Tradeoff>,
}

impl Evidence {
    /// The examples that replace the paper's data: genomes with one gene each, genomes with all copies, and a
    /// soil.
    pub const EXAMPLES: [&str; 3] = ["genomes", "paralogs", "soil100"];

    /// The trial that resembles one of the paper's databases.
    pub fn like(&self, database: Published) -> Option<&Results> {
        let trial = self
            .trials
            .iter()
            .find(|trial| trial.like == Some(database))?;
        Some(&trial.results)
    }
}

/// Gathers the evidence from the run's own data, or from the [examples](Evidence::EXAMPLES).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatherEvidence {
    pub is_own: bool,
    pub template: Arc<Source>,
}

impl Query for GatherEvidence {
    type Answer = Evidence;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Evidence> {
        let data = |name| match self.is_own {
            true => Ok(pipeline.with(|settings| settings.per_species = None)),
            false => examples::find(name).map(|example| pipeline.of(example.id())),
        };
        let [genomes, paralogs, soil] = Evidence::EXAMPLES.map(data);
        let (genomes, paralogs, soil) = (genomes?, paralogs?, soil?);
        let balanced = paralogs.with(|settings| settings.per_species = NonZeroU32::new(1));

        let mut trials = Vec::new();
        for (run, is_v4) in regions(&genomes)? {
            trials.push(trial(
                &run,
                is_v4.map(|is_v4| Published::like(is_v4, false)),
            )?);
        }
        // Add the trials with one assembly per species only if that actually removes some records.
        let [fewer, all] = [&balanced, &genomes].map(|run| optional(run.dataset()));
        if fewer?.zip(all?).is_some_and(|(fewer, all)| {
            fewer.members.len() < all.members.len() && fewer.why_no_optimum().is_none()
        }) {
            for (run, is_v4) in regions(&balanced)? {
                trials.extend(
                    is_v4
                        .map(|is_v4| trial(&run, Some(Published::like(is_v4, true))))
                        .transpose()?,
                );
            }
        }
        if !self.is_own {
            trials.push(trial(&soil, None)?);
        }
        let mut tradeoffs = Vec::new();
        for (run, is_v4) in regions(&paralogs)? {
            if run.dataset()?.why_no_optimum().is_none() {
                let method = Method::default();
                tradeoffs.push(Tradeoff {
                    is_v4,
                    lumping: CountFates { method }.answer(&run)?,
                    by_probability: optional(Tradeoff::count_species_otus(&run))?,
                });
            }
        }
        let template = self.template.clone();
        let nast = optional(TryNast { template }.answer(&soil))?;
        Ok(Evidence {
            trials,
            nast: nast.filter(|nast| !nast.pairs.is_empty()),
            tradeoffs,
        })
    }
}

/// Turns the error of unsuitable data into `None`. A cancelled run is still an error.
fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        other => Ok(other.ok()),
    }
}

/// The data as it is, and its V4 region if that can be cut out. The flag is `Some(true)` for V4, `Some(false)`
/// for the whole gene, and `None` for anything else.
fn regions<'a>(run: &Pipeline<'a>) -> Result<Vec<(Pipeline<'a>, Option<bool>)>> {
    let coverage = run.dataset()?.coverage;
    let is_v4 = match coverage {
        Coverage::V4 => return Ok(vec![(run.clone(), Some(true))]),
        Coverage::FullLength => Some(false),
        _ => None,
    };
    let cut = run.with(|settings| settings.region = Region::V4);
    let has_v4 = coverage.is_16s()
        && optional(cut.dataset())?.is_some_and(|data| data.coverage == Coverage::V4);
    Ok([(run.clone(), is_v4)]
        .into_iter()
        .chain(has_v4.then_some((cut, Some(true))))
        .collect())
}

fn trial(run: &Pipeline, like: Option<Published>) -> Result<Trial> {
    // No claim needs the fate of each species, which would triple the size of the download.
    let results = Results {
        fates: None,
        ..Analyse::default().answer(run)?
    };
    let is_of_species = results.optima.is_some() && results.rank == Rank::Species;
    Ok(Trial {
        like: like.filter(|_| is_of_species),
        results,
    })
}
