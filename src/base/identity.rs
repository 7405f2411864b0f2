//! Identity as an exact fraction, whether it was aligned or read from a distance matrix.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::Threshold;

/// The number of matches divided by the number of columns. Identities are compared exactly and by value, so
/// 97/100 equals 194/200.
///
/// ```
/// use otulab::{Threshold, align::Identity};
/// assert!(Identity::new(97, 100).is_close(Threshold::CONVENTIONAL));
/// assert!(!Identity::new(245, 253).is_close(Threshold::CONVENTIONAL));
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Identity {
    matches: u32,
    columns: u32,
}

impl Identity {
    /// 100%.
    pub const FULL: Self = Self::new(1, 1);

    /// `matches` of `columns`. Where nothing was compared, the identity is 0.
    pub const fn new(matches: u32, columns: u32) -> Self {
        Self { matches, columns }
    }

    /// The numerator.
    pub fn matches(self) -> u32 {
        self.matches
    }

    /// The denominator.
    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The number of mismatches and gaps.
    pub fn differences(self) -> u32 {
        self.columns - self.matches
    }

    /// The identity as a percentage, for display. Use [`is_close`](Self::is_close) to compare it with a
    /// threshold.
    pub fn percent(self) -> f64 {
        100.0 * f64::from(self.matches) / self.denominator() as f64
    }

    /// The identity in tenths of a percent, rounded down. This is the highest threshold that the pair
    /// reaches.
    #[inline]
    pub fn tenths(self) -> u16 {
        (1000 * u64::from(self.matches) / self.denominator()) as u16
    }

    /// Whether it is at or above `threshold`.
    #[inline]
    pub fn is_close(self, threshold: Threshold) -> bool {
        1000 * u64::from(self.matches) >= u64::from(threshold.tenths()) * self.denominator()
    }

    /// Whether the identity is at most `tenths` tenths of a percent below `best`.
    pub fn is_within(self, best: Self, tenths: u16) -> bool {
        let (own, other) = (self.denominator(), best.denominator());
        (1000 * u64::from(self.matches) + u64::from(tenths) * own) * other
            >= 1000 * u64::from(best.matches) * own
    }

    fn denominator(self) -> u64 {
        self.columns.max(1).into()
    }
}

impl Ord for Identity {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (u64::from(self.matches) * other.denominator())
            .cmp(&(u64::from(other.matches) * self.denominator()))
    }
}

impl PartialOrd for Identity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Identity {}

/// Two distinct sequences, by canonical index with `a < b`, and their identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub identity: Identity,
}
