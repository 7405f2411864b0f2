//! Measures the uncertainty of the best thresholds.
//!
//! Start with `bootstrap.rs`, which resamples species. `draws.rs` draws a few assemblies per species instead.

#[cfg(feature = "cli")]
use crate::results::prelude::*;

mod bootstrap;
mod draws;
mod figure;

pub use bootstrap::{Bootstrap, RESAMPLES, ResampleSpecies};
pub use draws::{DRAWS, DrawAssemblies, Scatter, Spread};
pub use figure::{conspecific_intervals, interval, optima_spread};

/// Give 95% intervals for the best thresholds, by resampling species
///
/// Columns: metric method threshold low median high. The first row is for the overall best threshold, which is
/// the median over all algorithms and scores.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ResampleCommand {
    /// Instead, give the intervals of the conspecific probabilities
    #[arg(long, group = "output")]
    conspecific: bool,
    /// Instead, keep at most N random assemblies per species, and give the range of the best thresholds over 20
    /// such draws
    #[arg(
        long,
        value_name = "N",
        group = "output",
        conflicts_with = "per-species"
    )]
    draws: Option<std::num::NonZeroU32>,
}

#[cfg(feature = "cli")]
impl Command for ResampleCommand {
    const EXAMPLES: &[&str] = &[
        "otulab resample --example familiar",
        "otulab resample --example genomes --region v4 --conspecific",
        "otulab resample --example genomes --draws 2",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        terminal.print(&match self.draws {
            Some(most) => DrawAssemblies { most }.answer(&pipeline)?.table(),
            None if self.conspecific => ResampleSpecies.answer(&pipeline)?.conspecific_table(),
            None => ResampleSpecies.answer(&pipeline)?.optima.table(),
        })
    }
}
