//! Identity thresholds, held as integers so that rounding never decides.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Message, Remedy, words::scaled_percent};

/// An identity threshold from 70% to 100%, in steps of 0.1.
///
/// ```
/// let threshold: otulab::Threshold = "98.7%".parse().unwrap();
/// assert_eq!((threshold.tenths(), threshold.to_string().as_str()), (987, "98.7"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Threshold(u16);

impl Threshold {
    /// 70%, the lowest minimum identity that is allowed.
    pub const MIN: Self = Self(700);
    /// 96%, where the paper's sweep starts.
    pub const DEFAULT_FLOOR: Self = Self(960);
    /// 97%, the conventional threshold.
    pub const CONVENTIONAL: Self = Self(970);
    /// 100%.
    pub const MAX: Self = Self(1000);

    /// The threshold of so many tenths of a percent, if that is in range.
    pub const fn from_tenths(tenths: u16) -> Option<Self> {
        if Self::MIN.0 <= tenths && tenths <= Self::MAX.0 {
            Some(Self(tenths))
        } else {
            None
        }
    }

    /// In tenths of a percent: 970 for 97%.
    pub const fn tenths(self) -> u16 {
        self.0
    }

    /// As a percentage, for drawing.
    pub fn percent(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    /// Fails if the threshold is below `floor`, the minimum identity down to which pairs were aligned.
    pub fn check(self, floor: Self) -> Result<(), Error> {
        if self < floor {
            let message = Message::from(format!(
                "The threshold of {self}% is below the minimum identity of {floor}%, and lower \
                 identities were not computed. Lower the minimum identity, or raise the threshold."
            ));
            let remedy = Remedy::new(
                "Lower the minimum identity",
                "floor",
                Some(&self.to_string()),
            );
            return Err(Error::Unsuitable(message.offering(remedy)));
        }
        Ok(())
    }

    /// This threshold and every higher one, rising.
    pub fn and_above(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (self.0..=Self::MAX.0).map(Self)
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        scaled_percent(text, 1)
            .and_then(|tenths| Self::from_tenths(tenths.try_into().ok()?))
            .ok_or_else(|| {
                format!("“{text}” is not a percentage from 70 to 100 in steps of 0.1, such as 97 or 98.7")
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_percentages_as_people_type_them() {
        for text in ["97", "97.0", "97.00", " 97 % ", "97,0", "97."] {
            assert_eq!(text.parse(), Ok(Threshold::CONVENTIONAL), "{text}");
        }
    }

    #[test]
    fn refuses_fractions_finer_steps_and_values_out_of_range() {
        for text in ["0.97", "98.65", "69.9", "100.1", "970", "", "-97", "high"] {
            assert!(text.parse::<Threshold>().is_err(), "{text}");
        }
    }
}
