//! The imports that nearly every result needs.

pub use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub use super::command::{Command, Cut, Step, Terminal, io};
pub use super::{Analysis, Pipeline, Query};
pub(crate) use crate::Arrange;
pub use crate::{
    Error, Rank, Result, Threshold,
    align::Identity,
    cluster::{Clustering, Method},
    metrics::Metric,
    prepare::{Dataset, Member},
    progress::{Progress, Stage, Unwatched},
    table::{Cell, Table},
};
