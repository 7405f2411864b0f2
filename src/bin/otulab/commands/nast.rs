//! `otulab nast`.

use std::{path::PathBuf, sync::Arc};

use otulab::{
    align::Template,
    results::{AlignBothWays, Query, TryNast, command::*},
};

use crate::files;

/// Compare identities from a NAST alignment, as mothur makes, with pairwise identities
///
/// Columns: id1 id2 pairwise nast. Identity counts all alignment columns. The command takes the 100 most
/// abundant sequences, and lists each pair of them that is at least 90% identical by pairwise alignment.
#[derive(clap::Args)]
pub struct NastCommand {
    /// Aligned FASTA to use instead of the small bundled template
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Instead, print the two alignments of one pair, as FASTA: pairwise, then NAST
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pair: Vec<String>,
}

impl Command for NastCommand {
    const EXAMPLES: &[&str] = &[
        "otulab nast --example soil100",
        "otulab nast asvs.fasta --template silva.v4.align",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Preparing);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let template = Arc::new(match self.template {
            Some(path) => terminal
                .pipeline
                .of(files::open(None, vec![path]))
                .sources()?[0]
                .clone(),
            None => Template::bundled(),
        });
        let pipeline = terminal.prepare()?;
        if let Ok(pair) = self.pair.try_into() {
            let both = AlignBothWays { template, pair }.answer(&pipeline)?;
            return both
                .iter()
                .try_for_each(|alignment| alignment.write_fasta(terminal.out.out));
        }
        let trial = TryNast { template }.answer(&pipeline)?;
        let ([lower, higher], all) = (trial.lower_and_higher(), trial.pairs.len());
        terminal.note(format!(
            "Of {all} pairs, NAST gives a lower identity for {lower} and a higher identity for {higher}."
        ));
        terminal.print(&trial.table())
    }
}
