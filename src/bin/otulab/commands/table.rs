//! `otulab table`.

use std::{io, path::PathBuf};

use otulab::reads::{Named, Picker};

use crate::{raw::Reads, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab table run/*.fastq.gz > zotus.tsv
  otulab table run/*.fastq.gz --pick uparse --steps steps.tsv
  otulab table run/*.fastq.gz --otus earlier.fasta";

/// Count the raw reads of each sample in each ZOTU or OTU
///
/// Each filtered read goes to the most identical one within 97%. Columns: otu, then one a sample.
/// For sequences that already have counts, use `export --format table`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The rows: unoise (those of `denoise`) or uparse
    #[arg(long, value_name = "NAME", default_value_t)]
    pick: Picker,
    /// Take the rows from this FASTA file instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pick", "min_size"])]
    otus: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, reads: Reads, session: &Session) -> io::Result<()> {
        let otus = self
            .otus
            .map(|path| session.sequences(&path, Named::by_id))
            .transpose()?;
        let survey = reads.survey(self.pick, otus.as_deref(), session)?;
        session.print(&survey.table())
    }
}
