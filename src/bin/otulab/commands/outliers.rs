//! `otulab outliers`.

use std::io;

use otulab::analysis::Outliers;

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab outliers --example genomes
  otulab outliers isolates.fasta species.csv --floor 90";

/// List the records that are far from their species, which are often mislabelled
///
/// Columns: id species others close own_identity nearest nearest_species nearest_identity. A record
/// is listed if it is within 97% of under a quarter of the other records of its species.
/// Identities below the floor are NA.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        session.note_unused(
            data.settings().changes(),
            &["rank"],
            "on outliers, which are of species",
        );
        let analysis = session.analyse(&data)?;
        if let Some(obstacle) = analysis.obstacle() {
            session.note(obstacle);
        }
        session.print(&Outliers::new(&analysis).table())
    }
}
