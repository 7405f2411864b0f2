//! What all charts over thresholds share: the axis, the marked thresholds and the hints.

use serde::{Deserialize, Serialize};

use super::{Axis, Chart, Hint, Ink, Layer, Rule, Select, Shape, Stroke, Style, words};
use crate::{Threshold, cluster::Method};

/// The species boundary that Kim et al. (2014) proposed for full-length genes, in percent.
pub const KIM: f64 = 98.65;

/// What a chart over thresholds points out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    /// Where the axis starts.
    pub floor: Threshold,
    /// Where the slider stands.
    pub threshold: Threshold,
    /// The algorithm whose line stands out.
    pub method: Method,
    /// Whether only the chosen algorithm's line is drawn.
    pub alone: bool,
    pub best: Option<Best>,
    /// Whether the sequences are whole genes, to which the 98.65% of Kim et al. applies.
    pub full_length: bool,
}

/// The threshold that matches species best, with any that tie with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    /// The threshold to use. At 100%, the recommendation is to leave sequences unclustered.
    pub threshold: Threshold,
    /// Every threshold from here up to `threshold` does equally well.
    pub lowest: Threshold,
    /// Whether a threshold below the minimum identity, which was not tried, might do as well or better.
    pub at_floor: bool,
    /// Whether this is a recommendation from estimated probabilities, because the data has no known species.
    pub is_recommended: bool,
}

impl Best {
    /// The thresholds from `lowest` up that tie, in a sweep that starts at `floor`.
    pub fn new(lowest: Threshold, threshold: Threshold, floor: Threshold) -> Self {
        Self {
            threshold,
            lowest,
            at_floor: lowest <= floor,
            is_recommended: false,
        }
    }

    /// Whether a threshold ties with the best.
    pub fn holds(self, threshold: Threshold) -> bool {
        (self.lowest..=self.threshold).contains(&threshold)
    }

    /// `99.4%`, `99.1–99.7%` or `96% or below`.
    pub fn range(self) -> String {
        let below = if self.at_floor { " or below" } else { "" };
        match [self.lowest, self.threshold].map(words::threshold) {
            [from, to] if from == to => to + below,
            [from, to] => format!("{}–{to}{below}", from.trim_end_matches('%')),
        }
    }

    /// `best 99.4%`.
    pub fn label(self) -> String {
        let kind = if self.is_recommended {
            "recommended"
        } else {
            "best"
        };
        format!("{kind} {}", self.range())
    }
}

impl From<Method> for Style {
    /// The colour and marker of an algorithm, in every figure.
    fn from(method: Method) -> Self {
        Self::nth(match method {
            Method::Average => 0,
            Method::Nearest => 1,
            Method::Conspecific => return Ink::Text.into(),
            other => other as usize,
        })
    }
}

impl Marks {
    /// Lines at 97%, the best threshold, the slider, and 98.65% where that applies.
    pub fn rules(&self) -> Vec<Rule> {
        let plain =
            |threshold: Threshold| Rule::new(threshold.percent(), words::threshold(threshold));
        let mut rules: Vec<_> = (self.best.iter())
            .map(|best| {
                Rule::new(best.threshold.percent(), best.label()).stroked(Stroke::dashed(Ink::Text))
            })
            .collect();
        for threshold in [Threshold::CONVENTIONAL, self.threshold] {
            if rules.iter().all(|rule| rule.value != threshold.percent()) {
                rules.push(plain(threshold));
            }
        }
        for rule in rules
            .iter_mut()
            .filter(|rule| rule.value == self.threshold.percent())
        {
            rule.stroke = Stroke::solid(Ink::Accent, 2.0);
        }
        if self.full_length {
            rules.push(
                Rule::new(KIM, format!("species cut-off {KIM}%"))
                    .stroked(Stroke::dotted(Ink::Muted)),
            );
        }
        rules
    }

    /// An empty chart from the floor to 100%, with these marks.
    pub fn chart(&self, x_label: &str, y: Axis) -> Chart {
        Chart {
            rules: self.rules(),
            ..Chart::new(Axis::percent(x_label, self.floor.percent(), 100.0), y)
        }
    }

    /// A chart over thresholds with a line for each of `lines`. Pointing at a threshold gives every
    /// line's value, written by `show`, and a click moves the slider there.
    pub fn lines(&self, y: Axis, lines: &[Line], show: &dyn Fn(f64) -> String) -> Chart {
        let mut chart = self.chart("Identity threshold", y);
        for line in lines {
            let points = self
                .floor
                .and_above()
                .map(Threshold::percent)
                .zip(line.values.iter().copied());
            chart.layers.push(
                Layer::new(&line.name, line.style, Shape::Line(points.collect()))
                    .strong(line.strong),
            );
        }
        for (step, threshold) in self.floor.and_above().enumerate() {
            let mut text = format!("At {}", words::threshold(threshold));
            for line in lines {
                let value = line.values.get(step).copied().flatten();
                text += &format!(
                    "\n{}: {}",
                    line.name,
                    value.map_or_else(|| "undefined".to_owned(), show)
                );
            }
            chart.columns.push((
                threshold.percent(),
                Hint::new(text).selecting(Select::key("threshold", threshold)),
            ));
        }
        chart
    }

    /// An algorithm's line, which stands out if it is the chosen one.
    pub fn line_of(&self, method: Method, values: Vec<Option<f64>>) -> Line {
        Line {
            name: method.label().to_owned(),
            style: method.into(),
            strong: method == self.method,
            values,
        }
    }
}

/// One line of a chart over thresholds.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: String,
    pub style: Style,
    pub strong: bool,
    /// One value for each threshold, from the minimum identity up.
    pub values: Vec<Option<f64>>,
}

impl Line {
    /// The values that are defined, of all `lines`.
    pub fn defined(lines: &[Self]) -> impl Iterator<Item = f64> {
        lines
            .iter()
            .flat_map(|line| line.values.iter().flatten().copied())
    }
}
