//! `otulab uparse`.

use std::io;

use otulab::reads::Picker;

use crate::{raw::Reads, session::Session};

/// Turn raw reads into 97% OTUs, by UPARSE
///
/// Reads are treated as by `denoise`. Writes FASTA, in which a size is the OTU's reads in all
/// samples.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  otulab uparse run/*.fastq.gz > otus.fasta")]
pub struct Arguments;

impl Arguments {
    pub fn run(self, reads: Reads, session: &Session) -> io::Result<()> {
        let survey = reads.survey(Picker::Uparse, None, session)?;
        session.write(|out| survey.write_fasta(out))
    }
}
