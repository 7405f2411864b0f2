//! What the report adds to the methods paragraph: the sweep, and how a threshold was chosen.

use super::Report;
use crate::{export::methods::Methods, plot::words};

impl Report<'_> {
    pub(super) fn methods(&self) -> String {
        let (method, threshold) = (self.marks.method, self.marks.threshold);
        let otus = self
            .results
            .sweep
            .get(method, threshold)
            .map(|scores| scores.otus);
        let own = Methods {
            summary: self.summary,
            settings: self.settings,
            method,
            threshold,
            otus,
        };
        let sweep = format!(
            "For comparison, OTUs were made at each threshold from {} to 100%, in steps of 0.1, by nearest, average and furthest \
             neighbour, by OptiClust (Westcott and Schloss 2017; seed {}) and by abundance-sorted greedy clustering.",
            words::threshold(self.marks.floor),
            self.settings.seed
        );
        let correlation = "The correlation between pairs being above the threshold and sharing an OTU (Schloss and Westcott 2011; Matthews 1975) is reported, but was not used to choose a threshold.";
        let sentences = [
            own.paragraph(),
            sweep,
            self.choice(),
            correlation.to_owned(),
        ];
        Vec::from_iter(sentences.into_iter().chain(self.chapters.method())).join(" ")
    }

    fn choice(&self) -> String {
        let ranks = self.summary.rank.plural();
        let amount = if self.summary.labels == 0 {
            "no"
        } else {
            "too few records of"
        };
        match (&self.results.why_no_optimum, self.estimate) {
            (None, _) => format!(
                "The OTUs were compared with the known {ranks} by richness ratio, normalised mutual \
                 information, the correlation coefficient of Matthews (1975) and bijection. The best \
                 threshold is the median of the 20 optima (five algorithms by four scores), or any \
                 threshold that does equally well in all 20."
            ),
            (Some(_), Some(estimate)) => format!(
                "The data has {amount} known {ranks} with which to score the OTUs. The probability that \
                 a pair is conspecific was therefore estimated by logistic regression on its identity and \
                 on its nearest species in {}. The sequences were treated as {}. Species-level OTUs were \
                 made by average linkage on those probabilities, with a cut-off of 0.5. The recommended \
                 threshold is the one at which average neighbour agrees best with the species-level \
                 OTUs.",
                match self.reference {
                    [] => "RefSeq’s 16S genes of type strains".to_owned(),
                    own => own.join(", "),
                },
                estimate.assumption.sampling.label()
            ),
            (Some(_), None) => {
                format!("The data has {amount} known {ranks} with which to score the OTUs.")
            }
        }
    }
}
