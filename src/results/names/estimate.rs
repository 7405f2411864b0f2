//! What the reference says of a whole dataset: the mean probability of its pairs by identity, and the advice.

use crate::{
    metrics::Scores,
    plot::words,
    reference::{Assumption, Naming, Probability, Verdict},
    results::{
        bins::{Conspecific, Span},
        names::advice::{Advice, Unfamiliar},
        prelude::*,
    },
    sets::pairs_among,
};

/// The model has hardly seen sequences that are less identical than this to every named species.
const FAMILIAR: f64 = 80.0;

/// The pairs of records in one span of identities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimatedBin {
    pub span: Span,
    pub pairs: u64,
    /// Their mean probability, if there are any above the floor.
    pub probability: Option<Probability>,
    /// The share of them that their [whole genes](super::WholeGenes) confirm, if the data has those.
    pub confirmed: Option<f64>,
}

/// All that the reference says of a dataset as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub assumption: Assumption,
    /// Rising, from the one under the floor.
    pub bins: Vec<EstimatedBin>,
    pub advice: Advice,
    /// The number of distinct sequences, and of those that are within 97% of a named species.
    pub sequences: u32,
    pub within: u32,
    /// The records that no named species is close enough to.
    pub unnamed: u32,
    /// Those that share too little of the gene with most others to be compared with them.
    pub apart: u32,
    /// The distinct sequences that are chimeras.
    pub chimeras: u32,
    /// How the species-level OTUs score against any known species.
    pub scores: Scores,
    /// Whether the model was fitted on this data, so that a good result on it proves little.
    pub is_fitted: bool,
    /// A few of its trees, to show what merging does.
    pub merges: Vec<super::Branch>,
}

impl Estimate {
    /// The examples whose genes are in the model's fit.
    const FITTED: [&str; 5] = ["familiar", "genomes", "grassland", "paralogs", "twelve"];

    pub const FITTED_NOTE: &str =
        "The probabilities were fitted on this example, so they do better here than on new data.";

    /// The bin of an identity or a threshold of so many whole tenths of a percent.
    pub fn bin(&self, tenths: u16) -> Option<&EstimatedBin> {
        self.bins.iter().find(|bin| bin.span.holds(tenths))
    }

    /// Whether the sequences are 97% OTUs already.
    pub fn is_clustered(&self) -> bool {
        self.advice.unfamiliar == Some(Unfamiliar::Clustered)
    }

    /// The warnings that apply to this data, in full sentences. There may be none.
    pub fn caveats(&self) -> String {
        let rough = (2 * self.within < self.sequences).then(|| match self.within {
            0 => "This is a rough estimate, because none of the sequences is close to a named species.".to_owned(),
            1 => "This is a rough estimate, because only one of the sequences is close to a named species.".to_owned(),
            some => format!("This is a rough estimate, because only {} of the sequences are close to a named species.", words::count(some.into())),
        });
        let chimeras = match self.chimeras {
            0 => None,
            1 => Some(
                "One sequence is a chimera of two more abundant ones, and counts as no species."
                    .to_owned(),
            ),
            some => Some(format!(
                "{} sequences are chimeras of more abundant ones, and count as no species.",
                words::count(some.into())
            )),
        };
        let fitted = self.is_fitted.then(|| Self::FITTED_NOTE.to_owned());
        Vec::from_iter([rough, chimeras, fitted].into_iter().flatten()).join(" ")
    }

    /// The columns of [`Conspecific::table`], of which `conspecific` is unknown, and then the range as
    /// `reference_low reference_high`, and `confirmed` if there are whole genes. Without an estimate only the `pairs` are known.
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
            table
                .rows
                .iter_mut()
                .zip(confirmed)
                .for_each(|(row, share)| row.push(Cell::score(share)));
        }
        table
    }
}

/// Estimates the probabilities and the advice, without looking at any labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimateSpecies;

impl Query for EstimateSpecies {
    type Answer = Estimate;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Estimate> {
        let (estimator, species) = (pipeline.estimator()?, pipeline.species_otus()?);
        let analysis = pipeline.named(false).analysis()?;
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        let count = |test: &dyn Fn(f64) -> bool| {
            let bacterial = estimator
                .namings
                .iter()
                .filter(|naming| naming.verdict != Verdict::Organelle);
            bacterial
                .filter(|naming| {
                    naming
                        .identity
                        .is_some_and(|identity| test(identity.percent()))
                })
                .count() as u32
        };
        let unfamiliar = match pipeline.is_clustered()? {
            true => Some(Unfamiliar::Clustered),
            false if 2 * count(&|percent| percent >= FAMILIAR) < graph.sequences() => {
                Some(Unfamiliar::Lineages)
            }
            false => Unfamiliar::of_region(dataset.span),
        };
        let naming = |member: &Member| -> &Naming { &estimator.namings[member.sequence as usize] };
        let example = crate::input::examples::with_id(pipeline.files);
        Ok(Estimate {
            assumption: pipeline.sampling()?,
            bins: bins(pipeline, &estimator, &species)?,
            advice: Advice::new(&analysis, &species, unfamiliar, pipeline.progress)?,
            sequences: graph.sequences(),
            within: count(&|percent| percent >= Threshold::CONVENTIONAL.percent()),
            unnamed: dataset
                .members
                .iter()
                .filter(|member| naming(member).verdict == Verdict::Unnamed)
                .count() as u32,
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
    // For each bin: its pairs, their three probabilities, and those that are confirmed.
    let mut sums = vec![[0.0; 5]; counts.len()];
    let mut add = |tenths: u16, pairs: u64, [value, low, high]: [f64; 3], is_confirmed: bool| {
        let bin = counts.partition_point(|count| count.0.from <= tenths) - 1;
        for (sum, part) in sums[bin]
            .iter_mut()
            .zip([1.0, value, low, high, is_confirmed.into()])
        {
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
    /// Says how the data is taken to be sampled, unless the user has.
    pub fn tell_sampling(&self, sampling: crate::settings::Sampling) {
        if self.pipeline.settings.sampling.is_none() {
            let other = Some(sampling.other().name());
            let message =
                crate::Message::from(format!("The sequences are taken as {}.", sampling.label()));
            self.note(message.offering(crate::Remedy::new("If they are not", "sampling", other)));
        }
    }

    /// Says what an estimate advises, and how far to trust it.
    pub fn tell(&self, estimate: &Estimate) {
        self.tell_sampling(estimate.assumption.sampling);
        let (advice, sequences) = (
            &estimate.advice,
            words::counted(estimate.sequences, "distinct sequence"),
        );
        let text = format!(
            "This data has {sequences}, from {}. {} {}",
            advice.expected(),
            advice.recommendation(),
            estimate.caveats()
        );
        self.note(text.trim_end().to_owned());
    }

    /// The estimate, if the data has no probabilities of its own and can have one.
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
            .inspect(|it| self.tell(it))
            .map(Some)
    }
}
