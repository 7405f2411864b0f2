//! Reports what was read from the files, and whether each record was kept. The charts are in `figure.rs`.

mod figure;

pub use figure::{contents, depths, lengths};

use crate::{
    imported::Intake,
    input::{Collection, Plan},
    prepare::Summary,
    results::prelude::*,
    settings::Step,
};

/// A table of all input records in their original order. `species` and `genus` are copied from the input, and
/// `status` says if a name is only predicted.
pub fn inspect(collection: &Collection, dataset: &Dataset) -> Table {
    let records = collection.records.iter().zip(&dataset.statuses);
    let rows = records.map(|(record, status)| {
        [
            record.id.as_str().into(),
            collection.pairs.is_none().then_some(status.length).into(),
            record.size.into(),
            record.taxonomy.name(Rank::Species).into(),
            record.taxonomy.name(Rank::Genus).into(),
            record.assembly.as_deref().into(),
            status.to_string().into(),
        ]
    });
    let columns = [
        "id", "length", "size", "species", "genus", "assembly", "status",
    ];
    Table::new(columns, rows)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Describe;

impl Query for Describe {
    type Answer = Summary;

    fn answer(&self, pipeline: &Pipeline) -> Result<Summary> {
        Ok(Summary::new(
            &*pipeline.collection()?,
            &*pipeline.dataset()?,
        ))
    }
}

/// Show what was read, and whether each record was kept
///
/// Columns: id length size species genus assembly status.
///
/// A note on the contents of each file goes to standard error.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct InspectCommand {
    /// Instead, print how each file will be read: file part role evidence. Change that with --as
    #[arg(long)]
    plan: bool,
}

#[cfg(feature = "cli")]
impl Command for InspectCommand {
    const EXAMPLES: &[&str] = &[
        "otulab inspect isolates.fasta species.xlsx",
        "otulab inspect --example genomes --region v4",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Preparing);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        if self.plan {
            let plan = ReadPlan.answer(&terminal.pipeline)?;
            terminal.print(&plan.table())?;
            return Ok(terminal.read().map(drop)?);
        }
        let pipeline = terminal.prepare()?;
        let (collection, dataset) = (pipeline.collection()?, pipeline.dataset()?);
        for file in &collection.files {
            terminal.note(format!("{} ({}): {}.", file.name, file.format, file.gave));
        }
        dataset
            .why_no_optimum()
            .inspect(|reason| terminal.note(reason));
        terminal.print(&inspect(&collection, &dataset))
    }
}

/// The plan for reading the files. It is returned even if it has an open question, or if reading would fail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadPlan;

impl Query for ReadPlan {
    type Answer = Plan;

    fn answer(&self, pipeline: &Pipeline) -> Result<Plan> {
        match pipeline.cache.get::<Intake>(&pipeline.key(Step::Reading)) {
            Some(intake) => Ok(intake.collection.plan.clone()),
            None => pipeline.importer.plan(pipeline),
        }
    }
}
