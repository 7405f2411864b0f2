//! A finished analysis, as views get it.

use std::{ops::Deref, sync::Arc};

use otulab::{
    Rank, Threshold,
    plot::{Best, Marks},
    results::{Analyse, Reference, Results, Run},
};

use super::Source;
use crate::state::address::keys::{THRESHOLD, method};

/// The analysis that is on screen. Cheap to clone. A view is built anew for each.
#[derive(Clone)]
pub struct Analysis(pub(super) Arc<Finished>);

/// What an [`Analysis`] holds.
pub struct Finished {
    pub source: Source,
    /// Names this dataset in queries.
    pub run: Run,
    pub(super) query: Analyse,
    pub(super) results: Results,
    /// For data without known species: the reference that is shown instead, or why there is none.
    pub borrowed: Option<Result<Reference, String>>,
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

    /// The rank that counts as the truth.
    pub fn rank(&self) -> Rank {
        self.run.settings.rank
    }

    /// The reference, if this data borrows from one.
    pub fn reference(&self) -> Option<&Reference> {
        self.borrowed.as_ref()?.as_ref().ok()
    }

    /// The lowest threshold.
    pub fn floor(&self) -> Threshold {
        self.results().sweep.floor
    }

    /// The best threshold: this data's, or else the reference's.
    pub fn best(&self) -> Option<Best> {
        self.results().best(self.reference())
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
        (self.results()).marks(method(), self.threshold(), self.reference())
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
