//! What the user's sequences resemble in the reference, if anything.

use std::fmt;

use crate::{
    align::{Closeness, Hit, search},
    results::{Reference, prelude::*},
    sequence::Sequence,
    settings::{Definition, Region},
    words,
};

/// How many distinct sequences have a reference within 97%. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReferenceHits {
    pub sequences: u32,
    pub within: u32,
}

impl fmt::Display for ReferenceHits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [within, sequences] = [self.within, self.sequences].map(|it| words::count(it.into()));
        write!(
            formatter,
            "Distinct sequences with a reference within 97%: {within} of {sequences}. The fewer \
             there are, the less the reference says about this data."
        )
    }
}

/// The species of the reference that are most like a sequence. It is no identification.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nearest {
    pub identity: Identity,
    /// All that tie, sorted.
    pub species: Vec<String>,
}

impl Nearest {
    /// Why the nearest species is no identification.
    pub const CAVEAT: &str = "The nearest reference species is not an identification: most species \
        are missing from the reference, and different species can have the same sequence.";
}

/// Searches the reference for each distinct sequence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountReferenceHits;

impl Query for CountReferenceHits {
    type Answer = ReferenceHits;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<ReferenceHits> {
        let dataset = pipeline.dataset()?;
        let region = Reference::region_for(dataset.coverage)?;
        let reference = Reference::pipeline(pipeline, region)?.dataset()?;
        let queries: Vec<_> = dataset.sequences.iter().collect();
        let found = hits(
            pipeline,
            &queries,
            &reference,
            Threshold::CONVENTIONAL,
            |hits| !hits.is_empty(),
        )?;
        Ok(ReferenceHits {
            sequences: found.len() as u32,
            within: found.iter().filter(|&&found| found).count() as u32,
        })
    }
}

/// The nearest species of each of a pair, unless nothing in the reference is 70% identical to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindNearest {
    pub pair: [Sequence; 2],
}

impl Query for FindNearest {
    type Answer = [Option<Nearest>; 2];
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let reference = Reference::pipeline(pipeline, Region::Whole)?.dataset()?;

        let mut nearest = [None, None];
        // A high floor spares most alignments, and most sequences have a hit there.
        for floor in [970, 900, 700]
            .into_iter()
            .filter_map(Threshold::from_tenths)
        {
            let open: Vec<_> = (0..2).filter(|&side| nearest[side].is_none()).collect();
            if open.is_empty() {
                break;
            }
            let queries: Vec<_> = open.iter().map(|&side| &self.pair[side]).collect();
            let found = hits(pipeline, &queries, &reference, floor, |hits| {
                let identity = hits.first()?.identity;
                let mut species: Vec<_> = (hits.iter())
                    .take_while(|hit| hit.identity == identity)
                    .flat_map(|hit| reference.members_of(hit.reference))
                    .map(|member| member.name().to_owned())
                    .collect();
                species.sort_unstable();
                species.dedup();
                Some(Nearest { identity, species })
            })?;
            for (side, found) in open.into_iter().zip(found) {
                nearest[side] = found;
            }
        }
        Ok(nearest)
    }
}

/// What `judge` makes of each query's hits. Overhangs never count, since the reference was not cut
/// as the queries were.
fn hits<T: Send>(
    pipeline: &Pipeline,
    queries: &[&Sequence],
    reference: &Dataset,
    floor: Threshold,
    judge: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let references: Vec<_> = reference.sequences.iter().collect();
    let (definition, progress) = (Definition::Overlap, pipeline.progress);
    progress.begin(Stage::Aligning, queries.len() as u64);
    let closeness = Closeness { floor, definition };
    search(queries, &references, closeness, progress, judge)
}
