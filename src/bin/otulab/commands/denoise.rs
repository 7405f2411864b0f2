//! `otulab denoise`.

use std::io;

use otulab::reads::Picker;

use crate::{raw::Reads, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab denoise run/*.fastq.gz > zotus.fasta
  otulab denoise gut_R1.fastq --truncate 200 --min-size 4";

/// Turn raw reads into ZOTUs (ASVs), by UNOISE3 with chimera removal
///
/// Pairs are merged, primers stripped and poor reads filtered out. Writes FASTA, in which a size is
/// the ZOTU's reads in all samples.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, reads: Reads, session: &Session) -> io::Result<()> {
        let survey = reads.survey(Picker::Unoise, None, session)?;
        session.write(|out| survey.write_fasta(out))
    }
}
