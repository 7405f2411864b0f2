//! `otulab optimum`.

use std::io;

use otulab::{analysis::Optima, cluster::Method};

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab optimum --example genomes
  otulab optimum isolates.fasta --region v4 --per-species 2";

/// Find each method's best threshold by each metric: the paper's Table 1 for this data
///
/// Columns: metric method maximum threshold lowest note. Where thresholds tie, `threshold` is the
/// highest of them and `lowest` the lowest.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let (_, dataset) = session.load(&data)?;
        if let Some(obstacle) = dataset.obstacle() {
            session.note(obstacle);
            session.reference(&dataset)?;
            return session.print(&Optima::unknown().table());
        }
        let analysis = session.align(dataset, &data.settings())?;
        let sweep = session.sweep(&analysis, &Method::ALL)?;
        session.print(&Optima::new(&sweep).table())
    }
}
