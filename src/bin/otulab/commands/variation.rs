//! `otulab variation`.

use std::io;

use otulab::analysis::Variation;

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab variation --example familiar --group Staphylococcus";

/// Say where along the gene the records differ
///
/// Columns: from to differences, the mean for a pair of records. Positions are those of the
/// E. coli 16S gene.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A species or another taxon [default: all records]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let (_, dataset) = session.load_only(&data)?;
        let variation = Variation::new(&dataset, self.group.as_deref(), session.progress())?;
        if !variation.is_on_gene {
            session.note(format_args!(
                "This is not 16S, so positions are those of {}.",
                variation.anchor
            ));
        }
        session.print(&variation.table())
    }
}
