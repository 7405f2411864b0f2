//! The threshold that the odds of a dataset's pairs speak for.

use crate::results::prelude::*;

/// A threshold does about as well as the best if it matches at most this share of the species fewer.
const ABOUT: f64 = 0.03;
/// Of those within this share, the highest is advised: a split can be merged later, and a lump cannot
/// be undone (paper §4.6).
const LEAN: f64 = 0.01;

/// What to do with data that has no species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// For average neighbour.
    pub threshold: Threshold,
    /// The thresholds that do about as well run from here…
    pub lowest: Threshold,
    /// …to here.
    pub highest: Threshold,
    /// How many species to expect. Those that share a sequence count as one.
    pub species: u32,
    /// From the floor up: the share of those that are expected to get an OTU to themselves.
    pub matched: Vec<(Threshold, f64)>,
}

impl Advice {
    /// From the probability of each close pair of distinct sequences.
    pub(super) fn new(
        analysis: &Analysis,
        pairs: &[([u32; 2], f32)],
        progress: &dyn Progress,
    ) -> Result<Self> {
        // A sequence of a species with n of them counts 1/n.
        let mut company = vec![1.0; analysis.dataset().sequences.len()];
        for &(pair, probability) in pairs {
            pair.iter()
                .for_each(|&it| company[it as usize] += f64::from(probability));
        }
        let species: f64 = company.iter().map(|it| 1.0 / it).sum();
        let share = |otus: &[Option<Clustering>]| {
            otus[0]
                .as_ref()
                .map_or(0.0, |it| (matched(it, pairs) / species).min(1.0))
        };
        let matched =
            analysis.at_each_threshold(&[Method::Average], Stage::Clustering, progress, &share)?;
        let best = matched.iter().map(|it| it.1).fold(0.0, f64::max);
        let at = matched
            .iter()
            .rposition(|it| it.1 >= best - LEAN)
            .unwrap_or(0);
        let is_near = |it: &&(Threshold, f64)| it.1 >= best - ABOUT;
        let end = |last: Option<&(Threshold, f64)>| last.unwrap_or(&matched[at]).0;
        Ok(Self {
            threshold: matched[at].0,
            lowest: end(matched[..at].iter().rev().take_while(is_near).last()),
            highest: end(matched[at..].iter().take_while(is_near).last()),
            species: species.round() as u32,
            matched,
        })
    }

    /// `threshold lowest highest species`.
    pub fn table(&self) -> Table {
        let row = [
            self.threshold.into(),
            self.lowest.into(),
            self.highest.into(),
            self.species.into(),
        ];
        Table::new(["threshold", "lowest", "highest", "species"], [row])
    }
}

/// How many OTUs are expected to be just one species: their least likely pair is of one, and their
/// likeliest partner outside is not.
fn matched(otus: &Clustering, pairs: &[([u32; 2], f32)]) -> f64 {
    let mut all = vec![(0_u64, 1.0_f32, 0.0_f32); otus.count()];
    for &(pair, probability) in pairs {
        let [a, b] = pair.map(|it| otus.otu(it) as usize);
        if a == b {
            all[a] = (all[a].0 + 1, all[a].1.min(probability), all[a].2);
        } else {
            [a, b]
                .iter()
                .for_each(|&it| all[it].2 = all[it].2.max(probability));
        }
    }
    let whole = (all.iter().zip(otus.sizes()))
        .filter(|(it, size)| it.0 == crate::sets::pairs_among((**size).into()));
    whole
        .map(|((_, inside, outside), _)| f64::from(inside * (1.0 - outside)))
        .sum()
}

/// Advise a threshold for data without known species, from the probabilities of its pairs
///
/// Columns: threshold lowest highest species, in one row. The threshold is for average neighbour,
/// those from `lowest` to `highest` do about as well, and `species` is the number to expect.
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
        if pipeline.dataset()?.obstacle().is_none() {
            terminal
                .note("The known species are not used here. `otulab optimum` scores against them.");
        }
        let estimate = super::EstimateOdds.answer(&pipeline)?;
        terminal.tell(&estimate);
        terminal.print(&estimate.advice.table())
    }
}
