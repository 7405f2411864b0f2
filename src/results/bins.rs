//! Counts pairs of records in bins of identity, and the fraction of each bin that is conspecific (paper §2.5).

use std::fmt;

use crate::{cluster::Graph, metrics::Truth, results::prelude::*, sets::pairs_among};

/// The width of a bin, in tenths of a percent.
const WIDTH: u16 = 5;

/// A range of identities in tenths of a percent, which includes `from` and excludes `to`. The span for exactly
/// 100% has `from == to`. A span displays as `97.0–97.5%`, `100%` or `below 96.0%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub from: u16,
    pub to: u16,
}

impl Span {
    /// All spans in ascending order: one for everything below `floor`, then the bins, then 100%.
    pub fn all(floor: Threshold) -> Vec<Self> {
        let (floor, full) = (floor.tenths(), Threshold::MAX.tenths());
        let mut spans = vec![Self { from: 0, to: floor }];
        let mut from = floor;
        while from < full {
            let to = (from / WIDTH + 1) * WIDTH;
            spans.push(Self { from, to });
            from = to;
        }
        spans.push(Self { from, to: full });
        spans
    }

    /// Whether the span contains an identity, given in tenths of a percent.
    pub fn holds(self, tenths: u16) -> bool {
        tenths == self.from || (self.from..self.to).contains(&tenths)
    }

    pub fn is_below_floor(self) -> bool {
        self.from == 0
    }

    /// The two ends of the span as percentages.
    pub fn percent(self) -> [f64; 2] {
        [self.from, self.to].map(|tenths| f64::from(tenths) / 10.0)
    }

    /// The midpoint as a percentage, which is where charts draw the span.
    pub(crate) fn middle(self) -> f64 {
        let [from, to] = self.percent();
        (from + to) / 2.0
    }

    pub(crate) fn cells(self) -> [Cell; 2] {
        self.percent()
            .map(|value| Cell::Number { value, decimals: 1 })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.percent() {
            [_, to] if self.is_below_floor() => write!(formatter, "below {to:.1}%"),
            _ if self.from == self.to => formatter.write_str("100%"),
            [from, to] => write!(formatter, "{from:.1}–{to:.1}%"),
        }
    }
}

/// The pairs of records in one span of identities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bin {
    pub span: Span,
    pub pairs: u64,
    pub conspecific: u64,
    /// Whether the source of the data removed most of these pairs, so that a probability would be biased.
    pub is_withheld: bool,
}

impl Bin {
    pub const WITHHELD: &str = "No probability is given at 100%. No two of these genomes share a \
        sequence, which means that the source removed duplicates, so most identical pairs are missing.";

    /// The fraction of the pairs that are conspecific. It is `None` if the bin is empty or withheld.
    pub fn probability(&self) -> Option<f64> {
        (self.pairs > 0 && !self.is_withheld).then(|| self.conspecific as f64 / self.pairs as f64)
    }

    pub(crate) fn cells(&self) -> [Cell; 5] {
        let [from, to] = self.span.cells();
        let probability = Cell::score(self.probability());
        [
            from,
            to,
            self.pairs.into(),
            self.conspecific.into(),
            probability,
        ]
    }
}

/// The paper's Fig. 1 for one dataset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conspecific {
    /// In ascending order. The first bin holds all pairs below the floor, and the last holds the pairs at
    /// 100%.
    pub bins: Vec<Bin>,
}

impl Conspecific {
    const COLUMNS: [&str; 5] = ["from", "to", "pairs", "conspecific", "probability"];

    /// Counts the unordered pairs of labelled records, including pairs that have the same sequence.
    pub fn new(graph: &Graph, truth: &Truth) -> Self {
        let floor = graph.floor();
        // The number of pairs and of conspecific pairs at each identity, indexed by tenths of a percent.
        let mut levels = vec![(0, 0); usize::from(Threshold::MAX.tenths()) + 1];
        let mut in_species = vec![0; truth.species_bound()];
        for a in (0..graph.sequences()).filter(|&a| truth.records_of(a) > 0) {
            let records = u64::from(truth.records_of(a));
            let identical = &mut levels[usize::from(Threshold::MAX.tenths())];
            identical.0 += pairs_among(records);
            for &(species, records) in truth.species_of(a) {
                identical.1 += pairs_among(records.into());
                in_species[species as usize] = u64::from(records);
            }
            for partner in graph.partners(a, floor).iter().filter(|b| b.sequence() < a) {
                let level = &mut levels[usize::from(partner.tenths())];
                for &(species, others) in truth.species_of(partner.sequence()) {
                    level.0 += records * u64::from(others);
                    level.1 += in_species[species as usize] * u64::from(others);
                }
            }
            for &(species, _) in truth.species_of(a) {
                in_species[species as usize] = 0;
            }
        }
        levels[0] = levels.iter().fold(
            (
                pairs_among(truth.records().into()),
                truth.conspecific_pairs(),
            ),
            |rest, level| (rest.0 - level.0, rest.1 - level.1),
        );

        let bins = Span::all(floor).into_iter().map(|span| {
            let held = &levels[usize::from(span.from)..usize::from(span.to.max(span.from + 1))];
            Bin {
                span,
                pairs: held.iter().map(|level| level.0).sum(),
                conspecific: held.iter().map(|level| level.1).sum(),
                is_withheld: false,
            }
        });
        Self {
            bins: bins.collect(),
        }
    }

    /// The bin that contains an identity, given in tenths of a percent.
    pub fn bin(&self, tenths: u16) -> Option<&Bin> {
        self.bins.iter().find(|bin| bin.span.holds(tenths))
    }

    pub fn table(&self) -> Table {
        Table::new(Self::COLUMNS, self.bins.iter().map(Bin::cells))
    }

    /// A table with the usual columns, and two more for the ends of an interval.
    pub(crate) fn table_with(
        ends: [&str; 2],
        rows: impl Iterator<Item = ([Cell; 5], [Cell; 2])>,
    ) -> Table {
        let columns = Self::COLUMNS.into_iter().chain(ends);
        let rows = rows.map(|(bin, ends)| bin.into_iter().chain(ends).collect());
        Table {
            columns: columns.map(str::to_owned).collect(),
            rows: rows.collect(),
        }
    }
}
