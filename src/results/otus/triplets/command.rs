//! `otulab triplets` and `otulab confusion`.

use super::{SampleTriplets, Triplets};
use crate::{metrics::Scores, results::prelude::*};

/// List the adverse triplets: sets of three sequences that no clustering can divide correctly
///
/// Columns: a b c. Sequence b is close to both a and c, but a and c are not close to each other.
#[derive(clap::Args)]
pub struct TripletsCommand {
    /// Instead, count the triplets at every threshold, with the fractions of sequences and species that are in one
    #[arg(long, conflicts_with = "threshold")]
    counts: bool,
    /// List at most N triplets from across the data, each with its three identities
    #[arg(long, value_name = "N", conflicts_with = "counts")]
    sample: Option<u16>,
    /// Sample only the triplets that include this id or taxon
    #[arg(long, value_name = "NAME", requires = "sample")]
    with: Option<String>,
    /// The identity threshold
    #[arg(long, value_name = "PERCENT", default_value_t = Threshold::CONVENTIONAL)]
    threshold: Threshold,
}

impl Command for TripletsCommand {
    const EXAMPLES: &[&str] = &[
        "otulab triplets --example soil100 --threshold 97",
        "otulab triplets --example genomes --counts",
        "otulab triplets --example familiar --sample 10 --with Streptococcus",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let threshold = self.threshold;
        if self.counts {
            let (analysis, progress) = (terminal.load()?.analysis()?, terminal.pipeline.progress);
            analysis.begin(Stage::Counting, 1, progress);
            return terminal
                .print(&Triplets::new(analysis.clusterer(), analysis.truth(), progress)?.table());
        }
        terminal.check(threshold)?;
        let pipeline = terminal.load_down_to(threshold)?;
        if let Some(most) = self.sample {
            let query = SampleTriplets {
                threshold,
                selection: self.with,
                most: most.into(),
            };
            return terminal.print(&query.answer(&pipeline)?.table());
        }
        let analysis = pipeline.analysis()?;
        analysis.clusterer().check(threshold)?;
        let dataset = analysis.dataset();
        let id = |sequence| dataset.representative(sequence).id.as_str().into();
        terminal.out.header(&["a", "b", "c"])?;
        Triplets::list(analysis.clusterer(), threshold, &mut |triplet| {
            terminal.out.row(&triplet.map(id))
        })
    }
}

/// Count the pairs from which MCC_SW and MCC_sp are calculated
///
/// Columns: metric tp fp fn tn mcc. A positive is a pair in the same OTU.
#[derive(clap::Args)]
pub struct ConfusionCommand {
    #[command(flatten)]
    cut: Cut,
}

impl Command for ConfusionCommand {
    const EXAMPLES: &[&str] = &["otulab confusion --example familiar --method oc --threshold 97"];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        let analysis = terminal.load_at(threshold)?.analysis()?;
        let otus = analysis.cluster(method, threshold, terminal.pipeline.progress)?;
        let graph = analysis.clusterer().graph();
        terminal.print(&Scores::new(&otus, analysis.truth(), graph, threshold).confusion())
    }
}
