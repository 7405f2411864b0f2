//! `otulab conspecific`.

use std::io;

use otulab::analysis::Reference;

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab conspecific --example genomes --region v4
  otulab conspecific --example soil100";

/// Give the probability that two records share a species, by their identity
///
/// Columns: from to pairs conspecific probability. Data without known species also gets
/// reference_low and reference_high, the range of that probability in the genomes example.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let analysis = session.analyse(&data)?;
        if let Some(conspecific) = analysis.conspecific() {
            return session.print(&conspecific.table());
        }
        if let Some(obstacle) = analysis.obstacle() {
            session.note(obstacle);
        }
        let reference = session.reference(analysis.dataset())?;
        session.print(&Reference::table(reference.as_ref(), &analysis.pairs()))
    }
}
