//! What a result needs to be a subcommand.

pub use std::io;
use std::sync::Arc;

use clap::builder::PossibleValue;

use super::Pipeline;
pub use crate::settings::Step;
use crate::{
    Message, Rank, Result, Threshold, cluster::Method, imported::Intake, input::examples::Example,
    prepare::Summary, table::Table, tsv::Tsv,
};

/// A subcommand's own options. Its doc comment is its help.
pub trait Command: clap::Args {
    /// Command lines for the end of the help. Without any, the command is not listed.
    const EXAMPLES: &[&str];

    /// The last step that it takes, or none if it reads no files. The settings of later steps are
    /// named as having no effect.
    const LAST_STEP: Option<Step> = Some(Step::Aligning);

    /// Whether it has an option for a setting.
    fn takes(_: &crate::settings::Setting) -> bool {
        Self::LAST_STEP.is_some()
    }

    fn run(self, terminal: &mut Terminal) -> io::Result<()>;
}

/// Which OTUs.
#[derive(Clone, Copy, clap::Args)]
pub struct Cut {
    /// The clustering algorithm
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    pub method: Method,
    /// The identity at which a pair is close
    #[arg(long, value_name = "PERCENT", default_value_t = Threshold::CONVENTIONAL)]
    pub threshold: Threshold,
}

impl clap::ValueEnum for Method {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::OFFERED
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.label()))
    }
}

/// The run that a command line names, and the way to its user.
pub struct Terminal<'a> {
    pub pipeline: Pipeline<'a>,
    pub example: Option<&'static Example>,
    /// Whether the floor was chosen, and so must stay as it is.
    pub has_floor: bool,
    /// Standard output.
    pub out: Tsv<'a>,
}

impl<'a> Terminal<'a> {
    /// Tells the user something.
    pub fn note(&self, message: impl Into<Message>) {
        self.pipeline.progress.note(&message.into());
    }

    pub fn print(&mut self, table: &Table) -> io::Result<()> {
        self.out.table(table)
    }

    /// Names each changed setting that `is_unused`. `when` ends the sentence.
    pub fn note_unused(&self, when: &str, is_unused: impl Fn(&str, Step) -> bool) {
        for (setting, _) in self.pipeline.settings.changes() {
            if is_unused(setting.name, setting.step) {
                self.note(format!("--{} has no effect {when}.", setting.name));
            }
        }
    }

    /// The same for those of `names` in a cut. A threshold under the default floor lowers that
    /// floor, so it always has an effect.
    pub fn note_unused_cut(&self, when: &str, cut: Cut, names: &[&str]) {
        let has_threshold =
            cut.threshold != Threshold::CONVENTIONAL && cut.threshold >= Threshold::DEFAULT_FLOOR;
        for (name, is_given) in [
            ("method", cut.method != Method::default()),
            ("threshold", has_threshold),
        ] {
            if is_given && names.contains(&name) {
                self.note(format!("--{name} has no effect {when}."));
            }
        }
    }

    /// Reads the files, and names the settings that they give no use for.
    pub fn read(&self) -> Result<Arc<Intake>> {
        let intake = self.pipeline.intake()?;
        if intake.feature_table.is_none() {
            self.note_unused("without raw reads", |_, step| step == Step::Denoising);
        }
        match intake.collection.pairs {
            Some(_) => self.note_unused("on a distance matrix", |name, _| name == "identity"),
            None => self.note_unused("without a distance matrix", |name, _| name == "cutoff"),
        }
        if self.example.is_none_or(|it| it.id() != self.pipeline.files) {
            self.note(format!("Read {}.", intake.collection.line()));
        }
        Ok(intake)
    }

    /// Prepares the files for an analysis. Unless the floor was chosen, it is the one that the page would use.
    pub fn load(&mut self) -> Result<Pipeline<'a>> {
        self.prepare()?;
        if !self.has_floor {
            let (pipeline, note) = self.pipeline.with_floor_under_optima()?;
            self.pipeline = pipeline;
            note.into_iter().for_each(|note| self.note(note));
        }
        Ok(self.pipeline.clone())
    }

    /// Reads and prepares the files, and says what was understood.
    pub fn prepare(&self) -> Result<Pipeline<'a>> {
        let (intake, dataset) = (self.read()?, self.pipeline.dataset()?);
        (Summary::new(&intake.collection, &dataset).notes.iter()).for_each(|note| self.note(note));
        if (dataset.members.iter()).all(|it| it.taxonomy.truth(Rank::Species).is_err()) {
            self.note_unused("without known species", |name, _| name == "per-species");
        }
        Ok(self.pipeline.clone())
    }

    /// Loads with the default floor lowered to `threshold`.
    pub fn load_down_to(&mut self, threshold: Threshold) -> Result<Pipeline<'a>> {
        if !self.has_floor {
            self.pipeline.settings.floor = threshold.min(Threshold::DEFAULT_FLOOR);
        }
        self.load()
    }

    /// Fails, before any work is done, if `threshold` is below a floor that was chosen.
    pub fn check(&self, threshold: Threshold) -> Result<()> {
        threshold.check(if self.has_floor {
            self.pipeline.settings.floor
        } else {
            threshold
        })
    }

    /// Loads for the OTUs at `threshold` alone. They are the same from any floor, and a high one
    /// spares most alignments. A distance matrix needs none, and tells more from a low floor.
    pub fn load_at(&mut self, threshold: Threshold) -> Result<Pipeline<'a>> {
        self.check(threshold)?;
        if !self.has_floor {
            self.pipeline.settings.floor = threshold.min(Threshold::DEFAULT_FLOOR);
        }
        let mut pipeline = self.prepare()?;
        if !self.has_floor && !pipeline.by_probability && pipeline.dataset()?.pairs.is_none() {
            pipeline.settings.floor = threshold;
        }
        Ok(pipeline)
    }
}
