//! All about a dataset that does not depend on the threshold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::Results,
    prepare::Coverage,
    progress::Progress,
    service::{Query, Run, Session},
};

/// Reads, prepares, aligns and sweeps a dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analyse {
    pub run: Run,
}

/// The answer to [`Analyse`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub results: Arc<Results>,
    /// The part of the gene that the sequences cover, which picks the reference to borrow from.
    pub coverage: Coverage,
    /// Why the floor is not the one asked for, if it is not.
    pub floor_note: Option<String>,
}

impl Query for Analyse {
    type Answer = Overview;
    const LONG: bool = true;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Overview> {
        let run = &self.run;
        let analysis = session.analysis(run, progress)?;
        let results = session.remember(&session.key(run)?, || {
            analysis.results(run.settings.extra, progress)
        })?;
        Ok(Overview {
            results,
            coverage: analysis.dataset().coverage,
            floor_note: run.settings.floor_note(analysis.dataset()),
        })
    }
}
