//! `otulab compare`.

use super::Comparison;
use crate::{
    reference::Naming,
    results::{pairs::comparison::JudgePair, prelude::*},
};

/// Compare two sequences, and estimate the probability that they are the same species
///
/// Columns: id1 id2 differences length identity probability_low probability_high nearest1 nearest1_identity
/// nearest2 nearest2_identity probability reason.
#[derive(clap::Args)]
pub struct CompareCommand {
    /// The two sequences to compare, by id or species, if the files hold more than two
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pair: Vec<String>,
    /// Instead, print the identity under each definition, including CD-HIT's
    #[arg(long, group = "output")]
    definitions: bool,
    /// Instead, print each alignment column that is not a match
    #[arg(long, group = "output")]
    differences: bool,
    /// Instead, print the alignment, as FASTA
    #[arg(long, group = "output")]
    alignment: bool,
}

impl Command for CompareCommand {
    const EXAMPLES: &[&str] = &[
        "otulab compare a.fasta b.fasta",
        "otulab compare --example genomes --pair GCA_000013425.1 GCA_000011925.1 --region v4",
        "otulab compare --example twelve --pair 'Escherichia coli' 'Salmonella enterica' --definitions",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.note_unused("here", |name, _| name == "floor");
        // Keep short sequences, because the user may want to compare a read with a whole gene.
        terminal.pipeline.settings.keep_all = true;
        let pipeline = terminal.prepare()?;
        let dataset = pipeline.dataset()?;
        let pair = match &self.pair[..] {
            [a, b] => Comparison::of_records(&dataset, [a, b])?,
            _ if dataset.statuses.len() > 2 => {
                let cause = "The files hold more than two sequences. Choose two with --pair A B.";
                return Err(io::Error::other(cause));
            }
            _ => Comparison::of_both(&dataset)?,
        };
        if self.definitions {
            return terminal.print(&pair.definitions());
        } else if self.differences {
            return terminal.print(&pair.differences());
        } else if self.alignment {
            return pair.write_fasta(terminal.out.out);
        }

        let judged = JudgePair::new(&pair, true).answer(&pipeline)?;
        if !pair.is_comparable {
            terminal.note("Not comparable: the two sequences overlap too little.");
        } else if let Err(reason) = pair.coverage.check_16s() {
            terminal.note(reason.to_string());
        } else {
            terminal.tell_sampling(judged.sampling);
            let remarks = judged.remarks();
            if !remarks.is_empty() {
                terminal.note(remarks);
            }
            terminal.note(format!("{} {}", Comparison::CAVEAT, Naming::CAVEAT));
        }
        terminal.print(&pair.table(pipeline.settings.identity, &judged))
    }
}
