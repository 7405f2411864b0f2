//! Summarises the model's estimates for a whole dataset: the mean probability in each bin of identity, and the
//! recommended threshold.

use crate::{
    metrics::Scores,
    plot::words,
    reference::{Assumption, Probability, Verdict},
    results::{
        bins::{Conspecific, Span},
        names::advice::{Recommendation, Unfamiliar},
        prelude::*,
    },
    sets::pairs_among,
};

/// The model was trained on few sequences whose nearest named species is less identical than this percentage.
const FAMILIAR: f64 = 80.0;

/// The pairs of records in one span of identities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimatedBin {
    pub span: Span,
    pub pairs: u64,
    /// The mean probability of the pairs. It is `None` if the bin is empty or below the floor.
    pub probability: Option<Probability>,
    /// The fraction of the pairs that their [whole genes](super::WholeGenes) confirm, if the data has whole
    /// genes.
    pub confirmed: Option<f64>,
}

/// The model's estimates for a dataset as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub assumption: Assumption,
    /// In ascending order, starting with the bin below the floor.
    pub bins: Vec<EstimatedBin>,
    pub advice: Recommendation,
    /// The number of distinct sequences.
    pub sequences: u32,
    /// The number of distinct sequences that are at least 97% identical to a named species.
    pub within: u32,
    /// The number of records that are too far from every named species to be named.
    pub unnamed: u32,
    /// The number of records that overlap most others too little to be compared with them.
    pub apart: u32,
    /// The number of distinct sequences that are chimeras.
    pub chimeras: u32,
    /// How the species-level OTUs score against any known species.
    pub scores: Scores,
    /// Whether the model was fitted on this data, so that a good result on it proves little.
    pub is_fitted: bool,
    /// A few small dendrograms from the data, which the first screen uses to show how sequences merge.
    pub merges: Vec<super::Branch>,
}

impl Estimate {
    /// The examples whose genes were used to fit the model.
    const FITTED: [&str; 5] = ["familiar", "genomes", "grassland", "paralogs", "twelve"];

    pub const FITTED_NOTE: &str = "This example helped to train the model, so expect the model to do \
        worse on new data.";

    /// The bin that contains an identity, given in tenths of a percent.
    pub fn bin(&self, tenths: u16) -> Option<&EstimatedBin> {
        self.bins.iter().find(|bin| bin.span.holds(tenths))
    }

    /// Whether the sequences are 97% OTUs already.
    pub fn is_clustered(&self) -> bool {
        self.advice.unfamiliar == Some(Unfamiliar::Clustered)
    }

    /// The warnings that apply to this data, in full sentences. There may be none.
    pub fn caveats(&self) -> String {
        let rough = (2 * self.within < self.sequences).then(|| {
            let close = match self.within {
                0 => "none of the sequences is".to_owned(),
                1 => "only one of the sequences is".to_owned(),
                some => format!(
                    "only {} of the {} are",
                    words::count(some.into()),
                    words::counted(self.sequences, "distinct sequence")
                ),
            };
            format!("The estimates for this data are rough, because {close} at least 97% identical to a named species.")
        });
        let chimeras = (self.chimeras > 0).then(|| {
            let verb = if self.chimeras == 1 { "is" } else { "are" };
            let chimeras = words::counted(self.chimeras, "chimeric sequence");
            format!("{chimeras} {verb} excluded from the count of species.")
        });
        let fitted = self.is_fitted.then(|| Self::FITTED_NOTE.to_owned());
        Vec::from_iter([rough, chimeras, fitted].into_iter().flatten()).join(" ")
    }

    /// A table with the columns of [`Conspecific::table`], then `reference_low` and `reference_high`, and
    /// `confirmed` if the data has whole genes. `conspecific` is always missing. Without an estimate, only
    /// `pairs` is filled in.
    pub fn table(estimate: Option<&Self>, pairs: &[(Span, u64)]) -> Table {
        let bin = |span: Span| estimate.and_then(|estimate| estimate.bin(span.from));
        let rows = pairs.iter().map(|&(span, pairs)| {
            let ([from, to], mean) = (span.cells(), bin(span).and_then(|bin| bin.probability));
            let range = [0, 1].map(|end| Cell::score(mean.map(|mean| mean.range[end])));
            (
                [
                    from,
                    to,
                    pairs.into(),
                    Cell::Missing,
                    Cell::score(mean.map(|mean| mean.value)),
                ],
                range,
            )
        });
        let mut table = Conspecific::table_with(["reference_low", "reference_high"], rows);
        let confirmed = Vec::from_iter(pairs.iter().map(|pairs| bin(pairs.0)?.confirmed));
        if confirmed.iter().any(Option::is_some) {
            table.columns.push("confirmed".to_owned());
            for (row, fraction) in table.rows.iter_mut().zip(confirmed) {
                row.push(Cell::score(fraction));
            }
        }
        table
    }
}

/// Estimates the probabilities and recommends a threshold, without using any labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimateSpecies;

