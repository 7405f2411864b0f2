//! Turns a user's files into records, in three separate steps.
//!
//! 1. [`parse`] says what each file holds: entries, a trace, sheets or a matrix.
//! 2. [`plan()`] makes every guess, and gives a [`Plan`](crate::input::Plan) that the user can edit.
//! 3. [`apply()`] reads the files by that plan, and guesses nothing.
//!
//! Start with `plan.rs` and `apply.rs`. Only the `engine` feature compiles this folder, so the page
//! cannot read a file.

mod apply;
mod cutoff;
mod distances;
mod header;
mod id_index;
mod matrix_records;
mod parse;
mod plan;
mod reader;
mod recognise;
mod sanger;
mod signs;
mod tables;

use std::sync::Arc;

pub use apply::apply;
pub use parse::{File, parse, unpack};
pub use plan::plan;

use crate::{
    Result, cache::Cache, input::Store, limits::Limits, prepare::Placement, progress::Progress,
    reference::Reference, sequence::Sequence,
};

/// What the steps need besides the files.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    /// Gives the labelled example genes by which 16S copies are found in a genome.
    pub store: &'a dyn Store,
    /// Holds the built-in reference, against which Sanger reads are checked.
    pub cache: &'a Cache,
    pub limits: &'a Limits,
    pub progress: &'a dyn Progress,
}

impl Tools<'_> {
    fn reference(self) -> Result<Arc<Reference>> {
        Reference::built_in(self.store, self.cache, self.limits, self.progress)
    }
}

/// Up to 25 items, spread evenly over all of them.
fn spread<T>(items: &[T]) -> impl ExactSizeIterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(25).max(1))
}

/// Whether most of the items pass a test.
fn is_most<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    items
        .into_iter()
        .map(|item| if test(item) { 1 } else { -1 })
        .sum::<i64>()
        > 0
}

fn is_16s(sequence: &Sequence) -> bool {
    Placement::of(sequence.bases()).is_some()
}
