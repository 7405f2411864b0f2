//! The barcode gap: how far apart the members of each species are, and how near its neighbour is.

mod figure;

pub use figure::gaps;

use crate::{parallel::Parallel, plot::words, results::prelude::*};

/// Two records, by their ids, and their identity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extreme {
    pub ids: [String; 2],
    /// None where a sparse distance matrix leaves it out.
    pub identity: Option<Identity>,
}

/// One species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpeciesGap {
    pub name: String,
    pub records: usize,
    /// Its least identical pair, if it has two records.
    pub within: Option<Extreme>,
    /// The nearest other species and their most identical pair, unless that is under the floor.
    pub nearest: Option<(String, Extreme)>,
}

impl SpeciesGap {
    /// Its least identity within itself.
    pub fn least(&self) -> Option<Identity> {
        self.within.as_ref()?.identity
    }

    /// Its highest with another species.
    pub fn highest(&self) -> Option<Identity> {
        self.nearest.as_ref()?.1.identity
    }

    /// Whether the first is above the second. None for one record, or if both are under the floor.
    pub fn has_gap(&self, floor: Threshold) -> Option<bool> {
        self.within.as_ref()?;
        match self.highest() {
            None => self
                .least()
                .is_some_and(|it| it.is_close(floor))
                .then_some(true),
            highest => Some(self.least() > highest),
        }
    }

    /// Whether a threshold lies in its gap: all its own pairs are close, and none with another species.
    pub fn suits(&self, threshold: Threshold) -> bool {
        self.least().is_some_and(|it| it.is_close(threshold))
            && !self.highest().is_some_and(|it| it.is_close(threshold))
    }
}

/// Every species, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gaps {
    pub rank: Rank,
    pub floor: Threshold,
    pub species: Vec<SpeciesGap>,
}

impl Gaps {
    /// Those with two or more records.
    pub fn plotted(&self) -> impl Iterator<Item = &SpeciesGap> {
        self.species.iter().filter(|it| it.within.is_some())
    }

    /// How many have a gap.
    pub fn with_gap(&self) -> usize {
        self.plotted()
            .filter(|it| it.has_gap(self.floor) == Some(true))
            .count()
    }

    /// In how many of those gaps a threshold lies.
    pub fn suited(&self, threshold: Threshold) -> usize {
        self.plotted().filter(|it| it.suits(threshold)).count()
    }

    /// The highest of the thresholds that lie in most gaps.
    pub fn best(&self) -> Threshold {
        self.floor
            .and_above()
            .max_by_key(|&it| self.suited(it))
            .unwrap_or(self.floor)
    }

    /// What was found, in [prose](crate::plot::prose).
    pub fn finding(&self, threshold: Threshold) -> String {
        let (all, best) = (self.plotted().count(), self.best());
        let ([at, top], taxa) = (
            [threshold, best].map(words::threshold),
            words::ranked(all as u32, self.rank),
        );
        let [gaps, here, most] = [self.with_gap(), self.suited(threshold), self.suited(best)]
            .map(|count| words::count(count as u64));
        let reach = match self.suited(best) == all {
            _ if self.suited(threshold) == all => format!("{at} separates all of them."),
            true => format!("{top} separates all of them, and {at} only **{here}**."),
            false if here == most => format!(
                "No threshold separates all of them. {at} separates **{here}**, and none does better."
            ),
            false => format!(
                "No threshold separates all of them. {top} separates {most}, and {at} only **{here}**."
            ),
        };
        let verb = if self.with_gap() == 1 { "has" } else { "have" };
        format!(
            "**{gaps} of the {taxa}** with two or more records {verb} a [[barcode gap|gap]]. {reach}"
        )
    }

    /// `species records within nearest nearest_species gap`.
    pub fn table(&self) -> Table {
        let rows = self.species.iter().map(|it| {
            let gap = it
                .has_gap(self.floor)
                .map(|it| if it { "yes" } else { "no" });
            let other = it.nearest.as_ref().map(|it| it.0.as_str());
            [
                it.name.as_str().into(),
                it.records.into(),
                it.least().into(),
                it.highest().into(),
                other.into(),
                gap.into(),
            ]
        });
        Table::new(
            [
                "species",
                "records",
                "within",
                "nearest",
                "nearest_species",
                "gap",
            ],
            rows,
        )
    }
}

/// Give each species' least identity within itself and its highest with another: the barcode gap
///
/// Columns: species records within nearest nearest_species gap. `within` is NA for one record, and
/// `nearest` is NA under the floor. The gap is yes if `within` is above `nearest`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct MeasureGaps;

impl Query for MeasureGaps {
    type Answer = Gaps;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Gaps> {
        pipeline.dataset()?.check_labels("compare")?;
        let analysis = pipeline.analysis()?;
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        let mut groups = vec![Vec::new(); dataset.labels.len()];
        for member in &dataset.members {
            member.label.inspect(|&it| groups[it as usize].push(member));
        }
        let extreme = |(identity, a, b): (Option<Identity>, &Member, &Member)| Extreme {
            ids: [a, b].map(|it| it.id.clone()),
            identity,
        };
        pipeline
            .progress
            .begin(Stage::Aligning, groups.len() as u64);
        let measure = |(all, name): (&Vec<&Member>, &String)| {
            let mut own = all.clone();
            own.dedup_by_key(|it| it.sequence);
            let mut least = all
                .get(1)
                .map(|&second| (Some(Identity::FULL), all[0], second));
            for (at, &member) in own.iter().enumerate() {
                let identities =
                    analysis.identities_with(member, &own[..at], pipeline.settings.identity);
                let pairs = identities
                    .into_iter()
                    .zip(&own)
                    .map(|(identity, &other)| (identity, other, member));
                least = least.into_iter().chain(pairs).min_by_key(|it| it.0);
                pipeline.progress.advance(0)?;
            }
            let foreign = own.iter().filter_map(|&member| {
                let other = analysis.nearest_other_species(member)?;
                Some((analysis.stored_identity(member, other), member, other))
            });
            let nearest = foreign.min_by_key(|it| (std::cmp::Reverse(it.0), it.2.label));
            let named = |it: (_, &Member, &Member)| {
                Some((dataset.labels[it.2.label? as usize].clone(), extreme(it)))
            };
            pipeline.progress.advance(1)?;
            Ok(SpeciesGap {
                name: name.clone(),
                records: all.len(),
                within: least.map(extreme),
                nearest: nearest.and_then(named),
            })
        };
        let species = groups.iter().zip(&dataset.labels).try_par_map(measure)?;
        Ok(Gaps {
            rank: dataset.rank,
            floor: graph.floor(),
            species,
        })
    }
}

#[cfg(feature = "cli")]
impl Command for MeasureGaps {
    const EXAMPLES: &[&str] = &[
        "otulab gap --example familiar",
        "otulab gap coi.fasta --floor 90",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let gaps = self.answer(&terminal.load()?)?;
        terminal.print(&gaps.table())
    }
}
