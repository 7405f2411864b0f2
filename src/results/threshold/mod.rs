//! Which threshold matches species best, and how surely.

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
pub use sweep::{Series, Sweep};
