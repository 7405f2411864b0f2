//! The conspecific probabilities of data without species, as the mean odds of its own pairs.

use rayon::prelude::*;

use crate::{
    plot::words,
    reference::{FITS, Odds, Verdict},
    results::{Advice, Conspecific, Span, prelude::*},
    sets::pairs_among,
    settings::Sampling,
};

/// The pairs of records in one span of identities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimatedBin {
    pub span: Span,
    pub pairs: u64,
    /// Their mean probability and its range, if there are any above the floor.
    pub odds: Option<(f64, [f64; 2])>,
}

/// All that the reference says of a dataset as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub sampling: Sampling,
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
    /// Whether the sequences are 97% OTUs already.
    pub is_clustered: bool,
    /// A few of its trees, to show what merging does.
    pub merges: Vec<super::Branch>,
}

impl Estimate {
    /// Why the estimate may be off.
    pub const CAVEAT: &str = "The probabilities were fitted on made-up communities of cultured \
        organisms, and know nothing of sequencing errors.";

    /// The bin of an identity or a threshold of so many whole tenths of a percent.
    pub fn bin(&self, tenths: u16) -> Option<&EstimatedBin> {
        self.bins.iter().find(|bin| bin.span.holds(tenths))
    }

    /// Whether most sequences have no close named relative.
    pub fn is_foreign(&self) -> bool {
        2 * self.within < self.sequences
    }

    /// How many have one, as a clause.
    pub fn relatives(&self) -> String {
        let sequences = words::counted(self.sequences, "distinct sequence");
        format!(
            "{} of the {sequences} {} within 97% of a named species",
            words::count(self.within.into()),
            if self.within == 1 { "is" } else { "are" }
        )
    }

    /// The advice, in a sentence.
    pub fn advice(&self) -> String {
        let Advice {
            threshold,
            lowest,
            highest,
            species,
            ..
        } = self.advice;
        let action = match threshold {
            _ if self.is_clustered => return "These OTUs were made at 97%, and cannot be taken apart: denoise the reads instead.".to_owned(),
            Threshold::MAX => "leave the sequences unclustered".to_owned(),
            _ => format!("cluster at {}", words::threshold(threshold)),
        };
        let others = match [lowest, highest].map(words::threshold) {
            [from, to] if from == to => String::new(),
            [from, to] => format!(" ({from} to {to} do about as well)"),
        };
        format!(
            "To come closest to species, {action}{others}, and expect about {}.",
            words::counted(species, "species")
        )
    }

    /// The columns of [`Conspecific::table`], of which `conspecific` is unknown, and then the range as
    /// `reference_low reference_high`. Without an estimate only the `pairs` are known.
    pub fn table(estimate: Option<&Self>, pairs: &[(Span, u64)]) -> Table {
        let rows = pairs.iter().map(|&(span, pairs)| {
            let ([from, to], odds) = (
                span.cells(),
                estimate.and_then(|it| it.bin(span.from)?.odds),
            );
            let range = [0, 1].map(|end| Cell::score(odds.map(|it| it.1[end])));
            (
                [
                    from,
                    to,
                    pairs.into(),
                    Cell::Missing,
                    Cell::score(odds.map(|it| it.0)),
                ],
                range,
            )
        });
        Conspecific::table_with(["reference_low", "reference_high"], rows)
    }
}

/// Estimates the probabilities and the advice, without looking at any labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EstimateOdds;

