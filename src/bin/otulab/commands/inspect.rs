//! `otulab inspect`.

use std::io;

use otulab::prepare::inspect;

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab inspect isolates.fasta species.xlsx
  otulab inspect --example genomes --region v4";

/// Show what was read, and what became of each record
///
/// Columns: id length size species genus assembly status. Which file gave what goes to standard
/// error.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let (collection, dataset) = session.load_only(&data)?;
        for file in &collection.files {
            session.note(format_args!(
                "{} ({}): {}.",
                file.name, file.format, file.gave
            ));
        }
        if let Some(obstacle) = dataset.obstacle() {
            session.note(obstacle);
        }
        session.print(&inspect(&collection, &dataset))
    }
}
