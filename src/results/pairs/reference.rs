//! What data without known species borrows from the `genomes` example.

use std::{fmt, num::NonZeroU32};

#[cfg(feature = "cli")]
use crate::results::CountReferenceHits;
use crate::{
    input::examples,
    metrics::Truth,
    results::{Conspecific, Optima, Span, prelude::*},
    settings::Region,
    span::Coverage,
    words,
};

/// The share of reference pairs in one span that are conspecific. How often each species was
/// sequenced moves it a lot, so it is always a range. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Borrowed {
    pub span: Span,
    pub low: f64,
    pub high: f64,
}

impl Borrowed {
    /// The range in whole percent, such as `20–68%` or `under 1%`.
    pub fn percent(&self) -> String {
        match [self.low, self.high].map(|share| (100.0 * share).round() as u8) {
            [_, 0] => "under 1%".to_owned(),
            [low, high] if low == high => format!("about {low}%"),
            [low, high] => format!("{low}–{high}%"),
        }
    }
}

impl fmt::Display for Borrowed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (span, percent) = (self.span, self.percent());
        write!(
            formatter,
            "Of reference pairs this similar ({span}), {percent} share a species name."
        )
    }
}

/// The conspecific probabilities and the optima of the reference, for one region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub region: Region,
    pub records: u32,
    pub species: u32,
    /// Over all assemblies.
    pub all: Conspecific,
    /// With at most two assemblies a species.
    pub balanced: Conspecific,
    /// Over all assemblies.
    pub optima: Optima,
}

impl Reference {
    /// The example that serves as the reference.
    pub const EXAMPLE: &str = "genomes";

    /// Why the reference's advice may not carry over (paper §4.3).
    pub const CAVEAT: &str = "The best threshold depends on which species are present and how \
        common each is. The reference is made of cultured organisms, many of them pathogens, so \
        your community may differ.";

    /// The region of the reference that fits data of this coverage, or why none does.
    pub fn region_for(coverage: Coverage) -> Result<Region> {
        match coverage {
            Coverage::FullLength => Ok(Region::Whole),
            Coverage::V4 => Ok(Region::V4),
            Coverage::Range(span) => Ok(Region::Range(span)),
            Coverage::Not16S => Err(Error::unsuitable(
                "These sequences do not look like 16S, so nothing is borrowed from the reference, \
                 which is of that gene."
                    .to_owned(),
            )),
            Coverage::Unknown => Err(Error::unsuitable(
                "Distances do not tell which gene or region they are of, so nothing is borrowed \
                 from the reference."
                    .to_owned(),
            )),
        }
    }

    /// The reference's own records, cut to a region.
    pub fn pipeline<'a>(beside: &Pipeline<'a>, region: Region) -> Result<Pipeline<'a>> {
        let whole = beside.of(examples::find(Self::EXAMPLE)?.id());
        Ok(whole.with(|it| it.region = region))
    }

    /// The range for an identity of so many whole tenths, if the reference has such pairs.
    pub fn range(&self, tenths: u16) -> Option<Borrowed> {
        let (all, balanced) = (self.all.bin(tenths)?, self.balanced.bin(tenths)?);
        let (x, y) = (all.probability()?, balanced.probability()?);
        Some(Borrowed {
            span: all.span,
            low: x.min(y),
            high: x.max(y),
        })
    }

    /// The range for a span of the user's pairs, if the reference has a bin like it.
    pub fn range_of(&self, span: Span) -> Option<Borrowed> {
        self.range(span.from).filter(|range| {
            span.to <= range.span.to && span.is_below_floor() == range.span.is_below_floor()
        })
    }

    /// The reference's advice on the threshold, in sentences. Show it with [`CAVEAT`](Self::CAVEAT).
    pub fn advice(&self, is_clustered: bool) -> Option<String> {
        let best = self.optima.consensus()?;
        let basis = if best.lowest == best.highest {
            "by every algorithm and metric".to_owned()
        } else {
            format!(
                "the median over algorithms and metrics, which range from {} to {}",
                words::threshold(best.lowest),
                words::threshold(best.highest)
            )
        };
        let median = best.best.range();
        let found = format!(
            "In the reference of {}, the best threshold is {median}, {basis}.",
            words::counted(self.species, "species")
        );
        Some(if is_clustered {
            format!(
                "These OTUs were made at 97%, and cannot be taken apart: denoise the reads instead. {found}"
            )
        } else if best.best.threshold == Threshold::MAX {
            format!("Leave ZOTUs (ASVs) unclustered. {found}")
        } else {
            format!("To come closest to species, cluster at about {median}. {found}")
        })
    }

    /// The user's [`pairs`](super::Results::pairs) in the columns of [`Conspecific::table`], whose
    /// last two are unknown, and then `reference_low reference_high` if there is a reference.
    pub fn table(reference: Option<&Self>, pairs: &[(Span, u64)]) -> Table {
        let rows = pairs.iter().map(|&(span, pairs)| {
            let [from, to] = span.cells();
            let range = reference.and_then(|reference| reference.range_of(span));
            let low = Cell::score(range.map(|range| range.low));
            let high = Cell::score(range.map(|range| range.high));
            (
                [from, to, pairs.into(), Cell::Missing, Cell::Missing],
                [low, high],
            )
        });
        Conspecific::table_with(["reference_low", "reference_high"], rows)
    }
}

/// The reference's probabilities and optima for a region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BorrowReference {
    pub region: Region,
}

impl Query for BorrowReference {
    type Answer = Reference;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Reference> {
        let reference = Reference::pipeline(pipeline, self.region.clone())?;
        let drawn = reference
            .with(|it| it.per_species = NonZeroU32::new(2))
            .dataset()?;
        let analysis = reference.analysis()?;
        let (dataset, graph, truth) = (
            analysis.dataset(),
            analysis.clusterer().graph(),
            analysis.truth(),
        );
        let records = (dataset.members.iter())
            .filter(|member| drawn.statuses[member.record as usize].set_aside.is_none())
            .filter_map(|member| Some((member.sequence, member.label?)));
        Ok(Reference {
            region: self.region.clone(),
            records: truth.records(),
            species: truth.species(),
            all: Conspecific::new(graph, truth),
            balanced: Conspecific::new(graph, &Truth::new(dataset.sequences.len(), records)),
            optima: analysis.optima(pipeline.progress)?.clone(),
        })
    }
}

#[cfg(feature = "cli")]
impl Terminal<'_> {
    /// The reference for a part of the gene. If none fits, says why.
    pub fn reference_for(&self, coverage: Coverage) -> Result<Option<Reference>> {
        let region = Reference::region_for(coverage).inspect_err(|it| self.note(it.to_string()));
        let borrow = |region| BorrowReference { region }.answer(&self.pipeline);
        region.ok().map(borrow).transpose()
    }

    /// The reference for the data, if it has an obstacle and one fits. Says how far to trust it.
    pub fn reference(&self) -> Result<Option<Reference>> {
        let dataset = self.pipeline.dataset()?;
        if dataset.obstacle().is_none() {
            return Ok(None);
        }
        let reference = self.reference_for(dataset.coverage)?;
        if let Some(reference) = &reference {
            (reference.advice(self.pipeline.is_clustered()?))
                .inspect(|it| self.note(format!("{it} {}", Reference::CAVEAT)));
            self.note(CountReferenceHits.answer(&self.pipeline)?.to_string());
        }
        Ok(reference)
    }
}
