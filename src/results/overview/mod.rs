//! The main analysis of a dataset, with the headline and the curves of the first screen.
//!
//! Start with [`Analyse`] below, which computes the [`Results`]. `finding.rs` turns those into the headline.

mod curves;
mod finding;
mod versus;

pub use curves::{otu_counts, scores, triplet_counts};
pub use finding::{finding, ragged_ends_note};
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

/// Every result that stays the same when the user moves the threshold slider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub sweep: Sweep,
    pub triplets: Triplets,
    /// `None` if `why_no_optimum` is set.
    pub optima: Option<Optima>,
    /// `None` if `why_no_optimum` is set. The data may then have an [`Estimate`] instead.
    pub conspecific: Option<Conspecific>,
    /// The reason why this data has no best threshold, or `None` if it has one.
    pub why_no_optimum: Option<String>,
    /// Whether each known species is matched, lumped or split at 97%. With this, the first screen needs no
    /// second query.
    pub fates: Option<Fates>,
    /// The number of pairs of records in each bin of identity. Unlabelled records count too.
    pub pairs: Vec<(Span, u64)>,
    pub coverage: Coverage,
    pub rank: Rank,
    /// The number of records, if they are isolates of unknown species.
    pub isolates: Option<u32>,
    /// How many samples the data has counts for.
    pub samples: usize,
    /// The number of Sanger reads, and the number of those that failed.
    pub sanger: [usize; 2],
    pub has_reads: bool,
    pub has_genomes: bool,
    /// A note for the user if the floor differs from the one in the settings.
    pub floor_note: Option<Message>,
}

impl Results {
    /// The best threshold, or the recommended threshold if the data has no known species.
    pub fn best(&self, estimate: Option<&Estimate>) -> Option<Best> {
        let Some(optima) = &self.optima else {
            let threshold = estimate
                .filter(|estimate| !estimate.is_clustered())?
                .advice
                .threshold;
            return Some(Best {
                is_recommended: true,
                ..Best::new(threshold, threshold, Threshold::MIN)
            });
        };
        Some(optima.consensus()?.best)
    }

    /// Whether the sequences are from a gene other than 16S. The paper's findings do not apply then.
    pub fn is_other_marker(&self) -> bool {
        self.coverage == Coverage::Not16S
    }

    /// Whether the probabilities and the threshold must be [estimated](Estimate) from the reference.
    pub fn is_estimated(&self) -> bool {
        self.why_no_optimum.is_some() && self.coverage.is_16s()
    }

    /// The thresholds and the algorithm that charts of this data highlight.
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
    /// A further algorithm to score. It does not count towards the best threshold.
    pub extra: Option<Method>,
    /// Whether to keep the floor even if a best threshold falls on it. Otherwise it is lowered for genes other
    /// than 16S.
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
