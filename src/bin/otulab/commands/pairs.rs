//! `otulab pairs`.

use std::io;

use otulab::export::write_pairs;

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab pairs --example twelve
  otulab pairs isolates.fasta --floor 90 --identity columns";

/// List the pairs of distinct sequences at or above the floor
///
/// Columns: id1 id2 matches columns identity
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let analysis = session.analyse(&data)?;
        session.stream(|tsv| write_pairs(&analysis, tsv))
    }
}
