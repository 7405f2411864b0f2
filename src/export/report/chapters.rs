//! The parts of a report that only some kinds of data have.

use super::{draw, table};
use crate::{
    plot::{Marks, Markup},
    results::{
        self, Causes, CompareSamples, FindCauses, Isolates, ListIsolates, Samples, Subject,
        prelude::*,
    },
};

/// The report's sections on isolates and on samples.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chapters {
    isolates: Option<Isolates>,
    /// A row for each Sanger read.
    reads: Table,
    /// The comparison of samples, and the OTUs that lump sequences typical of different groups.
    samples: Option<(Samples, Causes)>,
    /// Why the samples could not be compared, if the data has samples.
    why_no_samples: Option<String>,
}

/// Works out the [`Chapters`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatherChapters {
    /// Whether the records are isolates and the reference database is loaded to name them.
    pub names_isolates: bool,
    pub study: CompareSamples,
    pub threshold: Threshold,
}

impl Query for GatherChapters {
    type Answer = Chapters;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Chapters> {
        let compare = || {
            let lumps = FindCauses {
                study: self.study.clone(),
                threshold: self.threshold,
                subject: Subject::Groups,
            };
            Ok((self.study.answer(pipeline)?, lumps.answer(pipeline)?))
        };
        let (samples, why_no_samples) = match (pipeline.dataset()?.samples.len() > 1)
            .then(compare)
            .transpose()
        {
            Err(Error::Unsuitable(reason)) => (None, Some(reason.text)),
            samples => (samples?, None),
        };
        Ok(Chapters {
            samples,
            why_no_samples,
            isolates: self
                .names_isolates
                .then(|| ListIsolates.answer(pipeline))
                .transpose()?,
            reads: pipeline.plate()?.summary(),
        })
    }
}

impl Chapters {
    /// The options that repeat the comparison of samples.
    pub(super) fn options(&self) -> Vec<String> {
        let Some((Samples { sample_set, .. }, _)) = &self.samples else {
            return Vec::new();
        };
        let group = (!sample_set.columns.is_empty())
            .then(|| format!("--group={}", sample_set.column.as_deref().unwrap_or("none")));
        [format!(
            "--depth={}",
            sample_set
                .depth
                .map_or("all".to_owned(), |depth| depth.to_string())
        )]
        .into_iter()
        .chain(group)
        .collect()
    }

    /// How the samples were compared, for the methods.
    pub(super) fn method(&self) -> Option<String> {
        let rarefied = self
            .samples
            .as_ref()?
            .0
            .sample_set
            .depth
            .map_or("not rarefied".to_owned(), |depth| {
                format!("rarefied once to {depth} reads, before clustering")
            });
        Some(format!(
            "Samples were {rarefied}. At each threshold they were compared by richness, the Shannon \
             index and Bray–Curtis distances. The distances were summarised by principal coordinates and, \
             for any groups, by PERMANOVA’s R². Each result was compared with the unclustered result by \
             Spearman’s correlation."
        ))
    }

    pub(super) fn write(&self, page: &mut Markup, marks: &Marks) {
        if let Some(why_no_samples) = &self.why_no_samples {
            page.element("h2", &[], "Samples")
                .element("p", &[], why_no_samples);
        }
        if let Some((samples, lumps)) = &self.samples {
            page.element("h2", &[], "Samples");
            draw(page, Some(results::reply(samples, marks)));
            if samples.unclustered.r_squared.is_some() {
                page.element("p", &[], Samples::CAVEAT);
            }
            if !lumps.0.is_empty() {
                table(
                    page,
                    "OTUs that lump sequences typical of different groups",
                    &lumps.table(),
                );
            }
        }
        if let Some(isolates) = &self.isolates {
            page.element("h2", &[], "Isolates");
            draw(page, Some(results::nearest_identities(isolates)));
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
