//! Every metric of one clustering.

use serde::{Deserialize, Serialize};

use super::{Agreement, Metric, Truth};
use crate::{
    Threshold,
    cluster::{Clustering, Confusion, Graph},
    table::{Cell, Table},
};

/// Every score of one clustering.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// All OTUs, labelled or not.
    pub otus: u32,
    /// How well the OTUs match the species, if any species are known.
    pub species: Option<Agreement>,
    /// The confusion matrix behind MCC_SW.
    pub close: Confusion,
}

impl Scores {
    /// Scores a clustering that was made at `threshold`.
    pub fn new(
        clustering: &Clustering,
        truth: &Truth,
        graph: &Graph,
        threshold: Threshold,
    ) -> Self {
        Self {
            otus: clustering.count() as u32,
            species: truth.agreement(clustering),
            close: Confusion::of_close_pairs(clustering, graph, threshold),
        }
    }

    /// The value of a metric, unless it is undefined.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Rr => Some(self.species?.rr()),
            Metric::Nmi => self.species?.nmi,
            Metric::MccSp => self.species?.pairs.mcc(),
            Metric::Bij => Some(self.species?.bij()),
            Metric::MccSw => self.close.mcc(),
        }
    }

    /// The matrices behind MCC_SW and, if species are known, MCC_sp.
    pub fn matrices(&self) -> Vec<(Metric, Confusion)> {
        let species = self
            .species
            .map(|agreement| (Metric::MccSp, agreement.pairs));
        [(Metric::MccSw, self.close)]
            .into_iter()
            .chain(species)
            .collect()
    }

    /// A table with the columns `metric tp fp fn tn mcc`, and a row for each matrix.
    pub fn confusion(&self) -> Table {
        let rows = self.matrices().into_iter().map(|(metric, pairs)| {
            [
                metric.name().into(),
                pairs.both.into(),
                pairs.false_positives().into(),
                pairs.false_negatives().into(),
                pairs.true_negatives().into(),
                Cell::score(pairs.mcc()),
            ]
        });
        Table::new(["metric", "tp", "fp", "fn", "tn", "mcc"], rows)
    }
}
