//! The claims of Edgar (2018), each with a verdict, and the reply of Schloss (2021).
//!
//! `evidence.rs` gathers results that other views show too. `claims.rs` tests each claim on that evidence, so start there.

mod claims;
mod evidence;
mod reply;

pub use claims::{Check, Claim, Support, claims};
pub use evidence::{Evidence, GatherEvidence, Trial};
pub use reply::{Tradeoff, tradeoff};
