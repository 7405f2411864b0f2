//! Raw reads, genomes, mock communities and the simulator.

mod figure;

pub use figure::{assemblies, filter_stats, gene_map, mock_check, read_shares, simulation};

use std::sync::Arc;

use crate::{
    genomes::{self, Genome},
    input::{FilesId, Source, examples},
    reads::{Community, FeatureTable, Mock, NamedSequence, Recipe, Trial},
    results::prelude::*,
};

/// What became of the raw reads, if there are any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadFeatures;

impl Query for ReadFeatures {
    type Answer = Option<FeatureTable>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        Ok(pipeline.intake()?.feature_table.clone())
    }
}

/// The genomes, and the table of their genes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListGenes;

impl Query for ListGenes {
    type Answer = (Vec<Genome>, Table);

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let intake = pipeline.intake()?;
        let located = genomes::located(&intake.genomes, &intake.collection);
        Ok((
            intake.genomes.clone(),
            genomes::table(&located, &intake.collection),
        ))
    }
}

/// The records against the truth, if there is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckMock {
    /// In place of the sequences that came with the raw reads.
    pub truth: Option<FilesId>,
    /// The sample to check, or [`Mock::POOLED`], in place of the one that fits best.
    pub sample: Option<String>,
}

impl Query for CheckMock {
    type Answer = Option<Mock>;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Option<Mock>> {
        let given = self.truth.map(|files| pipeline.of(files).collection());
        let given = given
            .transpose()?
            .map(|it| it.records.iter().map(NamedSequence::with_species).collect());
        let intake = pipeline.intake()?;
        let truth: &Vec<_> = given.as_ref().unwrap_or(&intake.truth);
        (!truth.is_empty())
            .then(|| {
                Mock::of(
                    &intake.collection,
                    self.sample.as_deref(),
                    truth,
                    pipeline.progress,
                )
            })
            .transpose()
    }
}

/// Every species that can be simulated.
pub fn community(pipeline: &Pipeline) -> Result<Arc<Community>> {
    pipeline.cache.get_or_make(&(), || {
        let genes = pipeline.of(examples::find(Recipe::EXAMPLE)?.id());
        Ok((Community::new(&*genes.collection()?), 1 << 20))
    })
}

/// The names of the species that can be simulated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListSpecies;

impl Query for ListSpecies {
    type Answer = Vec<String>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<String>> {
        Ok(community(pipeline)?.names())
    }
}

/// Simulates reads, and makes OTUs of them in three ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Simulate {
    pub recipe: Recipe,
}

impl Query for Simulate {
    type Answer = Trial;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Trial> {
        let community = community(pipeline)?.choose(&self.recipe)?;
        Trial::new(&community, &self.recipe, pipeline.limits, pipeline.progress)
    }
}

/// The reads of a simulation and their true sequences, as files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimulateFiles {
    pub recipe: Recipe,
}

impl Query for SimulateFiles {
    type Answer = Vec<Source>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Source>> {
        let community = community(pipeline)?.choose(&self.recipe)?;
        let [first, second] = community.reads(&self.recipe, 1);
        Ok(vec![first, second, community.truth_file()])
    }
}
