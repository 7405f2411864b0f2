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
/// Columns: metric method threshold low median high. The first row is the median of the other rows.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ResampleCommand {
    /// Give the intervals of the conspecific probabilities instead
    #[arg(long, group = "output")]
    conspecific: bool,
    /// Give the range over 20 random draws of at most N assemblies per species instead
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
