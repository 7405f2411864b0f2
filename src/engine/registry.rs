//! Lists every query once. The worker's dispatch and the command line's subcommands are both generated from
//! this list.

use std::sync::Arc;

#[cfg(feature = "engine")]
use super::Session;
use super::{decode, encode};
use crate::{
    Result,
    export::{GatherChapters, SumFiles, WriteFile},
    progress::Progress,
    results::{paper::GatherEvidence, *},
};

/// A query that is in the registry.
pub trait Registered: Query {
    /// The query's index in the registry.
    const TAG: u8;

    /// Encodes a request for this query on a run.
    fn request(&self, run: &Run) -> Vec<u8> {
        encode(&(Self::TAG, run, self))
    }
}

/// What is done with each subcommand.
#[cfg(feature = "cli")]
pub trait Visitor {
    fn visit<C: command::Command>(&mut self, name: &'static str);
}

/// Each row lists the queries of one result. If the result has a subcommand, `=> "name" Command` follows.
macro_rules! registry {
    ($([$($query:ident),*] $(=> $name:literal $command:ident)?,)+) => {
        enum Tag { $($($query,)*)+ }

        $($(impl Registered for $query {
            const TAG: u8 = Tag::$query as u8;
        })*)+

        #[cfg(feature = "engine")]
        pub(super) fn dispatch(request: &[u8], session: &Session, progress: &dyn Progress) -> Result<Vec<u8>> {
            match request[0] {
                $($($query::TAG => answer::<$query>(request, session, progress),)*)+
                _ => unreachable!("the page and the worker are of one build"),
            }
        }

        /// Visits the subcommands in the order of the help.
        #[cfg(feature = "cli")]
        pub fn subcommands(visitor: &mut impl Visitor) {
            $($(visitor.visit::<$command>($name);)?)+
        }
    };
}

registry! {
    [Describe, ReadPlan] => "inspect" InspectCommand,
    [OtusAt] => "cluster" ClusterCommand,
    [Analyse] => "sweep" SweepCommand,
    [] => "optimum" OptimumCommand,
    [Identify, FindRelatives, CheckReference] => "identify" Identify,
    [ListIsolates] => "isolates" ListIsolates,
    [ListReads, ShowTrace, FindPeaks, WriteReads] => "traces" TracesCommand,
    [EstimateSpecies] => "advise" AdviseCommand,
    [CountGenomePairs, Calibrate] => "conspecific" ConspecificCommand,
    [SampleTriplets] => "triplets" TripletsCommand,
    [] => "confusion" ConfusionCommand,
    [TreeOf] => "tree" TreeCommand,
    [CompareMethods] => "algorithms" AlgorithmsCommand,
    [Compare, JudgePair] => "compare" CompareCommand,
    [FindOutliers] => "outliers" FindOutliers,
    [FatesAt, CountFates, PairsOf, PairsAt] => "species" SpeciesCommand,
    [LocateDifferences] => "variation" LocateDifferences,
    [JudgeGenera] => "genera" JudgeGenera,
    [CompareRegions, CountNamed] => "regions" RegionsCommand,
    [MeasureGaps] => "gap" MeasureGaps,
    [ResampleSpecies, DrawAssemblies] => "resample" ResampleCommand,
    [CompareSamples, FindCauses] => "samples" SamplesCommand,
    [MeasureDiversity, RankOtus] => "diversity" DiversityCommand,
    // The commands for these read or write further files, and are in the binary.
    [TryNast, AlignBothWays, GatherEvidence],
    [ReadFeatures, ListGenes, CheckMock],
    [ListSpecies, Simulate, SimulateFiles],
    [SumFiles, GatherChapters, WriteFile],
    [Find, Resolve, ReadSubmissions],
}

/// This function is not inlined, because a browser compiles a whole function when the function is first
/// called.
#[cfg(feature = "engine")]
#[inline(never)]
fn answer<Q: Query>(request: &[u8], session: &Session, progress: &dyn Progress) -> Result<Vec<u8>> {
    let (_, run, query): (u8, Run, Q) = decode(request);
    let pipeline = session.pipeline(run, progress);
    let make = || Ok(encode(&query.answer(&pipeline)?));
    if !Q::CACHED {
        return make();
    }
    let sized = || make().map(|answer: Vec<u8>| (answer.len() as u64, answer));
    let answer =
        (pipeline.cache).get_or_make(&request, || sized().map(|(bytes, answer)| (answer, bytes)));
    answer.map(Arc::unwrap_or_clone)
}
