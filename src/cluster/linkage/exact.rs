//! Arithmetic on fractions without rounding, for means that floating point cannot tell apart.

use std::{
    cmp::Ordering,
    ops::{Add, Mul},
};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

const BITS: u32 = 61;
const PRIME: u64 = (1 << BITS) - 1;

/// A fraction modulo the prime 2⁶¹ − 1. Equal fractions have equal residues, however they were
/// summed, and a residue never grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Residue(u64);

impl Residue {
    pub(super) fn new(value: u64) -> Self {
        let folded = (value & PRIME) + (value >> BITS);
        Self(folded.checked_sub(PRIME).unwrap_or(folded))
    }

    /// The multiplicative inverse, by Fermat's little theorem.
    pub(super) fn inverse(self) -> Self {
        (0..BITS).rev().fold(Self(1), |power, bit| {
            power
                * power
                * if (PRIME - 2) >> bit & 1 == 1 {
                    self
                } else {
                    Self(1)
                }
        })
    }
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = u128::from(self.0) * u128::from(other.0);
        Self::new((product as u64 & PRIME) + (product >> BITS) as u64)
    }
}

/// A fraction of any size.
pub(super) struct Fraction {
    numerator: BigUint,
    denominator: BigUint,
}

impl Fraction {
    /// The mean of fractions, each given as weight, numerator and denominator.
    pub(super) fn mean(terms: &mut dyn Iterator<Item = (u128, u32, u32)>) -> Self {
        let mut sums = FxHashMap::<u32, BigUint>::default();
        let mut total = 0;
        for (weight, numerator, denominator) in terms {
            *sums.entry(denominator).or_default() += BigUint::from(weight) * numerator;
            total += weight;
        }
        let (mut numerator, mut denominator) = (BigUint::ZERO, BigUint::from(1_u32));
        for (divisor, sum) in sums {
            numerator = numerator * divisor + sum * &denominator;
            denominator *= divisor;
        }
        Self {
            numerator,
            denominator: denominator * total,
        }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}
