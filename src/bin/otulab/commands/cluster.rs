//! `otulab cluster`.

use std::io;

use crate::{
    options::{Cut, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab cluster --example twelve --threshold 99
  otulab cluster asvs.fasta --method oc --threshold 97 --summary";

/// Assign each record to an OTU
///
/// Columns: id otu
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Print a row an OTU instead: its size, its species and its least similar pair
    #[arg(long)]
    summary: bool,
}

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let (method, threshold) = cut.parts();
        let analysis = session.analyse_at(&data, threshold)?;
        let otus = analysis.otus(method, threshold, session.progress())?;
        if !self.summary {
            return session.print(&otus.table());
        }
        let reference = match analysis.obstacle() {
            Some(_) => session.reference(analysis.dataset())?,
            None => None,
        };
        session.print(&otus.summary(reference.as_ref()))
    }
}
