//! Plots splitting against lumping over all thresholds, as in the reply of Schloss (2021).

use crate::{
    plot::{Axis, Chart, Figure, Hint, Ink, Layer, Shape, Style, words},
    results::{
        prelude::*,
        species::{Fate, FateCount, LabelledRecords, Lumping},
    },
};

/// The thresholds that are labelled, in tenths of a percent.
const LABELLED: [u16; 3] = [970, 990, 1000];

/// The percentages of OTUs that lump species and of genomes that are split at those thresholds, for the
/// whole gene and then for V4. They are from Schloss (2021), mSphere 6:e00191-21, and must be labelled so.
const SCHLOSS: [[(f64, f64); 3]; 2] = [
    [(27.4, 4.0), (15.0, 10.2), (4.1, 51.2)],
    [(34.3, 2.6), (26.3, 6.2), (16.2, 16.0)],
];

/// The lumping and splitting at each threshold, for one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tradeoff {
    /// `Some(true)` for V4, `Some(false)` for whole genes, and `None` for anything else.
    pub is_v4: Option<bool>,
    pub lumping: Lumping,
    /// The same counts for the species-level OTUs, which have no threshold.
    pub by_probability: Option<FateCount>,
}

impl Tradeoff {
    pub(super) fn count_species_otus(run: &Pipeline) -> Result<FateCount> {
        let records = LabelledRecords::new(&*run.dataset()?)?;
        Ok(FateCount::new(&records.fates(&run.species_otus()?.otus)))
    }

    pub fn name(&self) -> &'static str {
        match self.is_v4 {
            Some(true) => "V4",
            Some(false) => "Whole gene",
            None => "These sequences",
        }
    }

    /// The fraction of OTUs that lump species, and the fraction of genomes that are split. With one gene per
    /// genome no genome can be split, so the second value is then the fraction of species that are split.
    pub fn shares(&self, count: &FateCount) -> [f64; 2] {
        let split = if self.lumping.has_paralogs() {
            count.genome_share()
        } else {
            count.share(Fate::Split)
        };
        [count.otu_share(), split]
    }

    /// The same two values from Schloss (2021) at 97%, 99% and 100%, as percentages. They are `None` if this
    /// data is not comparable with his.
    pub fn published(&self) -> Option<[(f64, f64); 3]> {
        let is_alike = self.lumping.has_paralogs() && self.lumping.rank == Rank::Species;
        Some(SCHLOSS[usize::from(self.is_v4.filter(|_| is_alike)?)])
    }
}

/// A curve over all thresholds for each dataset. `tradeoffs` must not be empty.
pub fn tradeoff(tradeoffs: &[Tradeoff]) -> Figure {
    let first = &tradeoffs[0].lumping;
    let taxa = first.rank.plural();
    let units = if first.has_paralogs() {
        "genomes"
    } else {
        taxa
    };
    let (mut layers, mut rows, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    let mut most = [10.0_f64; 2];
    for (place, own) in tradeoffs.iter().enumerate() {
        let mut point = |source: &str, at: &str, (lumping, split): (f64, f64)| {
            let [x, y] = [lumping, split].map(|value| Cell::Number { value, decimals: 1 });
            rows.push([own.name().into(), source.into(), at.into(), x, y]);
            most = [most[0].max(lumping), most[1].max(split)];
            let text = format!(
                "{}, {at} ({source})\n{lumping:.1}% of OTUs lump {taxa}\n{split:.1}% of {units} are split",
                own.name()
            );
            ((lumping, split), Some(Hint::new(text)))
        };
        let percent = |count: &FateCount| own.shares(count).map(|share| 100.0 * share).into();
        let (mut curve, mut marked, ink) = (Vec::new(), Vec::new(), Style::nth(place).ink);
        for (threshold, count) in own
            .lumping
            .counts
            .iter()
            .filter_map(|(at, count)| Some((*at, (*count)?)))
        {
            let (place, hint) = point("OTU Lab", &words::threshold(threshold), percent(&count));
            curve.push(place);
            if LABELLED.contains(&threshold.tenths()) {
                marked.push((place, hint));
                labels.push((place, words::threshold(threshold), ink));
            }
        }
        let shaped = |marker| Style {
            ink,
            ..Style::nth(marker)
        };
        layers.extend([
            Layer::new("", ink, Shape::Path(curve)),
            Layer::new(own.name(), shaped(0), Shape::Scatter(marked)).strong(true),
        ]);
        if let Some(published) = own.published() {
            labels.extend(
                LABELLED
                    .into_iter()
                    .zip(published)
                    .map(|(tenths, place)| (place, format!("{}%", tenths / 10), ink)),
            );
            let points = LABELLED
                .into_iter()
                .zip(published)
                .map(|(tenths, place)| point("Schloss 2021", &format!("{}%", tenths / 10), place));
            layers.extend([
                Layer::new("", ink, Shape::Guide(published.into())),
                Layer::new(
                    &format!("{}, in Schloss (2021)", own.name()),
                    shaped(1),
                    Shape::Scatter(points.collect()),
                ),
            ]);
        }
        if let Some(count) = &own.by_probability {
            let point = point("OTU Lab", "species-level OTUs", percent(count));
            layers.push(
                Layer::new(
                    &format!("{}, species-level OTUs", own.name()),
                    shaped(3),
                    Shape::Scatter(vec![point]),
                )
                .strong(true),
            );
        }
    }
    layers.push(Layer::new("", Ink::Text, Shape::Labels(labels)).strong(true));
    let axis =
        |label: String, most: f64| Axis::percent(&label, 0.0, (most / 10.0 + 0.3).ceil() * 10.0);
    let axes = (
        axis(format!("OTUs that lump {taxa}"), most[0]),
        axis(words::capital(format!("{units} that are split")), most[1]),
    );
    Figure {
        title: "Higher thresholds lump less, but split more".to_owned(),
        description: format!(
            "Chart of split {units} against OTUs that lump {taxa}, with a curve over all thresholds."
        ),
        table: Table::new(
            [
                "data",
                "source",
                "threshold",
                "percent_lumping",
                "percent_split",
            ],
            rows,
        ),
        drawing: Box::new(Chart {
            layers,
            height: Some(340.0),
            ..Chart::new(axes.0, axes.1)
        }),
    }
}
