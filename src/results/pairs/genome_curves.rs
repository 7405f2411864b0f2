//! The conspecific probabilities of the `genomes` example, for overlays and lessons.

use std::num::NonZeroU32;

use crate::{
    input::examples,
    metrics::Truth,
    results::{bins::Conspecific, prelude::*},
    settings::Region,
};

/// The two curves for one region. They differ a lot, because some species were sequenced far more often than
/// others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenomeCurves {
    /// Over all assemblies.
    pub all: Conspecific,
    /// With at most two assemblies per species.
    pub balanced: Conspecific,
}

impl GenomeCurves {
    pub const EXAMPLE: &str = "genomes";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountGenomePairs {
    pub region: Region,
}

impl Query for CountGenomePairs {
    type Answer = GenomeCurves;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<GenomeCurves> {
        let genomes = pipeline.of(examples::find(GenomeCurves::EXAMPLE)?.id());
        let genomes = genomes.with(|settings| settings.region = self.region.clone());
        let drawn = genomes
            .with(|settings| settings.per_species = NonZeroU32::new(2))
            .dataset()?;
        let analysis = genomes.analysis()?;
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        let records = dataset
            .members
            .iter()
            .filter(|member| drawn.statuses[member.record as usize].excluded.is_none())
            .filter_map(|member| Some((member.sequence, member.label?)));
        Ok(GenomeCurves {
            all: Conspecific::new(graph, analysis.truth()),
            balanced: Conspecific::new(graph, &Truth::new(dataset.sequences.len(), records)),
        })
    }
}
