//! Which threshold matches species best, and how surely.

mod floor;
mod optima;
mod overview;
mod resampling;
mod sweep;
mod versus;

pub use optima::*;
pub use overview::*;
pub use resampling::*;
pub use sweep::*;
pub use versus::*;
