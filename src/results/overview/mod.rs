//! All about a dataset that does not depend on the threshold.

mod curves;
mod finding;
mod versus;

pub use curves::{otu_counts, scores, triplet_counts};
pub use finding::{finding, ragged_ends};
pub use versus::versus;

use crate::{
    Message,
    parallel::both,
    plot::*,
    results::{
        bins::{Conspecific, Span},
        names::Estimate,
        otus::Triplets,
        prelude::*,
        species::{Fates, FatesAt},
        threshold::Optima,
        threshold::Sweep,
    },
    settings::Sampling,
    span::Coverage,
};

/// All that does not depend on the chosen threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub sweep: Sweep,
    pub triplets: Triplets,
    /// None if there is an `why_no_optimum`.
    pub optima: Option<Optima>,
    /// None if there is an `why_no_optimum`. There may be an [`Estimate`] then.
    pub conspecific: Option<Conspecific>,
    /// Why the data cannot tell which threshold matches species, if it cannot.
    pub why_no_optimum: Option<String>,
    /// What the customary OTUs do to each known species, so that the first screen needs no further question.
    pub fates: Option<Fates>,
    /// The pairs of all records, labelled or not, by identity.
    pub pairs: Vec<(Span, u64)>,
    /// The part of the gene that the sequences cover.
    pub coverage: Coverage,
    pub rank: Rank,
    /// How many records there are, if they are isolates of unknown species.
    pub isolates: Option<u32>,
    /// How many samples the data has counts for.
    pub samples: usize,
    /// How many Sanger reads went in, and how many of them have failed.
    pub sanger: [usize; 2],
    /// Whether raw reads went in, and whether genomes did.
    pub has_reads: bool,
    pub has_genomes: bool,
    /// Why the floor is not the one asked for, if it is not.
    pub floor_note: Option<Message>,
}

impl Results {
    /// The best threshold of this data, or else the one that is advised for it.
    pub fn best(&self, estimate: Option<&Estimate>) -> Option<Best> {
        let Some(optima) = &self.optima else {
            let threshold = estimate.filter(|it| !it.is_clustered())?.advice.threshold;
            return Some(Best {
                is_advised: true,
                ..Best::new(threshold, threshold, Threshold::MIN)
            });
        };
        Some(optima.consensus()?.best)
    }

    /// Whether the sequences are of another gene than 16S, of which the paper says nothing.
    pub fn is_other_marker(&self) -> bool {
        self.coverage == Coverage::Not16S
    }

    /// Whether its probabilities and its threshold are to be [estimated](Estimate).
    pub fn is_estimated(&self) -> bool {
        self.why_no_optimum.is_some() && self.coverage.is_16s()
    }

    /// What charts of this data point out.
    pub fn marks(
        &self,
        method: Method,
        threshold: Threshold,
        estimate: Option<&Estimate>,
    ) -> Marks {
        Marks {
            floor: self.sweep.floor,
            threshold: threshold.max(self.sweep.floor),
            method,
            alone: false,
            best: self.best(estimate),
            full_length: self.coverage == Coverage::FullLength && self.rank == Rank::Species,
        }
    }
}

/// The whole analysis of the paper, with its five methods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analyse {
    /// A method that is swept too. It has no part in the optima.
    pub extra: Option<Method>,
    /// Whether the floor stays as it is, though an optimum of another marker sits on it.
    pub keeps_floor: bool,
}

impl Query for Analyse {
    type Answer = Results;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Results> {
        let (pipeline, lowered) = match self.keeps_floor {
            true => (pipeline.clone(), None),
            false => pipeline.with_floor_under_optima()?,
        };
        let (analysis, progress) = (pipeline.analysis()?, pipeline.progress);
        let methods: Vec<Method> = Method::ALL.into_iter().chain(self.extra).collect();
        analysis.begin(Stage::Clustering, methods.len() + 1, progress);
        let (clusterer, truth, dataset) =
            (analysis.clusterer(), analysis.truth(), analysis.dataset());
        let (sweep, (triplets, (conspecific, pairs))) = both(
            || Sweep::new(clusterer, truth, &methods, analysis.seed(), progress),
            || {
                both(
                    || Triplets::new(clusterer, truth, progress),
                    || both(|| analysis.conspecific(), || analysis.pairs()),
                )
            },
        );
        let (sweep, why_no_optimum) = (sweep?, dataset.why_no_optimum());
        let optima = || analysis.optima.get_or_init(|| Optima::new(&sweep)).clone();
        let (plate, records) = (pipeline.plate()?, dataset.members.len() as u32);
        let are_isolates = why_no_optimum.is_some()
            && (dataset.coverage.is_16s() || !plate.isolates.is_empty())
            && pipeline.sampling()?.sampling == Sampling::Isolates
            && (dataset.sequences.len() > 2 || !plate.isolates.is_empty());
        Ok(Results {
            fates: FatesAt {
                method: Method::default(),
                threshold: Threshold::CONVENTIONAL,
            }
            .answer(&pipeline)
            .ok(),
            isolates: are_isolates.then_some(records),
            samples: dataset.samples.len(),
            has_reads: pipeline.intake()?.feature_table.is_some(),
            has_genomes: !pipeline.intake()?.genomes.is_empty(),
            sanger: [plate.reads.len(), plate.failed()],
            optima: why_no_optimum.is_none().then(optima),
            sweep,
            triplets: triplets?,
            conspecific,
            why_no_optimum,
            pairs,
            coverage: dataset.coverage,
            rank: dataset.rank,

            floor_note: lowered.or(pipeline.floor_note(dataset)),
        })
    }
}
