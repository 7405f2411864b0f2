//! Tests the claims of Edgar (2018), and shows the reply of Schloss (2021).
//!
//! Start with `claims.rs`, which tests each claim on the results that `evidence.rs` gathers.

mod claims;
mod evidence;
mod reply;

pub use claims::{Check, Claim, Support, claims};
pub use evidence::{Evidence, GatherEvidence, Trial};
pub use reply::{Tradeoff, tradeoff};
