//! The nearest named species of each sequence.

use std::sync::Arc;

use crate::{
    reference::{Naming, Verdict},
    results::prelude::*,
};

/// The predicted name of each record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identified {
    /// Each record's id and its index in `namings`, in the order of the input.
    pub records: Vec<(String, u32)>,
    /// For each distinct sequence.
    pub namings: Vec<Arc<Naming>>,
}

impl Identified {
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Naming)> {
        self.records
            .iter()
            .map(|(id, at)| (id.as_str(), &*self.namings[*at as usize]))
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows()
            .filter(|(_, naming)| naming.verdict == verdict)
            .count()
    }

    pub fn table(&self) -> Table {
        let list = |names: String| (!names.is_empty()).then_some(names).into();
        let rows = self.rows().map(|(id, naming)| {
            [
                id.into(),
                naming.identity.into(),
                naming.identity.map(Identity::columns).into(),
                list(naming.nearest().join("; ")),
                list(naming.candidates.join("; ")),
                naming.verdict.name().into(),
                naming.taxonomy.lowest().into(),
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

/// Name each sequence by its nearest type strains
///
/// Columns: id identity compared nearest candidates verdict taxon.
///
/// `compared` is the number of alignment columns behind the identity. `nearest` lists all species that tie for
/// the highest identity. `candidates` lists the species within 0.5 percentage points of the highest identity,
/// with the most often sequenced first. Identities below 94.5% are approximate.
///
/// If the identity is at least 98.65%, `verdict` is `one` or `several`, by the number of candidates. Below that
/// it is `unnamed`. It is `organelle` for a chloroplast or mitochondrion, and `none` if nothing in the
/// reference resembles the sequence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Identify;

impl Identify {
    /// The records to name. Fragments are kept, because they can be named too.
    pub(crate) fn dataset(pipeline: &Pipeline) -> Result<Arc<Dataset>> {
        let dataset = pipeline
            .named(false)
            .with(|settings| settings.keep_all = true)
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
        members.arrange_by_key(|member| member.record);
        Ok(Identified {
            records: members
                .iter()
                .map(|member| (member.id.clone(), member.sequence))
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
