//! Estimates the number of species in unlabelled data, and recommends the threshold that matches them best.

use super::SpeciesOtus;
use crate::{
    plot::words,
    results::prelude::*,
    span::{Coverage, Span},
};

/// A threshold does about as well as the best if its agreement is at most this much lower.
const TOLERANCE: f64 = 0.03;
/// The recommended threshold must give the expected number of species to within this fraction, if any
/// threshold does.
const COUNT_TOLERANCE: f64 = 0.2;
/// Amplicons with fewer bases are shorter than any that the model was fitted on.
const SHORTEST: u16 = 200;

/// A reason why the model cannot be trusted to choose a threshold for some data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unfamiliar {
    /// The sequences are 97% OTUs already.
    Clustered,
    /// The sequences do not cover most of V4.
    Region,
    /// Most sequences are from organelles, or are far from every named species.
    Lineages,
}

/// The recommended threshold for data without known species, and the number of species to expect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recommendation {
    /// The recommended threshold for average neighbour.
    pub threshold: Threshold,
    /// The lowest threshold that does about as well.
    pub lowest: Threshold,
    /// The highest threshold that does about as well.
    pub highest: Threshold,
    /// How many OTUs the recommended threshold makes.
    pub otus: u32,
    /// The number of species-level OTUs, without chimeras. Species that share a sequence count as one.
    pub species: u32,
    pub species_range: [u32; 2],
    /// The paper's threshold for whole genes or for V4, whichever is nearer in length.
    pub paper: Threshold,
    /// If this is set, the recommended threshold is the paper's.
    pub unfamiliar: Option<Unfamiliar>,
    /// The [`agreement`] of each threshold from the floor up.
    pub agreement: Vec<(Threshold, f64)>,
}

impl Unfamiliar {
    pub(super) fn of_region(span: Option<Span>) -> Option<Self> {
        span.is_none_or(|span| span.shared(Span::V4) < SHORTEST)
            .then_some(Self::Region)
    }
}

impl Recommendation {
    pub(super) fn new(
        analysis: &Analysis,
        species: &SpeciesOtus,
        unfamiliar: Option<Unfamiliar>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let judge = |otus: &[Option<Clustering>]| {
            otus[0]
                .as_ref()
                .map_or((0.0, 0), |otus| agreement(otus, species))
        };
        let judged =
            analysis.at_each_threshold(&[Method::Average], Stage::Clustering, progress, &judge)?;
        let agreement = Vec::from_iter(judged.iter().map(|&(at, (value, _))| (at, value)));
        let dataset = analysis.dataset();
        let is_long = dataset.coverage == Coverage::FullLength
            || dataset.span.is_some_and(|span| span.length() > 800);
        let paper = if is_long {
            Threshold::from_tenths(990).expect("99% is a threshold")
        } else {
            Threshold::MAX
        };
        // If thresholds tie, the highest wins, because split OTUs can be merged later but lumped OTUs cannot
        // be separated.
        let miscount = |step: usize| {
            (f64::from(judged[step].1.1) / f64::from(species.species().max(1)) - 1.0)
                .abs()
                .max(COUNT_TOLERANCE)
        };
        let order = |&a: &usize, &b: &usize| {
            miscount(b)
                .total_cmp(&miscount(a))
                .then(agreement[a].1.total_cmp(&agreement[b].1))
        };
        let best = (0..agreement.len()).max_by(order).unwrap_or(0);
        let is_near = |step: &&(Threshold, f64)| step.1 >= agreement[best].1 - TOLERANCE;
        let end = |last: Option<&(Threshold, f64)>| last.unwrap_or(&agreement[best]).0;
        let [threshold, lowest, highest] = match unfamiliar {
            Some(_) => [paper.max(analysis.identities().floor()); 3],
            None => [
                agreement[best].0,
                end(agreement[..best].iter().rev().take_while(is_near).last()),
                end(agreement[best..].iter().take_while(is_near).last()),
            ],
        };
        Ok(Self {
            threshold,
            lowest,
            highest,
            otus: analysis
                .cluster(Method::Average, threshold, progress)?
                .count() as u32,
            species: species.species(),
            species_range: species.range(progress)?,
            paper,
            unfamiliar,
            agreement,
        })
    }

    /// The number of species with its range, such as `about 78 species (likely range 71–85)`.
    pub fn expected(&self) -> String {
        let species = words::counted(self.species, "species");
        match self.species_range.map(|count| words::count(count.into())) {
            [low, high] if low == high => format!("about {species}"),
            [low, high] => format!("about {species} (likely range {low}–{high})"),
        }
    }

