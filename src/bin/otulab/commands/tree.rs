//! `otulab tree`.

use std::io;

use otulab::{Error, Threshold, cluster::Method};

use crate::{
    few::Few,
    options::{Data, methods},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab tree --example familiar --around Streptococcus --method fn
  otulab tree --example paralogs --among CP000247 --matrix";

/// List the merges of the tree of a genus or a neighbourhood, down to its root
///
/// Columns: id1 id2 identity, where each cluster is named by its first sequence.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The linkage: nn, an or fn
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods(), hide_possible_values = true)]
    method: Method,
    /// Print the identity of every pair instead, in the order of the tree
    #[arg(long)]
    matrix: bool,
}

impl Arguments {
    pub fn run(self, few: Few, data: Data, session: &Session) -> io::Result<()> {
        let linkage = self.method.linkage().ok_or_else(|| {
            Error::Unsuitable(format!(
                "{} builds no tree. Use nn, an or fn.",
                self.method.label()
            ))
        })?;
        let around = few.around();
        let analysis =
            session.analyse_if(&data, Threshold::MAX, |dataset| around.check(dataset))?;
        let among = few.find(&around, &analysis, &data, session)?;
        let tree = among.tree(linkage)?;
        match self.matrix {
            true => session.print(&tree.among.matrix(&tree.order())),
            false => session.print(&tree.table()),
        }
    }
}
