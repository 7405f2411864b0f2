//! `otulab versus`.

use otulab::results::{Analyse, Query, Results, command::*};

use crate::options;

/// Compare two runs. Give the first run's files and settings before --, and the second run's after it
///
/// Columns: measure first second
#[derive(clap::Args)]
pub struct VersusCommand {
    /// The files and settings of the second run
    #[arg(last = true, required = true, value_name = "SECOND")]
    second: Vec<String>,
    #[command(flatten)]
    cut: Cut,
}

impl Command for VersusCommand {
    const EXAMPLES: &[&str] = &[
        "otulab versus --example familiar -- --example familiar --region v4",
        "otulab versus before.fasta --threshold 99 -- after.fasta",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        let second = clap::Command::new("otulab versus … --").no_binary_name(true);
        let second = options::add(second, |_| true).get_matches_from(self.second);
        // Both runs are checked and loaded before either is aligned.
        terminal.check(threshold)?;
        let first = terminal.load_down_to(threshold)?;
        options::apply(&second, terminal)?;
        terminal.pipeline.by_probability = first.by_probability;
        terminal.check(threshold)?;
        let [first, second] = [first, terminal.load_down_to(threshold)?].map(|pipeline| {
            pipeline.analysis()?.clusterer().check(threshold)?;
            Analyse {
                keeps_floor: terminal.has_floor,
                extra: method.extra(),
            }
            .answer(&pipeline)
        });
        terminal.print(&Results::versus(
            [&first?, &second?],
            [method; 2],
            threshold,
        ))
    }
}
