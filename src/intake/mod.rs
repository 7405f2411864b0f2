//! Turns a user's files into records, in three separate steps.
//!
//! 1. [`parse`] finds what each file holds: FASTA or FASTQ entries, a trace, tables or a distance matrix.
//! 2. [`plan()`] makes every guess, and returns a [`Plan`](crate::input::Plan) that the user can edit.
//! 3. [`apply()`] reads the files as that plan says, and guesses nothing.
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
    /// Supplies the example genes that are used to find the 16S copies in a genome.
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

/// Picks up to 25 evenly spaced items.
fn spread<T>(items: &[T]) -> impl ExactSizeIterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(25).max(1))
}

/// Whether most of the items pass a test.
fn is_most<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    let vote = |item| if test(item) { 1 } else { -1 };
    items.into_iter().map(vote).sum::<i64>() > 0
}

fn is_16s(sequence: &Sequence) -> bool {
    Placement::of(sequence.bases()).is_some()
}
