//! `otulab tree`.

use std::io::{self, Write};

use otulab::{
    Error, Result,
    analysis::{Analysis, Around, Neighbourhood, Settings},
    cluster::Method,
};

use crate::{
    options::{Data, methods},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab tree --example familiar --around Streptococcus --method fn
  otulab tree --example paralogs --among CP000247 --matrix";

/// Which few sequences.
#[derive(clap::Args)]
pub struct Few {
    /// A genus; or a species or an id, with its neighbours
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// Just these ids, assemblies or taxa, with commas between them
    #[arg(long, value_name = "NAMES", conflicts_with = "around")]
    among: Option<String>,
    /// Take at most N distinct sequences, up to 500
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=500))]
    most: u16,
}

impl Few {
    /// What the options ask for.
    pub fn around(&self) -> Around {
        let list = self.among.clone().map(Around::List);
        (list.or(self.around.clone().map(Around::Selection))).unwrap_or_default()
    }

    /// Finds them, and says if some are left out.
    pub fn find(
        &self,
        around: &Around,
        session: &Session,
        analysis: &Analysis,
        settings: &Settings,
    ) -> Result<Neighbourhood> {
        let most = self.most.into();
        let among =
            analysis.neighbourhood(around, most, settings.definition, session.progress())?;
        let count = among.leaves.len();
        session.note(format_args!(
            "Looking at {}: {count} distinct.",
            among.title
        ));
        if let more @ 1.. = among.left_out {
            session.note(format_args!(
                "Left out: {more}. Raise --most to take them too."
            ));
        }
        Ok(among)
    }
}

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
    #[command(flatten)]
    few: Few,
    #[command(flatten)]
    data: Data,
}

impl Arguments {
    pub fn run(self, session: &Session, out: &mut dyn Write) -> io::Result<()> {
        let linkage = self.method.linkage().ok_or_else(|| {
            Error::Unsuitable(format!(
                "{} builds no tree. Use nn, an or fn.",
                self.method.label()
            ))
        })?;
        let settings = self.data.settings();
        let analysis = session.analyse(&self.data.files, &settings)?;
        let tree = self
            .few
            .find(&self.few.around(), session, &analysis, &settings)?
            .tree(linkage)?;
        match self.matrix {
            true => session.print(&tree.among.matrix(&tree.order()), out),
            false => session.print(&tree.table(), out),
        }
    }
}
