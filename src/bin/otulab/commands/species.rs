//! `otulab species`.

use std::io;

use otulab::analysis::{BinPairs, Fates, NamedPair};

use crate::{
    options::{Cut, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab species --example familiar --threshold 97
  otulab species --example paralogs --counts
  otulab species --example twelve --pairs 'Escherichia coli'";

/// Say which species are matched, lumped, split or both
///
/// Columns: species fate records genomes otus split_by shares_with
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Count the fates at every threshold instead, with the share of genomes that are split
    #[arg(long, group = "output")]
    counts: bool,
    /// Count pairs by identity instead: within a genome, and between genomes of a species
    #[arg(long, group = "output")]
    paralogs: bool,
    /// List the pairs of one species or genus instead, and its nearest strangers
    #[arg(long, value_name = "NAME", group = "output")]
    pairs: Option<String>,
    /// List the pairs in the threshold’s bin of the conspecific probability instead
    #[arg(long, group = "output")]
    bin: bool,
}

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let ((method, threshold), progress) = (cut.parts(), session.progress());
        if let Some(name) = &self.pairs {
            session.note_unused(cut.changes(), &["method", "threshold"], "on --pairs");
            let kin = session
                .analyse_if(&data, threshold, |dataset| {
                    dataset.select_group(name).map(drop)
                })?
                .pairs_of(name, data.identity)?;
            if kin.is_partial {
                session.note("The group is large, so only some of its records are paired. `otulab pairs --taxon` lists all.");
            }
            session.print(&kin.table())
        } else if self.bin {
            session.note_unused(cut.changes(), &["method"], "on --bin");
            data.check(threshold)?;
            let analysis = session.analyse_for(&data, threshold)?;
            let pairs = BinPairs::new(&analysis, threshold)?;
            session.stream(|tsv| {
                tsv.header(&NamedPair::COLUMNS)?;
                pairs.iter().try_for_each(|pair| tsv.row(&pair.cells()))
            })
        } else if self.counts {
            session.note_unused(cut.changes(), &["threshold"], "on --counts");
            let analysis = session.analyse_if(&data, threshold, Fates::check)?;
            session.print(&analysis.lumping(method, progress)?.table())
        } else if self.paralogs {
            session.note_unused(cut.changes(), &["method", "threshold"], "on --paralogs");
            let analysis = session.analyse_if(&data, threshold, Fates::check)?;
            session.print(&analysis.lumping(method, progress)?.variation_table())
        } else {
            let analysis = session.analyse_at_if(&data, threshold, Fates::check)?;
            session.print(&analysis.fates(method, threshold, progress)?.table())
        }
    }
}
