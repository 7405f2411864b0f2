//! `otulab nast`.

use std::{io, path::PathBuf};

use otulab::{align::Template, analysis::NastTrial};

use super::compare::write_alignment;
use crate::{
    files::Files,
    options::Data,
    session::{LIMITS, Session},
};

const EXAMPLES: &str = "\
Examples:
  otulab nast --example soil100
  otulab nast asvs.fasta --template silva.v4.align";

/// Compare identities from a NAST template, as in mothur, with pairwise ones
///
/// Columns: id1 id2 pairwise nast, over all columns, for the pairs of the 100 most abundant
/// sequences that are at least 90% identical.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Aligned FASTA to use instead of the small bundled template
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Print the two alignments of one pair instead, as FASTA: pairwise, then NAST
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pair: Vec<String>,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let source = match &self.template {
            Some(path) => Files::of(path).sources()?.remove(0),
            None => Template::bundled(),
        };
        let template = Template::read(&source, LIMITS)?;
        let (_, dataset) = session.load_only(&data)?;
        if let [a, b] = &self.pair[..] {
            let both = NastTrial::both(&dataset, &template, [a, b])?;
            return session
                .write(|out| both.iter().try_for_each(|pair| write_alignment(pair, out)));
        }
        let trial = NastTrial::new(&dataset, &template, session.progress())?;
        let ([lower, higher], all) = (trial.lower_and_higher(), trial.pairs.len());
        session.note(format_args!(
            "Pairs: {all}. Lower by NAST: {lower}. Higher: {higher}."
        ));
        session.print(&trial.table())
    }
}
