//! `otulab algorithms`.

use std::io;

use crate::{
    few::Few,
    options::{Data, Level},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab algorithms --example soil100 --around soilclone.4 --most 16
  otulab algorithms --example soil100 --among soilclone.4,soilclone.7,soilclone.12 --moves";

/// Run the five algorithms side by side on a few sequences, apart from the rest
///
/// Columns: id name abundance nn an fn oc agc
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Take every sequence to be as abundant as any other
    #[arg(long)]
    even: bool,
    /// Print each move of each algorithm instead
    #[arg(long)]
    moves: bool,
}

impl Arguments {
    pub fn run(
        self,
        Level { threshold }: Level,
        few: Few,
        data: Data,
        session: &Session,
    ) -> io::Result<()> {
        data.check(threshold)?;
        let around = few.around().for_network();
        let analysis = session.analyse_if(&data, threshold, |dataset| around.check(dataset))?;
        let among = few.find(&around, &analysis, &data, session)?;
        let contest = analysis.contest(among, threshold, self.even, session.progress())?;
        match self.moves {
            true => session.print(&contest.moves()),
            false => session.print(&contest.table()),
        }
    }
}
