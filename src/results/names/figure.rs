//! Figures that show how reliable the estimates are: their calibration, and the thresholds near the
//! recommended one.

use crate::{
    plot::*,
    results::{
        names::advice::Recommendation,
        names::calibration::{Calibration, ProbabilityBin},
        prelude::*,
    },
};

/// A fraction of fewer pairs than this is mostly noise, so it is drawn as a small point.
const FEW: u64 = 30;

impl Calibration {
    /// The outcome of the calibration, in [prose](crate::plot::prose).
    pub fn verdict(&self) -> String {
        let all = self
            .tenths
            .iter()
            .fold(ProbabilityBin::default(), |a, b| ProbabilityBin {
                pairs: a.pairs + b.pairs,
                conspecific: a.conspecific + b.conspecific,
                expected: a.expected + b.expected,
            });
        let [predicted, observed] = all.fractions().unwrap_or_default();
        format!(
            "Of the {} at 97% or more, the model predicts that **{}** are the same species. In fact \
             **{}** are. The [[Brier score]] is {:.3}, where lower is better. Guessing {} for every pair \
             would score {:.3}.",
            words::counted(all.pairs, "pair"),
            words::percent(predicted),
            words::percent(observed),
            self.brier,
            words::percent(observed),
            observed * (1.0 - observed)
        )
    }
}

/// The predicted against the observed probability, above a panel that shows the number of pairs behind each
/// point.
pub fn calibration(calibration: &Calibration) -> Figure {
    let x = Axis::percent("Predicted probability", 0.0, 100.0);
    let mut chart = Chart::new(x.clone(), Axis::percent("Same-species pairs", 0.0, 100.0));
    let most = calibration.tenths.iter().map(|bin| bin.pairs).max();
    let mut below = Chart::new(x, Axis::logarithmic("Pairs", most.unwrap_or(0) as f64));
    let (mut points, mut bars, mut summaries) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
    for bin in calibration.tenths {
        let Some([predicted, observed]) = bin.fractions() else {
            continue;
        };
        let (x, y) = (100.0 * predicted, 100.0 * observed);
        let [predicted, observed] = [predicted, observed].map(words::percent);
        points[usize::from(bin.pairs < FEW)].push(((x, y), None));
        bars.push(Bar::upright(x, 2.5, bin.pairs as f64));
        let text = format!(
            "Predicted: {predicted}\nObserved: {observed} ({} of {})",
            words::count(bin.conspecific),
            words::counted(bin.pairs, "pair")
        );
        chart.columns.push((x, Hint::new(text)));
        summaries.push(format!("{predicted} against {observed}"));
    }
    let [many, few] = points;
    let small = Style {
        ink: Ink::Muted,
        marker: Marker::Diamond,
    };
    let name = if few.is_empty() {
        String::new()
    } else {
        format!("Fewer than {FEW} pairs")
    };
    chart.layers.extend([
        Layer::new(
            "",
            Ink::Muted,
            Shape::Guide(vec![(0.0, 0.0), (100.0, 100.0)]),
        ),
        Layer::new("", Ink::Blue, Shape::Scatter(many)).strong(true),
        Layer::new(&name, small, Shape::Scatter(few)),
    ]);
    below
        .layers
        .push(Layer::new("", Ink::Muted, Shape::Bars(bars)));
    below.columns = chart.columns.clone();
    Figure {
        title: format!(
            "Predicted and observed, treating the data as {}",
            calibration.sampling.noun()
        ),
        description: format!(
            "Scatter chart of the predicted against the observed percentage of pairs that are the same \
             species: {}.",
            summaries.join(", ")
        ),
        table: calibration.table(),
        drawing: chart.over(below),
    }
}

impl Recommendation {
    /// The thresholds that do about as well, such as `98.9–99.6%`, if there are others.
    pub fn range(&self) -> Option<String> {
        let range = Best::new(self.lowest, self.highest, self.agreement.first()?.0);
        (self.lowest < self.highest).then(|| range.range())
    }
}

/// How well each threshold agrees with the species-level OTUs. A band marks the thresholds that do about as
/// well as the best.
pub fn advice(advice: &Recommendation, marks: &Marks) -> Figure {
    let shares = advice.agreement.iter().map(|step| Some(100.0 * step.1));
    let line = Line {
        strong: true,
        ..marks.line_of(Method::Average, shares.collect())
    };
    let y = Axis::percent("Agreement", 0.0, 100.0);
    let mut chart = marks.lines(y, &[line], &|percent| words::percent(percent / 100.0));
    if advice.range().is_some() {
        let band = [advice.lowest, advice.highest].map(|end| (end.percent(), Some((0.0, 100.0))));
        let style = Style {
            ink: Ink::Gold,
            marker: Marker::Square,
        };
        chart
            .layers
            .push(Layer::new("About as good", style, Shape::Band(band.into())));
    }
    let others = advice
        .range()
        .map(|range| format!(", and {range} is about as good"));
    let row = |&(at, agreement): &(Threshold, f64)| [at.into(), Cell::score(Some(agreement))];
    Figure {
        title: "How well each threshold agrees with the species-level OTUs".to_owned(),
        description: format!(
            "Line chart of agreement by threshold. {} is recommended{}.",
            words::threshold(advice.threshold),
            others.unwrap_or_default()
        ),
        table: Table::new(["threshold", "agreement"], advice.agreement.iter().map(row)),
        drawing: Box::new(chart),
    }
}
