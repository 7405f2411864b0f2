//! The number of species to expect in data without labels, and the threshold that comes closest to them.

use super::SpeciesOtus;
use crate::{
    plot::words,
    results::prelude::*,
    span::{Coverage, Span},
};

/// A threshold does about as well as the best if its agreement is at most this much lower.
const ABOUT: f64 = 0.03;
/// The recommended threshold makes within this share of the expected number of species, if any threshold does.
const MISCOUNT: f64 = 0.2;
/// Amplicons with fewer bases are shorter than any that the model was fitted on.
const SHORTEST: u16 = 200;

/// Why the model should not choose a threshold for some data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unfamiliar {
    /// The sequences are 97% OTUs already.
    Clustered,
    /// They do not cover most of V4.
    Region,
    /// Most are organelles, or are far from every named species.
    Lineages,
}

/// What to do with data that has no species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The recommended threshold for average neighbour.
    pub threshold: Threshold,
    /// The lowest threshold that does about as well.
    pub lowest: Threshold,
    /// The highest threshold that does about as well.
    pub highest: Threshold,
    /// How many OTUs the recommended threshold makes.
    pub otus: u32,
    /// The number of species-level OTUs that are no chimeras. Species that share a sequence count as one.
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

impl Advice {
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
        let agreement = Vec::from_iter(
            judged
                .iter()
                .map(|&(threshold, (agreement, _))| (threshold, agreement)),
        );
        let dataset = analysis.dataset();
        let is_long = dataset.coverage == Coverage::FullLength
            || dataset.span.is_some_and(|span| span.length() > 800);
        let paper = if is_long {
            Threshold::from_tenths(990).expect("99% is a threshold")
        } else {
            Threshold::MAX
        };
        // Of thresholds that tie, the highest wins: a split can be merged later, but a lump cannot be undone.
        let miscount = |step: usize| {
            (f64::from(judged[step].1.1) / f64::from(species.species().max(1)) - 1.0)
                .abs()
                .max(MISCOUNT)
        };
        let order = |&a: &usize, &b: &usize| {
            miscount(b)
                .total_cmp(&miscount(a))
                .then(agreement[a].1.total_cmp(&agreement[b].1))
        };
        let best = (0..agreement.len()).max_by(order).unwrap_or(0);
        let is_near = |step: &&(Threshold, f64)| step.1 >= agreement[best].1 - ABOUT;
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

    /// The number of species with its range, such as `about 78 species (71–85)`.
    pub fn expected(&self) -> String {
        let species = words::counted(self.species, "species");
        match self.species_range.map(|count| words::count(count.into())) {
            [low, high] if low == high => format!("about {species}"),
            [low, high] => format!("about {species} ({low}–{high})"),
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
            "paper recommends {} for {region}",
            words::threshold(self.paper)
        );
        let reason = match self.unfamiliar {
            Some(Unfamiliar::Clustered) => {
                return "These OTUs were made at 97%, and each may hide several species. To come closer to species, denoise the reads instead.".to_owned();
            }
            Some(Unfamiliar::Region) => "The estimates were not fitted on this part of the gene",
            Some(Unfamiliar::Lineages) => {
                "Most of these sequences are unlike any that the estimates were fitted on"
            }
            None => {
                let (threshold, otus) = (
                    words::threshold(self.threshold),
                    words::counted(self.otus, "OTU"),
                );
                return format!(
                    "The recommended threshold is {threshold}, which gives {otus}. The {paper}."
                );
            }
        };
        format!("{reason}, so they are rough and cannot choose a threshold. The {paper}.")
    }

    /// `threshold lowest highest species species_low species_high otus paper`.
    pub fn table(&self) -> Table {
        let [threshold, lowest, highest, paper] =
            [self.threshold, self.lowest, self.highest, self.paper].map(Cell::from);
        let [species, low, high, otus] = [
            self.species,
            self.species_range[0],
            self.species_range[1],
            self.otus,
        ]
        .map(Cell::from);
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

/// How well some OTUs agree with the species-level OTUs, from 0 to 1: the number of OTUs that both have, over
/// the mean of their two counts. Also gives the number of the OTUs. Chimeras are left out.
fn agreement(otus: &Clustering, species: &SpeciesOtus) -> (f64, u32) {
    let (mut count, mut same) = (0, 0);
    for mut group in otus.groups() {
        group.retain(|&sequence| !species.is_chimera(sequence));
        let Some(own) = group.first().map(|&first| species.otus.otu(first)) else {
            continue;
        };
        let is_whole = species.otus.sizes()[own as usize] as usize == group.len();
        same += u32::from(
            is_whole
                && group
                    .iter()
                    .all(|&sequence| species.otus.otu(sequence) == own),
        );
        count += 1;
    }
    (
        f64::from(2 * same) / f64::from((count + species.species()).max(1)),
        count,
    )
}

/// Estimate the number of species in data without labels, and recommend a threshold
///
/// Columns: threshold lowest highest species species_low species_high otus paper, in one row. `species` is the
/// number of OTUs of `--method conspecific`. The threshold is the one at which average neighbour agrees best
/// with those OTUs, and the thresholds from `lowest` to `highest` do about as well. `paper` is the paper's figure.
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
            terminal
                .note("The known species are not used here. `otulab optimum` scores against them.");
        }
        let estimate = super::EstimateSpecies.answer(&pipeline)?;
        terminal.tell(&estimate);
        terminal.print(&estimate.advice.table())
    }
}