impl Query for EstimateOdds {
    type Answer = Estimate;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Estimate> {
        let (estimator, analysis) = (pipeline.estimator()?, pipeline.named(false).analysis()?);
        let (dataset, floor, counts) = (
            analysis.dataset(),
            analysis.identities().floor(),
            analysis.pairs(),
        );
        let records = |sequence| dataset.members_of(sequence).len() as u64;
        let sequences = Vec::from_iter(0..dataset.sequences.len() as u32);
        pipeline
            .progress
            .begin(Stage::Counting, sequences.len() as u64);
        // Parts of a fixed size, so that the sums do not depend on the threads.
        let part = |part: &[u32]| {
            let (mut sums, mut pairs) = (vec![[0.0; FITS]; counts.len()], Vec::new());
            for ([a, b], identity) in part.iter().flat_map(|&b| analysis.pairs_of(b, floor)) {
                let fits = estimator.context_or([a, b], identity).fits();
                let weight = if a == b {
                    pairs_among(records(a))
                } else {
                    records(a) * records(b)
                };
                let bin = counts.partition_point(|it| it.0.from <= identity.tenths()) - 1;
                (sums[bin].iter_mut().zip(fits)).for_each(|(sum, fit)| *sum += weight as f64 * fit);
                pairs.extend((a != b).then_some(([a, b], fits[0] as f32)));
            }
            pipeline
                .progress
                .advance(part.len() as u64)
                .map(|()| (sums, pairs))
        };
        let parts: Vec<_> = sequences.par_chunks(64).map(part).collect::<Result<_>>()?;
        let bin = |(at, &(span, pairs)): (usize, &(Span, u64))| {
            let mean =
                |fit: usize| parts.iter().map(|it| it.0[at][fit]).sum::<f64>() / pairs as f64;
            let odds = (pairs > 0 && !span.is_below_floor())
                .then(|| Odds::summary(std::array::from_fn(mean)));
            EstimatedBin { span, pairs, odds }
        };
        let bins = counts.iter().enumerate().map(bin).collect();
        let pairs = Vec::from_iter(parts.into_iter().flat_map(|it| it.1));
        let near = estimator
            .namings
            .iter()
            .filter(|it| it.verdict != Verdict::Organelle);
        Ok(Estimate {
            sampling: estimator.sampling,
            bins,
            advice: Advice::new(&analysis, &pairs, pipeline.progress)?,
            sequences: sequences.len() as u32,
            within: near
                .filter_map(|it| it.identity)
                .filter(|it| it.is_close(Threshold::CONVENTIONAL))
                .count() as u32,
            unnamed: (dataset.members.iter())
                .filter(|it| estimator.namings[it.sequence as usize].verdict == Verdict::Unnamed)
                .count() as u32,
            apart: dataset.apart().count() as u32,
            is_clustered: pipeline.is_clustered()?,
            merges: estimator.merges(&analysis, pipeline.progress)?,
        })
    }
}

#[cfg(feature = "cli")]
impl Terminal<'_> {
    /// Says how the data is taken to be sampled, unless the user has.
    pub fn tell_sampling(&self, sampling: Sampling) {
        if self.pipeline.settings.sampling.is_none() {
            let other = Sampling::ALL
                .into_iter()
                .find(|it| *it != sampling)
                .map(Sampling::name);
            let message =
                crate::Message::from(format!("The sequences are taken as {}.", sampling.label()));
            self.note(message.offering(crate::Remedy::new("If they are not", "sampling", other)));
        }
    }

    /// Says what an estimate advises, and how far to trust it.
    pub fn tell(&self, estimate: &Estimate) {
        self.tell_sampling(estimate.sampling);
        self.note(format!(
            "{} Of this data, {}. {}",
            estimate.advice(),
            estimate.relatives(),
            Estimate::CAVEAT
        ));
    }

    /// The estimate, if the data has no probabilities of its own and can have one.
    pub fn estimate(&self) -> Result<Option<Estimate>> {
        let dataset = self.pipeline.dataset()?;
        if dataset.obstacle().is_none() {
            return Ok(None);
        } else if let Err(reason) = dataset.coverage.check_16s() {
            self.note(reason.to_string());
            return Ok(None);
        }
        EstimateOdds
            .answer(&self.pipeline)
            .inspect(|it| self.tell(it))
            .map(Some)
    }
}
