//! The traits and helpers that turn a result into a subcommand.

pub use std::io;
use std::sync::Arc;

use clap::builder::PossibleValue;

use super::Pipeline;
pub use crate::settings::Step;
use crate::{
    Message, Rank, Result, Threshold,
    cluster::Method,
    imported::Intake,
    input::examples::Example,
    prepare::{Member, Summary},
    table::Table,
    tsv::Tsv,
};

/// The options of one subcommand. The struct's doc comment is the subcommand's `--help`.
pub trait Command: clap::Args {
    /// Example command lines for the end of the help. A command without examples is hidden from the list of
    /// commands.
    const EXAMPLES: &[&str];

    /// The last step of the pipeline that the command runs, or `None` if it reads no files. The user is told
    /// if they change a setting of a later step, because that has no effect.
    const LAST_STEP: Option<Step> = Some(Step::Aligning);

    /// Whether the command has an option for this setting.
    fn takes(_: &crate::settings::Setting) -> bool {
        Self::LAST_STEP.is_some()
    }

    fn run(self, terminal: &mut Terminal) -> io::Result<()>;
}

/// The options that choose one clustering.
#[derive(Clone, Copy, clap::Args)]
pub struct Cut {
    /// The clustering algorithm
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    pub method: Method,
    /// The identity threshold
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

/// The run that a command line describes, with the streams for its output and its notes.
pub struct Terminal<'a> {
    pub pipeline: Pipeline<'a>,
    pub example: Option<&'static Example>,
    /// Whether the user gave `--floor`. If so, the floor must not be changed.
    pub has_floor: bool,
    pub out: Tsv<'a>,
}

impl<'a> Terminal<'a> {
    /// Writes a note to standard error.
    pub fn note(&self, message: impl Into<Message>) {
        self.pipeline.progress.note(&message.into());
    }

    pub fn print(&mut self, table: &Table) -> io::Result<()> {
        self.out.table(table)
    }

    /// Warns of each changed setting for which `is_unused` is true. `when` ends the warning's sentence.
    pub fn note_unused(&self, when: &str, is_unused: impl Fn(&str, Step) -> bool) {
        for (setting, _) in self.pipeline.settings.changes() {
            if is_unused(setting.name, setting.step) {
                self.note(format!("--{} has no effect {when}.", setting.name));
            }
        }
    }

    /// Warns that `--method` or `--threshold` is unused, if the option was given and is in `names`. A
    /// threshold below the default floor lowers the floor, so it always has an effect.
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

    /// Reads the files, and warns of settings that do not apply to them.
    pub fn read(&self) -> Result<Arc<Intake>> {
        let intake = self.pipeline.intake()?;
        if intake.feature_table.is_none() {
            self.note_unused("without raw reads", |_, step| step == Step::Denoising);
        }
        match intake.collection.pairs {
            Some(_) => self.note_unused("on a distance matrix", |name, _| name == "identity"),
            None => self.note_unused("without a distance matrix", |name, _| name == "cutoff"),
        }
        if self
            .example
            .is_none_or(|example| example.id() != self.pipeline.files)
        {
            self.note(format!("Read {}.", intake.collection.line()));
        }
        Ok(intake)
    }

    /// Prepares the files for an analysis. Without `--floor`, it chooses the floor as the page does.
    pub fn load(&mut self) -> Result<Pipeline<'a>> {
        self.prepare()?;
        if !self.has_floor {
            let (pipeline, note) = self.pipeline.with_floor_under_optima()?;
            self.pipeline = pipeline;
            note.into_iter().for_each(|note| self.note(note));
        }
        Ok(self.pipeline.clone())
    }

    /// Reads and prepares the files, and prints the notes about them.
    pub fn prepare(&self) -> Result<Pipeline<'a>> {
        let (intake, dataset) = (self.read()?, self.pipeline.dataset()?);
        for note in &Summary::new(&intake.collection, &dataset).notes {
            self.note(note);
        }
        let is_unlabelled = |member: &Member| member.taxonomy.truth(Rank::Species).is_err();
        if dataset.members.iter().all(is_unlabelled) {
            self.note_unused("without known species", |name, _| name == "per-species");
        }
        Ok(self.pipeline.clone())
    }

    /// Like [`load`](Self::load), but first lowers the default floor to `threshold`.
    pub fn load_down_to(&mut self, threshold: Threshold) -> Result<Pipeline<'a>> {
        if !self.has_floor {
            self.pipeline.settings.floor = threshold.min(Threshold::DEFAULT_FLOOR);
        }
        self.load()
    }

    /// Fails if `threshold` is below the user's `--floor`. Call this before any work is done.
    pub fn check(&self, threshold: Threshold) -> Result<()> {
        threshold.check(if self.has_floor {
            self.pipeline.settings.floor
        } else {
            threshold
        })
    }

    /// Loads the data for clustering at `threshold` only. The OTUs are the same from any floor, so the floor
    /// is raised to `threshold`, which avoids most alignments. A distance matrix needs no alignments, and
    /// keeps the low floor because that gives more information.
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
