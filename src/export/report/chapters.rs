//! The parts of a report that only some kinds of data have.

use super::{draw, table};
use crate::{
    plot::Markup,
    results::{self, Isolates, ListIsolates, prelude::*},
};

/// What a report says of isolates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chapters {
    isolates: Option<Isolates>,
    /// A row for each Sanger read.
    reads: Table,
}

/// Works out the [`Chapters`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatherChapters {
    /// Whether the records are isolates, and the reference is at hand to name them.
    pub names_isolates: bool,
}

impl Query for GatherChapters {
    type Answer = Chapters;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Chapters> {
        Ok(Chapters {
            isolates: self
                .names_isolates
                .then(|| ListIsolates.answer(pipeline))
                .transpose()?,
            reads: pipeline.plate()?.summary(),
        })
    }
}

impl Chapters {
    pub(super) fn write(&self, page: &mut Markup) {
        if let Some(isolates) = &self.isolates {
            page.element("h2", &[], "Isolates");
            draw(page, Some(results::nearness(isolates)));
            table(page, "Each isolate", &isolates.overview());
        }
        let remarks = self
            .isolates
            .as_ref()
            .map(Isolates::remarks)
            .unwrap_or_default();
        for (title, rows) in [
            ("What to check first", &remarks),
            ("Each Sanger read", &self.reads),
        ] {
            if !rows.rows.is_empty() {
                table(page, title, rows);
            }
        }
    }
}
