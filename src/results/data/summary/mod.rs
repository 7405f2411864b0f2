//! What was understood of the files, and what became of each record.

mod figure;

pub use figure::{contents, depths, lengths};

use crate::{
    imported::Intake,
    input::{Collection, Plan},
    prepare::Summary,
    results::prelude::*,
    settings::Step,
};

/// A row for each record of the input, in its order: what was read, and what became of it.
/// `species` and `genus` are as named, and `status` tells where a name is only predicted.
pub fn inspect(collection: &Collection, dataset: &Dataset) -> Table {
    Table::new(
        [
            "id", "length", "size", "species", "genus", "assembly", "status",
        ],
        collection
            .records
            .iter()
            .zip(&dataset.statuses)
            .map(|(record, status)| {
                [
                    record.id.as_str().into(),
                    collection.pairs.is_none().then_some(status.length).into(),
                    record.size.into(),
                    record.taxonomy.name(Rank::Species).into(),
                    record.taxonomy.name(Rank::Genus).into(),
                    record.assembly.as_deref().into(),
                    status.to_string().into(),
                ]
            }),
    )
}

/// What was understood of the files.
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

/// Show what was read, and what became of each record
///
/// Columns: id length size species genus assembly status. Which file gave what goes to standard
/// error.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct InspectCommand {
    /// Print the reading plan instead, which --as changes: file part role evidence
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
        dataset.why_no_optimum().inspect(|it| terminal.note(it));
        terminal.print(&inspect(&collection, &dataset))
    }
}

/// The reading plan, even of files that it leaves a question about or that cannot be read by it.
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
