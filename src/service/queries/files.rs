//! What went in, and the files that come out.

use serde::{Deserialize, Serialize};

use crate::{
    Result, Threshold,
    analysis::Outliers,
    cluster::Method,
    export::{Checksum, Export, Format, Part},
    limits::Limits,
    prepare::Summary,
    progress::Progress,
    service::{FilesId, Query, Run, Session},
};

/// What was understood of a run's files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Describe {
    pub run: Run,
}

impl Query for Describe {
    type Answer = Summary;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Summary> {
        let dataset = session.dataset(&self.run, progress)?;
        Ok(Summary::new(
            &*session.collection(&self.run, progress)?,
            &dataset,
        ))
    }
}

/// The records that are far from their species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindOutliers {
    pub run: Run,
}

impl Query for FindOutliers {
    type Answer = Outliers;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Outliers> {
        Ok(Outliers::new(&*session.analysis(&self.run, progress)?))
    }
}

/// The checksum of each of some files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SumFiles {
    pub files: FilesId,
}

impl Query for SumFiles {
    type Answer = Vec<Checksum>;

    fn answer(self, session: &Session, _: &dyn Progress) -> Result<Vec<Checksum>> {
        Ok(session
            .sources(self.files)?
            .iter()
            .map(Checksum::from)
            .collect())
    }
}

/// A part of a file for another program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteFile {
    pub run: Run,
    pub format: Format,
    pub method: Method,
    pub threshold: Threshold,
    /// The time in ISO 8601.
    pub date: String,
    /// 0, and then the [`next`](Part::next) of each answer.
    pub start: usize,
}

impl Query for WriteFile {
    type Answer = Part;
    const LONG: bool = true;

    fn answer(self, session: &Session, progress: &dyn Progress) -> Result<Part> {
        let export = Export {
            collection: &*session.collection(&self.run, progress)?,
            analysis: &*session.analysis(&self.run, progress)?,
            method: self.method,
            threshold: self.threshold,
            date: &self.date,
        };
        export.part(self.format, self.start, &Limits::PAGE, progress)
    }
}
