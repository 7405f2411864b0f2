//! `otulab versus`.

use std::io;

use clap::Parser;
use otulab::analysis::Results;

use crate::{
    options::{Cut, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab versus --example familiar -- --example familiar --region v4
  otulab versus before.fasta --threshold 99 -- after.fasta";

/// Compare two runs: the files and settings before --, and those after it
///
/// Columns: measure first second
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The files and settings of the second run
    #[arg(last = true, required = true, value_name = "SECOND")]
    second: Vec<String>,
}

/// The second run
#[derive(Parser)]
#[command(name = "otulab versus … --", no_binary_name = true)]
struct Second {
    #[command(flatten)]
    data: Data,
}

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let (method, threshold) = cut.parts();
        let second = Second::parse_from(&self.second).data;
        data.check(threshold).and(second.check(threshold))?;
        let results = |data: &Data| {
            let analysis = session.analyse_for(data, threshold)?;
            analysis.clusterer().check(threshold)?;
            io::Result::Ok(analysis.results(method.extra(), session.progress())?)
        };
        let runs = [&results(&data)?, &results(&second)?];
        session.print(&Results::versus(runs, method, threshold))
    }
}
