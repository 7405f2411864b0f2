//! Axes, which map values to pixels and choose round ticks.

use super::words;

/// A labelled range of values.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub low: f64,
    pub high: f64,
    unit: &'static str,
    ticks: Ticks,
}

#[derive(Clone, Debug, PartialEq)]
enum Ticks {
    Round,
    Whole,
    Powers,
    Named(Vec<(f64, String)>),
}

impl Axis {
    /// From `low` to `high`, evenly. An empty range is widened.
    pub fn linear(label: &str, low: f64, high: f64) -> Self {
        let (low, high) = if high > low {
            (low, high)
        } else {
            (low - 1.0, low)
        };
        Self {
            label: label.to_owned(),
            low,
            high,
            unit: "",
            ticks: Ticks::Round,
        }
    }

    /// Percentages from `low` to `high`.
    pub fn percent(label: &str, low: f64, high: f64) -> Self {
        Self {
            unit: "%",
            ..Self::linear(label, low, high)
        }
    }

    /// Whole numbers from 0 to a round number that is at least `most`.
    pub fn counts(label: &str, most: f64) -> Self {
        let step = round_step(most / 5.0).max(1.0);
        Self::linear(label, 0.0, (most / step).ceil().max(1.0) * step).whole()
    }

    /// Powers of ten up to at least `most`. The axis starts below 1, so that a bar of height 1 is visible.
    pub fn logarithmic(label: &str, most: f64) -> Self {
        Self {
            ticks: Ticks::Powers,
            ..Self::linear(label, 0.5, 10_f64.powf(most.log10().ceil().max(1.0)))
        }
    }

    /// One named place for each of `names`, at 0, 1, 2 and so on.
    pub fn categories(label: &str, names: Vec<String>) -> Self {
        let axis = Self::linear(label, -0.5, names.len() as f64 - 0.5);
        axis.named(
            names
                .into_iter()
                .enumerate()
                .map(|(at, name)| (at as f64, name))
                .collect(),
        )
    }

    /// With ticks at whole numbers only.
    pub fn whole(self) -> Self {
        Self {
            ticks: Ticks::Whole,
            ..self
        }
    }

    /// With these ticks instead of round ones.
    pub fn named(self, ticks: Vec<(f64, String)>) -> Self {
        Self {
            ticks: Ticks::Named(ticks),
            ..self
        }
    }

    /// Whether `value` is in range.
    pub fn holds(&self, value: f64) -> bool {
        (self.low - 1e-9..=self.high + 1e-9).contains(&value)
    }

    /// Lays the axis between two pixels.
    pub fn scale(&self, start: f64, end: f64) -> Scale {
        Scale {
            low: self.low,
            high: self.high,
            start,
            end,
            logarithmic: self.ticks == Ticks::Powers,
        }
    }

    /// At most about `wanted` ticks, each with its label.
    pub fn ticks(&self, wanted: f64) -> Vec<(f64, String)> {
        let step = round_step((self.high - self.low) / wanted.max(2.0));
        let step = match &self.ticks {
            Ticks::Named(ticks) => return ticks.clone(),
            Ticks::Powers => {
                let last = self.high.log10().round() as u32;
                let every = (f64::from(last) / wanted.max(2.0)).ceil() as usize;
                let powers = (0..=last).step_by(every).map(|power| 10_u64.pow(power));
                return powers
                    .map(|value| (value as f64, words::count(value)))
                    .collect();
            }
            Ticks::Whole => step.max(1.0),
            Ticks::Round => step,
        };
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let steps =
            (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64;
        steps
            .map(|index| {
                let value = index as f64 * step;
                let number = if decimals == 0 && value >= 0.0 {
                    words::count(value.round() as u64)
                } else {
                    format!("{value:.decimals$}")
                };
                (value, number + self.unit)
            })
            .collect()
    }
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1e-9).log10().floor());
    let factor = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|factor| factor * power >= least * (1.0 - 1e-9));
    factor.unwrap_or(10.0) * power
}

/// Turns values into pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
    /// The pixel of the lowest value.
    pub start: f64,
    /// The pixel of the highest value.
    pub end: f64,
    logarithmic: bool,
}

impl Scale {
    /// The pixel of `value`. Values out of range stop at the ends.
    pub fn at(self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        let share = if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        };
        self.start + share * (self.end - self.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, wanted: f64) -> Vec<String> {
        axis.ticks(wanted)
            .into_iter()
            .map(|(_, label)| label)
            .collect()
    }

    #[test]
    fn ticks_are_round_and_thin_out_with_the_room() {
        let axis = Axis::percent("", 96.0, 100.0);
        assert_eq!(labels(&axis, 4.0), ["96%", "97%", "98%", "99%", "100%"]);
        assert_eq!(labels(&axis, 2.0), ["96%", "98%", "100%"]);
        assert_eq!(
            labels(&Axis::linear("", 0.7, 1.0), 3.0),
            ["0.7", "0.8", "0.9", "1.0"]
        );
    }

    #[test]
    fn counts_end_on_a_round_number_and_have_no_fractions() {
        assert_eq!(
            labels(&Axis::counts("", 3523.0), 5.0),
            ["0", "1,000", "2,000", "3,000", "4,000"]
        );
        assert_eq!(labels(&Axis::counts("", 0.0), 5.0), ["0", "1"]);
    }

    #[test]
    fn a_logarithmic_scale_spaces_powers_evenly() {
        let scale = Axis::logarithmic("", 70.0).scale(0.0, 200.0);
        assert_eq!(
            [1.0, 10.0, 100.0].map(|value| scale.at(value).round()),
            [26.0, 113.0, 200.0]
        );
    }
}
