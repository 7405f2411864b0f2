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

/// The analysis that is on screen. Cheap to clone. A view is built anew for each.
#[derive(Clone)]
pub struct Analysis(pub(super) Arc<Finished>);

/// What an [`Analysis`] holds.
pub struct Finished {
    pub source: Source,
    /// Names this dataset in queries.
    pub run: Run,
    /// The settings of the address. Those of `run` may have a lower floor.
    pub asked: Settings,
    pub(super) query: Analyse,
    pub(super) results: Results,
    /// For data without known species, once it has come or failed.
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

    /// The fates of the species, while the algorithm and the slider are as the page opens. Reactive.
    pub fn first_fates(&self) -> Option<&Fates> {
        self.results()
            .fates
            .as_ref()
            .filter(|fates| method() == Default::default() && fates.threshold == self.threshold())
    }

    /// The rank that counts as the truth.
    pub fn rank(&self) -> Rank {
        self.run.settings.rank
    }

    /// What is estimated for data without known species, once it has come. Reactive.
    pub fn estimate(&self) -> Option<Arc<Estimate>> {
        self.0.estimate.get()?.ok()
    }

    /// Why that has not come, if it will not. Reactive.
    pub fn estimate_failure(&self) -> Option<Failure> {
        self.0.estimate.get()?.err()
    }

    /// The lowest threshold.
    pub fn floor(&self) -> Threshold {
        self.results().sweep.floor
    }

    /// The best threshold: this data's, or else the advised one. Reactive.
    pub fn best(&self) -> Option<Best> {
        self.results().best(self.estimate().as_deref())
    }

    /// Where the slider stands. Reactive.
    pub fn threshold(&self) -> Threshold {
        THRESHOLD
            .get()
            .unwrap_or(Threshold::CONVENTIONAL)
            .max(self.floor())
    }

    /// What charts point out. Reactive.
    pub fn marks(&self) -> Marks {
        (self.results()).marks(method(), self.threshold(), self.estimate().as_deref())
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
