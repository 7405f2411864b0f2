//! `otulab triplets`.

use std::io;

use otulab::analysis::Triplets;

use crate::{
    options::{Data, Level},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab triplets --example soil100 --threshold 97
  otulab triplets --example genomes --counts
  otulab triplets --example familiar --sample 10 --with Streptococcus";

/// List the adverse triplets, which no OTUs can satisfy
///
/// Columns: a b c, where b is close to both, but a and c are not close.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Count them at every threshold instead, with the share of sequences and species in any
    #[arg(long, conflicts_with = "threshold")]
    counts: bool,
    /// List at most N, spread over the data, with their three identities
    #[arg(long, value_name = "N", conflicts_with = "counts")]
    sample: Option<u16>,
    /// Sample only those that hold this id or taxon
    #[arg(long, value_name = "NAME", requires = "sample")]
    with: Option<String>,
}

impl Arguments {
    pub fn run(self, Level { threshold }: Level, data: Data, session: &Session) -> io::Result<()> {
        if self.counts {
            let counts = session.analyse(&data)?.triplets(session.progress())?;
            return session.print(&counts.table());
        }
        data.check(threshold)?;
        let analysis = session.analyse_for(&data, threshold)?;
        analysis.clusterer().check(threshold)?;
        if let Some(most) = self.sample {
            let (with, progress) = (self.with.as_deref(), session.progress());
            let trios = analysis.trios(threshold, with, most.into(), progress)?;
            return session.print(&trios.table());
        }
        let dataset = analysis.dataset();
        let id = |sequence| dataset.representative(sequence).id.as_str().into();
        session.stream(|tsv| {
            tsv.header(&["a", "b", "c"])?;
            Triplets::list(analysis.clusterer(), threshold, &mut |triplet| {
                tsv.row(&triplet.map(id))
            })
        })
    }
}
