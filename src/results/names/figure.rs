//! How far the estimates can be trusted: their calibration, and the thresholds around the advised one.

use crate::{
    plot::*,
    results::{
        names::advice::Advice,
        names::calibration::{Calibration, Tenth},
        prelude::*,
    },
};

/// A share of fewer pairs than this is mostly chance, and gets a small point.
const FEW: u64 = 30;

impl Tenth {
    /// The predicted and the observed share, if there are pairs.
    fn shares(self) -> Option<[f64; 2]> {
        let sums = [self.expected, self.conspecific as f64];
        (self.pairs > 0).then(|| sums.map(|sum| sum / self.pairs as f64))
    }
}

impl Calibration {
    /// How it came out, in [prose](crate::plot::prose).
    pub fn verdict(&self) -> String {
        let all = self.tenths.iter().fold(Tenth::default(), |a, b| Tenth {
            pairs: a.pairs + b.pairs,
            conspecific: a.conspecific + b.conspecific,
            expected: a.expected + b.expected,
        });
        let [predicted, observed] = all.shares().unwrap_or_default();
        format!(
            "Of the {} at 97% or more, **{}** were predicted to be of one species, and **{}** are. The \
             [[Brier score]] is {:.3}; saying {} of every pair would score {:.3}.",
            words::counted(all.pairs, "pair"),
            words::percent(predicted),
            words::percent(observed),
            self.brier,
            words::percent(observed),
            observed * (1.0 - observed)
        )
    }
}

/// Predicted against observed, over a panel of the pairs behind each point.
pub fn calibration(calibration: &Calibration) -> Figure {
    let x = Axis::percent("Predicted probability", 0.0, 100.0);
    let mut chart = Chart::new(x.clone(), Axis::percent("Pairs of one species", 0.0, 100.0));
    let most = calibration.tenths.iter().map(|it| it.pairs).max();
    let mut below = Chart::new(x, Axis::logarithmic("Pairs", most.unwrap_or(0) as f64));
    let (mut points, mut bars, mut said) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
    for tenth in calibration.tenths {
        let Some([predicted, observed]) = tenth.shares() else {
            continue;
        };
        let (x, y) = (100.0 * predicted, 100.0 * observed);
        let [predicted, observed] = [predicted, observed].map(words::percent);
        points[usize::from(tenth.pairs < FEW)].push(((x, y), None));
        bars.push(Bar::upright(x, 2.5, tenth.pairs as f64));
        let text = format!(
            "Predicted: {predicted}\nObserved: {observed} ({} of {})",
            words::count(tenth.conspecific),
            words::counted(tenth.pairs, "pair")
        );
        chart.columns.push((x, Hint::new(text)));
        said.push(format!("{predicted} against {observed}"));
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
            "Predicted against observed, as {}",
            calibration.sampling.noun()
        ),
        description: format!(
            "Scatter chart of the predicted against the observed share of pairs that are of one species: {}.",
            said.join(", ")
        ),
        table: calibration.table(),
        drawing: chart.over(below),
    }
}

impl Advice {
    /// The thresholds that do about as well, such as `98.9–99.6%`, if there are others.
    pub fn range(&self) -> Option<String> {
        let range = Best::new(self.lowest, self.highest, self.agreement.first()?.0);
        (self.lowest < self.highest).then(|| range.range())
    }
}

/// How well each threshold agrees with the species-level OTUs, with those that do about as well.
pub fn advice(advice: &Advice, marks: &Marks) -> Figure {
    let shares = advice.agreement.iter().map(|it| Some(100.0 * it.1));
    let line = Line {
        strong: true,
        ..marks.line_of(Method::Average, shares.collect())
    };
    let y = Axis::percent("Agreement", 0.0, 100.0);
    let mut chart = marks.lines(y, &[line], &|it| words::percent(it / 100.0));
    if advice.range().is_some() {
        let band = [advice.lowest, advice.highest].map(|it| (it.percent(), Some((0.0, 100.0))));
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
        .map(|it| format!(", and {it} is about as good"));
    let rows = (advice.agreement.iter()).map(|&(at, share)| [at.into(), Cell::score(Some(share))]);
    Figure {
        title: "How well each threshold agrees with the species-level OTUs".to_owned(),
        description: format!(
            "Line chart of agreement by threshold. {} is recommended{}.",
            words::threshold(advice.threshold),
            others.unwrap_or_default()
        ),
        table: Table::new(["threshold", "agreement"], rows),
        drawing: Box::new(chart),
    }
}
