//! Which threshold is best, and how sure that is.

mod calibration;
pub mod certainty;
pub mod optima;
pub mod runs;
pub mod scores;
