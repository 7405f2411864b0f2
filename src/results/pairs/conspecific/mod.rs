//! The probability that two records share a species, by their identity (paper §2.5).

mod figure;

pub use figure::{Curve, conspecific, estimated, pair_counts};

#[cfg(feature = "cli")]
use crate::results::{
    bins::Bin,
    names::{Calibrate, Estimate},
    prelude::*,
};

/// Give the probability that two records share a species, by their identity
///
/// Columns: from to pairs conspecific probability. For data without known species the probability is
/// an estimate, the mean over its own pairs, and reference_low and reference_high are its range.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ConspecificCommand {
    /// Test that estimate on labelled data instead: from to pairs conspecific predicted observed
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
        analysis.why_no_optimum().inspect(|it| terminal.note(it));
        let estimate = terminal.estimate()?;
        terminal.print(&Estimate::table(estimate.as_ref(), &analysis.pairs()))
    }
}
