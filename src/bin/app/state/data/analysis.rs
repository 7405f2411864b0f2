//! A finished analysis, as views get it.

use std::{ops::Deref, sync::Arc};

use leptos::prelude::*;
use otulab::{
    Rank, Threshold,
    plot::{Best, Marks},
    results::{Analyse, Estimate, Fates, Results, Run},
    settings::Settings,
};

use super::Source;
use crate::state::{
    address::keys::{THRESHOLD, method},
    backend::Failure,
};

/// The analysis that is on screen. It is cheap to clone. Views are rebuilt for each new analysis.
#[derive(Clone)]
pub struct Analysis(pub(super) Arc<Finished>);

/// What an [`Analysis`] holds.
pub struct Finished {
    pub source: Source,
    /// Names this dataset in queries.
    pub run: Run,
    /// The settings in the address. The settings in `run` may have a lower minimum identity.
    pub asked: Settings,
    pub(super) query: Analyse,
    pub(super) results: Results,
    /// The estimate for data without known species, once it has arrived or failed.
    pub(super) estimate: ArcRwSignal<Option<Result<Arc<Estimate>, Failure>>>,
}

impl Deref for Analysis {
    type Target = Finished;

    fn deref(&self) -> &Finished {
        &self.0
    }
}

impl PartialEq for Analysis {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Analysis {
    /// The sweep, the optima, the conspecific probabilities and the triplet counts.
    pub fn results(&self) -> &Results {
        &self.0.results
    }

    /// The fates that came with the results. They apply only to the default algorithm and threshold. Reactive.
    pub fn first_fates(&self) -> Option<&Fates> {
        self.results()
            .fates
            .as_ref()
            .filter(|fates| method() == Default::default() && fates.threshold == self.threshold())
    }

    /// The rank that OTUs should match.
    pub fn rank(&self) -> Rank {
        self.run.settings.rank
    }

    /// The estimate for data without known species, once it has arrived. Reactive.
    pub fn estimate(&self) -> Option<Arc<Estimate>> {
        self.0.estimate.get()?.ok()
    }

    /// Why the estimate failed, if it did. Reactive.
    pub fn estimate_failure(&self) -> Option<Failure> {
        self.0.estimate.get()?.err()
    }

    /// The minimum identity, which is the lowest threshold that was tried.
    pub fn floor(&self) -> Threshold {
        self.results().sweep.floor
    }

    /// The best threshold if the species are known, and otherwise the recommended one. Reactive.
    pub fn best(&self) -> Option<Best> {
        self.results().best(self.estimate().as_deref())
    }

    /// The slider's threshold. Reactive.
    pub fn threshold(&self) -> Threshold {
        THRESHOLD
            .get()
            .unwrap_or(Threshold::CONVENTIONAL)
            .max(self.floor())
    }

    /// The thresholds that charts mark. Reactive.
    pub fn marks(&self) -> Marks {
        self.results()
            .marks(method(), self.threshold(), self.estimate().as_deref())
    }

    /// A closure over this analysis, for a figure, a table or a text that follows the state.
    pub fn with<T, F: Fn(&Self) -> T + Send + Sync + 'static>(
        &self,
        read: F,
    ) -> impl Fn() -> T + Send + Sync + use<T, F> {
        let analysis = self.clone();
        move || read(&analysis)
    }
}
