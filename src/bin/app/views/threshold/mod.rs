//! The views that say which threshold is best, and how sure that is. Start with `scores.rs`.

mod calibration;
pub mod certainty;
pub mod optima;
pub mod runs;
pub mod scores;
