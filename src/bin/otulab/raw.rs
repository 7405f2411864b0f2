//! What the commands for raw reads share.

use std::{io, num::NonZeroU32, path::PathBuf};

use clap::Args;
use otulab::{
    analysis::Settings,
    intake::{Job, RawOptions, Treatment},
    reads::{ExpectedErrors, Named, Options, Picker, PrimerPair, Survey},
};

use crate::{
    files::{Files, check_new, create},
    session::{LIMITS, Session},
};

pub const RAW_READS: &str = "Raw reads";
/// The options that only raw reads need.
pub const OF_READS: &[&str] = &["pick", "max-errors", "min-size", "truncate", "strip"];

/// Which reads count.
#[derive(Args)]
pub struct Filter {
    /// Filter out reads that expect more errors than this
    #[arg(long, value_name = "N", default_value_t, help_heading = RAW_READS)]
    max_errors: ExpectedErrors,
    /// The minimum size: how often a sequence must occur to become an OTU [default: 8 for ZOTUs, 2 for UPARSE]
    #[arg(long, value_name = "N", help_heading = RAW_READS)]
    min_size: Option<NonZeroU32>,
    /// Cut reads to N letters after their primers, and filter out shorter ones
    #[arg(long, value_name = "N", help_heading = RAW_READS)]
    truncate: Option<NonZeroU32>,
    /// The primers to strip [default: whichever common 16S primers the reads have]
    #[arg(long, value_name = "FORWARD,REVERSE", help_heading = RAW_READS)]
    strip: Option<PrimerPair>,
}

impl Filter {
    pub fn options(&self, picker: Picker) -> Options {
        Options {
            picker,
            max_errors: self.max_errors,
            min_size: self.min_size,
            truncate: self.truncate,
            primers: self.strip.clone(),
        }
    }
}

/// Files of raw reads, and how to treat them.
#[derive(Args)]
pub struct Reads {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    filter: Filter,
    /// Write how many reads survive each step to this file, and not to standard error
    #[arg(long, value_name = "FILE", help_heading = RAW_READS)]
    steps: Option<PathBuf>,
}

impl Reads {
    /// Picks OTUs, unless they are given, and says what became of the reads.
    pub fn survey(
        &self,
        picker: Picker,
        otus: Option<&[Named]>,
        session: &Session,
    ) -> io::Result<Survey> {
        self.steps.as_deref().map_or(Ok(()), check_new)?;
        let settings = Settings {
            raw: RawOptions {
                treat_as: Treatment::Reads,
                reads: self.filter.options(picker),
            },
            ..Settings::default()
        };
        let job = settings.job(LIMITS, session.progress());
        let intake = Job { otus, ..job }.run(&self.files.sources()?)?;
        session.tell(&intake);
        let survey = intake.survey.ok_or_else(|| {
            io::Error::other("These files hold no reads. Give FASTQ or FASTA files.")
        })?;
        match &self.steps {
            Some(path) => create(path, |out| session.tsv(out).table(&survey.survival()))?,
            None => session.note(otulab::export::tsv(&survey.survival()).trim_end()),
        }
        Ok(survey)
    }
}
