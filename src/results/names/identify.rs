//! The nearest named species of each sequence.

use std::sync::Arc;

use crate::{
    reference::{Naming, Verdict},
    results::prelude::*,
};

/// What the reference calls each record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identified {
    /// In the order of the input: the id, and the index in `namings`.
    pub records: Vec<(String, u32)>,
    /// For each distinct sequence.
    pub namings: Vec<Arc<Naming>>,
}

impl Identified {
    /// Each record's id and naming.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Naming)> {
        (self.records.iter()).map(|(id, at)| (id.as_str(), &*self.namings[*at as usize]))
    }

    /// How many records have a verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows().filter(|it| it.1.verdict == verdict).count()
    }

    /// `id identity compared nearest candidates verdict taxon`.
    pub fn table(&self) -> Table {
        let list = |names: String| (!names.is_empty()).then_some(names).into();
        let rows = self.rows().map(|(id, it)| {
            [
                id.into(),
                it.identity.into(),
                it.identity.map(Identity::columns).into(),
                list(it.nearest().join("; ")),
                list(it.candidates.join("; ")),
                it.verdict.name().into(),
                it.taxonomy.lowest().into(),
            ]
        });
        Table::new(
            [
                "id",
                "identity",
                "compared",
                "nearest",
                "candidates",
                "verdict",
                "taxon",
            ],
            rows,
        )
    }
}

/// Name each sequence by the nearest type strains
///
/// Columns: id identity compared nearest candidates verdict taxon. `nearest` has all species that tie,
/// and `candidates` those within 0.5 points, the most often sequenced first. The verdict is one or several (at 98.65% or more),
/// unnamed, organelle or none. Under 94.5% the identity is approximate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Identify;

impl Identify {
    /// The records that are named. A fragment is no less worth a name than a whole gene.
    pub(crate) fn dataset(pipeline: &Pipeline) -> Result<Arc<Dataset>> {
        let dataset = pipeline
            .named(false)
            .with(|it| it.keep_all = true)
            .dataset()?;
        dataset.check_sequences().map(|()| dataset)
    }
}

impl Query for Identify {
    type Answer = Identified;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Identified> {
        let dataset = Self::dataset(pipeline)?;
        let mut members = Vec::from_iter(&dataset.members);
        members.arrange_by_key(|it| it.record);
        Ok(Identified {
            records: members
                .iter()
                .map(|it| (it.id.clone(), it.sequence))
                .collect(),
            namings: match dataset.coverage.is_16s() || pipeline.reference.is_some() {
                true => pipeline.name(&dataset.sequences)?,
                false => vec![Arc::default(); dataset.sequences.len()],
            },
        })
    }
}

#[cfg(feature = "cli")]
impl Command for Identify {
    const EXAMPLES: &[&str] = &[
        "otulab identify --example isolates",
        "otulab identify asvs.fasta --reference my-strains.fasta",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.note_unused("here", |_, step| step >= Step::Aligning);
        terminal.pipeline.settings.keep_all = true;
        let identified = self.answer(&terminal.prepare()?)?;
        terminal.note(Naming::CAVEAT);
        if identified.count(Verdict::Unnamed) > 0 {
            terminal.note(Naming::UNNAMED);
        }
        terminal.print(&identified.table())
    }
}
