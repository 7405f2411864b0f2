//! `otulab algorithms`.

use std::io::{self, Write};

use otulab::Threshold;

use super::tree::Few;
use crate::{options::Data, session::Session};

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
    /// The identity at which a pair is close
    #[arg(long, value_name = "PERCENT", default_value_t = Threshold::CONVENTIONAL)]
    threshold: Threshold,
    /// Take every sequence to be as abundant as any other
    #[arg(long)]
    even: bool,
    /// Print each move of each algorithm instead
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    few: Few,
    #[command(flatten)]
    data: Data,
}

impl Arguments {
    pub fn run(self, session: &Session, out: &mut dyn Write) -> io::Result<()> {
        let settings = self.data.settings_for(self.threshold);
        let analysis = session.analyse(&self.data.files, &settings)?;
        let around = self.few.around().for_network();
        let among = self.few.find(&around, session, &analysis, &settings)?;
        let contest = analysis.contest(among, self.threshold, self.even, session.progress())?;
        session.print(
            &if self.moves {
                contest.moves()
            } else {
                contest.table()
            },
            out,
        )
    }
}