impl Query for EstimateSpecies {
    type Answer = Estimate;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Estimate> {
        let (estimator, species) = (pipeline.estimator()?, pipeline.species_otus()?);
        let analysis = pipeline.named(false).analysis()?;
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        // The number of sequences, apart from organelles, that are this identical to a named species.
        let count_within = |percent: f64| {
            let namings = estimator.namings.iter();
            let bacterial = namings.filter(|naming| naming.verdict != Verdict::Organelle);
            let identities = bacterial.filter_map(|naming| naming.identity);
            identities.filter(|best| best.percent() >= percent).count() as u32
        };
        let unfamiliar = match pipeline.is_clustered()? {
            true => Some(Unfamiliar::Clustered),
            false if 2 * count_within(FAMILIAR) < graph.sequences() => Some(Unfamiliar::Lineages),
            false => Unfamiliar::of_region(dataset.span),
        };
        let verdict = |member: &Member| estimator.namings[member.sequence as usize].verdict;
        let verdicts = dataset.members.iter().map(verdict);
        let example = crate::input::examples::with_id(pipeline.files);
        Ok(Estimate {
            assumption: pipeline.sampling()?,
            bins: bins(pipeline, &estimator, &species)?,
            advice: Recommendation::new(&analysis, &species, unfamiliar, pipeline.progress)?,
            sequences: graph.sequences(),
            within: count_within(Threshold::CONVENTIONAL.percent()),
            unnamed: verdicts.filter(|&other| other == Verdict::Unnamed).count() as u32,
            apart: dataset.apart().count() as u32,
            chimeras: species.chimera_count(),
            scores: Scores::new(&species.otus, analysis.truth(), graph, Threshold::MAX),
            is_fitted: example.is_some_and(|example| Estimate::FITTED.contains(&example.name)),
            merges: estimator.merges(&analysis, pipeline.progress)?,
        })
    }
}

/// The mean probability of the pairs of records in each span of identities.
fn bins(
    pipeline: &Pipeline,
    estimator: &super::Estimator,
    species: &super::SpeciesOtus,
) -> Result<Vec<EstimatedBin>> {
    let analysis = pipeline.named(false).analysis()?;
    let (dataset, counts) = (analysis.dataset(), analysis.pairs());
    let records = |sequence| dataset.members_of(sequence).len() as u64;
    let checked = pipeline.whole_genes()?.map(|genes| genes.confirmed());
    // For each bin, the sums of: pairs, probability, its lower bound, its upper bound, and confirmed pairs.
    let mut sums = vec![[0.0; 5]; counts.len()];
    let mut add = |tenths: u16, pairs: u64, [value, low, high]: [f64; 3], is_confirmed: bool| {
        let bin = counts.partition_point(|count| count.0.from <= tenths) - 1;
        let parts = [1.0, value, low, high, is_confirmed.into()];
        for (sum, part) in sums[bin].iter_mut().zip(parts) {
            *sum += pairs as f64 * part;
        }
    };
    for pair in &species.pairs {
        let [a, b] = pair.sequences;
        let is_confirmed = checked
            .as_ref()
            .is_some_and(|checked| checked.0.contains(&[a, b]));
        add(
            pair.tenths,
            records(a) * records(b),
            pair.probability.map(f64::from),
            is_confirmed,
        );
    }
    for sequence in (0..dataset.sequences.len() as u32).filter(|&sequence| records(sequence) > 1) {
        let Probability { value, range } = estimator
            .context_or([sequence; 2], Identity::FULL)
            .probability();
        add(
            1000,
            pairs_among(records(sequence)),
            [value, range[0], range[1]],
            false,
        );
    }
    sums[counts.len() - 1][4] += checked.as_ref().map_or(0.0, |checked| checked.1 as f64);
    let bin = |((span, pairs), sums): ((Span, u64), [f64; 5])| {
        let [_, value, low, high, confirmed] = sums.map(|sum| sum / sums[0]);
        let is_known = pairs > 0 && sums[0] > 0.0 && !span.is_below_floor();
        let probability = is_known.then_some(Probability {
            value,
            range: [low, high],
        });
        EstimatedBin {
            span,
            pairs,
            probability,
            confirmed: (is_known && checked.is_some()).then_some(confirmed),
        }
    };
    Ok(counts.into_iter().zip(sums).map(bin).collect())
}

#[cfg(feature = "cli")]
impl Terminal<'_> {
    /// Tells the user which kind of sampling is assumed, unless they gave `--sampling`.
    pub fn tell_sampling(&self, sampling: crate::settings::Sampling) {
        if self.pipeline.settings.sampling.is_none() {
            let other = Some(sampling.other().name());
            let message = crate::Message::from(format!(
                "The sequences are assumed to come from {}.",
                sampling.label()
            ));
            self.note(message.offering(crate::Remedy::new("If that is wrong", "sampling", other)));
        }
    }

    /// Prints the estimated number of species, the recommended threshold and any caveats.
    pub fn tell(&self, estimate: &Estimate) {
        self.tell_sampling(estimate.assumption.sampling);
        let advice = &estimate.advice;
        let sequences = words::counted(estimate.sequences, "distinct sequence");
        let text = format!(
            "This data has {sequences}, from {}. {} {}",
            advice.expected(),
            advice.recommendation(),
            estimate.caveats()
        );
        self.note(text.trim_end().to_owned());
    }

    /// Computes and prints the estimate. Returns `None` if the data has known species, or is not 16S.
    pub fn estimate(&self) -> Result<Option<Estimate>> {
        let dataset = self.pipeline.dataset()?;
        if dataset.why_no_optimum().is_none() {
            return Ok(None);
        } else if let Err(reason) = dataset.coverage.check_16s() {
            self.note(reason.to_string());
            return Ok(None);
        }
        EstimateSpecies
            .answer(&self.pipeline)
            .inspect(|estimate| self.tell(estimate))
            .map(Some)
    }
}
