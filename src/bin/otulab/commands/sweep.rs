//! `otulab sweep`.

use std::io;

use otulab::cluster::Method;

use crate::{
    options::{Data, methods},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab sweep --example familiar
  otulab sweep genes.fasta --region v4 --method nn,an";

/// Score every method at every threshold
///
/// Columns: method threshold otus rr nmi mcc_sp bij mcc_sw
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The clustering algorithms, with commas between them [default: the paper’s five]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = methods())]
    method: Vec<Method>,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let analysis = session.analyse(&data)?;
        let methods = if self.method.is_empty() {
            &Method::ALL[..]
        } else {
            &self.method
        };
        let sweep = session.sweep(&analysis, methods)?;
        if let Some(obstacle) = analysis.obstacle() {
            session.note(obstacle);
        }
        session.print(&sweep.table())
    }
}
