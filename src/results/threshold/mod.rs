//! Finds the threshold that best matches the known species, and how certain that threshold is.
//!
//! Start with `sweep.rs`, which scores every algorithm at every threshold. `optima` picks the best thresholds
//! from those scores, and `resampling` gives their intervals.

mod floor;
mod optima;
mod resampling;
mod sweep;

#[cfg(feature = "cli")]
pub use optima::OptimumCommand;
pub(crate) use optima::ROUNDING;
pub use optima::{Optima, Optimum, Published, optima, optima_beside};
#[cfg(feature = "cli")]
pub use resampling::ResampleCommand;
pub use resampling::{
    DRAWS, DrawAssemblies, RESAMPLES, ResampleSpecies, Scatter, conspecific_intervals, interval,
    optima_spread,
};
#[cfg(feature = "cli")]
pub use sweep::SweepCommand;
pub(crate) use sweep::line_table;
pub use sweep::{Series, Sweep};
