//! Lets long jobs report their progress, and find out whether they were cancelled.

use serde::{Deserialize, Serialize};

use crate::{Message, Result};

/// A part of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Reading,
    Preparing,
    Screening,
    Aligning,
    Clustering,
    Counting,
    Resampling,
    Merging,
    Denoising,
    Mapping,
    Searching,
    Naming,
}

impl Stage {
    /// Every stage, so that `ALL[stage as usize] == stage`.
    pub const ALL: [Self; 12] = [
        Self::Reading,
        Self::Preparing,
        Self::Screening,
        Self::Aligning,
        Self::Clustering,
        Self::Counting,
        Self::Resampling,
        Self::Merging,
        Self::Denoising,
        Self::Mapping,
        Self::Searching,
        Self::Naming,
    ];

    /// What the stage does, for a progress bar.
    pub fn label(self) -> &'static str {
        match self {
            Self::Reading => "Reading the files",
            Self::Preparing => "Preparing the sequences",
            Self::Screening => "Finding similar sequences",
            Self::Aligning => "Aligning similar sequences",
            Self::Clustering => "Clustering at each threshold",
            Self::Counting => "Counting pairs and triplets",
            Self::Resampling => "Resampling species",
            Self::Merging => "Merging and filtering reads",
            Self::Denoising => "Removing errors and chimeras",
            Self::Mapping => "Assigning reads to OTUs",
            Self::Searching => "Searching for 16S genes",
            Self::Naming => "Comparing with named species",
        }
    }
}

/// Watches a job. Any thread of the job may call it.
pub trait Progress: Sync {
    /// A stage of `total` steps begins.
    fn begin(&self, stage: Stage, total: u64);

    /// `steps` more are done. Fails with [`Cancelled`](crate::Error::Cancelled) to stop the job.
    fn advance(&self, steps: u64) -> Result<()>;

    /// Gives the user a message on the command line. The page ignores these, and takes its notes from the
    /// results.
    fn note(&self, _: &Message) {}
}

/// Shows nothing and never cancels.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Progress for Unwatched {
    fn begin(&self, _: Stage, _: u64) {}

    fn advance(&self, _: u64) -> Result<()> {
        Ok(())
    }
}

/// Wraps the progress of a larger job for one of its steps. It reports nothing, but stops when that job is
/// cancelled.
#[derive(Clone, Copy)]
pub struct Quiet<'a>(pub &'a dyn Progress);

impl Progress for Quiet<'_> {
    fn begin(&self, _: Stage, _: u64) {}

    fn advance(&self, _: u64) -> Result<()> {
        self.0.advance(0)
    }
}
