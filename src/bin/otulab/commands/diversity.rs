//! `otulab diversity`.

use std::io;

use otulab::analysis::RankAbundance;

use crate::{
    options::{Cut, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab diversity --example soil100
  otulab diversity asvs.fasta --agreement
  otulab diversity asvs.fasta --ranks --threshold 99";

/// Give the richness and Shannon diversity of every method at every threshold
///
/// Columns: method threshold richness shannon singletons, over all samples together.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Give the adjusted Rand index of each two methods instead
    #[arg(long, group = "output")]
    agreement: bool,
    /// Rank the OTUs of --method by abundance instead, at --threshold, 97% and 100%
    #[arg(long, group = "output")]
    ranks: bool,
}

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let ((method, threshold), progress) = (cut.parts(), session.progress());
        if self.ranks {
            data.check(threshold)?;
        } else {
            session.note_unused(cut.changes(), &["method", "threshold"], "without --ranks");
        }
        let analysis = session.analyse_for(&data, threshold)?;
        let table = if self.ranks {
            RankAbundance::table(&analysis.rank_abundance(method, threshold, progress)?)
        } else if self.agreement {
            analysis.diversity(progress)?.agreement_table()
        } else {
            analysis.diversity(progress)?.table()
        };
        session.print(&table)
    }
}
