//! Shows the probability that two records are the same species, given their identity (paper §2.5).
//!
//! The pairs are counted in `results/bins.rs`. This folder has the subcommand, and the charts in `figure.rs`.

mod figure;

pub use figure::{Curve, conspecific, estimated, pair_counts};

#[cfg(feature = "cli")]
use crate::results::{
    bins::Bin,
    names::{Calibrate, Estimate},
    prelude::*,
};

/// Give the probability that two sequences are the same species, by their identity
///
/// Columns: from to pairs conspecific probability.
///
/// If the species are unknown, `probability` is the mean of the estimates for the pairs in each bin. Two more
/// columns, `reference_low` and `reference_high`, then show how far that mean changes when the model is trained
/// on other mixes of organisms.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ConspecificCommand {
    /// Instead, test the estimated probabilities on labelled data: from to pairs conspecific predicted observed
    #[arg(long)]
    calibration: bool,
}

#[cfg(feature = "cli")]
impl Command for ConspecificCommand {
    const EXAMPLES: &[&str] = &[
        "otulab conspecific --example genomes --region v4",
        "otulab conspecific --example soil100",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        if self.calibration {
            let calibration = Calibrate.answer(&pipeline)?;
            terminal.tell_sampling(calibration.sampling);
            terminal.note(format!("The Brier score is {:.3}.", calibration.brier));
            return terminal.print(&calibration.table());
        }
        let analysis = pipeline.analysis()?;
        if let Some(conspecific) = analysis.conspecific() {
            if conspecific.bins.iter().any(|bin| bin.is_withheld) {
                terminal.note(Bin::WITHHELD);
            }
            return terminal.print(&conspecific.table());
        }
        analysis
            .why_no_optimum()
            .inspect(|reason| terminal.note(reason));
        let estimate = terminal.estimate()?;
        terminal.print(&Estimate::table(estimate.as_ref(), &analysis.pairs()))
    }
}
