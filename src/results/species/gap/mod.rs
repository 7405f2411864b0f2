//! Measures the barcode gap. A species has a gap if all its records are more similar to each other than any of
//! them is to another species. Start with [`MeasureGaps`].

mod figure;

pub use figure::gaps;

use crate::{parallel::Parallel, plot::words, results::prelude::*};

/// Two records, by their ids, and their identity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extreme {
    pub ids: [String; 2],
    /// `None` if a sparse distance matrix lacks the pair.
    pub identity: Option<Identity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpeciesGap {
    pub name: String,
    pub records: usize,
    /// Its least identical pair, if it has two records.
    pub within: Option<Extreme>,
    /// The nearest other species and the most similar pair with it, or `None` if that pair is below the floor.
    pub nearest: Option<(String, Extreme)>,
}

impl SpeciesGap {
    /// The lowest identity within the species.
    pub fn least(&self) -> Option<Identity> {
        self.within.as_ref()?.identity
    }

    /// The highest identity with another species.
    pub fn highest(&self) -> Option<Identity> {
        self.nearest.as_ref()?.1.identity
    }

    /// Whether the lowest identity within the species is above its highest identity with another species. It
    /// is `None` if the species has one record, or if both identities are below the floor.
    pub fn has_gap(&self, floor: Threshold) -> Option<bool> {
        self.within.as_ref()?;
        match self.highest() {
            None => self
                .least()
                .is_some_and(|least| least.is_close(floor))
                .then_some(true),
            highest => Some(self.least() > highest),
        }
    }

    /// Whether `threshold` separates the species: every pair within it is close, and no pair with another
    /// species is.
    pub fn suits(&self, threshold: Threshold) -> bool {
        self.least().is_some_and(|least| least.is_close(threshold))
            && !self
                .highest()
                .is_some_and(|highest| highest.is_close(threshold))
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
    /// The species with at least two records.
    pub fn plotted(&self) -> impl Iterator<Item = &SpeciesGap> {
        self.species
            .iter()
            .filter(|species| species.within.is_some())
    }

    pub fn with_gap(&self) -> usize {
        self.plotted()
            .filter(|species| species.has_gap(self.floor) == Some(true))
            .count()
    }

    /// The number of species that `threshold` separates.
    pub fn suited(&self, threshold: Threshold) -> usize {
        self.plotted()
            .filter(|species| species.suits(threshold))
            .count()
    }

    /// The threshold that separates the most species. If several tie, this is the highest.
    pub fn best(&self) -> Threshold {
        self.floor
            .and_above()
            .max_by_key(|&threshold| self.suited(threshold))
            .unwrap_or(self.floor)
    }

    /// The headline, in [prose](crate::plot::prose).
    pub fn finding(&self, threshold: Threshold) -> String {
        let (all, best) = (self.plotted().count(), self.best());
        let ([at, top], taxa) = (
            [threshold, best].map(words::threshold),
            words::ranked(all as u32, self.rank),
        );
        let [gaps, here, most] = [self.with_gap(), self.suited(threshold), self.suited(best)]
            .map(|count| words::count(count as u64));
        let reach = match self.suited(best) == all {
            _ if self.suited(threshold) == all => format!("{at} falls inside every gap."),
            true => format!("{top} falls inside every gap, and {at} inside only **{here}**."),
            false if here == most => {
                format!("{at} falls inside **{here}** of the gaps, and no threshold does better.")
            }
            false => format!(
                "{top} falls inside {most} of the gaps, and no threshold falls inside more. {at} falls inside only **{here}**."
            ),
        };
        let verb = if self.with_gap() == 1 { "has" } else { "have" };
        format!(
            "**{gaps} of the {taxa}** with two or more sequences {verb} a [[barcode gap]]. {reach}"
        )
    }

    pub fn table(&self) -> Table {
        let rows = self.species.iter().map(|species| {
            let gap = species
                .has_gap(self.floor)
                .map(|has_gap| if has_gap { "yes" } else { "no" });
            let other = species.nearest.as_ref().map(|nearest| nearest.0.as_str());
            [
                species.name.as_str().into(),
                species.records.into(),
                species.least().into(),
                species.highest().into(),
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

/// Measure the barcode gap: the lowest identity within each species, and the highest to any other
///
/// Columns: species records within nearest nearest_species gap.
///
/// `gap` is yes if `within` is above `nearest`. `within` is NA for a species with one sequence. `nearest` is
/// NA if it is below the minimum identity (--floor).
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
            if let Some(label) = member.label {
                groups[label as usize].push(member);
            }
        }
        let extreme = |(identity, a, b): (Option<Identity>, &Member, &Member)| Extreme {
            ids: [a, b].map(|member| member.id.clone()),
            identity,
        };
        pipeline
            .progress
            .begin(Stage::Aligning, groups.len() as u64);
        let measure = |(all, name): (&Vec<&Member>, &String)| {
            let mut own = all.clone();
            own.dedup_by_key(|member| member.sequence);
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
                least = least.into_iter().chain(pairs).min_by_key(|pair| pair.0);
                pipeline.progress.advance(0)?;
            }
            let foreign = own.iter().filter_map(|&member| {
                let other = analysis.nearest_other_species(member)?;
                Some((analysis.stored_identity(member, other), member, other))
            });
            let nearest = foreign
                .min_by_key(|&(identity, _, other)| (std::cmp::Reverse(identity), other.label));
            let named = |pair: (_, &Member, &Member)| {
                Some((
                    dataset.labels[pair.2.label? as usize].clone(),
                    extreme(pair),
                ))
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
