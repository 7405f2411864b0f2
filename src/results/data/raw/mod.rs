//! Queries about raw reads, genomes, mock communities and the simulator. Their charts are in `figure.rs`.

mod figure;

pub use figure::{assemblies, filter_stats, gene_map, mock_check, read_shares, simulation};

use std::sync::Arc;

use crate::{
    genomes::{self, Genome},
    input::{FilesId, Source, examples},
    reads::{Community, FeatureTable, Mock, NamedSequence, Recipe, Trial},
    results::prelude::*,
};

/// The feature table and the filtering statistics, if the files hold raw reads.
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

/// Compares the records with the true sequences of a mock community, if those are known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckMock {
    /// A file of true sequences, which replaces any that came with the raw reads.
    pub truth: Option<FilesId>,
    /// The sample to check, or [`Mock::POOLED`]. The default is the sample that best fits the true sequences.
    pub sample: Option<String>,
}

impl Query for CheckMock {
    type Answer = Option<Mock>;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Option<Mock>> {
        let given = self.truth.map(|files| pipeline.of(files).collection());
        let given = given.transpose()?.map(|file| {
            file.records
                .iter()
                .map(NamedSequence::with_species)
                .collect()
        });
        let intake = pipeline.intake()?;
        let truth: &Vec<_> = given.as_ref().unwrap_or(&intake.truth);
        if truth.is_empty() {
            return Ok(None);
        }
        let sample = self.sample.as_deref();
        Mock::of(&intake.collection, sample, truth, pipeline.progress).map(Some)
    }
}

/// Every species that can be simulated.
pub fn community(pipeline: &Pipeline) -> Result<Arc<Community>> {
    pipeline.cache.get_or_make(&(), || {
        let genes = pipeline.of(examples::find(Recipe::EXAMPLE)?.id());
        Ok((Community::new(&*genes.collection()?), 1 << 20))
    })
}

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
