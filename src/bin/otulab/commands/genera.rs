//! `otulab genera`.

use std::io;

use otulab::{Threshold, analysis::Genera, metrics::Metric};

use crate::{
    options::{Algorithm, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab genera --example familiar
  otulab genera --example genomes --region v4 --method nn";

/// Give the best thresholds of each genus by itself
///
/// Columns: genus species records metric maximum threshold lowest, where the thresholds from
/// lowest up tie.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(
        self,
        Algorithm { method }: Algorithm,
        data: Data,
        session: &Session,
    ) -> io::Result<()> {
        let analysis = session.analyse_if(&data, Threshold::MAX, Genera::check)?;
        let genera = analysis.genera(method, session.progress())?;
        if genera.left_out > 0 {
            session.note(format_args!(
                "Genera left out, having one species or none with two records: {}.",
                genera.left_out
            ));
        }
        session.print(&genera.table(&Metric::SPECIES))
    }
}
