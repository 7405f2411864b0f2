//! The one list of results. It gives the worker its dispatch, and the command line its subcommands.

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
    /// Its place there.
    const TAG: u8;

    /// The bytes that ask it of a run.
    fn request(&self, run: &Run) -> Vec<u8> {
        encode(&(Self::TAG, run, self))
    }
}

/// What is done with each subcommand.
#[cfg(feature = "cli")]
pub trait Visitor {
    fn visit<C: command::Command>(&mut self, name: &'static str);
}

/// A row is the queries of a result and, if it has one, `=> "name" Command`.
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

/// Kept out of line: a browser compiles a function whole when it is first called.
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
    let answer = (pipeline.cache).get_or_make(&request, || sized().map(|(bytes, it)| (it, bytes)));
    answer.map(Arc::unwrap_or_clone)
}
