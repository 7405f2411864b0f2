//! `otulab confusion`.

use std::io;

use otulab::metrics::Scores;

use crate::{
    options::{Cut, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab confusion --example familiar --method oc --threshold 97";

/// Count the pairs behind MCC_SW and MCC_sp
///
/// Columns: metric tp fp fn tn mcc. A positive is a pair in one OTU.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let (method, threshold) = cut.parts();
        let analysis = session.analyse_at(&data, threshold)?;
        let otus = analysis.cluster(method, threshold, session.progress())?;
        let graph = analysis.clusterer().graph();
        let scores = Scores::new(&otus, analysis.truth(), graph, threshold);
        session.print(&scores.confusion())
    }
}
