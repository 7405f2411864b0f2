//! Reference lines, with labels that never collide.

use super::{Canvas, Font, Ink, Scale, Stroke, sorted};

const ROW: f64 = 16.0;
const LEADER: f64 = 8.0;
const GAP: f64 = 9.0;

/// A labelled line across a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub value: f64,
    pub label: String,
    pub stroke: Stroke,
}

impl Rule {
    /// A dashed grey line.
    pub fn new(value: f64, label: impl Into<String>) -> Self {
        Self {
            value,
            label: label.into(),
            stroke: Stroke::dashed(Ink::Muted),
        }
    }

    /// Drawn another way.
    pub fn stroked(self, stroke: Stroke) -> Self {
        Self { stroke, ..self }
    }

    pub(super) fn font(&self) -> Font {
        let font = Font::SMALL.ink(self.stroke.ink);
        if self.stroke.ink == Ink::Accent {
            font.bold()
        } else {
            font
        }
    }

    fn room(&self) -> f64 {
        self.font().width(&self.label) + GAP
    }
}

impl Canvas {
    /// The height that the labels of vertical `rules` need. It does not depend on the rules' positions.
    pub fn rule_labels_height(&self, rules: &[Rule]) -> f64 {
        if rules.is_empty() {
            LEADER
        } else {
            LEADER + ROW * self.rule_rows(rules) as f64
        }
    }

    /// Draws vertical `rules` from `top` to `bottom`, with their labels above `top`.
    pub fn rules(&mut self, rules: &[Rule], scale: Scale, top: f64, bottom: f64) {
        let mut order: Vec<&Rule> = Vec::new();
        for rule in rules {
            self.line(
                &[(scale.at(rule.value), top), (scale.at(rule.value), bottom)],
                rule.stroke,
            );
            order.insert(
                order.partition_point(|other| other.value <= rule.value),
                rule,
            );
        }
        let rows = self.rule_rows(rules);
        for row in 0..rows {
            let rules: Vec<_> = order.iter().skip(row).step_by(rows).collect();
            let wanted: Vec<_> = rules
                .iter()
                .map(|rule| (scale.at(rule.value), rule.room()))
                .collect();
            let foot = top - LEADER - ROW * row as f64;
            for (rule, x) in rules.iter().zip(spread(&wanted, self.width() + GAP / 2.0)) {
                let (at, reach) = (scale.at(rule.value), (rule.room() / 2.0 - GAP).max(0.0));
                if row == 0 {
                    let leader = [(at.clamp(x - reach, x + reach), foot + 1.0), (at, top)];
                    self.line(&leader, Stroke::solid(rule.stroke.ink, 1.0));
                }
                self.text(
                    (x, foot - ROW / 2.0 + 1.0),
                    &rule.label,
                    rule.font().centred(),
                );
            }
        }
    }

    /// The fewest rows in which the labels fit, whichever of them share one.
    fn rule_rows(&self, rules: &[Rule]) -> usize {
        let rooms: Vec<_> = rules.iter().map(Rule::room).collect();
        let widest_first = sorted(&rooms, |room| u32::MAX - room as u32);
        let fits = |rows: &usize| {
            let row = &widest_first[..rules.len().div_ceil(*rows)];
            row.iter().sum::<f64>() <= self.width()
        };
        (1..rules.len()).find(fits).unwrap_or(rules.len().max(1))
    }
}

/// Centres for labels, given in order as (wanted centre, size), so that none overlap or pass `end`.
pub fn spread(labels: &[(f64, f64)], end: f64) -> Vec<f64> {
    // Labels that touch form a run. A run is placed at the mean of its members' wanted positions.
    struct Run {
        wanted_starts: f64,
        members: usize,
        size: f64,
    }
    let start = |run: &Run| {
        (run.wanted_starts / run.members as f64)
            .min(end - run.size)
            .max(0.0)
    };
    let mut runs: Vec<Run> = Vec::new();
    for &(centre, size) in labels {
        let mut run = Run {
            wanted_starts: centre - size / 2.0,
            members: 1,
            size,
        };
        while let Some(last) = runs.pop_if(|last| start(last) + last.size > start(&run)) {
            run = Run {
                wanted_starts: last.wanted_starts + run.wanted_starts
                    - run.members as f64 * last.size,
                members: last.members + run.members,
                size: last.size + run.size,
            };
        }
        runs.push(run);
    }
    let mut centres = Vec::new();
    for run in &runs {
        let mut edge = start(run);
        for &(_, size) in &labels[centres.len()..][..run.members] {
            centres.push(edge + size / 2.0);
            edge += size;
        }
    }
    centres
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn labels_move_only_as_far_as_they_must() {
        assert_eq!(spread(&[(20.0, 20.0), (70.0, 20.0)], 100.0), [20.0, 70.0]);
        assert_eq!(spread(&[(50.0, 20.0), (50.0, 20.0)], 100.0), [40.0, 60.0]);
        assert_eq!(
            spread(&[(0.0, 20.0), (75.0, 20.0), (100.0, 40.0)], 100.0),
            [10.0, 50.0, 80.0]
        );
    }
}