    /// The recommendation in full sentences. Every page, report and command uses these words.
    pub fn recommendation(&self) -> String {
        let region = if self.paper == Threshold::MAX {
            "V4"
        } else {
            "whole genes"
        };
        let paper = format!(
            "For {region} in general, Edgar (2018) recommends {}",
            words::threshold(self.paper)
        );
        let reason = match self.unfamiliar {
            Some(Unfamiliar::Clustered) => {
                return "These OTUs were made at 97%, so each may contain several species. \
                    Denoised reads come closer to species."
                    .to_owned();
            }
            Some(Unfamiliar::Region) => "the model was not trained on this part of the gene",
            Some(Unfamiliar::Lineages) => {
                "most of these sequences are unlike those that the model was trained on"
            }
            None => {
                let threshold = words::threshold(self.threshold);
                let otus = words::counted(self.otus, "OTU");
                let verdict = match self.threshold == self.paper {
                    true => String::new(),
                    false => format!(", but {threshold} fits this data better"),
                };
                return format!(
                    "The recommended threshold for this data is {threshold}, which gives {otus}. {paper}{verdict}."
                );
            }
        };
        format!("The estimate is too rough to choose a threshold, because {reason}. {paper}.")
    }

    /// Says how sure the recommended threshold and the number of species are, in [prose](crate::plot::prose).
    pub fn certainty(&self) -> String {
        if self.unfamiliar.is_some() {
            return self.recommendation();
        }
        let [threshold, lowest, highest] =
            [self.threshold, self.lowest, self.highest].map(words::threshold);
        let alternatives = match self.lowest == self.highest {
            true => "and the thresholds next to it do worse".to_owned(),
            false => format!("but any threshold **from {lowest} to {highest}** does about as well"),
        };
        format!(
            "The recommended threshold for this data is {threshold}, {alternatives}. The sequences come from {}.",
            self.expected()
        )
    }

    pub fn table(&self) -> Table {
        let [threshold, lowest, highest, paper] =
            [self.threshold, self.lowest, self.highest, self.paper].map(Cell::from);
        let [species, otus] = [self.species, self.otus].map(Cell::from);
        let [low, high] = self.species_range.map(Cell::from);
        let columns = [
            "threshold",
            "lowest",
            "highest",
            "species",
            "species_low",
            "species_high",
            "otus",
            "paper",
        ];
        Table::new(
            columns,
            [[threshold, lowest, highest, species, low, high, otus, paper]],
        )
    }
}

/// Measures how well `otus` agree with the species-level OTUs, from 0 to 1. The agreement is the number of
/// OTUs that are the same in both clusterings, divided by the mean of their two OTU counts. The second value
/// is the number of `otus`. Chimeras are excluded from both values.
fn agreement(otus: &Clustering, species: &SpeciesOtus) -> (f64, u32) {
    let (mut count, mut same) = (0, 0);
    for mut group in otus.groups() {
        group.retain(|&sequence| !species.is_chimera(sequence));
        let Some(own) = group.first().map(|&first| species.otus.otu(first)) else {
            continue;
        };
        let is_whole = species.otus.sizes()[own as usize] as usize == group.len();
        let is_own = |&sequence: &u32| species.otus.otu(sequence) == own;
        same += u32::from(is_whole && group.iter().all(is_own));
        count += 1;
    }
    let total = (count + species.species()).max(1);
    (f64::from(2 * same) / f64::from(total), count)
}

/// Estimate the number of species in unlabelled data, and recommend a threshold
///
/// Columns: threshold lowest highest species species_low species_high otus paper.
///
/// `species` is the estimated number of species. It counts the OTUs that `otulab cluster --method conspecific`
/// makes. `threshold` is where average neighbour agrees best with those OTUs. The thresholds from `lowest` to
/// `highest` do about as well. `paper` is the threshold that Edgar (2018) recommends.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct AdviseCommand;

#[cfg(feature = "cli")]
impl Command for AdviseCommand {
    const EXAMPLES: &[&str] = &[
        "otulab advise --example soil100",
        "otulab advise clones.fasta --sampling community",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        if pipeline.dataset()?.why_no_optimum().is_none() {
            terminal.note(
                "This command ignores the known species. To score thresholds against them, run \
                 `otulab optimum`.",
            );
        }
        let estimate = super::EstimateSpecies.answer(&pipeline)?;
        terminal.tell(&estimate);
        terminal.print(&estimate.advice.table())
    }
}
